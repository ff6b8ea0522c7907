"""A result as Markdown that can be the text of a pull request. Whatever a user, a model or a test said stays text."""

import re
from collections.abc import Iterable, Iterator

from resolve.core.evidence import CheckOutcome, CheckResult
from resolve.core.result import Result

_MOST = 50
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
    outcome = f"**{result.verdict}**, {_PROOFS[result.proof]}" if result.verdict else f"**{result.status}**, no verdict"
    unreviewed = (
        [] if any(each.startswith("Evaluator: ") for each in result.reasons) else ["No evaluator read the diff."]
    )
    blocks = [
        f"# {_prose(result.task.strip().partition(chr(10))[0][:120])}",
        f"Verdict: {outcome}.",
        _bullets(map(_prose, [*result.reasons, *filter(None, [result.error])])),
        "## What changed",
        *(f"> {_prose(paragraph)}" for paragraph in result.summary.split("\n\n") if paragraph.strip()),
        _files(result),
        "## What proves it",
        *_evidence(result),
        "## What was not checked",
        _bullets(map(_prose, [*result.not_checked, *unreviewed, _ALWAYS_UNCHECKED])),
        f"<sub>resolve run {result.run_id}. Quoted text is the solver's own account; the rest was measured.</sub>",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _files(result: Result) -> str:
    rows = [
        (
            _code(file.path),
            file.change + ", judges the change" * (file.path in result.changed_judges),
            "binary" if file.binary else f"+{file.added} -{file.removed}",
        )
        for file in result.files
    ]
    return _table(("File", "Change", "Lines"), rows) or "No file."


def _evidence(result: Result) -> Iterator[str]:
    rows = [
        (_code(check.command), _ORIGINS[check.origin], _run(check, check.before), _run(check, check.after))
        for check in result.checks
    ]
    yield _table(("Command", "Role", "On the base", "With the change"), rows) or "No check ran."
    for field, title in _TEST_LISTS.items():
        if tests := sorted({test for check in result.checks for test in getattr(check, field)}):
            yield from (f"{title}:", _bullets(map(_code, tests)))
    if result.holdout_failed:
        yield from ("Held-out tests that fail:", _bullets(map(_code, result.holdout_failed)))


def _run(check: CheckResult, outcome: CheckOutcome) -> str:
    ending = "out of time" if outcome.exit_code is None else f"exit {outcome.exit_code}"
    counts = [f"{number} {name}" for name in ("passed", "failed", "skipped") if (number := getattr(outcome, name))]
    return ", ".join([ending, *(counts or ["no test ran" if check.runners else "exit code only"])])


def _table(heads: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    more = [f"\nAnd {len(lines) - _MOST:,} more."] * (len(lines) > _MOST)
    return "\n".join([f"| {' | '.join(heads)} |", "|---" * len(heads) + "|", *lines[:_MOST], *more]) if lines else ""


def _bullets(items: Iterable[str]) -> str:
    lines = [f"- {item}" for item in items]
    return "\n".join(lines[:_MOST] + [f"- and {len(lines) - _MOST:,} more"] * (len(lines) > _MOST))


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{(pad := ' ' * ('`' in text))}{_one_line(text)}{pad}{fence}"


def _prose(text: str) -> str:
    """Code spans stay. So that no link, mention, image or "fixes #1" takes effect, words that could be are code too."""
    pieces = re.split(r"(?<!\S)`([^`]+)`(?![\w`])|(\S*(?:[@#]\w|://|www\.|::)\S*?)(?=[.,;]?(?:\s|$))", _one_line(text))
    plain = (re.sub(r"[\\`*_\[\]<>&~|#$]|^[-+=]|(?<=^\d)[.)]", r"\\\g<0>", piece) for piece in pieces[::3])
    coded = (_code(span or word) for span, word in zip(pieces[1::3], pieces[2::3], strict=True))
    return "".join(piece + next(coded, "") for piece in plain)


def _one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text).strip()
