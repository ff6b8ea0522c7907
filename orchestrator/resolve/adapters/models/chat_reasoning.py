"""The reasoning that servers of Chat Completions want back, each in fields of its own."""

from dataclasses import dataclass, field

from resolve.adapters.models.endpoint import Json
from resolve.adapters.models.fields import text_in

_STREAMED_IN_PIECES = {"reasoning.text": "text", "reasoning.summary": "summary"}


@dataclass
class _Detail:
    """A signature covers the whole text, so the `pieces` of the field `key` are joined."""

    fields: Json
    key: str | None
    pieces: list[str] = field(default_factory=list)

    def goes_on_in(self, piece: Json) -> bool:
        is_open = bool(self.key) and not self.fields.get("signature")
        return is_open and all(self.fields.get(name) == piece.get(name) for name in ("type", "index"))

    def add(self, piece: Json) -> None:
        self.fields |= {name: value for name, value in piece.items() if value}
        self.pieces.append(text_in(piece.get(self.key or "")))

    def whole(self) -> Json:
        return self.fields | {self.key: "".join(self.pieces)} if self.key and any(self.pieces) else self.fields


@dataclass
class Reasoning:
    """`content` is DeepSeek's `reasoning_content`, and `details` is OpenRouter's `reasoning_details`."""

    shown: list[str] = field(default_factory=list)
    content: list[str] = field(default_factory=list)
    details: list[_Detail] = field(default_factory=list)

    def add(self, delta: Json) -> None:
        self.shown.append(delta.get("reasoning_content") or delta.get("reasoning") or "")
        if delta.get("reasoning_content") is not None:
            self.content.append(delta["reasoning_content"])
        for piece in delta.get("reasoning_details") or ():
            if not (self.details and self.details[-1].goes_on_in(piece)):
                self.details.append(_Detail(piece.copy(), _STREAMED_IN_PIECES.get(piece.get("type"))))
            self.details[-1].add(piece)

    def fields(self) -> Json:
        """As they go on the assistant's message."""
        content: Json = {"reasoning_content": "".join(self.content)} if self.content else {}
        return content | ({"reasoning_details": [each.whole() for each in self.details]} if self.details else {})
