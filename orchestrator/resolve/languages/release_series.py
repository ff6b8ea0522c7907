"""Chooses the release of a compiler whose newer releases build older code, as those of Go and Rust do."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from resolve.languages.project import CiJob, Location, Toolchain
from resolve.languages.syntax import folders_above

if TYPE_CHECKING:
    from resolve.core.files import Files

_RELEASE = re.compile(r"(?:go|v|==?)?(\d{1,4}\.\d{1,4}(?:\.\d{1,4})?)(?![\d.]*,)")


def release_numbers(version: str) -> tuple[int, ...]:
    """Returns the numbers of a version such as `1.23.4`, `go1.23rc1` or `1.23.*`, and none for a range or a word."""
    match = _RELEASE.match(version)
    return tuple(map(int, match[1].split("."))) if match else ()


def choose_series(usual: Toolchain, named: Sequence[Toolchain], minimum: Toolchain | None) -> Toolchain:
    """Returns the first `named` series that meets the minimum, else the `usual` one, else the minimum's own.

    Each series is a large download, and conda-forge lacks some patch releases. So only the minimum can ask for one.
    """
    oldest = release_numbers(minimum.version) if minimum else ()
    candidates = [*named, replace(usual, location=minimum.location if minimum else None), *filter(None, [minimum])]
    chosen = next(one for one in candidates if release_numbers(one.version)[:2] >= max(oldest[:2], (0, 0)))
    major, minor = release_numbers(chosen.version)[:2]
    if oldest > (major, minor, 0):
        return Toolchain(usual.package, f">={major}.{minor}.{oldest[2]},<{major}.{minor + 1}", chosen.location)
    return Toolchain(usual.package, f"{major}.{minor}.*", chosen.location)


def versions_named(
    files: Files, root: str, job: CiJob | None, names: Collection[str], own_file: str = ""
) -> list[Toolchain]:
    """Returns what the nearest version files ask for, and then what the job does. `names` are those of one tool."""
    found = []
    for folder in folders_above(posixpath.join(root, "file")):
        path = posixpath.join(folder, own_file)
        if words := files.text(path).split(maxsplit=1):
            found.append(Toolchain(own_file, words[0], Location(path)))
        path = posixpath.join(folder, ".tool-versions")
        for number, line in enumerate(files.text(path).split("\n"), 1):
            match line.partition("#")[0].split():
                case [name, version, *_] if name in names:
                    found.append(Toolchain(name, version, Location(path, number)))
    return found + [toolchain for toolchain in (job.toolchains if job else ()) if toolchain.package in names]


def location_of(files: Files, path: str, word: str) -> Location:
    """Returns the first line of the file that holds the word."""
    before, found, _ = files.text(path).partition(word)
    return Location(path, before.count("\n") + 1 if found else 1)
