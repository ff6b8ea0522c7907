"""Turns a call of Hatch into the task of one of its environments."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from resolve.languages.commands.command import UNKNOWN, Command, in_sandbox
from resolve.languages.commands.script import read_script
from resolve.languages.manifests import read_toml, strings_in, table_at
from resolve.languages.project import Location
from resolve.languages.python.checks.calls import Call
from resolve.languages.python.checks.install_arguments import index_options, read_install_arguments
from resolve.languages.python.checks.needs import Needs
from resolve.languages.python.checks.tasks import Task, line_of, split_words

if TYPE_CHECKING:
    from resolve.core.files import Files

_TEST_ENVIRONMENT = "hatch-test"
_NEEDS_OF_HATCH_TEST = Needs(("pytest-mock", "pytest-rerunfailures", "pytest-xdist"))
_OWN_OPTIONS_WITH_VALUE = ("--python", "-py", "--include", "-i", "--exclude", "-x", "--retries", "--retry-delay")
_OWN_FLAGS = ("--all", "-a", "--cover", "-c", "--cover-quiet", "--parallel", "-p", "--randomize", "-r", "--")
_FIELD = re.compile(r"(?<!\$)\{([^{}]*)\}")
_MAX_SCRIPT_CALLS = 50


def hatch_tasks(call: Call, start: Command, files: Files, python: str) -> list[Task]:
    """Returns the task of `hatch test` or `hatch run`. Any other call has none."""
    hatch = _Hatch(files, start)
    words = list(call.arguments)
    environment = start.variables.get("HATCH_ENV", "default")
    while words and words[0].startswith("-"):
        if words.pop(0) in ("-e", "--env") and words:
            environment = words.pop(0)
    if words[:1] == ["test"]:
        return [hatch.test(words[1:])]
    rest = [word for word in words[1:] if not re.match(r"[+-]\w+=", word)]
    if words[:1] != ["run"] or not rest:
        return []
    named, _, program = rest[0].rpartition(":")
    return [hatch.run(named or environment, [program, *rest[1:]])]


def hatch_commands(files: Files, folder: str) -> list[tuple[str, ...]]:
    """Returns the calls of Hatch that a project's settings offer for its checks, with those for its tests first."""
    environments = _Hatch(files, Command((), folder)).environments
    calls: list[tuple[str, ...]] = [("hatch", "test")] if _TEST_ENVIRONMENT in environments else []
    for name in sorted(environments, key=lambda name: "test" not in name)[:_MAX_SCRIPT_CALLS]:
        scripts = sorted(table_at(environments, name, "scripts"), key=lambda script: script not in ("test", "run"))
        calls += [("hatch", "run", f"{name}:{script}") for script in scripts]
    for name in ("test", "tests", "default"):
        if "pytest" in " ".join(strings_in(table_at(environments, name).get("dependencies"))):
            calls.append(("hatch", "run", f"{name}:pytest"))
    return calls[:_MAX_SCRIPT_CALLS]


class _Hatch:
    def __init__(self, files: Files, start: Command) -> None:
        self._files, self._start = files, start
        self._path = posixpath.join(start.folder, "hatch.toml")
        self.environments = table_at(read_toml(files, self._path), "envs")
        if not self.environments:
            self._path = posixpath.join(start.folder, "pyproject.toml")
            self.environments = table_at(read_toml(files, self._path), "tool", "hatch", "envs")
        self._script_calls = 0

    def test(self, words: Sequence[str]) -> Task:
        settings = self._settings(_TEST_ENVIRONMENT)
        given = [
            word
            for before, word in zip(["", *words], words, strict=False)
            if before not in _OWN_OPTIONS_WITH_VALUE
            and word.partition("=")[0] not in (*_OWN_OPTIONS_WITH_VALUE, *_OWN_FLAGS)
        ]
        arguments = [*strings_in(settings.get("extra-args")), *(given or strings_in(settings.get("default-args")))]
        task = self.run(_TEST_ENVIRONMENT, ["run" if "run" in settings["scripts"] else "pytest", *arguments])
        return task if "dependencies" in settings else replace(task, needs=task.needs.extended(_NEEDS_OF_HATCH_TEST))

    def run(self, name: str, words: Sequence[str]) -> Task:
        name = name if name in self.environments else name.partition(".")[0]
        settings = self._settings(name)
        variables = {key: self._fill(str(value), "") for key, value in settings["env-vars"].items()}
        line = line_of(self._files.text(self._path), rf"envs\.{re.escape(name)}\b", rf"^{re.escape(words[0])} *=")
        start = replace(self._start, words=(), variables={**self._start.variables, **variables})
        start = replace(start, location=Location(self._path, line)) if self.environments else start
        commands = tuple(self._commands(replace(start, words=tuple(words)), settings["scripts"]))
        requirements = [*strings_in(settings.get("dependencies")), *strings_in(settings.get("extra-dependencies"))]
        arguments = [
            *(self._fill(requirement, "") for requirement in requirements),
            *(f"--extra={extra}" for extra in strings_in(settings.get("features"))),
            *(f"--group={group}" for group in strings_in(settings.get("dependency-groups"))),
        ]
        needs = read_install_arguments(arguments, start.folder, self._files)
        needs |= Needs(inputs=self._files.paths & {self._path}, indexes=index_options(start.variables))
        return Task(commands, needs, name=name)

    def _settings(self, name: str) -> dict[str, Any]:
        """Returns an environment's settings with those that it inherits. Scripts and variables add up."""
        merged: dict[str, Any] = {"scripts": {}, "env-vars": {}}
        seen = set()
        while name not in seen:
            seen.add(name)
            own = table_at(self.environments, name)
            own = own | {"scripts": table_at(own, "extra-scripts") | table_at(own, "scripts")}
            merged = own | merged | {key: table_at(own, key) | merged[key] for key in ("scripts", "env-vars")}
            stands_alone = own.get("detached") or name.startswith("hatch-")
            name = str(own.get("template", name if stands_alone else "default"))
        return merged

    def _commands(self, command: Command, scripts: dict[str, Any]) -> Iterator[Command]:
        name, arguments = command.words[0], shlex.join(command.words[1:])
        self._script_calls += 1
        if name not in scripts or self._script_calls > _MAX_SCRIPT_CALLS:
            yield command
            return
        start = replace(command, words=())
        others = {key: script for key, script in scripts.items() if key != name}
        for line in [scripts[name]] if isinstance(scripts[name], str) else strings_in(scripts[name]):
            text = self._fill(line.removeprefix("- "), arguments)
            words = split_words(text)
            # The name of another script hides a command of the shell's own, such as `test`.
            is_script = bool(words) and words[0] in others
            for inner in [replace(start, words=words)] if is_script else read_script(text, start, self._files):
                for each in self._commands(inner, others):
                    yield replace(each, may_fail=True) if line.startswith("- ") else each

    def _fill(self, text: str, arguments: str) -> str:
        """Fills in Hatch's fields, such as `{args:tests}`. They may be nested once."""

        def value_of(field: re.Match[str]) -> str:
            kind, _, rest = field[1].partition(":")
            if kind == "env":
                name, has_default, default = rest.partition(":")
                return self._start.variables.get(name, default if has_default else "")
            known = {"args": arguments or rest, "root": in_sandbox(self._start.folder), "/": "/", ";": ":"}
            return known.get(kind, UNKNOWN)

        return _FIELD.sub(value_of, _FIELD.sub(value_of, text))
