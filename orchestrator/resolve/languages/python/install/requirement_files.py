"""Reads the options in pip's lists of requirements: the lists that they include, their indexes and their paths."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from resolve.languages.commands.command import in_repository

if TYPE_CHECKING:
    from resolve.core.files import Files

_INCLUDE = re.compile(r"(?:-[rc]|--requirement|--constraint)[ =]*(\S+)")
_MAX_FILES = 100


def lines_of(text: str) -> list[str]:
    """Returns the logical lines, without comments."""
    lines = (re.split(r"(?:^|\s)#", line, maxsplit=1)[0].strip() for line in text.replace("\\\n", " ").split("\n"))
    return [line for line in lines if line]


def with_included_files(paths: Iterable[str], files: Files) -> list[str]:
    """Returns the paths, and those of all the lists that they include."""
    found = list(dict.fromkeys(paths))
    for path in found:  # grows by what these include
        for include in filter(None, map(_INCLUDE.match, lines_of(files.text(path)))):
            target = in_repository(posixpath.dirname(path), include[1])
            if target and target in files.paths and target not in found and len(found) < _MAX_FILES:
                found.append(target)
    return found


def all_lines(paths: Iterable[str], files: Files) -> list[str]:
    return [line for path in with_included_files(paths, files) for line in lines_of(files.text(path))]
