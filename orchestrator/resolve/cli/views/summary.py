"""Shows a run's result to a person: the verdict, what changed, what waits for approval, and what to do next."""

import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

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
    "continuation": "More work",
    "start": "The start",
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
    yield f"{_SUBJECTS[request.about]} waits for you: {request.risk} risk (review {request.review})", f"bold {colour}"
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
        _progress_lines(result),
        _file_lines(result),
    ]
    next_steps = [(advice.text(text), style) for text, style in _next_steps(result, advice.has_session)]
    blocks += [*map(request_lines, requests or result.reviews), next_steps]
    lines: list[Styled] = []
    for block in map(list, blocks):
        if block:
            lines += [("", ""), *block]
    show_styled(lines)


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
        yield _wrap(f"The held-out failures: {join_names(list(result.holdout_failed))}", "  - "), ""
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
        yield (result.summary if is_answer else _wrap(f"The solver says: {result.summary}")), ""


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
    width = min(shutil.get_terminal_size().columns, 120) if sys.stdout.isatty() else sys.maxsize
    lines = []
    for line in text.split("\n"):
        lines += textwrap.wrap(line, max(width - len(bullet), 20)) or [""]
    return bullet + f"\n{' ' * len(bullet)}".join(lines)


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


def _next_steps(result: Result, has_session: bool) -> Iterator[Styled]:
    if result.applied:
        yield "The patch is applied to your files.", "bold"
        yield f"Undo it:   resolve undo {result.run_id}", ""
    if result.pull_request:
        yield f"The patch is in {result.pull_request}", "bold"
    elif result.branch:
        yield f"The patch is committed to the branch {result.branch}.", "bold"
    if result.reviews:
        ack = " --ack" if result.reviews[0].risk == "high" else ""
        yield f"Approve:   resolve runs approve {result.run_id}{ack}", "bold"
        yield f'Deny:      resolve runs deny {result.run_id} "why"', "bold"
        yield f"See all:   resolve runs show {result.run_id}", ""
        return
    if result.resumable:
        yield f"Go on:     resolve runs resume {result.run_id}", "bold"
    if result.files:
        yield f"Read it:   resolve runs diff {result.run_id}", ""
    if result.session and has_session and result.files:
        command = f"workspaces accept {result.workspace}" if result.workspace else f"sessions accept {result.session}"
        yield f"Accept it: resolve {command}", "bold" if result.verdict == "pass" else ""
    elif result.patch and result.usage.model_calls and result.checkpoints and not (result.applied or result.branch):
        command = f"resolve apply {result.run_id}"
        if not Path(result.repo).is_absolute():
            command += " --repo ."
        yield (f"Apply it:  {command}", "bold") if result.verdict == "pass" else (f"Apply it anyway:  {command}", "")
    yield f"Run {result.run_id}: {format_spend(result.usage)}, {format_duration(result.seconds)}", "dim"
