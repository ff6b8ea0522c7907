"""Encodes requests. Each repeats the one before it, so a late step of a long run encodes only what is new."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from resolve.core.messages import ChatMessage

_MAX_CONVERSATIONS = 8
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)


class Pieces(list[bytes]):
    """A value that is JSON already, once they are joined."""


def encoded(body: Mapping[str, Any]) -> bytes:
    pieces = [b"{"]
    for number, (key, value) in enumerate(body.items()):
        pieces += [b"," * bool(number), _json(key), b":", *(value if isinstance(value, Pieces) else [_json(value)])]
    return b"".join([*pieces, b"}"])


@dataclass
class _Known:
    """`steps` has the items of all but the last of `messages`, which begins a step. Each opens with a comma."""

    messages: list[ChatMessage]
    steps: list[bytes] = field(default_factory=list)


class Histories:
    """`items_of` gives a wire format's items for whole steps. Those of two stretches must add up to those of both."""

    def __init__(self, items_of: Callable[[Sequence[ChatMessage]], list[Any]]) -> None:
        self._items_of = items_of
        self._known: dict[int, _Known] = {}

    def array(self, messages: Sequence[ChatMessage]) -> Pieces:
        known = self._recall(messages)
        start = len(known.messages) - 1
        end = next((index for index in range(len(messages) - 1, start, -1) if _begins_step(messages, index)), start)
        known.steps += self._items(messages[start:end])
        known.messages += messages[start + 1 : end + 1]
        first, *rest = known.steps + self._items(messages[end:]) or [b""]
        return Pieces([b"[", first[1:], *rest, b"]"])

    def _recall(self, messages: Sequence[ChatMessage]) -> _Known:
        known = self._known.pop(id(messages[0]), None)
        if not known or messages[: len(known.messages)] != known.messages:
            known = _Known([messages[0]])
        self._known[id(messages[0])] = known
        if len(self._known) > _MAX_CONVERSATIONS:
            del self._known[next(iter(self._known))]
        return known

    def _items(self, messages: Sequence[ChatMessage]) -> list[bytes]:
        return [b"," + _json(items)[1:-1]] if (items := self._items_of(messages)) else []


def _begins_step(messages: Sequence[ChatMessage], index: int) -> bool:
    return messages[index].role == "assistant" and messages[index - 1].role in ("user", "tool")


def _json(value: Any) -> bytes:
    return _ENCODER.encode(value).encode()
