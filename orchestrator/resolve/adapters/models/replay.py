"""Replays recorded replies in place of a model, for the demo."""

import json
from collections.abc import Sequence
from pathlib import Path

from resolve.core.errors import ProviderError
from resolve.core.messages import Call, ChatMessage, OnDelta, Reply, Tokens, ToolSpec


class Replay:
    """A model that replays one role's replies from a file.

    The file maps each role to its replies, in order: `{"text": …, "calls": [{"name": …, "arguments": {…}}]}`.
    """

    def __init__(self, name: str, recording: Path, role: str) -> None:
        self.name, self.server = name, ""
        self._replies = json.loads(recording.read_text(encoding="utf-8"))[role]

    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply:
        position = sum(message.role == "assistant" for message in messages)
        if position >= len(self._replies):
            raise ProviderError("The demo's recording has no more replies", "Pass --model to let a real model work.")
        recorded = self._replies[position]
        calls = (
            Call(id=f"call_{position}_{index}", name=call["name"], arguments=json.dumps(call["arguments"]))
            for index, call in enumerate(recorded.get("calls", ()))
        )
        return Reply(recorded.get("text", ""), tuple(calls), Tokens())

    async def close(self) -> None:
        pass
