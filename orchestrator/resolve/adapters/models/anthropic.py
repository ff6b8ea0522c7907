"""Anthropic's Messages API: the request."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from resolve.adapters.models.anthropic_draft import MessageDraft
from resolve.adapters.models.endpoint import Endpoint, Json
from resolve.adapters.models.wire import WireModel, prompt_in
from resolve.core.errors import ProviderError
from resolve.core.messages import Call, ChatMessage, OnDelta, Reply, ToolSpec

_VERSION = "2026-10-21"
_MAX_OUTPUT = 32_000
_LEAST_OUTPUT = 1024
_CACHED = {"type": "ephemeral"}
_THINKS_ADAPTIVELY = re.compile(r"claude-[a-z]+-(4-[6-9]|[5-9])\b")
_OVER_THE_WINDOW = re.compile(r"exceed context limit: (\d+) \+ \d+ > (\d+)")
_OVER_THE_MODELS_LIMIT = re.compile(r"max_tokens: \d+ > (\d+)")


class AnthropicMessages(WireModel):
    listing = "v1/models?limit=1000"

    def __init__(self, name: str, endpoint: Endpoint) -> None:
        root = endpoint.url.rstrip("/").removesuffix("/v1")
        super().__init__(name, replace(endpoint, url=root), {"anthropic-version": _VERSION})
        self._most_output = _MAX_OUTPUT

    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply:
        """A refusal that says how to mend the request is met by doing so."""
        allowance, is_clamped = self._most_output, False
        while True:
            try:
                return await self._gather(
                    "v1/messages", self._body(messages, tools, allowance), MessageDraft(), on_delta
                )
            except ProviderError as error:
                limit, room = _OVER_THE_MODELS_LIMIT.search(error.cause), _room_left(error.cause)
                if limit and int(limit[1]) < allowance:
                    allowance = self._most_output = int(limit[1])
                elif _LEAST_OUTPUT <= room < allowance and not is_clamped:
                    allowance, is_clamped = room, True
                elif "bound to a different conversation" in error.cause and any(each.carried for each in messages):
                    messages = [replace(each, carried=None) for each in messages]
                else:
                    raise

    def _body(self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], allowance: int) -> Json:
        """The mark at the top caches up to the last message; the one on the prompt outlasts a compaction."""
        body: Json = {
            "model": self._model,
            "max_tokens": allowance,
            "messages": self._histories.array(messages),
            "cache_control": _CACHED,
            "stream": True,
        }
        if system := prompt_in(messages):
            body["system"] = [{"type": "text", "text": system, "cache_control": _CACHED}]
        if tools:
            body["tools"] = [_tool(tool) for tool in tools]
        if _THINKS_ADAPTIVELY.search(self._model):
            body["thinking"] = {"type": "adaptive"}
        return body

    def _items(self, messages: Sequence[ChatMessage]) -> list[Json]:
        """All results of one reply, and whatever the user adds, make one turn."""
        turns: list[Json] = []
        for message in messages:
            if message.role != "system":
                role = "assistant" if message.role == "assistant" else "user"
                if not turns or turns[-1]["role"] != role:
                    turns.append({"role": role, "content": []})
                turns[-1]["content"] += self._blocks(message)
        return turns

    def _blocks(self, message: ChatMessage) -> list[Json]:
        if message.role == "tool":
            result = {"type": "tool_result", "tool_use_id": _id(message.call_id or ""), "content": message.content}
            return [{**result, "is_error": True} if message.is_error else result]
        uses = map(_use, message.calls)
        if blocks := self._carried(message).get("blocks"):
            return [next(uses) if block["type"] == "tool_use" else block for block in blocks]
        said = [{"type": "text", "text": message.content}] if message.content.strip() else []
        return [*said, *uses]


def _room_left(refusal: str) -> int:
    found = _OVER_THE_WINDOW.search(refusal)
    return int(found[2]) - int(found[1]) if found else 0


def _tool(tool: ToolSpec) -> Json:
    return {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}


def _use(call: Call) -> Json:
    return {"type": "tool_use", "id": _id(call.id), "name": call.name, "input": json.loads(call.arguments)}


def _id(call_id: str) -> str:
    """Another provider's ids may hold characters that this one refuses."""
    return re.sub(r"[^a-zA-Z0-9_-]", "_", call_id)
