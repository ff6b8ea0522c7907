"""A conversation with a model, in no provider's terms."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from resolve.core.record import Record


class Call(Record):
    """A model's request for a tool. `arguments` is as it was sent, and need not be valid JSON."""

    id: str
    name: str
    arguments: str


class Tokens(Record):
    """`input_tokens` includes `cached_tokens`, which were read from the cache, and `cache_write_tokens`."""

    input_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0


class ProviderState(Record):
    """Reasoning that `model` wants back unchanged. If `bound`, it is void once anything before it has changed."""

    model: str
    value: dict[str, Any]
    bound: bool = False


@dataclass(frozen=True, slots=True)
class ChatMessage:
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    calls: tuple[Call, ...] = ()
    call_id: str | None = None
    is_error: bool = False
    carried: ProviderState | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    """`cut` means that the output limit ended it, so its last call may be incomplete. `window` is the model's."""

    text: str
    calls: tuple[Call, ...]
    tokens: Tokens
    reasoning: str = ""
    cut: bool = False
    carried: ProviderState | None = None
    cost_usd: float | None = None
    window: int | None = None


@dataclass(frozen=True, slots=True)
class TextDelta:
    """A piece of a reply that is still arriving; it may end in half a surrogate pair. `afresh` voids those before."""

    text: str = ""
    reasoning: str = ""
    afresh: bool = False


OnDelta = Callable[[TextDelta], None] | None


@dataclass(frozen=True, slots=True)
class ToolSpec:
    name: str
    description: str
    parameters: dict[str, Any]


def as_chat_json(message: ChatMessage) -> dict[str, Any]:
    shown: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.calls:
        shown["tool_calls"] = [_call(call) for call in message.calls]
    if message.call_id:
        shown["tool_call_id"] = message.call_id
    return shown


def _call(call: Call) -> dict[str, Any]:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
