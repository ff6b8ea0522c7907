"""Numbers, as people read them."""

from resolve.core.result import Spend
from resolve.core.text import pluralize


def spend(usage: Spend) -> str:
    cached = f" ({_short(usage.cached_tokens)} cached)" if usage.cached_tokens else ""
    tokens = f"{_short(usage.input_tokens)} tokens in{cached}, {_short(usage.output_tokens)} out"
    return f"{pluralize(usage.model_calls, 'model call')}, {tokens}{_cost(usage)}"


def outlay(usage: Spend) -> str:
    """Shorter than `spend`."""
    return f"{_short(usage.input_tokens + usage.output_tokens)} tokens{_cost(usage)}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def _cost(usage: Spend) -> str:
    return "" if usage.cost_usd is None else f", ${usage.cost_usd:,.{2 if usage.cost_usd >= 0.1 else 4}f}"


def _short(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{number / 1000:.1f}k" if number < 1_000_000 else f"{number / 1_000_000:.1f}M"
