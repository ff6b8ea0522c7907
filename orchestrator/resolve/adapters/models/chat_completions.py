"""OpenAI's Chat Completions, which most other servers also speak."""

import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

from resolve.adapters.models.endpoint import RETRIES, Connection, Endpoint, Json
from resolve.core.messages import Call, ChatMessage, Reply, Tokens, ToolSpec
from resolve.core.text import well_formed
from resolve.core.transcript import as_chat_json


class ChatCompletions:
    def __init__(self, name: str, endpoint: Endpoint) -> None:
        self.name = name
        self._model = name.partition("/")[2]
        self._connection = Connection(endpoint, {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {})

    async def reply(self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec]) -> Reply:
        body: Json = {
            "model": self._model,
            "messages": [as_chat_json(message) for message in messages],
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        if tools:
            body["tools"] = [_tool(tool) for tool in tools]
        draft = Draft()
        try:
            async for chunk in self._connection.stream("chat/completions", body):
                draft.add(chunk)
            reply = draft.reply()
        except (AttributeError, TypeError, ValueError, LookupError) as error:
            raise self._connection.error(f"sent a reply of an unknown shape ({error})") from error
        if not draft.finish_reason:
            raise self._connection.error("ended its reply early", retries=RETRIES)
        return reply

    async def offered(self) -> list[str]:
        listing = (await self._connection.get("models")).get("data")
        return [str(each.get("id")) for each in listing or () if isinstance(each, dict)]

    async def close(self) -> None:
        await self._connection.close()


def _tool(tool: ToolSpec) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


@dataclass
class _DraftCall:
    id: str
    name: str = ""
    arguments: list[str] = field(default_factory=list)


@dataclass
class Draft:
    """A reply as its chunks arrive."""

    text: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    calls: list[_DraftCall] = field(default_factory=list)
    at_index: dict[int | None, _DraftCall] = field(default_factory=dict)
    finish_reason: str | None = None
    usage: Json = field(default_factory=dict)

    def add(self, chunk: Json) -> None:
        self.usage = chunk.get("usage") or self.usage
        for choice in (chunk.get("choices") or [])[:1]:
            self.finish_reason = choice.get("finish_reason") or self.finish_reason
            delta = choice.get("delta") or choice.get("message") or {}
            self.text.append(delta.get("content") or delta.get("refusal") or "")
            self.reasoning.append(delta.get("reasoning_content") or delta.get("reasoning") or "")
            for piece in delta.get("tool_calls") or []:
                self._add_to_call(piece)

    def _add_to_call(self, piece: Json) -> None:
        function = piece.get("function") or {}
        call_id, name, arguments = piece.get("id") or "", function.get("name") or "", function.get("arguments") or ""
        call = self.at_index.get(piece.get("index"))
        if call is None or _opens_another(call, call_id, name):
            call = self.at_index[piece.get("index")] = _DraftCall(call_id)
            self.calls.append(call)
        call.name = call.name or name
        call.arguments.append(arguments if isinstance(arguments, str) else json.dumps(arguments))

    def reply(self) -> Reply:
        calls: dict[str, Call] = {}
        for draft in self.calls:
            call_id = well_formed(draft.id) if draft.id and draft.id not in calls else f"call_{secrets.token_hex(8)}"
            arguments = well_formed("".join(draft.arguments))
            calls[call_id] = Call(id=call_id, name=well_formed(draft.name), arguments=arguments)
        cached = (self.usage.get("prompt_tokens_details") or {}).get("cached_tokens")
        tokens = Tokens(
            input_tokens=self.usage.get("prompt_tokens") or 0,
            cached_tokens=cached or self.usage.get("prompt_cache_hit_tokens") or 0,
            output_tokens=self.usage.get("completion_tokens") or 0,
        )
        text, reasoning = well_formed("".join(self.text)), well_formed("".join(self.reasoning))
        return Reply(text, tuple(calls.values()), tokens, reasoning, cut=self.finish_reason == "length")


def _opens_another(call: _DraftCall, call_id: str, name: str) -> bool:
    """Some servers give every call the same index, or none, or no id; others repeat the name in each piece."""
    if call_id and call.id and call_id != call.id:
        return True
    if not name or not call.name:
        return False
    try:
        json.loads("".join(call.arguments))
    except ValueError:
        return name != call.name
    return True
