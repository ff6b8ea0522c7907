"""Reads what decides a task's score and is not written in its record: its files, its hidden tests and its image."""

import hashlib
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from resolve.core.errors import ResolveError
from resolve.evaluation.ports import TaskImages, TaskRepositories
from resolve.evaluation.task import Task
from resolve.evaluation.trial import Inputs

_UNREADABLE = "unreadable"
_COMMIT_ID = re.compile("[0-9a-f]{40,64}")


@dataclass(frozen=True)
class InputReader:
    """`default_image` is the one that `--image` names. `home` is the state folder, which no run is given."""

    repositories: TaskRepositories
    images: TaskImages
    default_image: str | None
    home: Path

    def read(self, task: Task) -> Inputs:
        """Blocks, but starts no sandbox."""
        names = [task.image] if task.image else [*task.usual_images, self.default_image]
        return Inputs(
            repository=self._repository(task),
            hidden_tests=folder_digest(task.hidden_tests) if task.hidden_tests else None,
            image=next(filter(None, (self.images.id_of(name) for name in names if name)), None),
        )

    def _repository(self, task: Task) -> str | None:
        folders = list(filter(os.path.isdir, task.repos))
        if task.commit:
            if _COMMIT_ID.fullmatch(task.commit):
                return None
            trees = (self.repositories.tree_of(clone, task.commit) for clone in folders)
            return next(filter(None, trees), _UNREADABLE)
        if not folders:
            return _UNREADABLE
        try:
            with tempfile.TemporaryDirectory(prefix="resolve-eval-") as scratch:
                checkpoints = self.repositories.checkpoints(Path(scratch))
                return checkpoints.take_base(folders[0], [self.home, Path(scratch)])[0].checkpoint
        except (ResolveError, OSError):  # the trial meets the same fault, and reports it
            return _UNREADABLE


def folder_digest(folder: Path) -> str:
    """Hashes the names, contents and execute bits of a folder's files, and the targets of its links."""
    digest = hashlib.sha256()
    try:
        for path in sorted(folder.rglob("*")):
            if path.is_symlink():
                content = b"link " + os.fsencode(os.readlink(path))
            elif path.is_file():
                with path.open("rb") as file:
                    content = b"%o " % (path.stat().st_mode & 0o100) + hashlib.file_digest(file, "sha256").digest()
            else:
                continue
            digest.update(bytes(path.relative_to(folder)) + b"\0" + content + b"\0")
    except OSError:
        return _UNREADABLE
    return digest.hexdigest()[:16]
