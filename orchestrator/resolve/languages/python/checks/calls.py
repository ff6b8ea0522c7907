"""Tells which tool a command calls, behind the many ways of starting one, and what that tool is for."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from resolve.languages.project import Purpose

_INTERPRETER = re.compile(r"(python|pypy)[\d.]*t?|py")
_ASSIGNMENT = re.compile(r"(?s)([A-Za-z_]\w*)=(.*)")
_LAUNCHERS = (
    *((name, "run") for name in ("uv", "poetry", "pdm", "pipenv", "pipx", "rye", "conda", "mamba", "micromamba")),
    *((name,) for name in ("uvx", "env", "time", "exec", "command", "nice", "timeout", "xvfb-run")),
    ("uv", "tool", "run"),
)
_LAUNCHER_OPTIONS_WITH_VALUE = {
    *("--with", "--with-requirements", "--with-editable", "--group", "--only-group", "--no-group", "--extra"),
    *("--no-extra", "--python", "-p", "--project", "--directory", "-C", "--package", "--from", "--spec", "-n"),
    *("--name", "--resolution", "--env-file", "--python-preference", "--index", "-u", "-s", "-k", "--prerelease"),
}
_COVERAGE_OPTIONS_WITH_VALUE = {
    *("--source", "--rcfile", "--omit", "--include", "--data-file", "--context", "--concurrency", "--debug"),
}
_OTHER_NAMES = {"py.test": "pytest", "django-admin": "django", "django-admin.py": "django"}
_TOOLS: dict[str, Purpose] = {
    **dict.fromkeys(("pytest", "unittest", "doctest", "behave"), "test"),
    **dict.fromkeys(("flake8", "pylint", "pyflakes", "pycodestyle", "pydocstyle", "bandit", "ruff"), "lint"),
    **dict.fromkeys(("mypy", "pyright", "basedpyright", "pyrefly", "ty"), "types"),
    **dict.fromkeys(("black", "isort", "yapf"), "format"),
}
_DJANGO_COMMANDS: dict[str, Purpose] = {
    "test": "test",
    **dict.fromkeys(("migrate", "compilemessages", "collectstatic", "createcachetable"), "build"),
}
_TEST_PROGRAM = re.compile(r"(.*[/.])?(_?run[-_]?tests?|tests?|tests?[/.](run|runner|__main__)|test_\w+)(\.py)?")


@dataclass(frozen=True)
class Call:
    """A command without what starts it.

    `program` is the name of a tool or a module, or the path of a script. `is_python` says that it is known to be
    written in Python. `launcher_options` are those of `uv run` and the like, and `variables` those of `env`.
    """

    program: str
    arguments: tuple[str, ...]
    is_python: bool = False
    python_options: tuple[str, ...] = ()
    launcher_options: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_django(self) -> bool:
        return self.program == "django" or posixpath.basename(self.program) == "manage.py"

    @property
    def purpose(self) -> Purpose | None:
        if self.is_django:
            return _DJANGO_COMMANDS.get(self.arguments[0]) if self.arguments else None
        if self.program == "ruff" and self.arguments[:1] == ("format",):
            return "format"
        if self.is_python and _TEST_PROGRAM.fullmatch(self.program):
            return "test"
        return _TOOLS.get(self.program)

    @property
    def is_script(self) -> bool:
        return self.program.endswith(".py") or "/" in self.program

    def python_command(self) -> list[str]:
        """Returns the words that start the program with the project's own Python, without its arguments."""
        return ["python3", *self.python_options, *([] if self.is_script else ["-m"]), self.program]


def parse_call(words: Sequence[str]) -> Call | None:
    """Returns what a command runs in the end, behind `uv run`, `python -m`, `coverage run` and the like."""
    rest, is_python = list(words), False
    python_options: list[str] = []
    launcher_options: list[str] = []
    variables = {}
    while rest:
        name = posixpath.basename(rest[0])
        launcher = next((each for each in _LAUNCHERS if (name, *rest[1 : len(each)]) == each), None)
        if assignment := _ASSIGNMENT.fullmatch(rest[0]):
            variables[assignment[1]] = assignment[2]
            del rest[0]
        elif launcher:
            del rest[: len(launcher)]
            launcher_options += _take_options(rest, _LAUNCHER_OPTIONS_WITH_VALUE)
        elif _INTERPRETER.fullmatch(name):
            del rest[0]
            python_options += _take_python_options(rest)
            is_python = True
        elif name == "coverage" and rest[1:2] == ["run"]:
            del rest[:2]
            _take_options(rest, _COVERAGE_OPTIONS_WITH_VALUE)
            rest, is_python = rest or ["coverage"], True
        else:
            program = _program_name(rest[0])
            is_python |= program.endswith(".py")
            return Call(program, tuple(rest[1:]), is_python, tuple(python_options), tuple(launcher_options), variables)
    return None


def option_values(arguments: Sequence[str], *names: str) -> list[str]:
    """Returns the values of an option, whether they follow a space, an equals sign or, for a short one, nothing."""
    values = []
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        for name in names:
            prefix = f"{name}=" if name.startswith("--") else name
            if word == name:
                values.append(following)
            elif word.startswith(prefix):
                values.append(word.removeprefix(prefix).removeprefix("="))
    return values


def _program_name(word: str) -> str:
    name = posixpath.basename(word).partition("@")[0]
    is_installed = "/" not in word or name in _TOOLS or re.search(r"(env\w*|\0)/bin/|\0/", word)
    return _OTHER_NAMES.get(name, name if is_installed else word)


def _take_options(words: list[str], options_with_value: set[str]) -> list[str]:
    """Removes the leading options and durations from the list, and returns the options."""
    taken: list[str] = []
    while words and re.match(r"-|[\d.]+[smh]?$", words[0]):
        count = 2 if words[0] in options_with_value else 1
        taken += words[:count] if words[0].startswith("-") else []
        del words[:count]
    return taken


def _take_python_options(words: list[str]) -> list[str]:
    """Removes the interpreter's options, and returns those that change how tests run. `-I` would shut out the probe."""
    kept = []
    while words and (found := re.fullmatch(r"(?s)-([^WXmc]*)([WXmc]?)(.*)", words[0])):
        flags, option, value = found.groups()
        words[:1] = [value] if value else []
        kept += [f"-{flag}" for flag in flags if flag in "bO"]
        if option == "c":
            words.clear()
        elif option == "m":
            break
        elif option and words:
            kept += [f"-{option}", words.pop(0)]
    return kept
