"""Finds a task's repository and image among those on this machine, and digests them. Nothing is fetched or pulled."""

import asyncio
import hashlib
import os
import re
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import ResolveError, SandboxError, UsageError
from resolve.core.ports import Checkpoints, Progress, Sandboxes
from resolve.evaluation.tasks import Task, UnfitTaskError
from resolve.evaluation.trial import Inputs
from resolve.runs.scratch_sandbox import scratch_sandbox

_UNREADABLE = "unreadable"
_COMMIT_ID = re.compile("[0-9a-f]{40,64}")
_NO_TESTBED = 66  # The exit code of the script below if the image has no repository.
_MAX_COPY_SECONDS = 900
# Files that git ignores stay: they are what installing the project built.
_COPY_TESTBED = """
[ -d /testbed/.git ] || exit {no_testbed}
cp -RP /testbed/. . && git -c core.hooksPath=/dev/null checkout -qf {commit} -- &&
    find . \\( -name .git -o -name __pycache__ \\) -prune -exec rm -rf {{}} +
"""


class PatchableCheckpoints(Checkpoints, Protocol):
    def with_patch(self, checkpoint: str, patch: bytes) -> str | None:
        """Returns the checkpoint with the patch applied, or None if it does not apply."""


class TaskRepositories(Protocol):
    """What an evaluation needs of git, beyond what a run does. Every method may block."""

    def export(self, clone: Path, commit: str, folder: Path) -> bool:
        """Writes the commit's files, without history, to an empty folder. Returns False if the clone lacks it."""

    def tree_of(self, clone: Path, commit: str) -> str | None:
        """Returns the id of that commit's tree, or None if the clone lacks the commit."""

    def track_all(self, folder: Path) -> None:
        """Makes a run take each file of the folder, whatever its ignore rules say."""

    def checkpoints(self, folder: Path) -> PatchableCheckpoints: ...


class TaskImages(Protocol):
    """What an evaluation needs of the Docker engine, beyond what a run does. Every method may block."""

    def has(self, image: str) -> bool:
        """Tells whether the image is on this machine. Raises `SandboxError` if the engine does not answer."""

    def id_of(self, image: str) -> str | None:
        """Returns the image's id, or None if it is not on this machine."""

    def without_testbed(self, image: str) -> str:
        """Returns the name of an image like this one, whose /testbed leads to the workspace."""


@dataclass(frozen=True)
class TaskSource:
    """The folder and the image that a task's runs start from."""

    repo: Path
    image: str


@dataclass(frozen=True, kw_only=True)
class TaskSources:
    """Finds what tasks need.

    `default_image` is the one that `--image` names. `home` is the state folder, which no run is given.
    """

    sandboxes: Sandboxes
    images: TaskImages
    repositories: TaskRepositories
    default_image: str | None
    home: Path

    def read_inputs(self, task: Task) -> Inputs:
        """Digests what decides the task's score but is not in its record. This blocks, but starts no sandbox."""
        names = [task.image] if task.image else [*task.usual_images, self.default_image]
        image_ids = (self.images.id_of(name) for name in names if name)
        return Inputs(
            repository=self._repository_digest(task),
            hidden_tests=folder_digest(task.hidden_tests) if task.hidden_tests else None,
            image=next(filter(None, image_ids), None),
        )

    async def find(self, task: Task, export_to: Path, owner: str, progress: Progress) -> TaskSource:
        """Returns the task's repository and image, or raises `UnfitTaskError`.

        Files that must be taken out of a clone or an image go to the new folder `export_to`. A container that is needed
        for that is labelled with `owner`, a locked id.
        """
        if task.hidden_tests and not os.path.isdir(task.hidden_tests):
            raise UnfitTaskError(f"There is no folder {task.hidden_tests}")
        named = await in_daemon_thread(
            lambda: task.image or next(filter(self.images.has, task.usual_images), self.default_image)
        )
        image = await in_daemon_thread(lambda: self._prepare_image(named, progress))
        export_to.mkdir(parents=True)
        if task.may_use_testbed and named and await self._copy_testbed(task, image, export_to, owner):
            await asyncio.to_thread(self.repositories.track_all, export_to)
            return TaskSource(export_to, await in_daemon_thread(lambda: self.images.without_testbed(image)))
        return TaskSource(await asyncio.to_thread(self._find_on_disk, task, export_to), image)

    def _repository_digest(self, task: Task) -> str | None:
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
                return checkpoints.store_base(folders[0], [self.home, Path(scratch)])[0].checkpoint
        except (ResolveError, OSError):  # The trial meets the same error, and reports it.
            return _UNREADABLE

    def _prepare_image(self, image: str | None, progress: Progress) -> str:
        try:
            return self.sandboxes.prepare(image, progress)
        except (SandboxError, UsageError) as error:
            if image is None or self.images.has(image):
                raise
            raise UnfitTaskError(error.cause, error.remedy) from error

    async def _copy_testbed(self, task: Task, image: str, folder: Path, owner: str) -> bool:
        """Copies the task's commit out of the image's /testbed. Returns False if no repository is there."""
        script = _COPY_TESTBED.format(no_testbed=_NO_TESTBED, commit=shlex.quote(f"{task.commit}^{{commit}}"))
        os.chown(folder, *self.sandboxes.owner)
        async with scratch_sandbox(self.sandboxes, image, folder, owner=owner, role="eval", writable=True) as sandbox:
            output = await sandbox.run(script, _MAX_COPY_SECONDS)
            await sandbox.write_back(caches=True)
        os.chown(folder, os.getuid(), os.getgid())  # Git distrusts a repository in another user's folder.
        if output.exit_code not in (0, _NO_TESTBED):
            raise UnfitTaskError(f"Cannot take {task.commit} from /testbed of {image}: {output.text(200)}")
        return output.exit_code == 0

    def _find_on_disk(self, task: Task, export_to: Path) -> Path:
        if not task.repos:
            raise UnfitTaskError("No local image contains its repository", "Pull its image, or pass --repos.")
        folders = list(filter(os.path.isdir, task.repos))
        if not folders:
            raise UnfitTaskError(f"There is no folder {task.repos[0]}")
        if not task.commit:
            return folders[0]
        if not any(self.repositories.export(clone, task.commit, export_to) for clone in folders):
            raise UnfitTaskError(f"{folders[0]} has no commit {task.commit}", "Fetch it.")
        return export_to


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
