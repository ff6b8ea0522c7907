"""Says why a run of a guard or a suite could have missed a regression, and what would mend that."""

import re
from collections.abc import Set
from typing import NamedTuple

from resolve.core.events import CheckRun
from resolve.core.text import join_names
from resolve.gate.comparison import cannot_start, ran_no_tests
from resolve.languages.runner_registry import runners_named

_INSTALL_REMEDY = "Install what it needs with --setup, or give a --guard that runs."
_TIME_REMEDY = (
    "Raise `suite_timeout` in resolve.toml for a detected suite and --check-timeout for any other, "
    "or give a quicker --guard."
)
_ERROR_LINE = re.compile(r"(?im)^.*(?:error: |error\b.*:|not found|no module named|no such file|no tests ran).*$")


class MissedTests(NamedTuple):
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


def why_tests_were_missed(run: CheckRun, is_suite: bool) -> MissedTests | None:
    """Returns the cause and the remedy, or None if the command ran all of its tests."""
    name, report = f"`{run.command}`", run.report
    if _found_no_tests(run):
        return None
    if ran_no_tests(run):
        # A guard that runs to its end and reports no tests, such as a linter, has only failed again.
        has_tests = is_suite or run.exit_code is None or cannot_start(run) or report.tests
        return explain_no_tests(run) if has_tests else None
    if unloadable := report.having("unloadable"):
        files, cause = join_names(sorted(unloadable), 3), _last_error_line(run, unloadable)
        return MissedTests(f"{name} cannot load {files}, so those tests did not run: {cause}.", _INSTALL_REMEDY)
    if report.unfinished:
        return MissedTests(explain_unfinished(run), "Give a --guard that runs all of its tests.")
    if is_suite and report.tests and not report.passed:
        cause = _last_error_line(run, report.failed) if report.failed else "all are skipped"
        return MissedTests(f"No test of {name} passes, so it cannot verify the change: {cause}.", _INSTALL_REMEDY)
    return None


def explain_no_tests(run: CheckRun) -> MissedTests:
    """Returns the cause and the remedy for a command that failed without running a test."""
    if run.exit_code is None:
        return MissedTests(f"`{run.command}` ran out of time, so it cannot verify the change.", _TIME_REMEDY)
    if not (cannot_start(run) or run.report.tests):
        failure = (
            f"`{run.command}` fails with exit code {run.exit_code} and reports no tests, so it cannot verify the change"
        )
        cause = f": {_last_error_line(run, set())}" if run.output.strip() else ""
        return MissedTests(f"{failure}{cause}.", _INSTALL_REMEDY)
    cause = _last_error_line(run, run.report.details.keys())
    return MissedTests(f"`{run.command}` cannot start, so it cannot verify the change: {cause}.", _INSTALL_REMEDY)


def explain_unfinished(run: CheckRun) -> str:
    return f"`{run.command}` stops part-way, as on the base, so its later tests did not run."


def _found_no_tests(run: CheckRun) -> bool:
    """Tells whether a runner started, and failed only because there is no test."""
    codes = {runner.no_tests_exit_code for runner in runners_named(run.report.runners)}
    return run.exit_code is not None and run.exit_code in codes and not run.report.tests


def _last_error_line(run: CheckRun, tests: Set[str]) -> str:
    """Returns the line that best says why these tests failed, from their own output or else from the command's."""
    details = "\n".join(text for test, text in run.report.details.items() if test in tests)
    lines = _ERROR_LINE.findall(details or run.output) or run.output.strip().split("\n")
    return " ".join(lines[-1].split())[:200].rstrip(".")
