"""Makes suites of the tests that no language knows, from Makefiles and CI jobs. Each is a project of no language."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from resolve.core.text import one_line, without_logins
from resolve.languages.commands.command import UNKNOWN, Command, in_repository, in_sandbox, is_within
from resolve.languages.commands.script import read_script
from resolve.languages.locations import folders_above
from resolve.languages.paths import is_test
from resolve.languages.project import Project, Step
from resolve.languages.shell_wrappers import unwrap
from resolve.projects.affected import nearest_root
from resolve.projects.ci.jobs import FoundJob
from resolve.projects.other_checks import make_goals, read_goal
from resolve.projects.services import one_of_each_kind
from resolve.projects.steps import StepReader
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
            commands = (each for each in activity.unknown_tests if not calls_a_task_runner(each))
            steps = [self._as_step(command, activity.steps) for command in commands if not self._obstacle_to(command)]
        else:
            steps = [Step("test", f"make {goal}", folder, location=goals[goal])]
        if steps:
            self._add(Project(folder, "", location=goals[goal], checks=tuple(steps)))

    def add_jobs(self, jobs: Sequence[FoundJob]) -> None:
        """Adds the unknown tests of the jobs, with what each job gives them. The first job to run one counts."""
        tests = [(command, found) for found in jobs for command in found.unknown_tests]
        reached = {(command.folder, command.words) for command in self._commands_of_suites()} if tests else set()
        distinct: dict[object, tuple[Command, FoundJob]] = {}
        for command, found in tests:
            if (command.folder, command.words) not in reached:
                choices = frozenset(item for item in command.variables.items() if _CHOOSES_TESTS.search(item[0]))
                distinct.setdefault((command.folder, command.words, choices), (command, found))
        for number, (command, found) in enumerate(distinct.values()):
            obstacle = self._obstacle_to(command) if number < _MAX_SUITES else f"there are over {_MAX_SUITES} like it"
            self._add_test_of_job(command, found, obstacle)

    def add_unrun(self, sentence: str) -> None:
        """Names tests that do not run, and that may be about any project."""
        self._add(Project("", "", unrun_tests=(sentence,)))

    def _add_test_of_job(self, command: Command, found: FoundJob, obstacle: str) -> None:
        project, job = self._project_for(command), found.job
        named = f"`{one_line(without_logins(command.shell_text()), 100)}` ({command.location})"
        if calls_a_task_runner(command) and self._has_tests_near(project.root):
            self.notes.append(f"{named} is taken to run the tests that were detected, and no others.")
        elif obstacle:
            self._add(replace(project, unrun_tests=(f"{named} is not run, since {obstacle}.",)))
        else:
            checks = (self._as_step(command, job.steps),)
            self._add(replace(project, checks=checks, services=job.services, system_packages=job.system_packages))

    def _as_step(self, command: Command, steps_beside: Sequence[Step]) -> Step:
        """Returns a test step that builds first. A launcher such as `uv run` goes, since it would install again."""
        words = unwrap(command.words)[-1]
        # A job may make a script executable before it calls it, so the script's interpreter is named.
        script = in_repository(command.folder, words[0]) if "/" in words[0] else None
        if script and (shebang := _SHEBANG.match(self._reader.files.text(script))):
            words = (*shebang[1].split(), *words)
        if words[0] == "python":  # An image may have only `python3`.
            words = ("python3", *words[1:])
        builds = [f"(cd {in_sandbox('')} && {step.script()})" for step in steps_beside if step.purpose == "build"]
        text = " && ".join([*builds, replace(command, words=words).shell_text()])
        return Step("test", text, command.folder, usable_variables(command.variables), command.location)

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
