"""Makes a project's steps from an expanded task."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from resolve.languages.commands.command import UNKNOWN, Command
from resolve.languages.project import Purpose, Service, Step
from resolve.languages.python.checks.calls import Call, parse_call
from resolve.languages.python.checks.invocations import Invocation, other_invocation
from resolve.languages.python.checks.needs import Needs
from resolve.languages.python.checks.pytest_call import pytest_invocation
from resolve.languages.python.checks.scope import Scope
from resolve.languages.python.checks.tasks import Task, is_sideline, shorten_path

_DROPPED_VARIABLES = re.compile(r"PATH|HOME|VIRTUAL_ENV|(TOX|NOX).*|(COVERAGE|COV_CORE|PIP|UV|RESOLVE)_.*")
_IN_A_VENV = re.compile(r"(^|/)\.?venv(/|$)")


@dataclass(frozen=True)
class Checks:
    """A project's steps, and what its tests need. There is no test step if its test files alone say how to test it.

    `services` are those that only its tests name. Each sentence of `notes` names a file that could not be read.
    """

    steps: tuple[Step, ...] = ()
    needs: Needs = field(default_factory=Needs)
    services: tuple[Service, ...] = ()
    notes: tuple[str, ...] = ()


class StepMaker:
    """Makes the steps of one project. `job_variables` are set for all its commands, so no step repeats them."""

    def __init__(self, scope: Scope, job_variables: Mapping[str, str]) -> None:
        self._scope, self._job_variables = scope, job_variables

    def tests(self, task: Task) -> Checks | None:
        """Returns the task's tests, with those of its alternatives that it does not run itself."""
        chosen: list[Invocation] = []
        for invocation in self._invocations(task):
            chosen = self._with_added(chosen, invocation)
        if not chosen:
            return None
        needs = task.needs
        for alternative in _all_alternatives(task):
            for invocation in self._invocations(alternative):
                if not any(other.covers(invocation) for other in chosen):
                    chosen, needs = self._with_added(chosen, invocation), needs.extended(alternative.needs)
        steps = tuple(self._step("test", each.text, each.command, each.runner) for each in chosen)
        return Checks(steps, needs.extended(Needs(tuple(name for each in chosen for name in each.requirements))))

    def other_checks(self, task: Task) -> Iterator[Step]:
        """Yields the task's lint, type and format steps."""
        for command in task.commands:
            call = parse_call(command.words)
            if (
                call
                and call.purpose
                and call.purpose not in ("test", "build")
                and UNKNOWN not in "".join(call.arguments)
            ):
                yield self._step(call.purpose, _as_text(call, command.folder), command, "")

    def _invocations(self, task: Task) -> Iterator[Invocation]:
        """Yields the task's starts of a runner, each after what the task did to prepare for it in the same folder."""
        preparations: dict[str, list[str]] = {}
        for command in task.commands:
            call = parse_call(command.words)
            if call and _is_preparation(call):
                preparations.setdefault(command.folder, []).append(_as_text(call, command.folder))
            if not call or call.purpose != "test" or not self._scope.exists(command.folder):
                continue
            read = pytest_invocation if call.program == "pytest" else other_invocation
            invocation = read(call, command, self._scope)
            if not invocation or _measures_only(invocation):
                continue
            if texts := preparations.get(invocation.command.folder):
                invocation = replace(invocation, text="; ".join([*texts, invocation.text]))
            yield invocation

    def _with_added(self, chosen: list[Invocation], new: Invocation) -> list[Invocation]:
        """Adds an invocation, and keeps none whose tests another runs with the same variables."""

        def repeats(narrow: Invocation, wide: Invocation) -> bool:
            first, second = self._variables(narrow.command).items(), self._variables(wide.command).items()
            return wide.covers(narrow) and all(name.startswith("PYTEST_XDIST") for name, _ in first ^ second)

        if any(repeats(new, other) for other in chosen):
            return chosen
        return [*(other for other in chosen if not repeats(other, new)), new]

    def _step(self, purpose: Purpose, text: str, command: Command, runner: str) -> Step:
        return Step(purpose, text, command.folder, self._variables(command), command.location, "python", runner)

    def _variables(self, command: Command) -> dict[str, str]:
        return {
            name: value.strip(":") if name == "PYTHONPATH" else value
            for name, value in command.variables.items()
            if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name)
            and not _DROPPED_VARIABLES.fullmatch(name)
            and UNKNOWN not in value
            and self._job_variables.get(name) != value
        }


def _all_alternatives(task: Task) -> Iterator[Task]:
    for alternative in task.alternatives:
        yield alternative
        yield from _all_alternatives(alternative)


def _is_preparation(call: Call) -> bool:
    """Tells whether it is a command that tests rely on, and that is known to work offline and to publish nothing."""
    is_known = UNKNOWN not in "".join([call.program, *call.arguments])
    handles_files = call.program in ("cp", "mkdir", "ln", "touch") and not any(map(_IN_A_VENV.search, call.arguments))
    return is_known and (call.purpose == "build" or handles_files)


def _measures_only(invocation: Invocation) -> bool:
    """Tells whether it runs nothing but benchmarks or the like."""
    folder = invocation.command.folder
    chosen = [each for each in invocation.filters if each.startswith("-m") and not re.search(r"\b(not|or)\b", each)]
    return any(map(is_sideline, chosen)) or all(is_sideline(path.removeprefix(folder)) for path in invocation.paths)


def _as_text(call: Call, folder: str) -> str:
    start = call.python_command() if call.is_python else [call.program]
    return shlex.join([*start, *(shorten_path(word, folder) for word in call.arguments)])
