"""Follows a command through tox, nox, Hatch, make and scripts, to the commands that do the work."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from resolve.languages.commands.command import Command, in_repository
from resolve.languages.commands.make_goals import make_commands
from resolve.languages.commands.script import read_script
from resolve.languages.interpreters import has_other_shebang
from resolve.languages.manifests import read_toml, table_at
from resolve.languages.project import Location
from resolve.languages.python.checks.calls import Call, option_values, parse_call
from resolve.languages.python.checks.hatch import hatch_tasks
from resolve.languages.python.checks.install_arguments import index_options, read_install_arguments
from resolve.languages.python.checks.needs import Needs
from resolve.languages.python.checks.nox import nox_tasks
from resolve.languages.python.checks.tasks import Task, is_sideline, join_tasks, line_of
from resolve.languages.python.checks.tox import tox_tasks
from resolve.languages.python.checks.tox_factors import python_of
from resolve.languages.shell_wrappers import inline_script, is_shell

if TYPE_CHECKING:
    from resolve.core.files import Files

NEWEST_PYTHON = "3.99"
_TASK_READERS = {"tox": tox_tasks, "nox": nox_tasks, "hatch": hatch_tasks}
_INSTALLS = (("pip", "install"), ("pip3", "install"), ("uv", "pip", "install"), ("uv", "sync"), ("pdm", "install"))
_UNUSUAL_NAME = re.compile(r"min|low|old|dev|main|master|latest|nightly|pre|mypy|typ|doc|lint|downstream|example|gis")
_SERVICE_NAMES = {"postgresql": "postg|psycopg|pg$", "mysql": "mysql|maria", "": "oracle|mssql"}
_MAX_DEPTH = 8
_MAX_COMMANDS = 1000


def purposes_of(task: Task) -> set[str]:
    return {call.purpose for command in task.commands if (call := parse_call(command.words)) and call.purpose}


def task_commands(command: Command, files: Files) -> list[Command]:
    """Returns the commands of the ordinary tasks that a call of tox, nox or Hatch runs, without following them."""
    call = parse_call(command.words)
    if not call or call.program not in _TASK_READERS:
        return []
    tasks = _TASK_READERS[call.program](call, command, files, NEWEST_PYTHON)
    ordinary = (task for task in tasks if not is_sideline(task.name) and not _UNUSUAL_NAME.search(task.name))
    return [inner for task in ordinary for inner in task.commands]


class Expander:
    """Expands commands for a project that has this version of Python, and these kinds of service."""

    def __init__(self, files: Files, python: str, services: Collection[str] = ()) -> None:
        self._files, self._python, self._services = files, python, services
        self._commands_seen = 0
        self._being_followed: list[tuple[tuple[str, ...], str]] = []

    def expand(self, commands: Iterable[Command]) -> Task:
        """Returns the commands that are run in the end. What they would install becomes the task's needs."""
        return join_tasks(map(self._expand_one, commands)) if len(self._being_followed) < _MAX_DEPTH else Task()

    def _expand_one(self, command: Command) -> Task:
        self._commands_seen += 1
        call = parse_call(command.words)
        if not call or self._commands_seen > _MAX_COMMANDS or (command.words, command.folder) in self._being_followed:
            return Task()
        self._being_followed.append((command.words, command.folder))
        moved = option_values(call.launcher_options, "--directory", "-C")
        folder = in_repository(command.folder, moved[0]) if moved else None
        command = replace(command, folder=folder or command.folder, variables={**command.variables, **call.variables})
        task = self._follow(call, command)
        self._being_followed.pop()
        if call.program in _TASK_READERS:  # what its launcher installs is for the tool, not for the tests
            return task
        if {"uv", "uvx"}.intersection(map(posixpath.basename, command.words)):  # no other launcher installs
            needs = read_install_arguments(call.launcher_options, command.folder, self._files, has_packages=False)
            return replace(task, needs=task.needs | needs | Needs(indexes=index_options(command.variables)))
        return task

    def _follow(self, call: Call, command: Command) -> Task:
        words = (call.program, *call.arguments)
        if install := next((each for each in _INSTALLS if words[: len(each)] == each), None):
            has_packages = install[0] != "pdm" and "sync" not in install
            needs = read_install_arguments(
                words[len(install) :], command.folder, self._files, has_packages=has_packages
            )
            return Task(needs=needs | Needs(indexes=index_options(command.variables)))
        if call.program in _TASK_READERS:
            return self._choose(_TASK_READERS[call.program](call, command, self._files, self._python))
        if call.program == "make":
            return self.expand(make_commands(replace(command, words=words), self._files) or ())
        if (text := inline_script(words)) is not None:
            return self.expand(read_script(text, replace(command, words=()), self._files))
        inner = self._named_script(call, command)
        inner = self._script_file(words, command) if inner is None and not call.is_python else inner
        return Task((command,)) if inner is None else self.expand(inner)

    def _named_script(self, call: Call, command: Command) -> Iterable[Command] | None:
        """Returns the commands of `pdm run NAME` or `poe NAME`, if `pyproject.toml` defines that name."""
        if call.program == "poe" and call.arguments:
            table, name, arguments = ("poe", "tasks"), call.arguments[0], call.arguments[1:]
        elif command.words[0] == "pdm":
            table, name, arguments = ("pdm", "scripts"), call.program, call.arguments
        else:
            return None
        path = posixpath.join(command.folder, "pyproject.toml")
        script = table_at(read_toml(self._files, path), "tool", *table).get(name)
        text = table_at(script).get("cmd") or table_at(script).get("shell") or script
        if not isinstance(text, str):
            return None
        variables = {key: str(value) for key, value in table_at(script, "env").items()}
        location = Location(path, line_of(self._files.text(path), rf"tool\.{table[0]}", rf"\b{re.escape(name)}\b"))
        text = re.sub(r"\{args:?([^{}]*)\}", r"\1", text).rstrip()
        start = Command((), command.folder, {**command.variables, **variables}, location)
        return read_script(f"{text} {shlex.join(arguments)}", start, self._files)

    def _script_file(self, words: tuple[str, ...], command: Command) -> Iterable[Command] | None:
        """Returns the commands of a script of the repository, if the words call one."""
        if is_shell(words[0]):
            words = next((words[index:] for index in range(1, len(words)) if not words[index].startswith("-")), words)
        elif "/" not in words[0]:
            return None
        path = in_repository(command.folder, words[0]) or ""
        text = self._files.text(path)
        if not text or has_other_shebang(text):
            return None
        return read_script(text, replace(command, words=words[1:], location=Location(path)), self._files)

    def _choose(self, tasks: list[Task]) -> Task:
        """Joins the most ordinary task that tests with those that only lint. The other tests are alternatives."""
        expanded = [self._expand_task(task) for task in tasks if not is_sideline(task.name)]
        # Among equals the last wins, as lists of versions end with the newest.
        tests = sorted((task for task in expanded[::-1] if "test" in purposes_of(task)), key=self._oddity)
        others = [
            replace(task, needs=Needs())
            for task in expanded
            if purposes_of(task) - {"test", "build"} and task not in tests
        ]
        # A runner that is not known here still needs what its environment installs and sets.
        unknown = [
            task for task in expanded if purposes_of(task) <= {"build"} and re.fullmatch(r"py.*|\d.*|tests?", task.name)
        ]
        chosen = (tests or unknown)[:1]
        usable = tuple(task for task in tests[1:] if not self._lacks_service(task.name))
        return join_tasks([*chosen, *others, Task(alternatives=usable)])

    def _expand_task(self, task: Task) -> Task:
        inner = self.expand(task.commands)
        return replace(inner, needs=task.needs | inner.needs, name=task.name)

    def _oddity(self, task: Task) -> tuple[bool, bool, bool, bool, int]:
        """Sorts the task first that has its services, is plain, is for this Python, and installs the most."""
        return (
            self._lacks_service(task.name),
            bool(_UNUSUAL_NAME.search(task.name)),
            not self._services_named(task.name),
            not python_of(task.name),
            -len(task.needs),
        )

    def _lacks_service(self, name: str) -> bool:
        return not self._services_named(name).issubset(self._services)

    def _services_named(self, name: str) -> set[str]:
        return {kind for kind, pattern in _SERVICE_NAMES.items() if re.search(pattern, name)}
