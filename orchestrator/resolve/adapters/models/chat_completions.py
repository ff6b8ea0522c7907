"""OpenAI's Chat Completions, which most other servers also speak."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from resolve.adapters.models.chat_reasoning import Reasoning
from resolve.adapters.models.endpoint import Json
from resolve.adapters.models.fields import amount, text_in, tokens_of
from resolve.adapters.models.wire import WireModel, carry, distinct_calls
from resolve.core.errors import ProviderError
from resolve.core.messages import ChatMessage, OnDelta, Reply, TextDelta, Tokens, ToolSpec, as_chat_json
from resolve.core.text import fix_surrogates

_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


class ChatCompletions(WireModel):
    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply:
        body: Json = {
            "model": self._model,
            "messages": self._histories.array(messages),
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        if tools:
            body["tools"] = [_tool(tool) for tool in tools]
        try:
            return await self._gather("chat/completions", body, Draft(), on_delta)
        except ProviderError as error:
            if "reasoning_effort" in error.cause:
                remedy = f"This model takes tools through the Responses API: use openai-responses/{self._model}."
                raise ProviderError(error.cause, remedy) from error
            raise

    def _items(self, messages: Sequence[ChatMessage]) -> list[Json]:
        return [self._message(message) for message in messages]

    def _message(self, message: ChatMessage) -> Json:
        """DeepSeek and Gemini want their fields even on another model's replies, and take a blank and a stand-in."""
        sent, carried = as_chat_json(message), self._carried(message)
        if message.role == "assistant" and self.name.startswith("deepseek/"):
            sent["reasoning_content"] = ""
        extras = carried.get("extra_content") or ([_UNSIGNED] if self.name.startswith("gemini/") else [])
        for call, extra in zip(sent.get("tool_calls", ()), extras, strict=False):
            if extra:
                call["extra_content"] = extra
        sent.update(carried.get("fields", {}))
        return sent


def _tool(tool: ToolSpec) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


@dataclass
class _DraftCall:
    id: str
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    extra: Json | None = None


@dataclass
class Draft:
    """A reply as its chunks arrive."""

    text: list[str] = field(default_factory=list)
    reasoning: Reasoning = field(default_factory=Reasoning)
    calls: list[_DraftCall] = field(default_factory=list)
    at_index: dict[int | None, _DraftCall] = field(default_factory=dict)
    finish_reason: str | None = None
    usage: Json = field(default_factory=dict)

    @property
    def is_whole(self) -> bool:
        return bool(self.finish_reason)

    def add(self, event: Json) -> None:
        self.usage = event.get("usage") or self.usage
        for choice in (event.get("choices") or [])[:1]:
            self.finish_reason = choice.get("finish_reason") or self.finish_reason
            delta = choice.get("delta") or choice.get("message") or {}
            self.text.append(delta.get("content") or delta.get("refusal") or "")
            self.reasoning.add(delta)
            for piece in delta.get("tool_calls") or []:
                self._add_to_call(piece)

    def _add_to_call(self, piece: Json) -> None:
        function = piece.get("function") or {}
        call_id, name, given = text_in(piece.get("id")), text_in(function.get("name")), function.get("arguments") or ""
        arguments = given if isinstance(given, str) else json.dumps(given)
        call = self.at_index.get(piece.get("index"))
        if call is None or _opens_another(call, call_id, name, arguments):
            call = self.at_index[piece.get("index")] = _DraftCall(call_id)
            self.calls.append(call)
        call.name, call.extra = call.name or name, piece.get("extra_content") or call.extra
        call.arguments += [arguments] * bool(arguments)

    def words_in(self, event: Json) -> TextDelta:
        delta = (event.get("choices") or [{}])[0].get("delta") or {}
        return TextDelta(
            text_in(delta.get("content")), text_in(delta.get("reasoning_content") or delta.get("reasoning"))
        )

    def reply(self, model: str) -> Reply:
        return Reply(
            fix_surrogates("".join(self.text)),
            distinct_calls((call.id, call.name, "".join(call.arguments)) for call in self.calls),
            _tokens(self.usage),
            fix_surrogates("".join(self.reasoning.shown)),
            cut=self.finish_reason in ("length", "content_filter"),
            carried=carry(model, self._to_carry()),
            cost_usd=amount(self.usage.get("cost")) or None,
        )

    def _to_carry(self) -> Json:
        """Gemini's thought signatures are in the `extra_content` of calls."""
        parts: Json = {"fields": self.reasoning.fields(), "extra_content": [call.extra for call in self.calls]}
        return {name: part for name, part in parts.items() if any(part)}


def _tokens(usage: Json) -> Tokens:
    details = usage.get("prompt_tokens_details") or {}
    return tokens_of(
        sent=usage.get("prompt_tokens"),
        cached=details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens"),
        written=details.get("cache_write_tokens"),
        received=usage.get("completion_tokens"),
    )


def _opens_another(call: _DraftCall, call_id: str, name: str, arguments: str) -> bool:
    """Some servers give every call the same index, or none, or no id; others repeat the name in each piece."""
    if call_id and call.id and call_id != call.id:
        return True
    if not name or not call.name:
        return False
    return name != call.name or (arguments.lstrip()[:1] in "{" and _is_closed(call.arguments))


def _is_closed(pieces: list[str]) -> bool:
    """Its last piece is looked at first, since parsing all of them at each would take the square of their number."""
    try:
        last = next((each for each in reversed(pieces) if not each.isspace()), "")
        return last.rstrip().endswith("}") and isinstance(json.loads("".join(pieces)), dict)
    except (ValueError, RecursionError):
        return False
