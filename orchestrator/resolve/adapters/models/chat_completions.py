"""Speaks OpenAI's Chat Completions, which most other servers also speak."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from resolve.adapters.models.endpoint import Json
from resolve.adapters.models.wire import WireModel, amount, distinct_calls, make_provider_state, text_in, tokens_of
from resolve.core.errors import ProviderError
from resolve.core.messages import ChatMessage, OnDelta, Reply, TextDelta, Tokens, ToolSpec, as_chat_json
from resolve.core.text import fix_surrogates

_STREAMED_FIELDS = {"reasoning.text": "text", "reasoning.summary": "summary"}

_NO_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}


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
            body["tools"] = [_tool_json(tool) for tool in tools]
        try:
            return await self._stream_reply("chat/completions", body, ChatReplyBuilder(), on_delta)
        except ProviderError as error:
            if "reasoning_effort" in error.cause:
                remedy = f"This model takes tools through the Responses API: use openai-responses/{self._model}."
                raise ProviderError(error.cause, remedy) from error
            raise

    def _items(self, messages: Sequence[ChatMessage]) -> list[Json]:
        return [self._message(message) for message in messages]

    def _message(self, message: ChatMessage) -> Json:
        """Converts one message.

        DeepSeek and Gemini require their own fields even on another model's replies, so those get a blank and a
        placeholder.
        """
        sent, state = as_chat_json(message), self._provider_state(message)
        if message.role == "assistant" and self.name.startswith("deepseek/"):
            sent["reasoning_content"] = ""
        extras = state.get("extra_content") or ([_NO_SIGNATURE] if self.name.startswith("gemini/") else [])
        for call, extra in zip(sent.get("tool_calls", ()), extras, strict=False):
            if extra:
                call["extra_content"] = extra
        sent.update(state.get("fields", {}))
        return sent


def _tool_json(tool: ToolSpec) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


@dataclass
class _ReasoningDetail:
    """One of OpenRouter's reasoning details.

    Its signature covers the whole text, so the `chunks` of `key` are joined.
    """

    fields: Json
    key: str | None
    chunks: list[str] = field(default_factory=list)

    def is_continued_by(self, chunk: Json) -> bool:
        is_open = bool(self.key) and not self.fields.get("signature")
        return is_open and all(self.fields.get(name) == chunk.get(name) for name in ("type", "index"))

    def add(self, chunk: Json) -> None:
        self.fields |= {name: value for name, value in chunk.items() if value}
        self.chunks.append(text_in(chunk.get(self.key or "")))

    def joined(self) -> Json:
        return self.fields | {self.key: "".join(self.chunks)} if self.key and any(self.chunks) else self.fields


@dataclass
class _Reasoning:
    """Collects the reasoning that a server wants back, in the fields that this server uses.

    `content` is DeepSeek's `reasoning_content`, and `details` is OpenRouter's `reasoning_details`.
    """

    shown: list[str] = field(default_factory=list)
    content: list[str] = field(default_factory=list)
    details: list[_ReasoningDetail] = field(default_factory=list)

    def add(self, delta: Json) -> None:
        self.shown.append(delta.get("reasoning_content") or delta.get("reasoning") or "")
        if delta.get("reasoning_content") is not None:
            self.content.append(delta["reasoning_content"])
        for chunk in delta.get("reasoning_details") or ():
            if not (self.details and self.details[-1].is_continued_by(chunk)):
                self.details.append(_ReasoningDetail(chunk.copy(), _STREAMED_FIELDS.get(chunk.get("type"))))
            self.details[-1].add(chunk)

    def fields(self) -> Json:
        """Returns the fields to put on the assistant's message."""
        content: Json = {"reasoning_content": "".join(self.content)} if self.content else {}
        return content | ({"reasoning_details": [detail.joined() for detail in self.details]} if self.details else {})


@dataclass
class _PartialCall:
    id: str
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    extra: Json | None = None


@dataclass
class ChatReplyBuilder:
    """Assembles a reply from its chunks."""

    text: list[str] = field(default_factory=list)
    reasoning: _Reasoning = field(default_factory=_Reasoning)
    calls: list[_PartialCall] = field(default_factory=list)
    by_index: dict[int | None, _PartialCall] = field(default_factory=dict)
    finish_reason: str | None = None
    usage: Json = field(default_factory=dict)

    @property
    def is_complete(self) -> bool:
        return bool(self.finish_reason)

    def add(self, event: Json) -> None:
        self.usage = event.get("usage") or self.usage
        for choice in (event.get("choices") or [])[:1]:
            self.finish_reason = choice.get("finish_reason") or self.finish_reason
            delta = choice.get("delta") or choice.get("message") or {}
            self.text.append(delta.get("content") or delta.get("refusal") or "")
            self.reasoning.add(delta)
            for chunk in delta.get("tool_calls") or []:
                self._add_to_call(chunk)

    def _add_to_call(self, chunk: Json) -> None:
        function = chunk.get("function") or {}
        call_id, name, given = text_in(chunk.get("id")), text_in(function.get("name")), function.get("arguments") or ""
        arguments = given if isinstance(given, str) else json.dumps(given)
        call = self.by_index.get(chunk.get("index"))
        if call is None or _starts_new_call(call, call_id, name, arguments):
            call = self.by_index[chunk.get("index")] = _PartialCall(call_id)
            self.calls.append(call)
        call.name, call.extra = call.name or name, chunk.get("extra_content") or call.extra
        if arguments:
            call.arguments.append(arguments)

    def delta_in(self, event: Json) -> TextDelta:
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
            carried=make_provider_state(model, self._state_to_keep()),
            cost_usd=amount(self.usage.get("cost")) or None,
        )

    def _state_to_keep(self) -> Json:
        """Returns what the server wants back: its reasoning fields, and Gemini's signatures in each call's
        `extra_content`.
        """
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


def _starts_new_call(call: _PartialCall, call_id: str, name: str, arguments: str) -> bool:
    """Tells whether a chunk begins a new call.

    Some servers give every call the same index, or none, or no id. Others repeat the name in each chunk.
    """
    if call_id and call.id and call_id != call.id:
        return True
    if not name or not call.name:
        return False
    return name != call.name or (arguments.lstrip()[:1] in "{" and _is_complete_object(call.arguments))


def _is_complete_object(chunks: list[str]) -> bool:
    """Tells whether the chunks form a JSON object.

    The last is checked first, since always parsing would be quadratic.
    """
    try:
        last = next((chunk for chunk in reversed(chunks) if not chunk.isspace()), "")
        return last.rstrip().endswith("}") and isinstance(json.loads("".join(chunks)), dict)
    except (ValueError, RecursionError):
        return False
