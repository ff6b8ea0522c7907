"""Lays out the card of a run's verdict: what was proven, what is held against the change, and what to do next."""

import re
from collections.abc import Iterator

from resolve.core.findings import Finding, Severity
from resolve.core.result import Result
from resolve.core.text import join_names, pluralize
from resolve.reports import findings
from resolve.reports.formatting import TONE_STYLES, Styled, format_duration, format_spend, outcome_tone
from resolve.tui.excerpts import Excerpts
from resolve.tui.highlighting import code_line
from resolve.tui.wrapping import Row, chop, truncate, width_of, wrap

_MAX_WIDTH = 110
_MAX_FINDINGS = 12
_MAX_FUNCTIONS = 5
_RESUME_COMMAND = re.compile(r"`resolve runs resume(?: \w+)?(?: --local| --server [^\s`]+)?`")
_MEANINGS = {
    "pass": "The change passes its checks.",
    "unverified": "No fault was found, but the work is not proven.",
    "partial": "Only part of the task is shown to be done.",
    "fail": "Something is wrong with the change.",
    "blocked": "The work could not be finished.",
}
_MARKS: dict[Severity, Styled] = {
    "fail": ("✗", "red"),
    "sign_off": ("!", "yellow"),
    "unverified": ("?", "yellow"),
    "note": ("·", ""),
}


def verdict_rows(result: Result, excerpts: Excerpts, width: int) -> Iterator[Row]:
    """Yields a box in the colour of the verdict."""
    width = min(width, _MAX_WIDTH)
    outcome = result.verdict or result.status
    colour, badge, inner = TONE_STYLES[outcome_tone(outcome)], f" {outcome.upper()} ", width - 4
    yield ("╭─", colour), (badge, f"bold reverse {colour}"), ("─" * (width - len(badge) - 3) + "╮", colour)
    for row in _content(result, excerpts, inner):
        yield ("│ ", colour), *row, (" " * (inner - width_of(row)) + " │", colour)
    yield (("╰" + "─" * (width - 2) + "╯", colour),)


def _content(result: Result, excerpts: Excerpts, width: int) -> Iterator[Row]:
    yield from _text(_meaning(result), "bold", width)
    if result.error:
        yield from _text(_RESUME_COMMAND.sub("/continue", result.error), "red", width)
    for reason in findings.other_reasons(result):
        yield from _item(("·", ""), reason, width)
    if acceptable := result.acceptable_sign_offs:
        yield from _text(f"/signoff lets you accept {pluralize(len(acceptable), 'sign-off')}.", "cyan", width)
    for finding in result.findings[:_MAX_FINDINGS]:
        yield from _finding_rows(finding, excerpts, width)
        if finding in acceptable:
            yield from _item((" ", ""), f"/signoff {finding.id}", width, "cyan")
    if (more := len(result.findings) - _MAX_FINDINGS) > 0:
        command = f"resolve runs show {result.run_id} --all"
        yield from _text(f"`{command}` has {pluralize(more, 'more finding')}.", "dim", width)
    if result.holdout_failed:
        yield from _item(_MARKS["fail"], f"Held-out tests fail: {join_names(list(result.holdout_failed))}", width)
    yield from _evidence_rows(result, width)
    yield from _text(f"{format_spend(result.usage)}, {format_duration(result.seconds)}", "dim", width)


def _meaning(result: Result) -> str:
    if result.verdict == "pass" and result.proof == "red_to_green":
        return "The change is proven."
    if result.acceptable_sign_offs and result.verdict == "partial":
        return "The change needs your sign-off."
    return _MEANINGS.get(result.verdict or "", "The run ended without a verdict.")


def _finding_rows(finding: Finding, excerpts: Excerpts, width: int) -> Iterator[Row]:
    mark = _MARKS[finding.severity]
    yield from _item(mark, f"[{findings.label_of(finding)}] {findings.place_of(finding)}", width, f"bold {mark[1]}")
    if source := excerpts.lines.get((finding.path or "", finding.line or 0)):
        for row in chop(code_line(truncate(source.strip(), 2 * width), finding.path or ""), width - 4):
            yield ("  ▏ ", "dim"), *row
    yield from _item((" ", ""), findings.text_of(finding), width)


def _evidence_rows(result: Result, width: int) -> Iterator[Row]:
    for sentence in findings.confirmed_of(result):
        yield from _item(("✓", "bold green"), sentence, width)
    commands = {check.command for check in result.checks}  # One that reports no tests has been named above.
    for function in findings.traced_functions(result)[:_MAX_FUNCTIONS]:
        if not commands.issuperset(function.tests) and result.verdict != "fail":
            text = f"{function.name} ({function.path}:{function.line}) is run by {findings.name_tests(function)}"
            yield from _item(("✓", "green"), text, width)
    for gap in result.not_checked:
        yield from _item(("○", "yellow"), f"Not checked: {gap}", width, "dim")


def _item(mark: Styled, text: str, width: int, style: str = "") -> Iterator[Row]:
    for index, line in enumerate(wrap(text, width - 2)):
        yield ("  " if index else f"{mark[0]} ", mark[1]), (line, style.strip())


def _text(text: str, style: str, width: int) -> Iterator[Row]:
    return (((line, style),) for line in wrap(text, width))
