"""Makes suites of the tests that no language knows, from Makefiles and CI jobs. Each is a project of no language."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from resolve.core.text import one_line, without_logins
from resolve.languages.commands.command import INSTALL_ROOT, UNKNOWN, Command, in_repository, in_sandbox, is_within
from resolve.languages.commands.script import read_script
from resolve.languages.locations import folders_above
from resolve.languages.paths import is_test
from resolve.languages.project import CiJob, Project, Step, in_folder
from resolve.languages.registry import LANGUAGES
from resolve.languages.shell_wrappers import unwrap
from resolve.projects.affected import nearest_root
from resolve.projects.ci.jobs import FoundJob
from resolve.projects.other_checks import make_goals, read_goal
from resolve.projects.services import one_of_each_kind
from resolve.projects.steps import StepReader, UnknownTest
from resolve.projects.unknown_tests import calls_a_task_runner, is_of_another_language
from resolve.projects.variables import usable_variables

_ANOTHER_LANGUAGE = "other"
_TEST_GOALS = ("test", "tests", "check")
_MAX_SUITES = 50
_CONTROLS_MACHINES = ("docker", "docker-compose", "podman", "kubectl", "kind", "vagrant")
_DOWNLOAD = re.compile(r"(curl|wget) .*https?://(?!localhost|127\.|0\.0\.0\.0|\0)")
_SHEBANG = re.compile(r"#! ?/(?:usr/)?bin/(?:env +)?(\w+(?: -\w+)?) *\n")
_CHOOSES_TESTS = re.compile(r"(?i)test|suite|shard|group|tag|spec")


class OtherSuites:
    """Gathers the suites that the languages' projects do not run. Each sentence of `notes` names one left to them."""

    def __init__(self, of_languages: Sequence[Project], reader: StepReader) -> None:
        self._of_languages, self._reader = of_languages, reader
        self._found: dict[tuple[str, str], Project] = {}
        self.notes: list[str] = []

    @property
    def projects(self) -> list[Project]:
        return list(self._found.values())

    def add_makefile(self, folder: str) -> None:
        """Adds the tests of a folder's Makefile.

        Where no project near it has tests, that is the whole goal. Otherwise it is each test that the goal calls: as
        part of the goal, one would not run at all once another suite had failed.
        """
        goals = make_goals(folder, self._reader)
        goal = next((goal for goal in _TEST_GOALS if goal in goals), None)
        if not goal:
            return
        activity = read_goal(folder, goal, self._reader)
        if self._has_tests_near(folder) or activity.publishes:
            tests = (test for test in activity.unknown_tests if not calls_a_task_runner(test.command))
            steps = [self._as_step(test) for test in tests if not self._obstacle_to(test.command)]
        else:
            steps = [Step("test", f"make {goal}", folder, location=goals[goal])]
        if steps:
            self._add(Project(folder, "", location=goals[goal], checks=tuple(steps)))

    def add_jobs(self, jobs: Sequence[FoundJob]) -> None:
        """Adds the unknown tests of the jobs, with what each job gives them. The first job to run one counts."""
        tests = [(test, found.job) for found in jobs for test in found.unknown_tests]
        reached = {(command.folder, command.words) for command in self._commands_of_suites()} if tests else set()
        distinct: dict[object, tuple[UnknownTest, CiJob]] = {}
        for test, job in tests:
            folder, words = test.command.folder, self._words_to_run(test.command)
            if reached.isdisjoint([(folder, words), (folder, test.command.words)]):
                choices = frozenset(item for item in test.command.variables.items() if _CHOOSES_TESTS.search(item[0]))
                distinct.setdefault((folder, words, choices), (test, job))
        for number, (test, job) in enumerate(distinct.values()):
            is_in_limit = number < _MAX_SUITES
            obstacle = self._obstacle_to(test.command) if is_in_limit else f"there are over {_MAX_SUITES} like it"
            self._add_test_of_job(test, job, obstacle)

    def add_unrun(self, sentence: str) -> None:
        """Names tests that do not run, and that may be about any project."""
        self._add(Project("", "", unrun_tests=(sentence,)))

    def _add_test_of_job(self, test: UnknownTest, job: CiJob, obstacle: str) -> None:
        command, project = test.command, self._project_for(test.command)
        named = f"`{one_line(without_logins(command.shell_text()), 100)}` ({command.location})"
        if calls_a_task_runner(command) and self._has_tests_near(project.root):
            self.notes.append(f"{named} is taken to run the tests that were detected, and no others.")
        elif obstacle:
            self._add(replace(project, unrun_tests=(f"{named} is not run, since {obstacle}.",)))
        else:
            checks = (self._as_step(test),)
            self._add(replace(project, checks=checks, services=job.services, system_packages=job.system_packages))

    def _as_step(self, test: UnknownTest) -> Step:
        """Returns a test step that builds first, and finds the programs that the builds install."""
        command, variables = test.command, usable_variables(test.command.variables)
        parts = list(dict.fromkeys(_as_subshell(build, variables) for build in test.builds))
        if any(INSTALL_ROOT in part for part in parts):
            parts.append(f'export PATH="{INSTALL_ROOT}/bin:$PATH"')
        parts.append(replace(command, words=self._words_to_run(command)).shell_text())
        return Step("test", " && ".join(parts), command.folder, variables, command.location)

    def _words_to_run(self, command: Command) -> tuple[str, ...]:
        """Returns a command without a launcher such as `uv run`, which would install again."""
        words = unwrap(command.words)[-1]
        # A job may make a script executable before it calls it, so the script's interpreter is named.
        script = in_repository(command.folder, words[0]) if "/" in words[0] else None
        if script and (shebang := _SHEBANG.match(self._reader.files.text(script))):
            words = (*shebang[1].split(), *words)
        return ("python3", *words[1:]) if words[0] == "python" else words  # An image may have only `python3`.

    def _project_for(self, command: Command) -> Project:
        """Returns an empty project in the folder that a command tests."""
        folder = next(folder for folder in folders_above(command.folder) if not folder or not is_test(f"{folder}/"))
        if is_of_another_language(command):
            # With a language of its own, it is not touched by a change to the known projects in its subfolders.
            is_shared = any(project.root == folder for project in self._of_languages)
            return Project(folder, "" if is_shared else _ANOTHER_LANGUAGE, location=command.location)
        root = nearest_root(self._of_languages, self._reader.executed_file(command) or command.folder)
        return Project(folder if root is None else root, "", location=command.location)

    def _obstacle_to(self, command: Command) -> str:
        """Returns why a command cannot work in a sandbox, or "" if it may."""
        if UNKNOWN in "".join(command.words):
            return "only the CI knows its arguments"
        for inner in self._reader.read([command]).others:
            if inner.program in _CONTROLS_MACHINES:
                return f"it calls {inner.program}"
            if _DOWNLOAD.match(" ".join(inner.words)):
                return "it needs a network"
        return ""

    def _has_tests_near(self, folder: str) -> bool:
        projects = (*self._of_languages, *self.projects)
        return any(each.tests and (each.contains(folder) or is_within(each.root, folder)) for each in projects)

    def _commands_of_suites(self) -> Iterator[Command]:
        """Yields each command that a suite runs, itself or through a make goal or a script."""
        for step in (step for project in (*self._of_languages, *self.projects) for step in project.tests):
            commands = read_script(step.command, Command((), step.folder, step.variables), self._reader.files)
            activity = self._reader.read(commands)
            yield from (*commands, *activity.others)

    def _add(self, new: Project) -> None:
        old = self._found.get((new.root, new.language), Project(new.root, new.language, location=new.location))
        self._found[new.root, new.language] = replace(
            old,
            checks=(*old.checks, *new.checks),
            unrun_tests=(*old.unrun_tests, *new.unrun_tests),
            services=one_of_each_kind([*old.services, *new.services]),
            system_packages=tuple({each.name: each for each in (*old.system_packages, *new.system_packages)}.values()),
        )


def _as_subshell(build: Step, already_set: Mapping[str, str]) -> str:
    installer = next(language.installer for language in LANGUAGES if language.name == build.language)
    build = installer.build_in_sandbox(build)
    variables = {name: value for name, value in build.variables.items() if already_set.get(name) != value}
    return f"({in_folder(in_sandbox(build.folder), build.command, variables)})"
