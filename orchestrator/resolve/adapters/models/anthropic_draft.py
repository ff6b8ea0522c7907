"""Anthropic's Messages API: the reply, as its events arrive."""

import json
from dataclasses import dataclass, field

from resolve.adapters.models.endpoint import Json
from resolve.adapters.models.fields import amount, text_in, tokens_of
from resolve.adapters.models.wire import carry, distinct_calls
from resolve.core.messages import Reply, TextDelta, Tokens
from resolve.core.text import fix_surrogates

_DELTAS = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}
_CUT = ("max_tokens", "model_context_window_exceeded")
_VOID = ("refusal", "schema_enforcement_failed")


@dataclass
class MessageDraft:
    """`pieces` are what is to be added to a block's fields, by its index and the field's name."""

    blocks: dict[int, Json] = field(default_factory=dict)
    pieces: dict[tuple[int, str], list[str]] = field(default_factory=dict)
    usage: dict[str, float] = field(default_factory=dict)
    stop_reason: str | None = None

    @property
    def is_whole(self) -> bool:
        return bool(self.stop_reason)

    def add(self, event: Json) -> None:
        match event.get("type"):
            case "message_start":
                self._count(event["message"])
            case "content_block_start":
                self.blocks[event["index"]] = event["content_block"]
            case "content_block_delta" if key := _DELTAS.get(event["delta"]["type"]):
                self.pieces.setdefault((event["index"], key), []).append(event["delta"][key])
            case "message_delta":
                self.stop_reason = event["delta"].get("stop_reason") or self.stop_reason
                self._count(event)
            case "message":
                self.blocks, self.stop_reason = dict(enumerate(event["content"])), event["stop_reason"]
                self._count(event)

    def _count(self, holder: Json) -> None:
        """The counts are running totals, and a later event may leave some out."""
        self.usage |= {name: amount(count) for name, count in (holder.get("usage") or {}).items() if amount(count)}

    def words_in(self, event: Json) -> TextDelta:
        delta = event["delta"] if event.get("type") == "content_block_delta" else {}
        return TextDelta(text_in(delta.get("text")), text_in(delta.get("thinking")))

    def reply(self, model: str) -> Reply:
        blocks = self._whole_blocks()
        if self.stop_reason in _VOID:
            blocks = [{"type": "text", "text": f"(The server withheld this reply: {self.stop_reason}.)"}]
        uses = [(each.get("id"), each["name"], _arguments(each)) for each in blocks if each["type"] == "tool_use"]
        return Reply(
            _joined(blocks, "text"),
            distinct_calls(uses),
            self._tokens(),
            _joined(blocks, "thinking"),
            cut=self.stop_reason in _CUT + _VOID,  # so that it cannot pass for an answer
            carried=carry(model, _to_carry(blocks), bound=True),
        )

    def _whole_blocks(self) -> list[Json]:
        blocks = {index: block.copy() for index, block in self.blocks.items()}
        for (index, key), pieces in self.pieces.items():
            blocks[index][key] = text_in(blocks[index].get(key)) + "".join(pieces)
        return list(blocks.values())

    def _tokens(self) -> Tokens:
        read, written = self.usage.get("cache_read_input_tokens", 0), self.usage.get("cache_creation_input_tokens", 0)
        sent = self.usage.get("input_tokens", 0) + read + written
        return tokens_of(sent=sent, cached=read, written=written, received=self.usage.get("output_tokens"))


def _arguments(use: Json) -> str:
    return text_in(use.get("partial_json")) or json.dumps(use.get("input") or {})


def _joined(blocks: list[Json], kind: str) -> str:
    return fix_surrogates("".join(block.get(kind) or "" for block in blocks if block["type"] == kind))


def _to_carry(blocks: list[Json]) -> Json:
    """Every block in order, with a mere mark for each call, if any is thinking.

    The server refuses blank text, thinking that was cut before its signature, and a turn that ends in thinking.
    """
    kept = [
        {"type": "tool_use"} if block["type"] == "tool_use" else block
        for block in blocks
        if block["type"] in ("tool_use", "redacted_thinking") or block.get("signature") or block.get("text", "").strip()
    ]
    while kept and "thinking" in kept[-1]["type"]:
        kept.pop()
    return {"blocks": kept} if any("thinking" in block["type"] for block in kept) else {}
