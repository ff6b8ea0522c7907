"""Knows Python's test, lint, type and format tools, and the ways in which a command starts one."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from resolve.languages.project import Purpose
from resolve.languages.shell_wrappers import unwrap

if TYPE_CHECKING:
    from resolve.core.files import Files

_INTERPRETER = re.compile(r"(python|pypy)[\d.]*t?|py")
_PURPOSES: dict[str, Purpose] = {
    **dict.fromkeys(("pytest", "unittest", "nose2", "tox", "nox"), "test"),
    **dict.fromkeys(("flake8", "pylint", "pyflakes", "pycodestyle", "pydocstyle", "bandit", "ruff"), "lint"),
    **dict.fromkeys(("mypy", "pyright", "basedpyright", "pyrefly", "ty"), "types"),
    **dict.fromkeys(("black", "isort", "yapf"), "format"),
}
_TEST_SCRIPT = re.compile(r"_?run[-_]?tests?\.py")


@dataclass(frozen=True)
class Call:
    """A command without what starts it. `program` is a tool's name, or the path of a script."""

    program: str
    arguments: tuple[str, ...]


def parse_call(words: Sequence[str]) -> Call | None:
    """Returns what a command runs in the end, behind `uv run`, `python -m`, `coverage run` and the like."""
    rest = list(unwrap(tuple(words))[-1])
    while rest:
        name = posixpath.basename(rest[0])
        if not (_INTERPRETER.fullmatch(name) or (name == "coverage" and rest[1:2] == ["run"])):
            return Call(rest[0] if name.endswith(".py") else name, tuple(rest[1:]))
        rest = rest[2:] if name == "coverage" else rest[1:]
        while rest and rest[0].startswith("-"):
            rest = rest[2:] if rest[0] in ("-W", "-X") else rest[1:]
    return None


def check_purpose(words: Sequence[str], folder: str, files: Files) -> Purpose | None:
    """Tells whether a simple command runs Python's tests, or one of its lint, type or format tools."""
    call = parse_call(words)
    if not call:
        return None
    name = posixpath.basename(call.program)
    if _TEST_SCRIPT.fullmatch(name) or (name in ("manage.py", "django", "django-admin") and "test" in call.arguments):
        return "test"
    if name == "ruff" and call.arguments[:1] == ("format",):
        return "format"
    return _PURPOSES.get(name)
