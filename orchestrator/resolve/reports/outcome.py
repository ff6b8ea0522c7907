"""What a run planned, how it ended, and what it changed."""

from collections.abc import Iterator

from resolve.core.changes import FileChange
from resolve.core.result import Result
from resolve.core.role import Plan

_COLOURS = {"pass": "green", "answered": "green", "fail": "red", "error": "red"}
_PROOFS = {"red_to_green": "proven: it fails without the patch and passes with it", "no_regression": "nothing broke"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan", "d": "bold"}

Styled = tuple[str, str]


def headline(result: Result) -> Styled:
    outcome = result.verdict or result.status
    detail = _PROOFS.get(result.proof) if outcome == "pass" else result.phase if not result.verdict else None
    return outcome.upper() + (f" ({detail})" if detail else ""), f"bold {_COLOURS.get(outcome, 'yellow')}"


def size_of(file: FileChange) -> str:
    return "binary" if file.binary else f"+{file.added} -{file.removed}"


def diff_lines(patch: str) -> list[Styled]:
    """Only a line feed ends a line, so no character in a file can make its line pass for another kind."""
    lines = patch.removesuffix("\n").split("\n") if patch else []
    return [(line.removesuffix("\r"), _DIFF_STYLES.get(line[:1], "")) for line in lines]


def plan_lines(plan: Plan) -> Iterator[str]:
    for number, step in enumerate(plan.steps, 1):
        yield f"{number}. {step.goal}" + (f" ({', '.join(step.files)})" if step.files else "")
    yield from (f"Check: {check}" for check in plan.checks)
    if plan.kind:
        yield f"Kind of task: {plan.kind}"
