"""What one command reported about its tests."""

from typing import Literal

from pydantic import Field

from resolve.core.record import Record

# `unloadable` is a file, package or target whose tests could not be imported or compiled.
# `xfailed` failed as it was marked to; `xpassed` passed though so marked, which its runner counts as a failure.
Outcome = Literal["passed", "failed", "skipped", "unloadable", "xfailed", "xpassed"]
FAILURES: tuple[Outcome, ...] = ("failed", "unloadable", "xpassed")
MAX_DETAILS = 10  # of so many failures, a report keeps the output
_BEST_FIRST: tuple[Outcome, ...] = ("passed", "skipped", "xfailed", "xpassed", "unloadable", "failed")


def worse(one: Outcome, other: Outcome) -> Outcome:
    return max(one, other, key=_BEST_FIRST.index)


class Report(Record):
    """The outcome of each test of one command. With no `runners`, the command can be judged only by its exit code.

    `tampering` is what a canary found. `patched_by` names each part of the runner that a file of the workspace
    replaced, and `plugins` the files that hooked into it. `admits_failure` quotes an otherwise unread runner.
    `failing_parts` counts the failures of a test that failed more than once, as one with subtests can. `failing_cases`
    names what failed inside a test that is a whole program.
    """

    runners: tuple[str, ...] = ()
    tests: dict[str, Outcome] = Field(default_factory=dict)
    details: dict[str, str] = Field(default_factory=dict)
    unfinished: bool = False
    tampering: tuple[str, ...] = ()
    patched_by: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()
    test_files: tuple[str, ...] = ()
    failing_parts: dict[str, int] = Field(default_factory=dict)
    failing_cases: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    whole_suite: bool = False
    has_doctests: bool = False
    admits_failure: str = ""

    def having(self, *outcomes: Outcome) -> set[str]:
        return {test for test, outcome in self.tests.items() if outcome in outcomes}

    @property
    def passed(self) -> set[str]:
        return self.having("passed")

    @property
    def failed(self) -> set[str]:
        return self.having(*FAILURES)

    @property
    def ran(self) -> set[str]:
        return self.having("passed", "failed", "xpassed")
