"""Reads the commands that a call of make would run."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from resolve.languages.commands.command import UNKNOWN, UNKNOWN_IN_SHELL, Command, in_repository, in_sandbox
from resolve.languages.commands.script import read_script
from resolve.languages.project import Location

if TYPE_CHECKING:
    from resolve.core.files import Files

MAKEFILE_NAMES = ("GNUmakefile", "makefile", "Makefile")
_LINE = re.compile(r"(?m)^(?:.*\\\n)*.*")
_ASSIGNMENT = re.compile(r"(export +)?(?:override +)?([\w.-]+)\s*(\?|\+|!|:{0,2})=\s*(.*)")
_RULE = re.compile(r"([^\s#:=][^:=#]*)::?(?!=)([^;#]*)(?:;(.*)|#.*)?")
_CONDITIONAL = re.compile(r"(else\s+)?if(n?)(eq|def)\s*(.*)")
_INNERMOST_REFERENCE = re.compile(r"\$\(([^()$]*)\)|\$\{([^{}$]*)\}|\$([@<^*?])")
_REPLACING = re.compile(r"(@|[\w.-]+):([^=]*)=(.{0,100})")
_STEM = re.compile(r"(?<!\$)\$(?:\*|[({]\*[)}])")
_IGNORES_FAILURE = re.compile(r"[\s@+]*-")
_DOLLAR = "\1"
_MAX_LENGTH = 10_000
_MAX_LINES = 10_000
_MAX_GOALS = 100
_MAX_RECIPES = 300
_MAX_INCLUDES = 20
_MAX_NESTING = 8


def make_commands(call: Command, files: Files) -> list[Command] | None:
    """Returns the commands of the goals that `call` names, in make's order, or None if it has no Makefile."""
    options, goals, given = _parse_arguments(call.words[1:])
    folder = in_repository(call.folder, options.get("C", "."))
    if folder is None:
        return None
    paths = (in_repository(folder, name) for name in ([options["f"]] if "f" in options else MAKEFILE_NAMES))
    path = next((path for path in paths if path in files.paths), None)
    if not path:
        return None
    makefile = MakeRules(files, path, folder, call.variables, given)
    commands: list[Command] = []
    for target, location, text in list(makefile.recipes(goals or makefile.default_goal))[:_MAX_RECIPES]:
        start = replace(call, words=(), folder=folder, location=location)
        variables = {**call.variables, **makefile.exported(target), **given}
        of_line = read_script(makefile.shell_text(text, target), replace(start, variables=variables), files)
        commands += [replace(each, may_fail=True) for each in of_line] if _IGNORES_FAILURE.match(text) else of_line
    return commands


class MakeRules:
    """The rules and variables of a Makefile and of those that it includes. `goals` says where each is defined."""

    def __init__(
        self, files: Files, path: str, folder: str, variables: Mapping[str, str], given: Mapping[str, str]
    ) -> None:
        self.goals: dict[str, Location] = {}
        self._files, self._folder, self._given = files, folder, given
        self._values = {"MAKE": "make", "CURDIR": in_sandbox(folder), "PWD": in_sandbox(folder), **variables}
        self._exported: list[str] = []
        self._target_values: dict[str, dict[str, str]] = {}
        self._prerequisites: dict[str, list[str]] = {}
        self._recipes: dict[str, list[tuple[Location, str]]] = {}
        self._read_paths: set[str] = set()
        self._read(path)

    @property
    def default_goal(self) -> list[str]:
        named = self._values.get(".DEFAULT_GOAL", "").split()
        return named or [goal for goal in self.goals if not goal.startswith(".") and "%" not in goal][:1]

    def exported(self, target: str) -> dict[str, str]:
        names = [*self._exported, *self._target_values.get(target, {})]
        return {name: self._expand(f"$({name})", target) for name in names}

    def shell_text(self, recipe: str, target: str) -> str:
        return self._expand(recipe, target).lstrip("\t @+-").replace(UNKNOWN, UNKNOWN_IN_SHELL)

    def recipes(self, goals: Sequence[str], seen: set[str] | None = None) -> Iterator[tuple[str, Location, str]]:
        """Yields the target, the place and the text of each line of a recipe that the goals lead to."""
        seen = set() if seen is None else seen
        for goal in goals:
            if goal not in seen and len(seen) < _MAX_GOALS:
                seen.add(goal)
                rule, stem = self._rule_for(goal)
                yield from self.recipes([name.replace("%", stem) for name in self._prerequisites.get(rule, [])], seen)
                for location, text in self._recipes.get(rule, []):
                    yield goal, location, stem.join(_STEM.split(text))

    def _rule_for(self, goal: str) -> tuple[str, str]:
        """Returns the target whose rule makes a goal, and what a `%` in that target stands for."""
        for target in () if goal in self.goals else self.goals:
            if not target.startswith("%") and (stem := _stem(goal, target)):
                return target, stem
        return goal, ""

    def _read(self, path: str) -> None:
        self._read_paths.add(path)
        targets: list[str] = []
        for location, line in self._active_lines(path):
            statement = line.partition("#")[0].strip()
            if line.startswith("\t") and targets:
                self._add_recipe(targets, location, line)
            elif assignment := _ASSIGNMENT.fullmatch(statement):
                self._assign(*assignment.groups())
            elif statement.startswith("export "):
                self._exported += statement.split()[1:]
            elif statement.startswith(("include ", "-include ")):
                self._include(self._expand(statement).split()[1:])
            elif rule := _RULE.fullmatch(line):
                targets = self._add_rule(rule, location)

    def _include(self, names: Sequence[str]) -> None:
        for name in names:
            path = in_repository(self._folder, name)
            if path in self._files.paths and path not in self._read_paths and len(self._read_paths) < _MAX_INCLUDES:
                self._read(path)

    def _active_lines(self, path: str) -> Iterator[tuple[Location, str]]:
        """Yields the lines, joined where they are continued, but for those that a conditional leaves out."""
        branches: list[str] = []  # for each open conditional: "taken", "waiting" for a later branch, or "done"
        number = 1
        for written in _LINE.findall(self._files.text(path))[:_MAX_LINES]:
            location, number = Location(path, number), number + written.count("\n") + 1
            line = re.sub(r"\\\n\s*", " ", written[:_MAX_LENGTH])
            statement = "" if line.startswith("\t") else line.partition("#")[0].strip()
            conditional = _CONDITIONAL.fullmatch(statement)
            if conditional and not conditional[1]:
                branches.append("taken" if self._holds(conditional) else "waiting")
            elif statement.startswith("define "):
                branches.append("done")
            elif branches and (conditional or statement == "else"):
                is_next = "taken" if not conditional or self._holds(conditional) else "waiting"
                branches[-1] = is_next if branches[-1] == "waiting" else "done"
            elif branches and statement in ("endif", "endef"):
                branches.pop()
            elif all(branch == "taken" for branch in branches):
                yield location, line

    def _holds(self, conditional: re.Match[str]) -> bool:
        _, negation, kind, operands = conditional.groups()
        if kind == "def":
            return bool(self._expand(f"$({operands})")) != bool(negation)
        left, _, right = self._expand(operands).removeprefix("(").removesuffix(")").partition(",")
        return (left.strip(" \"'") == right.strip(" \"'")) != bool(negation)

    def _add_rule(self, rule: re.Match[str], location: Location) -> list[str]:
        targets = self._expand(rule[1]).split()[:_MAX_GOALS]
        assignment = _ASSIGNMENT.fullmatch(rule[2].strip())
        prerequisites = [] if assignment else self._expand(rule[2]).split()[:_MAX_GOALS]
        for target in targets:
            self.goals.setdefault(target, location)
            self._prerequisites.setdefault(target, []).extend(prerequisites)
            if assignment:
                self._target_values.setdefault(target, {})[assignment[2]] = assignment[4]
        self._add_recipe(targets, location, rule[3] or "")
        return targets

    def _add_recipe(self, targets: list[str], location: Location, text: str) -> None:
        for target in targets if text.strip() else []:
            self._recipes.setdefault(target, []).append((location, text))

    def _assign(self, is_exported: str | None, name: str, operator: str, value: str) -> None:
        if operator == "+":
            value = f"{self._values.get(name, '')} {value}"[:_MAX_LENGTH]
        elif operator == "!":
            value = UNKNOWN
        elif ":" in operator:
            value = self._expand(value).replace("$", "$$")
        if operator != "?" or name not in self._values:
            self._values[name] = value
        if is_exported:
            self._exported.append(name)

    def _expand(self, text: str, target: str = "") -> str:
        """Expands variables, a few deep. The result of most functions is not known."""

        def value_of(reference: re.Match[str]) -> str:
            return self._value(reference[1] or reference[2] or reference[3] or "", target)

        for _ in range(_MAX_NESTING):
            text, count = _INNERMOST_REFERENCE.subn(value_of, text.replace("$$", _DOLLAR))
            text = text[:_MAX_LENGTH]
            if not count:
                break
        return text.replace(_DOLLAR, "$")

    def _value(self, name: str, target: str) -> str:
        if name == "@":
            return target
        if replacing := _REPLACING.fullmatch(name):
            words = self._value(replacing[1], target).split()
            return " ".join(_replace(word, replacing[2], replacing[3]) for word in words[:_MAX_GOALS])
        if not re.fullmatch(r"[\w.-]*", name):
            return self._function_result(name.split())
        places = (self._given, self._target_values.get(target, {}), self._values)
        return next((values[name] for values in places if name in values), "")

    def _function_result(self, words: Sequence[str]) -> str:
        match words:
            case ["shell", "pwd"]:
                return in_sandbox(self._folder)
            case ["shell", "uname", *_]:
                return "Linux"
            case ["shell", "which", program, *_] | ["shell", "command", "-v", program, *_]:
                return posixpath.basename(program)
        return UNKNOWN


def _stem(word: str, pattern: str) -> str:
    """Returns the part of a word that the `%` of a pattern stands for, or "" if it does not match."""
    prefix, is_pattern, suffix = pattern.partition("%")
    matches = is_pattern and word.startswith(prefix) and word.endswith(suffix)
    return word.removeprefix(prefix).removesuffix(suffix) if matches else ""


def _replace(word: str, old: str, new: str) -> str:
    """Changes a word as `$(NAME:old=new)` does."""
    old, new = (old, new) if "%" in old else (f"%{old}", f"%{new}")
    stem = _stem(word, old)
    return new.replace("%", stem, 1) if stem else word


def _parse_arguments(words: Sequence[str]) -> tuple[dict[str, str], list[str], dict[str, str]]:
    """Returns the values of `-C` and `-f` by their letters, the goals, and the variables that are given."""
    options: dict[str, str] = {}
    goals: list[str] = []
    given: dict[str, str] = {}
    remaining = iter(words)
    for word in remaining:
        if option := re.fullmatch(r"(?s)(-C|--directory=?|-f|--file=?)(.*)", word):
            options["f" if "f" in option[1] else "C"] = option[2] or next(remaining, "")
        elif assignment := re.fullmatch(r"(?s)(\w+)=(.*)", word):
            given[assignment[1]] = assignment[2]
        elif not word.startswith("-") and not word.isdigit() and word != UNKNOWN:
            goals.append(word)
    return options, goals, given
