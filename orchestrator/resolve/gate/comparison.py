"""Compares two runs of one command, test by test."""

from collections.abc import Callable, Set
from dataclasses import dataclass

from resolve.core.events import CheckRun
from resolve.core.report import Report


@dataclass(frozen=True)
class Difference:
    """`broken` holds new tests that fail too. A test that only moved keeps its first name."""

    fixed: set[str]
    broken: set[str]
    gone: set[str]
    skipped: set[str]
    still_failing: set[str]


def compare(before: Report, after: Report, flaky: Set[str] = frozenset()) -> Difference:
    after = aligned(before, after)
    new = after.tests.keys() - before.tests.keys()
    unloadable = before.having("unloadable")
    now_loads = unloadable - after.tests.keys()
    was_red = before.having("failed", "xfailed") | (new if now_loads else set())
    no_longer_loads = after.having("unloadable") - unloadable
    gone = (before.tests.keys() - before.having("skipped")) - after.tests.keys() - now_loads
    fails_more = {test for test, count in after.failing_parts.items() if count > before.failing_parts.get(test, 1)}
    return Difference(
        fixed=(was_red & after.passed) - flaky,
        broken=((after.failed - before.failed) | fails_more) - flaky,
        gone=set() if no_longer_loads else gone - flaky,
        skipped=((before.ran | unloadable) & after.having("skipped", "xfailed")) - flaky,
        still_failing=after.failed & before.failed,
    )


def aligned(before: Report, after: Report) -> Report:
    """`after`, with each test that moved, or whose parameters are now spelled otherwise, under the name that it had."""
    gone, new = before.tests.keys() - after.tests.keys(), after.tests.keys() - before.tests.keys()
    old_names: dict[str, str] = {}
    for key in (own_name, _function_of):
        had, has = _grouped(gone - set(old_names.values()), key), _grouped(new - old_names.keys(), key)
        for name in had.keys() & has.keys() - {""}:
            if len(had[name]) <= len(has[name]) and (key is _function_of or len(has[name]) == 1):
                old_names |= zip(has[name], had[name], strict=False)
    if not old_names:
        return after
    return after.model_copy(update={"tests": {old_names.get(test, test): how for test, how in after.tests.items()}})


def _grouped(tests: Set[str], key: Callable[[str], str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for test in sorted(tests):
        groups.setdefault(key(test), []).append(test)
    return groups


def _function_of(test: str) -> str:
    return test.partition("[")[0] if "[" in test else ""


def own_name(test: str) -> str:
    path, bracket, parameters = test.partition("[")
    return path.rpartition("::")[2] + bracket + parameters


def is_green(run: CheckRun) -> bool:
    report = run.report
    return run.exit_code == 0 and not (report.failed or report.unfinished or report.admits_failure)


def is_void(run: CheckRun) -> bool:
    """It failed without running a test, or never ended."""
    return run.exit_code is None or (not is_green(run) and not run.report.ran)


def cannot_start(run: CheckRun) -> bool:
    """The shell did not find the program, or the runner gave up before it met a test."""
    return run.exit_code in (126, 127) or (is_void(run) and bool(run.report.runners) and not run.report.tests)
