"""Reads single values of a reply, whose types are up to the server."""

from resolve.core.messages import Tokens

_MOST = 10**9  # of tokens or dollars in one call; more is nonsense, and would overflow a sum in the store


def text_in(value: object) -> str:
    """Empty if there is none. Raises a `TypeError` for what is no text."""
    if value and not isinstance(value, str):
        raise TypeError(f"{type(value).__name__} in place of text")
    return str(value or "")


def amount(value: object) -> float:
    """0, which stands for unknown, unless it is a number that a call could use up."""
    if isinstance(value, str) and value.isdecimal():
        value = float(value)
    return value if isinstance(value, int | float) and value is not True and 0 < value <= _MOST else 0


def tokens_of(*, sent: object, cached: object, written: object, received: object) -> Tokens:
    return Tokens(
        input_tokens=int(amount(sent)),
        cached_tokens=int(amount(cached)),
        cache_write_tokens=int(amount(written)),
        output_tokens=int(amount(received)),
    )
