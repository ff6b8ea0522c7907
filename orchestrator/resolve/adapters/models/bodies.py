"""Encodes requests. Each repeats the one before it, so a late step of a long run encodes only what is new."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from resolve.core.messages import ChatMessage

_MOST_CONVERSATIONS = 8
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def encoded(body: Mapping[str, Any]) -> bytes:
    """A value that is `bytes` is JSON already."""
    fields = (
        b"%s:%s" % (_json(key), value if isinstance(value, bytes) else _json(value)) for key, value in body.items()
    )
    return b"{%s}" % b",".join(fields)


class _Known(NamedTuple):
    """`items` are those of all but the last of `messages`, which begins a step."""

    messages: list[ChatMessage]
    items: bytes


class Histories:
    """`items_of` gives a wire format's items for whole steps. Those of two stretches must add up to those of both."""

    def __init__(self, items_of: Callable[[Sequence[ChatMessage]], list[Any]]) -> None:
        self._items_of = items_of
        self._known: dict[int, _Known] = {}

    def array(self, messages: Sequence[ChatMessage]) -> bytes:
        conversation = id(messages[0])
        known = self._known.pop(conversation, None)
        if not known or list(messages[: len(known.messages)]) != known.messages:
            known = _Known([messages[0]], b"")
        start = len(known.messages) - 1
        end = next((index for index in range(len(messages) - 1, start, -1) if _begins_step(messages, index)), start)
        settled = self._extended(known.items, messages[start:end])
        self._known[conversation] = _Known(list(messages[: end + 1]), settled)
        if len(self._known) > _MOST_CONVERSATIONS:
            del self._known[next(iter(self._known))]
        return b"[%s]" % self._extended(settled, messages[end:])

    def _extended(self, items: bytes, messages: Sequence[ChatMessage]) -> bytes:
        return b",".join(filter(None, [items, _json(self._items_of(messages))[1:-1]]))


def _begins_step(messages: Sequence[ChatMessage], index: int) -> bool:
    return messages[index].role == "assistant" and messages[index - 1].role in ("user", "tool")


def _json(value: Any) -> bytes:
    return _ENCODER.encode(value).encode()
