"""Formats spending, durations and exit codes for people to read."""

from resolve.core.result import Spend
from resolve.core.text import pluralize


def spend(usage: Spend) -> str:
    """Formats the model calls, the tokens in and out, and the cost if it is known."""
    cached = f" ({_abbreviate(usage.cached_tokens)} cached)" if usage.cached_tokens else ""
    tokens = f"{_abbreviate(usage.input_tokens)} tokens in{cached}, {_abbreviate(usage.output_tokens)} out"
    return f"{pluralize(usage.model_calls, 'model call')}, {tokens}{_cost_suffix(usage)}"


def short_spend(usage: Spend) -> str:
    """Formats the total of tokens, and the cost if it is known."""
    return f"{_abbreviate(usage.input_tokens + usage.output_tokens)} tokens{_cost_suffix(usage)}"


def duration(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def exit_status(exit_code: int | None) -> str:
    """Formats how a command ended. One that ran out of time has no exit code."""
    return "timed out" if exit_code is None else f"exit {exit_code}"


def _cost_suffix(usage: Spend) -> str:
    if usage.cost_usd is None:
        return ""
    decimals = 2 if usage.cost_usd >= 0.1 else 4
    return f", ${usage.cost_usd:,.{decimals}f}"


def _abbreviate(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{number / 1000:.1f}k" if number < 1_000_000 else f"{number / 1_000_000:.1f}M"
