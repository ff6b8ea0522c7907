"""Finds the modules of a repository that another one vendors, and so is tested against a copy of."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from resolve.core.text import join_names
from resolve.languages.go.modules import read_directives, replacements
from resolve.languages.project_folders import folders_with, path_from

if TYPE_CHECKING:
    from resolve.core.files import Files

_REPLACED_BY_FOLDER = re.compile(r"(?m)^# (\S+)(?: \S+)? => (\..*)$")
_NOT_BUILT = ("_test.go", "go.mod", "go.sum", ".md")
_NEVER_BUILT = re.compile(r"(?m)^//(go:build| \+build) ignore\b")


def copied_by_setup(files: Files, built: Collection[str]) -> tuple[str, ...]:
    """Returns the folders, each with its slash, of the modules that a set-up copied into a new `vendor`."""
    roots = (posixpath.dirname(path) for path in built if posixpath.basename(path) == "vendor")
    manifests = (posixpath.join(root, name) for root in roots for name in ("go.mod", "go.work"))
    folders = {folder for manifest in manifests for folder in replacements(read_directives(files, manifest))}
    return tuple(posixpath.join(folder, "") for folder in sorted(folders))


def outdated_copies(files: Files, changed: Collection[str]) -> list[str]:
    """Returns a sentence for each `vendor` of the repository that lacks a change to a module which it holds."""
    sentences = []
    for vendor in folders_with(files, "modules.txt"):
        if posixpath.basename(vendor) != "vendor" or "testdata" in vendor.split("/"):
            continue
        if missed := sorted({path for path, copy in _copies(files, vendor, changed) if _differs(files, path, copy)}):
            is_workspace = files.text(f"{vendor}/modules.txt").startswith("## workspace")
            sentences.append(
                f"Go builds with the copy in {vendor}, which lacks the change to {join_names(missed)}. "
                f"Update that copy, as `go {'work' if is_workspace else 'mod'} vendor` does."
            )
    return sentences


def _copies(files: Files, vendor: str, paths: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yields each path that lies in a vendored module, with the place of its copy."""
    for module, folder in set(_REPLACED_BY_FOLDER.findall(files.text(f"{vendor}/modules.txt"))):
        prefix = posixpath.join(path_from(posixpath.dirname(vendor), folder), "")
        for path in paths:
            if path.startswith(prefix) and not path.endswith(_NOT_BUILT):
                yield path, f"{vendor}/{module}/{path.removeprefix(prefix)}"


def _differs(files: Files, path: str, copy: str) -> bool:
    if copy in files.paths:
        return path not in files.paths or files.data(path) != files.data(copy)
    # Only the packages that the module imports are vendored.
    package = posixpath.dirname(copy)
    is_vendored = any(other.endswith(".go") and "/" not in other for other in files.within(package).paths)
    return is_vendored and path.endswith(".go") and path in files.paths and not _NEVER_BUILT.search(files.text(path))
