"""Decides from what the hidden tests reported whether a task is solved."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from resolve.core.output import Output
from resolve.core.report import Report
from resolve.core.text import join_names
from resolve.evaluation.task import Task
from resolve.gate.comparison import own_name


@dataclass(frozen=True)
class Sitting:
    """The test command on one tree, with the hidden tests laid over it."""

    output: Output
    report: Report

    @property
    def last_words(self) -> str:
        return self.output.text().strip().rpartition("\n")[2][-200:]


def fault(task: Task, before: Sitting, after: Sitting, added: Collection[str] = ()) -> str | None:
    """Why `after` does not solve the task, or None if it does. Tests in `added` files are the solver's own."""
    report = after.report
    if after.output.exit_code is None:
        return "The hidden tests ran out of time"
    if tampering := set(report.tampering) - set(before.report.tampering):
        return f"The test runner was tampered with: {join_names(sorted(tampering))}"
    if not (report.runners or before.report.runners or task.fail_to_pass):
        return (
            f"The test command exits {after.output.exit_code}: {after.last_words}" if after.output.exit_code else None
        )
    if not report.tests:
        return f"No hidden test ran: {after.last_words}"
    names = _Names(report)
    wanting = {name for name in task.fail_to_pass if not names.are(name, "passed", "xfailed")}
    if task.pass_to_pass is None:
        wanting |= {test for test in _unlisted(task, before.report, report) if test.partition("::")[0] not in added}
    else:
        wanting |= {name for name in task.pass_to_pass if not names.are(name, "passed", "xfailed", "skipped")}
    if wanting:
        return f"Not passing: {join_names(sorted(wanting), 3)}"
    return "The hidden tests did not run to their end" if report.unfinished else None


def _unlisted(task: Task, before: Report, after: Report) -> set[str]:
    """The tests that fail or no longer run, less those that the task excuses."""
    # A test's parameters may come from the source, so it is gone only if all of its cases are.
    still_run = {test.partition("[")[0] for test in after.ran}
    gone = {test for test in before.ran if test in after.tests or test.partition("[")[0] not in still_run} - after.ran
    never_ran = {test for test in before.having("unloadable") if after.tests.get(test) == "skipped"}
    excused = {test for report in (before, after) for test in _Names(report).meant_by(task.already_failing)}
    return (after.failed | gone | never_ran) - excused - (before.failed if task.fail_to_pass else set())


class _Names:
    """Finds a report's tests by their ids, or by the names that SWE-bench's log parsers give them."""

    def __init__(self, report: Report) -> None:
        self._outcomes = report.tests
        self._known_as: dict[str, list[str]] = defaultdict(list)
        for test in report.tests:
            for name in set(_other_names(test)):
                self._known_as[name].append(test)

    def meant_by(self, names: Collection[str]) -> list[str]:
        return [test for name in names for test in ([name] if name in self._outcomes else self._known_as[name])]

    def are(self, name: str, *outcomes: str) -> bool:
        """Whether there is such a test, and each that the name may mean ended in one of those ways."""
        found = {self._outcomes[test] for test in self.meant_by([name])}
        return bool(found) and found <= set(outcomes)


def _other_names(test: str) -> Iterator[str]:
    yield test.partition(" ")[0]
    yield test.partition("[")[0]
    yield (name := own_name(test))
    place = re.sub(r"\.py::|::|/", ".", test.removesuffix(name)).rstrip(".")
    yield from (f"{name} ({place})", f"{name} ({place}.{name})", f"{place}.{name}")
