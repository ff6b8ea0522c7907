"""How much of a model's window a request will take, going by what the server counted for the last one."""

from collections.abc import Sequence

from resolve.core.events import Usage
from resolve.core.messages import ChatMessage, ToolSpec

_MAX_FOR_THE_REPLY = 32_000
_BYTES_PER_TOKEN = 3  # of code and logs, in most vocabularies
_MAX_BYTES_PER_TOKEN = 8  # a count below this is of a request that the server had cut, or leaves out its cache
_FRAMING_BYTES = 16


def request_bytes(messages: Sequence[ChatMessage] = (), tools: Sequence[ToolSpec] = ()) -> int:
    texts = [each.content for each in messages] + [call.arguments for each in messages for call in each.calls]
    texts += [f"{tool.name}{tool.description}{tool.parameters}" for tool in tools]
    return sum(len(text if text.isascii() else text.encode(errors="replace")) + _FRAMING_BYTES for text in texts)


def expected_tokens(last: Usage, size: int) -> float:
    """What is new since `last` is taken to be at least as dense as code."""
    if last.input_tokens * _MAX_BYTES_PER_TOKEN < last.request_bytes:
        return size / _BYTES_PER_TOKEN
    rate, growth = last.input_tokens / last.request_bytes, size - last.request_bytes
    if growth > last.request_bytes:  # too little was counted to judge so much by
        rate = 0
    return last.input_tokens + growth * (max(rate, 1 / _BYTES_PER_TOKEN) if growth > 0 else rate)


def room_in(window: int) -> int:
    """What a request may take, so that a reply fits too."""
    return window - min(window // 5, _MAX_FOR_THE_REPLY)


def seems_cut(before: Usage, after: Usage) -> bool:
    """A longer request was counted as much shorter."""
    is_longer = before.model == after.model and after.request_bytes > before.request_bytes
    counted, cached = after.input_tokens, after.cached_tokens
    return is_longer and not cached and 0 < counted < before.input_tokens * 0.9
