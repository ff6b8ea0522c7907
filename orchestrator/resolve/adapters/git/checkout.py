"""Lays a checkpoint out in a new folder, for a sandbox."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from resolve.adapters.git.base import Base
from resolve.adapters.git.command import Git


def lay_out(git: Git, base: Base, checkpoint: str, folder: Path) -> None:
    """Its `.git` is a copy and never a link, because a model may write to it."""
    shutil.copytree(base.git.folder, folder / ".git")
    git = git.on_tree(folder).using(GIT_INDEX_FILE=folder / ".git/index")
    git("read-tree", "--reset", "-u", checkpoint)
    if checkpoint != base.id:
        git("read-tree", "--reset", base.id)


def add_files(folder: Path, files: Mapping[str, bytes]) -> set[str]:
    """Gives the top names that were made. One that is taken may be a link, so nothing is written through it."""
    made = {top for path in files if not os.path.lexists(folder / (top := path.partition("/")[0]))}
    for path, data in files.items():
        if path.partition("/")[0] in made and ".." not in path.split("/"):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
            (folder / path).chmod(0o755 if data.startswith(b"#!") else 0o644)
    with (folder / ".git/info/exclude").open("a") as excludes:
        excludes.writelines(f"/{name}\n" for name in made)
    return made


def give(folder: Path, owner: tuple[int, int]) -> None:
    os.chown(folder, *owner)
    for _, folders, files, descriptor in os.fwalk(folder):
        for name in folders + files:
            os.chown(name, *owner, dir_fd=descriptor, follow_symlinks=False)
