"""Words the grounds of a verdict for people: findings, what is confirmed, and the tests of each changed function."""

import re
import shlex
from collections.abc import Callable, Iterator

from resolve.core.findings import Finding, Severity
from resolve.core.gate_result import ChangedFunction
from resolve.core.result import Result
from resolve.core.text import one_line, pluralize
from resolve.reports.formatting import BodyLine, Tone

_TONES: dict[Severity, Tone] = {"fail": "bad", "sign_off": "warning", "unverified": "warning", "note": "plain"}
_COUNT_OF_CUT_REASONS = re.compile(r"And [\d,]+ more\.")
_MAX_COMPARED_CHARACTERS = 200  # A long reason has lost its middle.
_MAX_NAME_WIDTH = 200


def label_of(finding: Finding) -> str:
    return "accepted" if finding.accepted_by else finding.severity.replace("_", "-")


def place_of(finding: Finding) -> str:
    """Returns `path:line`, or nothing if that would only repeat the message."""
    if finding.path and finding.line:
        return f"{finding.path}:{finding.line}"
    return finding.path if finding.path and finding.path not in finding.message else ""


def text_of(finding: Finding) -> str:
    """Returns the message and the remedy. Each view has its own way to say how a sign-off is accepted."""
    if finding.accepted_by:
        return f"{finding.message} Accepted by {finding.accepted_by}."
    return f"{finding.message} {finding.remedy}".strip()


def accept_command(result: Result, finding: Finding) -> str:
    end_of_options = "-- " if finding.id.startswith("-") else ""
    return f"resolve runs accept {result.run_id} {end_of_options}{shlex.quote(finding.id)}"


def other_reasons(result: Result) -> list[str]:
    """Returns the reasons that are neither a finding nor confirmed. For a result of release 0.1.0, that is all."""
    messages = [finding.message[:_MAX_COMPARED_CHARACTERS] for finding in result.findings]
    return [
        reason
        for reason in result.reasons
        if reason not in result.confirmed
        and not any(message in reason for message in messages)
        and not (messages and _COUNT_OF_CUT_REASONS.fullmatch(reason))
    ]


def confirmed_of(result: Result) -> tuple[str, ...]:
    """Returns what speaks for the patch, unless the patch is shown wrong."""
    return () if result.verdict == "fail" else result.confirmed


def traced_functions(result: Result) -> list[ChangedFunction]:
    """Returns the changed functions of which the runner could say what ran them, with the untested ones first."""
    known = (function for function in result.functions if function.test_count is not None)
    return sorted(known, key=lambda function: bool(function.test_count))


def name_tests(function: ChangedFunction, quote: Callable[[str], str] = str) -> str:
    """Names one test that runs the function, and counts the others."""
    count = function.test_count or 0
    if not function.tests:
        return pluralize(count, "test") if count else "no test"
    return quote(one_line(function.tests[0], _MAX_NAME_WIDTH)) + (f" and {count - 1:,} more" if count > 1 else "")


def grounds(result: Result, most: int, *, with_commands: bool = True) -> Iterator[BodyLine]:
    """Yields the grounds of the verdict, with at `most` that many findings and that many functions."""
    acceptable = {finding.id for finding in result.acceptable_sign_offs if with_commands}
    reasons = [BodyLine(reason, is_bullet=True) for reason in other_reasons(result)]
    leading, trailing = (reasons, []) if result.verdict == "blocked" else ([], reasons)
    yield from leading
    for finding in result.findings[:most]:
        place = one_line(place_of(finding), _MAX_NAME_WIDTH)
        text = f"[{label_of(finding)}] {f'{place}: ' if place else ''}{text_of(finding)}"
        yield BodyLine(text, _TONES[finding.severity], is_bullet=True)
        if finding.id in acceptable:
            yield BodyLine(f"  {accept_command(result, finding)}", "active")
    yield from _count_of_rest(result, len(result.findings) - most, "finding")
    yield from trailing
    yield from (BodyLine(sentence, is_bullet=True) for sentence in confirmed_of(result))
    functions = traced_functions(result)
    for function in functions[:most]:
        name = one_line(f"{function.name} ({function.path}:{function.line})", _MAX_NAME_WIDTH)
        yield BodyLine(f"{name} is run by {name_tests(function)}", "muted", is_bullet=True)
    yield from _count_of_rest(result, len(functions) - most, "changed function")


def _count_of_rest(result: Result, count: int, noun: str) -> Iterator[BodyLine]:
    if count > 0:
        yield BodyLine(f"And {pluralize(count, f'more {noun}')}: resolve runs show {result.run_id} --all", "muted")
