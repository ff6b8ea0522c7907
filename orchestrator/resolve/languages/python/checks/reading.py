"""Chooses the commands that test and check a Python project."""

from __future__ import annotations

import tomllib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from resolve.languages.commands.command import Command
from resolve.languages.commands.script import read_script
from resolve.languages.manifests import Manifest, parse_ini
from resolve.languages.project import CiJob, Project, Step
from resolve.languages.python.checks import conventions
from resolve.languages.python.checks.calls import Call, parse_call
from resolve.languages.python.checks.expansion import Expander, purposes_of
from resolve.languages.python.checks.hatch import hatch_commands
from resolve.languages.python.checks.scope import Scope
from resolve.languages.python.checks.servers import undeclared_services
from resolve.languages.python.checks.steps import Checks, StepMaker
from resolve.languages.python.checks.tasks import MAX_FILE_LENGTH, Task
from resolve.languages.python.checks.undeclared import undeclared_needs
from resolve.languages.python.collection import PLAIN_PYTEST, is_pytest_file
from resolve.languages.python.syntax import parse_or_raise

if TYPE_CHECKING:
    from resolve.core.files import Files

_PYTHON_OF_THE_DEFAULT_IMAGE = "3.11"
_PARSERS: dict[str, Callable[[str], object]] = {
    "tox.ini": parse_ini,
    "tox.toml": tomllib.loads,
    "hatch.toml": tomllib.loads,
    "noxfile.py": parse_or_raise,
}


def read_checks(
    project: Project, files: Files, job: CiJob | None, *, python: str = "", nested: Collection[str] = ()
) -> Checks:
    """Reads a project's checks. `python` is its minor version, if known, and `nested` has the projects inside it.

    The tests are those of the first source that has any: the job, tox, nox, Hatch, a Makefile or a script, a runner of
    the project's own, and plain pytest.
    """
    return _Reader(Scope(files, project.root, nested), job, python or _PYTHON_OF_THE_DEFAULT_IMAGE).checks()


class _Reader:
    def __init__(self, scope: Scope, job: CiJob | None, python: str) -> None:
        self._scope, self._job, self._python = scope, job, python
        self._services = [service.kind for service in job.services] if job else []
        self._variables = job.variables if job else {}
        self._maker = StepMaker(scope, self._variables)
        self._default = conventions.own_runner(scope) or conventions.default_command(scope)

    def checks(self) -> Checks:
        root = self._scope.root
        managed = [self._expand([Command((tool,), root, self._variables)]) for tool in ("tox", "nox")]
        managed += [self._widened(Command(words, root)) for words in hatch_commands(self._scope.files, root)]
        scripted = map(self._widened, conventions.scripted_commands(self._scope))
        as_in_ci = StepMaker(replace(self._scope, collects_examples=True), self._variables)
        candidates = chain(
            map(as_in_ci.tests, map(self._with_a_suite, self._job_tasks())),
            map(self._maker.tests, map(self._with_a_suite, chain(managed, scripted))),
        )
        found = next(filter(None, candidates), None)
        found = found or self._default_tests(managed)
        needs = found.needs
        if not self._job and not any(task.needs for task in managed):
            needs = needs.extended(undeclared_needs(self._scope))
        others = {step.script(): step for task in managed for step in self._maker.other_checks(task)}
        services = () if self._job else undeclared_services(self._scope)
        return Checks((*found.steps, *others.values()), needs, services, tuple(self._unreadable_files()))

    def _unreadable_files(self) -> Iterator[str]:
        for name, parse in _PARSERS.items():
            path = self._scope.path(name)
            text = self._scope.files.text(path)
            if error := Manifest(name, parse).syntax_error(text[:MAX_FILE_LENGTH]) if text else None:
                yield f"{path} cannot be read, so the tests may not run as it says: {error}"

    def _expand(self, commands: Iterable[Command]) -> Task:
        return Expander(self._scope.files, self._python, self._services).expand(commands)

    def _job_tasks(self) -> Iterator[Task]:
        if self._job:
            task = self._expand_steps(self._job.steps)
            others = (self._expand_steps([step]) for step in self._job.other_tests)
            yield replace(task, alternatives=(*task.alternatives, *others))

    def _expand_steps(self, steps: Iterable[Step]) -> Task:
        commands: list[Command] = []
        for step in steps:
            if step.purpose in ("build", "test"):
                start = Command((), step.folder, {**self._variables, **step.variables}, step.location)
                commands += read_script(step.command, start, self._scope.files)
        return self._expand(commands)

    def _widened(self, command: Command) -> Task:
        """Expands a command such as `make test`, and adds the test files that it may leave to another goal."""
        task, default = self._expand([command]), self._default
        tests = _test_calls(task)
        whole = conventions.widen(tests[0][0], default, self._scope) if tests and default else None
        return replace(task, alternatives=(*task.alternatives, Task((whole,)))) if whole else task

    def _with_a_suite(self, task: Task) -> Task:
        """Adds the usual command to a task that runs only doctests, behave or single files, which is no whole suite."""
        programs = [call.program for _, call in _test_calls(task)]
        if (
            self._default
            and programs
            and all(name in ("doctest", "behave") or is_pytest_file(name) for name in programs)
        ):
            return replace(task, alternatives=(*task.alternatives, Task((self._default,))))
        return task

    def _default_tests(self, managed: list[Task]) -> Checks:
        """Returns the usual command, with what tox or nox would install and set for a runner that is not known here."""
        unknown = next((task for task in managed if task.needs and "test" not in purposes_of(task)), Task())
        default = self._default
        if not default:
            return Checks(needs=unknown.needs)
        if unknown.commands and (model := unknown.commands[0]).variables:
            default = replace(default, variables=model.variables, location=model.location)
        found = self._maker.tests(Task((default,), unknown.needs)) or Checks()
        if not default.location and [(step.command, step.variables) for step in found.steps] == [(PLAIN_PYTEST, {})]:
            others = tuple(each for each in found.needs.requirements if each != "pytest")
            return Checks(needs=replace(found.needs, requirements=others))
        if any(path.startswith(self._scope.path("src/")) for path in self._scope.python_files):
            steps = (replace(step, variables={"PYTHONPATH": "src", **step.variables}) for step in found.steps)
            return replace(found, steps=tuple(steps))
        return found


def _test_calls(task: Task) -> list[tuple[Command, Call]]:
    calls = ((command, parse_call(command.words)) for command in task.commands)
    return [(command, call) for command, call in calls if call and call.purpose == "test"]
