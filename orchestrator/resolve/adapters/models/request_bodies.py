"""Encodes request bodies as JSON, reusing the part that each request shares with the one before it.

Without this, every step encodes the whole conversation again, and `benchmarks.length` finds late steps too slow.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from resolve.core.messages import ChatMessage

_MAX_CONVERSATIONS = 8
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)


class EncodedJson(list[bytes]):
    """A value that is already encoded, as chunks to be joined."""


def encode_body(body: Mapping[str, Any]) -> bytes:
    """Encodes a request body, some of whose values may already be `EncodedJson`."""
    chunks = [b"{"]
    for number, (key, value) in enumerate(body.items()):
        if number:
            chunks.append(b",")
        chunks += [_encode(key), b":"]
        chunks += value if isinstance(value, EncodedJson) else [_encode(value)]
    return b"".join([*chunks, b"}"])


@dataclass
class _EncodedHistory:
    """The start of a conversation, with its encoding.

    `steps` encode all of `messages` but the last, which begins a step. Each chunk starts with a comma.
    """

    messages: list[ChatMessage]
    steps: list[bytes] = field(default_factory=list)


class HistoryEncoder:
    """Encodes conversations, and caches the most recent ones.

    `items_of` converts whole steps to a wire format's items. Converting two runs of steps one after the other must give
    the same items as converting both at once.
    """

    def __init__(self, items_of: Callable[[Sequence[ChatMessage]], list[Any]]) -> None:
        self._items_of = items_of
        self._histories: dict[int, _EncodedHistory] = {}

    def array(self, messages: Sequence[ChatMessage]) -> EncodedJson:
        """Returns the JSON array of the messages' items. Only the steps that are not cached are encoded."""
        history = self._cached_history(messages)
        start = len(history.messages) - 1
        end = next((index for index in range(len(messages) - 1, start, -1) if _begins_step(messages, index)), start)
        history.steps += self._encode_items(messages[start:end])
        history.messages += messages[start + 1 : end + 1]
        first, *rest = history.steps + self._encode_items(messages[end:]) or [b""]
        return EncodedJson([b"[", first[1:], *rest, b"]"])

    def _cached_history(self, messages: Sequence[ChatMessage]) -> _EncodedHistory:
        """Returns the cached start of this conversation, which is found by the identity of its first message."""
        history = self._histories.pop(id(messages[0]), None)
        if not history or messages[: len(history.messages)] != history.messages:
            history = _EncodedHistory([messages[0]])
        self._histories[id(messages[0])] = history
        if len(self._histories) > _MAX_CONVERSATIONS:
            del self._histories[next(iter(self._histories))]
        return history

    def _encode_items(self, messages: Sequence[ChatMessage]) -> list[bytes]:
        items = self._items_of(messages)
        return [b"," + _encode(items)[1:-1]] if items else []


def _begins_step(messages: Sequence[ChatMessage], index: int) -> bool:
    return messages[index].role == "assistant" and messages[index - 1].role in ("user", "tool")


def _encode(value: Any) -> bytes:
    return _ENCODER.encode(value).encode()
