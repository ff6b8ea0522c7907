"""Chooses among a repository's own test suites: which a patch needs, and which a check runs already."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from resolve.core.check_report import Report
from resolve.core.events import CheckRun
from resolve.core.files import Files
from resolve.gate.check_runner import Check
from resolve.gate.task_kinds import is_only_for_readers
from resolve.languages.project import Project
from resolve.languages.runner_registry import RUNNERS, runners_named
from resolve.projects.affected import enclosing_projects, nearest_root, touched_projects, undeclared_users
from resolve.projects.reading import Reading, read_repository

UNRUN_TESTS_REMEDY = "Give a --guard for each suite that should count, or --no-guard."
_NEUTRAL_FLAGS = {
    "-q",
    "-v",
    "-s",
    "--quiet",
    "--verbose",
    *(flag for runner in RUNNERS for flag in runner.neutral_flags),
}


@dataclass(frozen=True)
class SuiteChoice:
    """The suites to run for one patch. Without those of the `touched` projects, it cannot pass.

    `unread` has the roots of the projects that it changes and that were left out of the reading. `unrun_tests` is as in
    `Project`.
    """

    checks: Sequence[Check] = ()
    touched: Sequence[Project] = ()
    unread: Sequence[str] = ()
    unrun_tests: Sequence[str] = ()

    @property
    def required_commands(self) -> set[str]:
        return {check.command for check in suites_of(self.touched)}


class RepositorySuites:
    """The test suites of the projects in one checkpoint."""

    def __init__(self, files: Files, reading: Reading) -> None:
        self._files, self._reading = files, reading
        self.projects = self._reading.projects
        self.all = suites_of(self.projects)

    def expected(self, workdir: str) -> list[Check]:
        """Returns the suites that nearly any patch will need, for a run that was started in `workdir`."""
        roots = {project.root for project in self.projects if project.tests}
        return self.all if len(roots) == 1 else suites_of(enclosing_projects(self.projects, [workdir]))

    def choose(self, changed: Sequence[str]) -> SuiteChoice:
        """Returns the suites for a change to these files. Documents count only if nothing else changed."""
        paths = [path for path in changed if not is_only_for_readers(self._files, path)] or changed
        touched = touched_projects(self.projects, paths)
        unread = [root for root in self._reading.unread if any(path.startswith(f"{root}/") for path in paths)]
        others = enclosing_projects(self.projects, changed) + undeclared_users(
            self.projects, touched, paths, self._files
        )
        return SuiteChoice(suites_of([*touched, *others]), touched, unread, unrun_tests_of(touched))

    def first_tests_in(self, patched: Files) -> list[Check]:
        """Returns the suites of the projects that get their first tests from a patch.

        A command that comes from a manifest is left out, since the patch could point it at anything.
        """
        tested = {(project.root, project.language) for project in self.projects if project.tests}
        return suites_of(
            [
                project
                for project in read_repository(patched).projects
                if (project.root, project.language) not in tested and not any(step.location for step in project.tests)
            ]
        )

    def uncollected_files(self, touched: Sequence[Project], reports: Sequence[Report]) -> list[str]:
        """Returns the test files of the projects that none of the runs met, as far as their runners say which they met.

        Only a command from the repository's files can leave some out, as one that names a single folder does.
        """
        runners = runners_named([name for report in reports if report.test_files for name in report.runners])
        collected = {path for report in reports for path in report.test_files}
        roots = {project.root for project in touched if any(step.location for step in project.tests)}
        paths = {path for root in roots for path in self._files.paths_under(root)} - collected
        tests = (path for path in paths if any(runner.collects(path) for runner in runners))
        return sorted(path for path in tests if nearest_root(self.projects, path) in roots)

    def is_run_by(self, suite: Check, run: CheckRun, files: Files) -> bool:
        """Tells whether another command, which has run on these files, runs all of the suite."""
        if normalized_command(run.command) == normalized_command(suite.command):
            return True
        steps = [step for project in self.projects for step in project.tests]
        step = next(step for step in steps if step.script() == suite.command)
        # A runner can say only that it ran all that it found, with no options and in a folder that it does not name.
        if step.location or sum(other.language == step.language for other in steps) > 1:
            return False
        is_in_folder = not step.folder or any(path.startswith(f"{step.folder}/") for path in run.report.test_files)
        runners = runners_named([step.runner])
        return is_in_folder and any(runner.is_suite_covered(run.report, files) for runner in runners)


def suites_of(projects: Sequence[Project]) -> list[Check]:
    checks = (Check(step.script(), "suite", folder=step.folder) for project in projects for step in project.tests)
    return list(dict.fromkeys(checks))


def unrun_tests_of(projects: Sequence[Project]) -> list[str]:
    """Returns a sentence for each of the CI's tests of these projects that no suite runs."""
    return [sentence for project in projects for sentence in project.unrun_tests]


def failed_setups_of(projects: Sequence[Project], failed_setups: Mapping[str, str]) -> list[str]:
    """Returns why each of the projects that could not be set up failed."""
    roots = {root for project in projects for root in (project.root, project.workspace)}
    return [cause for root, cause in failed_setups.items() if root in roots]


def commands_without_setup(projects: Sequence[Project], failed_setups: Mapping[str, str]) -> set[str]:
    """Returns the suites of the projects that could not be set up. What they say is not the cause of their failure."""
    return {
        check.command for check in suites_of([each for each in projects if failed_setups_of([each], failed_setups)])
    }


def normalized_command(command: str) -> list[str]:
    """Returns a value that is equal for two spellings of one command."""
    for runner in RUNNERS:
        command = runner.normalize_command(command)
    return [word for word in command.split() if word not in _NEUTRAL_FLAGS]
