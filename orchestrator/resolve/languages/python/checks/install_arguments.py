"""Reads what the arguments of an installer ask for, as tox, nox and Hatch pass them on."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from resolve.languages.commands.command import UNKNOWN, in_repository
from resolve.languages.manifests import read_toml, table_at
from resolve.languages.python.checks.needs import Needs

if TYPE_CHECKING:
    from resolve.core.files import Files

_NAME = r"[A-Za-z0-9][\w.-]*"
_REQUIREMENT = re.compile(
    rf"""({_NAME} ?(?:\[[\w, .-]*\])?) ?\(?((?:[<>=!~]=?=? ?[\w.*+!\0]+,? ?){{0,20}})\)? ?(;[\w .'"<>=!~()-]+)?"""
)
_ARCHIVE_ENDINGS = (".whl", ".zip", ".gz", ".txt")
_OPTIONS_WITH_VALUE = {
    *("-r", "--requirement", "--requirements", "-c", "--constraint", "--constraints", "--with", "--with-requirements"),
    *("--group", "--only-group", "-G", "--extra", "--extras", "-E", "--no-group", "--no-extra", "--python", "-p"),
    *("-i", "--index", "--index-url", "--extra-index-url", "--default-index", "-f", "--find-links", "--resolution"),
    *("--no-binary", "--only-binary", "--upgrade-strategy", "--target", "-t", "--config-settings", "-C", "--package"),
    *("--reinstall-package", "--upgrade-package", "-P", "--no-install-package", "--exclude-newer", "--without"),
}


def read_install_arguments(arguments: Sequence[str], folder: str, files: Files) -> Needs:
    """Returns what arguments such as `-r tests.txt .[cli] pytest` ask for. Addresses and indexes are left out."""
    needs = Needs()
    for option, value in _options_and_operands(arguments):
        needs |= _needs_of(option, value, folder, files)
    return needs


def read_requirement_lines(lines: Sequence[str], folder: str, files: Files) -> Needs:
    """Works as `read_install_arguments` does, for lines such as those of a requirements file."""
    arguments = [word for line in lines for word in (line.split() if line.startswith("-") else [line])]
    return read_install_arguments(arguments, folder, files)


def _options_and_operands(arguments: Sequence[str]) -> Iterator[tuple[str, str]]:
    words = iter(arguments)
    for word in words:
        if word in _OPTIONS_WITH_VALUE:
            yield word, next(words, "")
        elif word.startswith("--"):
            option, _, value = word.partition("=")
            yield option, value
        else:
            yield (word[:2], word[2:].strip()) if word.startswith("-") else ("", word)


def _needs_of(option: str, value: str, folder: str, files: Files) -> Needs:
    path = in_repository(folder, value)
    names = tuple(name for name in re.split(r"[, ]+", value) if re.fullmatch(_NAME, name))
    if option in ("-r", "--requirement", "--requirements", "--with-requirements") and path and path in files.paths:
        return Needs(requirement_files=(path,))
    if option in ("-c", "--constraint", "--constraints") and path and path in files.paths:
        return Needs(constraint_files=(path,))
    if option in ("--group", "--only-group", "-G"):
        return Needs(groups=names)
    if option in ("--extra", "--extras", "-E"):
        return Needs(extras=names)
    if option == "--all-extras":
        pyproject = read_toml(files, posixpath.join(folder, "pyproject.toml"))
        return Needs(extras=tuple(table_at(pyproject, "project", "optional-dependencies")))
    if option not in ("", "-e", "--with"):
        return Needs()
    place, _, extras = value.partition("[")
    if place and in_repository(folder, place) == folder:
        return Needs(extras=tuple(re.findall(_NAME, extras)))
    return Needs(_as_requirement(value))


def _as_requirement(text: str) -> tuple[str, ...]:
    found = _REQUIREMENT.fullmatch(" ".join(text.split()))
    if not found or found[1].endswith(_ARCHIVE_ENDINGS):
        return ()
    versions = "" if UNKNOWN in found[2] else found[2]
    return ((found[1] + versions).replace(" ", "") + (found[3] or ""),)
