"""Formats figures, and a run's outcome, diff and plan, as text with the styles that a terminal gives them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from resolve.core.changes import FileChange
from resolve.core.result import Result, Spend
from resolve.core.role import Plan
from resolve.core.text import pluralize

Tone = Literal["plain", "muted", "active", "good", "warning", "bad"]
Styled = tuple[str, str]  # a text and its Rich style

TONE_STYLES: dict[Tone, str] = {
    "plain": "",
    "muted": "dim",
    "active": "cyan",
    "good": "green",
    "warning": "yellow",
    "bad": "red",
}
_OUTCOME_TONES: dict[str, Tone] = {"pass": "good", "answered": "good", "fail": "bad", "error": "bad"}
_PROOFS = {"red_to_green": "proven: it fails without the patch and passes with it", "no_regression": "nothing broke"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan", "d": "bold"}


@dataclass(frozen=True, slots=True)
class BodyLine:
    text: str
    tone: Tone = "plain"
    is_bullet: bool = False


def outcome_title(result: Result) -> str:
    """Returns the verdict, with the proof of a pass. For a run with no verdict, returns the status and the phase."""
    if result.verdict:
        outcome, remark = result.verdict.upper(), _PROOFS.get(result.proof) if result.verdict == "pass" else None
    else:
        outcome, remark = result.status.upper(), result.phase
    return f"{outcome} ({remark})" if remark else outcome


def outcome_tone(verdict_or_status: str) -> Tone:
    return _OUTCOME_TONES.get(verdict_or_status, "warning")


def outcome_style(result: Result) -> str:
    return f"bold {TONE_STYLES[outcome_tone(result.verdict or result.status)]}"


def format_size(file: FileChange) -> str:
    """Formats how many lines were added to a file and removed from it."""
    return "binary" if file.binary else f"+{file.added} -{file.removed}"


def diff_lines(patch: str) -> list[Styled]:
    """Splits a patch into coloured lines.

    Only a line feed ends a line, so no character in a file can make its line pass for another kind.
    """
    lines = patch.removesuffix("\n").split("\n") if patch else []
    return [(line.removesuffix("\r"), _DIFF_STYLES.get(line[:1], "")) for line in lines]


def plan_lines(plan: Plan) -> Iterator[str]:
    """Yields the numbered steps, then the plan's checks and its kind of task."""
    for number, step in enumerate(plan.steps, 1):
        line = f"{number}. {step.goal}"
        if step.files:
            line += f" ({', '.join(step.files)})"
        if step.after is not None:
            line += f" [after: {', '.join(str(index + 1) for index in step.after) or 'nothing'}]"
        yield line
    for check in plan.checks:
        yield f"Check: {check}"
    if plan.kind:
        yield f"Kind of task: {plan.kind}"


def format_spend(usage: Spend) -> str:
    """Formats the model calls, the tokens in and out, and the cost if it is known."""
    cached = f" ({_abbreviate(usage.cached_tokens)} cached)" if usage.cached_tokens else ""
    tokens = f"{_abbreviate(usage.input_tokens)} tokens in{cached}, {_abbreviate(usage.output_tokens)} out"
    return f"{pluralize(usage.model_calls, 'model call')}, {tokens}{_cost_suffix(usage)}"


def format_short_spend(usage: Spend) -> str:
    """Formats the total of tokens, and the cost if it is known."""
    return f"{_abbreviate(usage.input_tokens + usage.output_tokens)} tokens{_cost_suffix(usage)}"


def format_duration(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def format_exit_code(exit_code: int | None) -> str:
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
