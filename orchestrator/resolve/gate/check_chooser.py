"""Chooses the checks that a patch faces: the user's own, the repository's suites, and the plan's. It runs nothing."""

from collections.abc import Collection, Sequence
from functools import cached_property

from resolve.core.events import CheckRun
from resolve.core.files import Files
from resolve.core.gate_result import Origin
from resolve.core.journal import Journal
from resolve.gate.check_runner import Check, CheckGroup
from resolve.gate.comparison import CheckComparison
from resolve.gate.diff import Diff
from resolve.gate.suites import RepositorySuites, SuiteChoice, normalized_command
from resolve.languages.paths import is_test
from resolve.languages.project import in_folder
from resolve.languages.runner_registry import RUNNERS
from resolve.projects.reading import Readings


class CheckChooser:
    """Its methods that look at the suites read the repository, and so they block."""

    def __init__(self, journal: Journal, base: Files, readings: Readings) -> None:
        self._run, self._options, self._masker = journal.run, journal.run.options, journal.masker
        self._base, self._readings = base, readings

    @cached_property
    def suites(self) -> RepositorySuites:
        return RepositorySuites(self._base, self._readings.of(self._base))

    @property
    def uses_detected_suites(self) -> bool:
        """Guards take the place of the detected suites, unless an untrusted repository chose them."""
        provenance = self._run.start.provenance
        are_guards_untrusted = provenance is not None and "guards" in provenance.untrusted
        return self._options.detect_guard and (are_guards_untrusted or not self._options.guards)

    @property
    def given(self) -> CheckGroup:
        """The user's checks and guards."""
        guards = (command for command in dict.fromkeys(self._options.guards) if command not in self._options.checks)
        checks = (self._given_check(command, "check") for command in dict.fromkeys(self._options.checks))
        return (*checks, *(self._given_check(command, "guard") for command in guards))

    @property
    def given_groups(self) -> list[CheckGroup]:
        return [self.given] if self.given else []

    def all_suites(self) -> list[Check]:
        return self.suites.all if self.uses_detected_suites else []

    def early_suites(self) -> list[Check]:
        """Returns the suites to run on the base before there is a patch. Any of them may collect held-out tests."""
        if not self.uses_detected_suites:
            return []
        return self.suites.all if self._options.holdout else self.suites.expected(self._run.workdir)

    def suites_for(self, changed: list[str]) -> SuiteChoice:
        choice = self.suites.choose(changed)
        return choice if self.uses_detected_suites else SuiteChoice(touched=choice.touched)

    def with_suites_beyond(
        self, groups: list[CheckGroup], runs: Collection[CheckRun], suites: Sequence[Check], files: Files
    ) -> list[CheckGroup]:
        """Adds the suites, except those that one of the runs on those files has covered."""
        beyond = [suite for suite in suites if not any(self.suites.is_run_by(suite, run, files) for run in runs)]
        return add_checks(groups, beyond)

    def with_later_checks(self, groups: list[CheckGroup], head: Files, changed: list[str]) -> list[CheckGroup]:
        """Adds the plan's checks, and the suite of each project that gets its first tests from the patch."""
        later = []
        if self.uses_detected_suites and any(map(is_test, changed)):
            later += self.suites.first_tests_in(head)
        later += [Check(command, "plan") for plan in self._run.plans[-1:] for command in plan.checks]
        return add_checks(groups, later)

    def with_outgrown_suites(
        self, groups: list[CheckGroup], comparisons: Sequence[CheckComparison], diff: Diff, choice: SuiteChoice
    ) -> list[CheckGroup]:
        """Adds a suite that a check ran all of on the base, if the patch has tests beyond that check's reach."""
        if not any(runner.collects(path) for runner in RUNNERS for path in diff.paths):
            return groups
        runs = [comparison.patched for comparison in comparisons if comparison.check.origin != "plan"]
        return self.with_suites_beyond(groups, runs, choice.checks, diff.head)

    def _given_check(self, command: str, origin: Origin) -> Check:
        """Returns a command of the user's, which runs in the folder that they started in."""
        folder = self._run.workdir
        unmasked = self._masker.unmask_command(command)
        return Check(in_folder(folder, command), origin, in_folder(folder, unmasked), folder)


def add_checks(groups: list[CheckGroup], checks: list[Check]) -> list[CheckGroup]:
    """Gives a group of its own to each check that is no other spelling of one already there."""
    for check in checks:
        known = (normalized_command(other.command) for group in groups for other in group)
        if normalized_command(check.command) not in known:
            groups = [*groups, (check,)]
    return groups
