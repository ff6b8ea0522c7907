"""Runs a task's hidden tests. Its checkpoints are its own, so nothing of them is stored with a run."""

import asyncio
import secrets
from dataclasses import dataclass
from pathlib import Path

from resolve.core.errors import StorageError
from resolve.core.ports import Sandboxes
from resolve.evaluation.grading import Sitting, fault
from resolve.evaluation.ports import PatchableCheckpoints
from resolve.evaluation.task import Task, UnfitTaskError
from resolve.filesystem import remove_folder
from resolve.gate.probing import install_probe, run_check

_CANNOT_START = (126, 127)


@dataclass(frozen=True)
class Bench:
    """Where tests run: each time on a new copy in `folder`, in a fresh sandbox labelled with `owner`."""

    checkpoints: PatchableCheckpoints
    sandboxes: Sandboxes
    image: str
    folder: Path
    owner: str
    seconds: int

    async def sit(self, checkpoint: str, command: str) -> Sitting:
        copy = self.folder / secrets.token_hex(4)
        await asyncio.to_thread(self.checkpoints.check_out, checkpoint, copy, self.sandboxes.owner)
        sandbox = await self.sandboxes.start(self.image, copy, self.owner, "eval", writable=True)
        try:
            await install_probe(sandbox)
            return Sitting(*await run_check(sandbox, command, self.seconds))
        finally:
            await sandbox.close()
            await asyncio.to_thread(remove_folder, copy)


class HiddenTestRunner:
    """Use `for_task` to make one."""

    def __init__(self, task: Task, bench: Bench, base: str) -> None:
        self._task, self._bench, self._base = task, bench, base
        self._checkpoints = bench.checkpoints
        self._hidden, self._hidden_paths = self._hidden_files()
        self._before: Sitting

    @classmethod
    async def for_task(cls, task: Task, bench: Bench, repo: Path, home: Path) -> "HiddenTestRunner":
        """Raises an `UnfitTaskError` if the tests, as they run here, cannot tell a solution from none."""
        examiner = await asyncio.to_thread(
            lambda: cls(task, bench, bench.checkpoints.take_base(repo, [home])[0].checkpoint)
        )
        await examiner._try_out()
        return examiner

    async def fault(self, patch: bytes) -> str | None:
        """Why the patch does not solve the task, or None if it does."""
        if not patch:
            return "There is no patch"
        patched = await asyncio.to_thread(self._checkpoints.with_patch, self._base, patch)
        if patched is None:
            raise StorageError("The run's patch no longer fits the repository", "Put the repository back as it was.")
        return await self._fault_of(patched)

    async def _try_out(self) -> None:
        task = self._task
        before = self._before = await self._sit(self._base)
        if fault(task, before, before) is None:
            raise UnfitTaskError("Its hidden tests pass without any change")
        if task.reference_patch:
            reference = await asyncio.to_thread(self._with_own_patch, task.reference_patch, "patch")
            if why := await self._fault_of(reference):
                raise UnfitTaskError(f"Even its reference patch fails in {self._bench.image}. {why}")
        elif before.output.exit_code in _CANNOT_START or (task.fail_to_pass and not before.report.runners):
            raise UnfitTaskError(f"Its test command reports no test in {self._bench.image}: {before.last_words}")

    async def _fault_of(self, checkpoint: str) -> str | None:
        paths = self._checkpoints.paths
        added = await asyncio.to_thread(lambda: set(paths(checkpoint)) - {*paths(self._base), *self._hidden_paths})
        return fault(self._task, self._before, await self._sit(checkpoint), added)

    async def _sit(self, checkpoint: str) -> Sitting:
        laid_over = await asyncio.to_thread(self._checkpoints.compose, checkpoint, self._hidden, self._hidden_paths, {})
        return await self._bench.sit(laid_over, self._task.test_command)

    def _hidden_files(self) -> tuple[str, list[str]]:
        """A checkpoint, and the paths that are to be as they are in it."""
        if self._task.hidden_tests:
            hidden = self._checkpoints.take_folder(self._task.hidden_tests, [], whole=True).checkpoint
            return hidden, self._checkpoints.paths(hidden)
        hidden = self._with_own_patch(self._task.test_patch, "test_patch")
        return hidden, self._checkpoints.differing(self._base, hidden)

    def _with_own_patch(self, patch: str, key: str) -> str:
        checkpoint = self._checkpoints.with_patch(self._base, patch.removesuffix("\n").encode() + b"\n")
        if checkpoint is None:
            raise UnfitTaskError(f"Its `{key}` does not fit {self._task.commit}")
        return checkpoint
