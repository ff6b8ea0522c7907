"""Finds a task's repository and image among what is at hand. Nothing is fetched or pulled."""

import asyncio
import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import SandboxError, UsageError
from resolve.core.ports import Progress, Sandboxes
from resolve.evaluation.ports import TaskImages, TaskRepositories
from resolve.evaluation.task import Task, UnfitTaskError

_NO_TESTBED, _COPY_SECONDS = 66, 900
# Files that git ignores stay: they are what installing the project built.
_COPY_TESTBED = """
[ -d /testbed/.git ] || exit {no_testbed}
cp -RP /testbed/. . && git -c core.hooksPath=/dev/null checkout -qf {commit} -- &&
    find . \\( -name .git -o -name __pycache__ \\) -prune -exec rm -rf {{}} +
"""


@dataclass(frozen=True)
class TaskSource:
    repo: Path
    image: str


@dataclass(frozen=True)
class TaskSources:
    """`owner` is the live id that its containers are labelled with."""

    sandboxes: Sandboxes
    images: TaskImages
    repositories: TaskRepositories
    owner: str
    progress: Progress

    async def find(self, task: Task, default_image: str | None, spare: Path) -> TaskSource:
        """Files that have to be taken out of a clone or an image go to the new folder `spare`."""
        if task.hidden_tests and not os.path.isdir(task.hidden_tests):
            raise UnfitTaskError(f"There is no folder {task.hidden_tests}")
        named = await in_daemon_thread(
            lambda: task.image or next(filter(self.images.has, task.usual_images), default_image)
        )
        image = await in_daemon_thread(lambda: self._at_hand(named))
        spare.mkdir(parents=True)
        if task.may_use_testbed and named and await self._copy_testbed(task, image, spare):
            await asyncio.to_thread(self.repositories.track_all, spare)
            return TaskSource(spare, await in_daemon_thread(lambda: self.images.without_testbed(image)))
        return TaskSource(await asyncio.to_thread(self._from_disk, task, spare), image)

    def _at_hand(self, image: str | None) -> str:
        try:
            return self.sandboxes.prepare(image, self.progress)
        except (SandboxError, UsageError) as error:
            if image is None or self.images.has(image):
                raise
            raise UnfitTaskError(error.cause, error.remedy) from error

    async def _copy_testbed(self, task: Task, image: str, folder: Path) -> bool:
        script = _COPY_TESTBED.format(no_testbed=_NO_TESTBED, commit=shlex.quote(f"{task.commit}^{{commit}}"))
        os.chown(folder, *self.sandboxes.owner)
        sandbox = await self.sandboxes.start(image, folder, self.owner, "eval", writable=True)
        try:
            output = await sandbox.run(script, _COPY_SECONDS)
            await sandbox.write_back(caches=True)
        finally:
            await sandbox.close()
        os.chown(folder, os.getuid(), os.getgid())  # git distrusts a repository in another user's folder
        if output.exit_code not in (0, _NO_TESTBED):
            raise UnfitTaskError(f"Cannot take {task.commit} from /testbed of {image}: {output.text(200)}")
        return output.exit_code == 0

    def _from_disk(self, task: Task, spare: Path) -> Path:
        if not task.repos:
            raise UnfitTaskError("No image at hand holds its repository", "Pull its image, or pass --repos.")
        folders = list(filter(os.path.isdir, task.repos))
        if not folders:
            raise UnfitTaskError(f"There is no folder {task.repos[0]}")
        if not task.commit:
            return folders[0]
        if not any(self.repositories.export(clone, task.commit, spare) for clone in folders):
            raise UnfitTaskError(f"{folders[0]} has no commit {task.commit}", "Fetch it.")
        return spare
