"""A result as Markdown that can be the text of a pull request. Whatever a user, a model or a test said stays text."""

from collections.abc import Iterator

from resolve.core.evidence import CheckOutcome, CheckResult
from resolve.core.result import Result
from resolve.reports.markup import bullets, code, prose, table

_ALWAYS_UNCHECKED = "Behaviour that no test reaches."
_PROOFS = {"red_to_green": "proven red to green", "no_regression": "no regression", "none": "no proof"}
_ORIGINS = {"check": "must pass", "guard": "guard", "suite": "detected suite", "plan": "from the plan"}
_TEST_LISTS = {
    "fixed": "Red without the change, green with it",
    "broken": "Broken",
    "vanished": "No longer run",
    "newly_skipped": "Newly skipped",
    "flaky": "Flaky",
    "already_failing": "Failing already",
}


def markdown(result: Result) -> str:
    run_id = prose(str(result.run_id))
    blocks = [
        title(result),
        *findings(result),
        f"<sub>resolve run {run_id}. Quoted text is the solver's own account; the rest was measured.</sub>",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def title(result: Result) -> str:
    return f"# {prose(result.task.strip().partition(chr(10))[0][:120])}"


def findings(result: Result) -> list[str]:
    """The verdict and what it rests on, as blocks."""
    outcome = f"**{result.verdict}**, {_PROOFS[result.proof]}" if result.verdict else f"**{result.status}**, no verdict"
    unreviewed = (
        [] if any(each.startswith("Evaluator: ") for each in result.reasons) else ["No evaluator read the diff."]
    )
    return [
        f"Verdict: {outcome}.",
        bullets(map(prose, [*result.reasons, *filter(None, [result.error])])),
        "## What changed",
        *(f"> {prose(paragraph)}" for paragraph in result.summary.split("\n\n") if paragraph.strip()),
        _files(result),
        "## What proves it",
        *_evidence(result),
        "## What was not checked",
        bullets(map(prose, [*result.not_checked, *unreviewed, _ALWAYS_UNCHECKED])),
    ]


def _files(result: Result) -> str:
    rows = [
        (
            code(file.path),
            file.change
            + ", judges the change" * (file.path in result.changed_judges)
            + ", collateral" * file.collateral,
            "binary" if file.binary else f"+{file.added} -{file.removed}",
            "low" if file.risk == "low" else f"**{file.risk}** {prose('; '.join(file.concerns))}".strip(),
        )
        for file in result.files
    ]
    return table(("File", "Change", "Lines", "Risk"), rows) or "No file."


def _evidence(result: Result) -> Iterator[str]:
    rows = [
        (code(check.command), _ORIGINS[check.origin], _run(check, check.before), _run(check, check.after))
        for check in result.checks
    ]
    yield table(("Command", "Role", "On the base", "With the change"), rows) or "No check ran."
    for field, heading in _TEST_LISTS.items():
        if tests := sorted({test for check in result.checks for test in getattr(check, field)}):
            yield from (f"{heading}:", bullets(map(code, tests)))
    if result.holdout_failed:
        yield from ("Held-out tests that fail:", bullets(map(code, result.holdout_failed)))


def _run(check: CheckResult, outcome: CheckOutcome) -> str:
    ending = "out of time" if outcome.exit_code is None else f"exit {outcome.exit_code}"
    counts = [f"{number} {name}" for name in ("passed", "failed", "skipped") if (number := getattr(outcome, name))]
    return ", ".join([ending, *(counts or ["no test ran" if check.runners else "exit code only"])])
