"""Tells what a command is for, if it leads to one of Python's test, lint, type or format tools."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from resolve.languages.commands.command import Command
from resolve.languages.project import Purpose
from resolve.languages.python.checks.expansion import NEWEST_PYTHON, Expander, purposes_of

if TYPE_CHECKING:
    from resolve.core.files import Files

_IN_ORDER: tuple[Purpose, ...] = ("test", "lint", "types", "format", "build")


def check_purpose(words: Sequence[str], folder: str, files: Files) -> Purpose | None:
    """Returns the purpose of a simple command. For tox, nox or a script, that of the tools which it would call."""
    found = purposes_of(Expander(files, NEWEST_PYTHON).expand([Command(tuple(words), folder)]))
    return next((purpose for purpose in _IN_ORDER if purpose in found), None)
