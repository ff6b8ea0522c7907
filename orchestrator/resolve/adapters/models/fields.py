"""Reads single values of a reply, without trusting the server to send the right types."""

from resolve.core.messages import Tokens

_MAX_AMOUNT = 10**9  # tokens or dollars in one call; more would overflow a sum in the store


def text_in(value: object) -> str:
    """Returns the value as text, empty if it is missing. Raises a `TypeError` for any other type."""
    if value and not isinstance(value, str):
        raise TypeError(f"{type(value).__name__} in place of text")
    return str(value or "")


def amount(value: object) -> float:
    """Returns a plausible count of tokens or dollars, or else 0, which stands for unknown."""
    if isinstance(value, str) and value.isdecimal():
        value = float(value)
    return value if isinstance(value, int | float) and value is not True and 0 < value <= _MAX_AMOUNT else 0


def tokens_of(*, sent: object, cached: object, written: object, received: object) -> Tokens:
    """Builds `Tokens` from a server's counts. One that is not plausible becomes 0."""
    return Tokens(
        input_tokens=int(amount(sent)),
        cached_tokens=int(amount(cached)),
        cache_write_tokens=int(amount(written)),
        output_tokens=int(amount(received)),
    )
