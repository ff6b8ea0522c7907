"""Reads the commands that a call of make would run."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from resolve.languages.project import Location
from resolve.languages.python.checks.calls import Call, option_values
from resolve.languages.python.checks.scripts import read_script
from resolve.languages.python.checks.tasks import Command, in_repository, in_sandbox

if TYPE_CHECKING:
    from resolve.core.files import Files

_LINE = re.compile(r"(?m)^(?:.*\\\n)*.*")
_ASSIGNMENT = re.compile(r"(export +)?(\w+) *(\?|\+|:{0,2})= *(.*)")
_RULE = re.compile(r"([^\s#:=][^:=#]*)::?(?!=)([^;#]*);?([^#]*).*")
_REFERENCE = re.compile(r"\$\$|\$[({]([^(){}]*)[)}]")
_MAX_LENGTH = 10_000
_MAX_FILE_LENGTH = 200_000
_MAX_GOALS = 100


def make_commands(call: Call, start: Command, files: Files) -> Iterator[Command]:
    folders, names = option_values(call.arguments, "-C", "--directory"), option_values(call.arguments, "-f", "--file")
    folder = in_repository(start.folder, folders[0] if folders else ".")
    paths = (posixpath.join(folder or "", name) for name in names or ("GNUmakefile", "makefile", "Makefile"))
    path = next((path for path in paths if path in files.paths), None)
    if folder is None or not path:
        return
    given = dict(word.split("=", 1) for word in call.arguments if re.match(r"\w+=", word))
    makefile = _Makefile(files.text(path)[:_MAX_FILE_LENGTH], {"CURDIR": in_sandbox(folder), **start.variables}, given)
    goals = [word for word in call.arguments if not re.match(r"-|\w+=", word)]
    for line, text in makefile.recipes(goals):
        variables = {**start.variables, **makefile.exported(), **given}
        yield from read_script(
            text, replace(start, words=(), folder=folder, variables=variables, location=Location(path, line))
        )


class _Makefile:
    def __init__(self, text: str, variables: Mapping[str, str], given: Mapping[str, str]) -> None:
        self._values, self._given = {"MAKE": "make", "PWD": variables["CURDIR"], **variables}, given
        self._exported: list[str] = []
        self._prerequisites: dict[str, list[str]] = {}
        self._recipes: dict[str, list[tuple[int, str]]] = {}
        targets: list[str] = []
        number = 1
        for written in _LINE.findall(text):
            line = re.sub(r"\\\n\s*", " ", written)[:_MAX_LENGTH]
            if line.startswith("\t"):
                self._add_recipe(targets, number, line)
            elif assignment := _ASSIGNMENT.fullmatch(line.partition("#")[0].strip()):
                self._assign(*assignment.groups())
            elif rule := _RULE.fullmatch(line):
                targets = self._expand(rule[1]).split()[:_MAX_GOALS]
                for target in targets:
                    self._prerequisites.setdefault(target, []).extend(self._expand(rule[2]).split())
                self._add_recipe(targets, number, rule[3])
            number += written.count("\n") + 1

    def exported(self) -> dict[str, str]:
        return {name: self._expand(f"$({name})") for name in self._exported}

    def recipes(self, goals: list[str], seen: set[str] | None = None) -> Iterator[tuple[int, str]]:
        """Yields the line and the shell text of each recipe that the goals lead to, in make's order."""
        seen = set() if seen is None else seen
        for goal in goals:
            if goal not in seen and len(seen) < _MAX_GOALS:
                seen.add(goal)
                yield from self.recipes(self._prerequisites.get(goal, []), seen)
                yield from ((line, self._expand(text).lstrip("\t @+-")) for line, text in self._recipes.get(goal, []))

    def _add_recipe(self, targets: list[str], number: int, text: str) -> None:
        for target in targets if text.strip() else []:
            self._recipes.setdefault(target, []).append((number, text))

    def _assign(self, is_exported: str | None, name: str, operator: str, value: str) -> None:
        if operator == "+":
            value = f"{self._values.get(name, '')} {value}"[:_MAX_LENGTH]
        if operator != "?" or name not in self._values:
            self._values[name] = self._expand(value) if ":" in operator else value
        if is_exported:
            self._exported.append(name)

    def _expand(self, text: str) -> str:
        """Expands variables, a few deep. The result of a function such as `$(shell ...)` is not known."""

        def value_of(reference: re.Match[str]) -> str:
            name = reference[1]
            if name is None:
                return "$$"
            return self._given.get(name, self._values.get(name, "")) if re.fullmatch(r"\w+", name) else "$$_"

        for _ in range(4):
            text = _REFERENCE.sub(value_of, text)[:_MAX_LENGTH]
        return text.replace("$$", "$")
