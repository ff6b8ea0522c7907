"""Finds the file and the line that a setting is in."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from resolve.languages.project import Location

if TYPE_CHECKING:
    from resolve.core.files import Files


def folders_above(folder: str) -> Iterator[str]:
    """Yields the folder, and then each one above it, up to the top."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""


def files_above(files: Files, folder: str, names: Sequence[str]) -> list[str]:
    """Returns the files with these names in the folder and above it, the nearest first."""
    paths = (posixpath.join(parent, name) for parent in folders_above(folder) for name in names)
    return [path for path in paths if path in files.paths]


def locate(files: Files, path: str, *keys: str) -> Location:
    """Returns where a key of a TOML, JSON, INI or YAML file is. Each of `keys` is looked for after the one before."""
    text, position = files.text(path), 0
    for key in keys:
        written = re.compile(rf"""(?<![\w-]){re.escape(key)}["']?[ \t]*[]:=.]""")
        if found := written.search(text, position):
            position = found.start()
    return Location(path, text.count("\n", 0, position) + 1)
