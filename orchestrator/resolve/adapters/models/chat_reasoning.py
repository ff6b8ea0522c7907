"""The reasoning that servers of Chat Completions want back, each in fields of its own."""

from dataclasses import dataclass, field

from resolve.adapters.models.endpoint import Json

_STREAMED_IN_PIECES = {"reasoning.text": "text", "reasoning.summary": "summary"}


@dataclass
class Reasoning:
    """`content` is DeepSeek's `reasoning_content`, and `details` is OpenRouter's `reasoning_details`."""

    shown: list[str] = field(default_factory=list)
    content: list[str] = field(default_factory=list)
    details: list[Json] = field(default_factory=list)

    def add(self, delta: Json) -> None:
        self.shown.append(delta.get("reasoning_content") or delta.get("reasoning") or "")
        if delta.get("reasoning_content") is not None:
            self.content.append(delta["reasoning_content"])
        for piece in delta.get("reasoning_details") or ():
            self._add_detail(piece)

    def fields(self) -> Json:
        """As they go on the assistant's message."""
        content: Json = {"reasoning_content": "".join(self.content)} if self.content else {}
        return content | ({"reasoning_details": self.details} if self.details else {})

    def _add_detail(self, piece: Json) -> None:
        """A signature covers the whole text, so the pieces of one detail are joined."""
        last, key = self.details[-1] if self.details else {}, _STREAMED_IN_PIECES.get(piece.get("type", ""))
        if key and not last.get("signature") and all(last.get(name) == piece.get(name) for name in ("type", "index")):
            text = (last.get(key) or "") + (piece.get(key) or "")
            last |= {name: value for name, value in piece.items() if value} | {key: text}
        else:
            self.details.append(piece)
