"""Shows a run's result to a person: the verdict, what changed, what waits for approval, and what to do next."""

import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from resolve.cli.io import show
from resolve.core import events
from resolve.core.approvals import ApprovalRequest
from resolve.core.changes import FileChange
from resolve.core.escaping import for_log
from resolve.core.result import Result
from resolve.core.text import join_names, one_line, pluralize
from resolve.reports.findings import grounds
from resolve.reports.formatting import (
    TONE_STYLES,
    Styled,
    diff_lines,
    format_duration,
    format_size,
    format_spend,
    outcome_style,
    outcome_title,
    plan_lines,
)
from resolve.runs.advice import Advice

_SUBJECTS = {
    "edit": "A change",
    "command": "A command",
    "plan": "The plan",
    "continuation": "Continuing the run",
    "start": "Starting the run",
}


def request_lines(request: ApprovalRequest) -> Iterator[Styled]:
    """Yields the diff, plan or command, and then the reasons, where a long diff cannot push them off the screen."""
    if isinstance(request, events.ReviewRequest):
        yield from diff_lines(request.diff)
    if request.plan:
        for line in plan_lines(request.plan):
            yield line, ""
    if request.command:
        yield f"$ {request.command}", "bold"
    colour = "red" if request.risk == "high" else "yellow"
    subject = _SUBJECTS[request.about]
    yield f"{subject} needs your approval: {request.risk} risk (review {request.review})", f"bold {colour}"
    for reason in request.reasons:
        yield f"  - {reason}", ""


_MAX_FILES = 30
_MAX_FINDINGS = 5
_RISK_COLOURS = {"low": "cyan", "medium": "yellow", "high": "red"}
_STEP_MARKS = {"todo": "[ ]", "edited": "[~]", "done": "[x]"}


def show_summary(
    result: Result,
    with_task: bool = False,
    requests: Sequence[ApprovalRequest] = (),
    *,
    in_full: bool = False,
    advice: Advice | None = None,
) -> None:
    """Prints the result. `requests` replace the result's own requests for approval, which have no diff.

    Only the first few findings and changed functions are shown, unless it is printed `in_full`.
    """
    advice = advice or Advice()
    result = advice.result(result)
    blocks = [
        _task_lines(result) if with_task else [],
        _verdict_lines(result, sys.maxsize if in_full else _MAX_FINDINGS, advice),
        _source_lines(result),
        _progress_lines(result),
        _file_lines(result),
    ]
    blocks += [*map(request_lines, requests or result.reviews)]
    lines: list[Styled] = []
    for block in map(list, blocks):
        if block:
            lines += [("", ""), *block]
    closing = list(_closing_lines(result, advice))
    if result.verdict and _is_taller_than_screen([*lines, *closing]):
        closing.insert(0, (f"Verdict: {outcome_title(result)}", outcome_style(result)))
    show_styled([*lines, ("", ""), *closing])


def _is_taller_than_screen(lines: list[Styled]) -> bool:
    """Tells whether the first of these lines would scroll out of the terminal."""
    return sys.stdout.isatty() and sum(text.count("\n") + 1 for text, _ in lines) >= shutil.get_terminal_size().lines


def show_diff(patch: str) -> None:
    show_styled(diff_lines(patch))


def show_styled(lines: list[Styled], on_stderr: bool = False) -> None:
    """Prints lines in their styles. A stdout that is no terminal gets plain text, without importing Rich."""
    if not (on_stderr or sys.stdout.isatty()):
        show("\n".join(text for text, _ in lines).strip("\n"))
        return
    from rich.console import Console
    from rich.text import Text

    Console(stderr=on_stderr).print(
        Text("\n").join(Text(for_log(text), style) for text, style in lines), soft_wrap=True
    )


def _task_lines(result: Result) -> Iterator[Styled]:
    yield f"Task: {one_line(result.task, 300)}", ""
    yield f"In:   {result.repo}", ""
    if result.started_by:
        yield f"By:   {one_line(result.started_by, 300)}", ""


def _verdict_lines(result: Result, most: int, advice: Advice) -> Iterator[Styled]:
    yield outcome_title(result), outcome_style(result)
    for line in grounds(result, most):
        # A command is never wrapped, so that it can be pasted.
        yield _wrap(line.text, "  - ") if line.is_bullet else f"  {advice.text(line.text)}", TONE_STYLES[line.tone]
    if result.holdout_failed:
        yield _wrap(f"These held-out tests failed: {join_names(list(result.holdout_failed))}", "  - "), ""
    if result.not_checked:
        yield "Not checked", "yellow"
        yield from ((_wrap(gap, "  - "), "") for gap in result.not_checked)
    if warnings := [warning for warning in result.warnings if not warning.endswith(tuple(result.reasons))]:
        yield "Warnings", "yellow"
        yield from ((_wrap(warning, "  - "), "") for warning in warnings)
    if result.error:
        yield f"  {result.error}", "red"
    if result.summary:
        yield "", ""
        is_answer = result.verdict == "answered"
        yield (_wrap_answer(result.summary) if is_answer else _wrap(f"The model's summary: {result.summary}")), ""


def _progress_lines(result: Result) -> Iterator[Styled]:
    """Yields the progress of a run that has no verdict yet."""
    if result.verdict:
        return
    yield from ((f"  {_STEP_MARKS[step.state]} {one_line(step.goal)}", "") for step in result.plan)
    if result.working_set:
        checkpoints = pluralize(result.checkpoints, "checkpoint")
        yield f"  Working on {join_names(list(result.working_set))}; {checkpoints}", "dim"


def _wrap(text: str, bullet: str = "") -> str:
    """Wraps text between words if stdout is a terminal, and indents it under its bullet."""
    lines = []
    for line in text.split("\n"):
        lines += textwrap.wrap(line, max(_text_width() - len(bullet), 20), break_on_hyphens=False) or [""]
    return bullet + f"\n{' ' * len(bullet)}".join(lines)


def _wrap_answer(answer: str) -> str:
    """Wraps the prose of an answer for a terminal. Code, tables and long numbers stay as they are."""
    if not sys.stdout.isatty():
        return answer
    lines, is_code = [], False
    for line in answer.split("\n"):
        is_code ^= line.lstrip().startswith("```")
        if is_code or line.startswith(("    ", "\t", "|")):
            lines.append(line)
        else:
            lines.append(textwrap.fill(line, _text_width(), break_long_words=False, break_on_hyphens=False))
    return "\n".join(lines)


def _text_width() -> int:
    return min(shutil.get_terminal_size().columns, 120) if sys.stdout.isatty() else sys.maxsize


def _file_lines(result: Result) -> Iterator[Styled]:
    shown = [(_display_name(file), file) for file in result.files[:_MAX_FILES]]
    width = min(max((len(name) for name, _ in shown), default=0), 60)
    for name, file in shown:
        yield f"  {name:{width}}  {format_size(file)}{_remarks(file)}", _RISK_COLOURS[file.risk]
    if len(result.files) > _MAX_FILES:
        yield f"  and {len(result.files) - _MAX_FILES:,} more", "cyan"
    if result.left_out:
        caches_last = sorted(result.left_out, key=lambda entry: entry.why == "cache")
        names = [f"{entry.path} ({entry.why})" for entry in caches_last]
        yield f"  Left out: {join_names(names, 4)}", "dim"


def _remarks(file: FileChange) -> str:
    labels: list[str] = []
    if file.change not in ("modified", *file.concerns):
        labels.append(file.change)
    if file.collateral:
        labels.append("collateral")
    remarks = f"  ({', '.join(labels)})" if labels else ""
    if file.risk != "low":
        remarks += f"  {file.risk} risk"
        if file.concerns:
            remarks += f": {one_line('; '.join(file.concerns), 300)}"
    return remarks


def _display_name(file: FileChange) -> str:
    return one_line(f"{file.old_path} -> {file.path}" if file.old_path else file.path, 300)


def _source_lines(result: Result) -> Iterator[Styled]:
    """Yields the lines of code that an answer cites. A citation that points nowhere is marked."""
    if result.citations:
        yield "Sources", "bold"
    for citation in dict.fromkeys(result.citations):
        if citation.fault:
            yield _wrap(one_line(f"{citation.text} is not a valid citation: {citation.fault}", 300), "  "), "yellow"
        else:
            last = f"-{citation.end}" if citation.end > citation.start else ""
            yield f"  {one_line(citation.path, 300)}:{citation.start}{last}", "cyan"


def _delivery_lines(result: Result) -> Iterator[Styled]:
    if result.applied:
        yield "The patch was applied to your files.", "bold"
    if result.pull_request:
        yield f"The patch is in {result.pull_request}", "bold"
    elif result.branch:
        yield f"The patch is committed to the branch {result.branch}.", "bold"


def _closing_lines(result: Result, advice: Advice) -> Iterator[Styled]:
    """Yields the commands that the person may want next, in a column, and then what the run used."""
    yield from _delivery_lines(result)
    steps = list(_next_steps(result, advice.has_session))
    width = max((len(step.label) for step in steps), default=0) + 3
    for step in steps:
        yield f"{f'{step.label}:':{width}}{advice.text(step.command)}", "bold" if step.is_advised else ""
    if not result.reviews:
        spend = format_spend(result.usage) if result.usage.model_calls else "0 model calls"
        yield f"Run {result.run_id}: {spend}, {format_duration(result.seconds)}", "dim"


class _Step(NamedTuple):
    label: str
    command: str
    is_advised: bool = False


def _next_steps(result: Result, has_session: bool) -> Iterator[_Step]:
    run = result.run_id
    if result.reviews:
        ack = " --ack" if result.reviews[0].risk == "high" else ""
        yield _Step("Approve", f"resolve runs approve {run}{ack}", is_advised=True)
        yield _Step("Deny", f'resolve runs deny {run} "your reason"', is_advised=True)
        yield _Step("See details", f"resolve runs show {run}")
        return
    if result.resumable:
        yield _Step("Resume", f"resolve runs resume {run}", is_advised=True)
    if result.files:
        yield _Step("See the diff", f"resolve runs diff {run}")
    if result.applied:
        yield _Step("Undo it", f"resolve undo {run}")
    elif _can_be_applied(result, has_session):
        is_elsewhere = not (Path(result.repo).is_absolute() or (result.session and has_session))
        command, has_passed = f"resolve apply {run}{' --repo .' * is_elsewhere}", result.verdict == "pass"
        yield _Step("Apply it" if has_passed else "Apply it anyway", command, is_advised=has_passed)
    if result.verdict and (has_session or not result.session) and not result.resumable:
        yield _Step("Follow up", f'resolve continue --run {run} "your next message"')


def _can_be_applied(result: Result, has_session: bool) -> bool:
    """Tells whether the run made changes that the user does not have yet. Those of `resolve verify` are the user's."""
    if result.branch:
        return False
    if result.session and has_session:
        return bool(result.files)
    return bool(result.patch and result.usage.model_calls and result.checkpoints)
