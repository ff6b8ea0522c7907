"""A conversation with a model, in no provider's terms."""

from dataclasses import dataclass
from typing import Any, Literal

from resolve.core.record import Record


class Call(Record):
    """A model's request for a tool. `arguments` is as it was sent, and need not be valid JSON."""

    id: str
    name: str
    arguments: str


class Tokens(Record):
    """`input_tokens` includes `cached_tokens`."""

    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True, slots=True)
class ChatMessage:
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    calls: tuple[Call, ...] = ()
    call_id: str | None = None
    is_error: bool = False


@dataclass(frozen=True, slots=True)
class Reply:
    """`cut` means that the output limit ended it, so its last call may be incomplete."""

    text: str
    calls: tuple[Call, ...]
    tokens: Tokens
    reasoning: str = ""
    cut: bool = False


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]
