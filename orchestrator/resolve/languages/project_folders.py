"""Finds the folders of projects, and follows the paths that their manifests hold."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from resolve.core.files import Files


def folders_with(files: Files, name: str) -> list[str]:
    """Returns the folders that hold a file of this name, each before those inside it. The top is ""."""
    return sorted(posixpath.dirname(path) for path in files.paths if posixpath.basename(path) == name)


def path_from(folder: str, relative: str) -> str:
    """Returns where a path that is written in `folder` leads. The top is "", and the result may lie outside it."""
    path = posixpath.normpath(posixpath.join(folder, relative.replace("\\", "/")))
    return "" if path == "." else path
