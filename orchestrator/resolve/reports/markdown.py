"""Writes a result as Markdown that can be the text of a pull request.

Whatever a user, a model or a test said stays text.
"""

from collections.abc import Iterator

from resolve.core.changes import FileChange
from resolve.core.findings import Finding
from resolve.core.gate_result import CheckOutcome, CheckResult
from resolve.core.result import Result
from resolve.reports import findings
from resolve.reports.formatting import format_size
from resolve.reports.markup import bullets, code, fenced, prose, table

_MAX_HEADING_LENGTH = 120
_MAX_COMMANDS = 50
_ALWAYS_UNCHECKED = "Behaviour that no test covers."
_PROOFS = {"red_to_green": "proven red to green", "no_regression": "no regression", "none": "no proof"}
_ORIGINS = {"check": "must pass", "guard": "guard", "suite": "detected suite", "plan": "from the plan"}
_TEST_LIST_HEADINGS = {
    "fixed": "Failing without the change, passing with it",
    "broken": "Broken",
    "vanished": "No longer run",
    "newly_skipped": "Newly skipped",
    "flaky": "Flaky",
    "already_failing": "Failing already",
}


def render_report(result: Result) -> str:
    run_id = prose(str(result.run_id))
    quotes = " Any quoted text is the solver's own account; the rest was measured." if result.summary else ""
    blocks = [
        task_heading(result),
        *verdict_blocks(result),
        f"<sub>resolve run {run_id}.{quotes}</sub>",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def task_heading(result: Result) -> str:
    first_line = result.task.strip().partition("\n")[0]
    return f"# {prose(first_line[:_MAX_HEADING_LENGTH])}"


def verdict_blocks(result: Result) -> list[str]:
    """Returns the verdict, the changes, the evidence and what was not checked. Some of the blocks may be empty."""
    reasons = reason_list(result)
    return [
        verdict_line(result),
        *_finding_blocks(result),
        "Beside that:" if result.findings and reasons else "",
        reasons,
        "## What changed",
        *quoted_paragraphs(result.summary),
        file_table(result),
        "## What proves it",
        *evidence_blocks(result),
        "## What was not checked",
        unchecked_list(result),
    ]


def verdict_line(result: Result) -> str:
    outcome = f"**{result.verdict}**, {_PROOFS[result.proof]}" if result.verdict else f"**{result.status}**, no verdict"
    return f"Verdict: {outcome}."


def reason_list(result: Result) -> str:
    """Lists the grounds of the verdict that are not findings."""
    reasons = [*findings.other_reasons(result), *findings.confirmed_of(result), *filter(None, [result.error])]
    return bullets(map(prose, reasons))


def quoted_paragraphs(text: str) -> list[str]:
    return [f"> {prose(paragraph)}" for paragraph in text.split("\n\n") if paragraph.strip()]


def file_table(result: Result) -> str:
    return table(("File", "Change", "Lines", "Risk"), (_file_row(file, result) for file in result.files)) or "No file."


def unchecked_list(result: Result) -> str:
    unread = [] if result.evaluated else ["No evaluator read the diff."]
    return bullets(map(prose, [*result.not_checked, *unread, _ALWAYS_UNCHECKED]))


def _finding_blocks(result: Result) -> Iterator[str]:
    yield bullets(map(finding_item, result.findings))
    if sign_offs := result.acceptable_sign_offs[:_MAX_COMMANDS]:
        yield "To accept a sign-off, give its id to `--accept`, or run its line where this run is stored:"
        yield fenced("\n".join(findings.accept_command(result, finding) for finding in sign_offs), "sh")


def finding_item(finding: Finding) -> str:
    place = findings.place_of(finding)
    return f"**{findings.label_of(finding)}**{f' {code(place)}' if place else ''}: {prose(findings.text_of(finding))}"


def _file_row(file: FileChange, result: Result) -> tuple[str, ...]:
    change: str = file.change
    if file.path in result.changed_judges:
        change += ", judges the change"
    if file.collateral:
        change += ", collateral"
    risk = "low" if file.risk == "low" else f"**{file.risk}** {prose('; '.join(file.concerns))}".strip()
    return code(file.path), change, format_size(file), risk


def evidence_blocks(result: Result) -> Iterator[str]:
    rows = [
        (
            code(check.command),
            _ORIGINS[check.origin],
            _outcome_cell(check, check.before),
            _outcome_cell(check, check.after),
        )
        for check in result.checks
    ]
    yield table(("Command", "Role", "On the base", "With the change"), rows) or "No check ran."
    functions = (
        (code(function.name), code(f"{function.path}:{function.line}"), findings.name_tests(function, code))
        for function in findings.traced_functions(result)
    )
    yield table(("Changed function", "In", "Run by"), functions)
    for field, heading in _TEST_LIST_HEADINGS.items():
        tests = sorted({test for check in result.checks for test in getattr(check, field)})
        if tests:
            yield f"{heading}:"
            yield bullets(map(code, tests))
    if result.holdout_failed:
        yield "Held-out tests that fail:"
        yield bullets(map(code, result.holdout_failed))


def _outcome_cell(check: CheckResult, outcome: CheckOutcome) -> str:
    status = "out of time" if outcome.exit_code is None else f"exit {outcome.exit_code}"
    totals = {"passed": outcome.passed, "failed": outcome.failed, "skipped": outcome.skipped}
    counts = ", ".join(f"{number} {name}" for name, number in totals.items() if number)
    if not counts:
        counts = "no test ran" if check.runners else "exit code only"
    return f"{status}, {counts}"
