"""Decides the conditions of the shell's `test` and `[`, as far as the repository's files can tell."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from resolve.languages.commands.command import UNKNOWN, in_repository

if TYPE_CHECKING:
    from resolve.core.files import Files

Truth = bool | None
"""None means that it is known only at run time."""


def negate(truth: Truth) -> Truth:
    return None if truth is None else not truth


def both(left: Truth, right: Truth) -> Truth:
    return False if False in (left, right) else left and right


def either(left: Truth, right: Truth) -> Truth:
    return negate(both(negate(left), negate(right)))


def decide(words: Sequence[str], folder: str, files: Files) -> Truth:
    """Decides a condition, given as the words between its brackets."""
    for operators, combine in ((("||", "-o"), either), (("&&", "-a"), both)):
        for index, word in enumerate(words):
            if word in operators:
                return combine(decide(words[:index], folder, files), decide(words[index + 1 :], folder, files))
    if any(UNKNOWN in word for word in words):
        return None
    match words:
        case ["!", *rest]:
            return negate(decide(rest, folder, files))
        case [] | [_] | ["-n", _]:
            return bool(words and words[-1])
        case ["-z", text]:
            return not text
        case ["-f" | "-e" | "-d" | "-x" | "-r" | "-s", written] if (path := in_repository(folder, written)) is not None:
            return path in files.paths or bool(files.paths_under(path))
        case [left, "=" | "==" | "-eq" | "!=" | "-ne" as operator, right] if "*" not in right:
            return (left == right) != (operator in ("!=", "-ne"))
    return None
