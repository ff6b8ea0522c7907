"""Workspaces: a copy of a checkpoint with a sandbox around it, made when needed and gone after use."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from resolve.core import events
from resolve.core.changes import Snapshot
from resolve.core.enums import Access
from resolve.core.environment import Environment, StaleDependencies
from resolve.core.errors import SandboxError, SandboxLostError
from resolve.core.extension import Extension
from resolve.core.output import Output
from resolve.core.ports import KEEP_BYTES, Checkpoints, Sandbox, Sandboxes, WorkTree
from resolve.environments.builder import EnvironmentBuilder
from resolve.filesystem import remove_folder

MAX_LOSSES_IN_A_ROW = 3


@dataclass(frozen=True)
class _Copy:
    folder: Path
    tree: WorkTree
    sandbox: Sandbox
    environment: Environment


class _Workspace:
    """If its sandbox dies, the next command gets a new one from the last checkpoint.

    So does a script in one that `follows` its edits, once they call for another environment.
    """

    def __init__(
        self, checkpoint: str, make: Callable[[str], Awaitable[_Copy]], follows: EnvironmentBuilder | None
    ) -> None:
        self._checkpoint, self._make, self._follows = checkpoint, make, follows
        self._copy: asyncio.Future[_Copy] | None = None
        self._losses = 0

    def start(self) -> "asyncio.Future[_Copy]":
        self._copy = self._copy or asyncio.ensure_future(self._make(self._checkpoint))
        return self._copy

    async def run(
        self, script: str, timeout: float, *, stdin: bytes = b"", keep: int = KEEP_BYTES, quick: bool = False
    ) -> Output:
        """Raises `SandboxLostError` only if the script had begun, since it cannot then be repeated unasked."""
        if self._follows and not quick:
            wanted = await self._follows.of(self._checkpoint)
            if wanted != (await self._started()).environment:
                await self.close()
        while True:
            copy = await self._started()
            try:
                output = await copy.sandbox.run(script, timeout, stdin=stdin, keep=keep, quick=quick)
            except SandboxLostError as lost:
                await self._give_up_copy(lost)
                if lost.command_had_begun:
                    raise
            else:
                self._losses = 0
                return output

    async def sandbox(self) -> Sandbox:
        """Returns the present sandbox itself, for a caller that must not be moved to another if it dies."""
        return (await self._started()).sandbox

    async def checkpoint(self, written: str | None = None) -> Snapshot:
        if not self._copy:
            return Snapshot(self._checkpoint)
        copy = await self._started()
        try:
            await copy.sandbox.write_back()
        except SandboxLostError:
            await self.close()
            raise
        snapshot = await asyncio.to_thread(copy.tree.snapshot, written)
        self._checkpoint = snapshot.checkpoint
        return snapshot

    async def _started(self) -> _Copy:
        """A container can be removed even as it starts. Shielded, because an abandoned start would strand it."""
        while True:
            try:
                return await asyncio.shield(self.start())
            except SandboxError as error:
                await self._give_up_copy(error)

    async def _give_up_copy(self, error: SandboxError) -> None:
        """Raises unless another is worth trying."""
        await self.close()
        self._losses += 1
        if self._losses < MAX_LOSSES_IN_A_ROW:
            return
        if isinstance(error, SandboxLostError):
            raise SandboxError("The sandbox keeps dying", "Check the engine with `resolve doctor`.") from error
        raise error

    async def close(self) -> None:
        for copy in await asyncio.shield(asyncio.gather(*filter(None, [self._copy]), return_exceptions=True)):
            if isinstance(copy, _Copy):
                await copy.sandbox.close()
                await asyncio.to_thread(remove_folder, copy.folder)
        self._copy = None


class RunSandboxCopies:
    def __init__(
        self,
        run_id: str,
        trees: Path,
        checkpoints: Checkpoints,
        sandboxes: Sandboxes,
        environments: EnvironmentBuilder,
        extensions: Sequence[Extension],
    ) -> None:
        self._run_id, self._trees, self._checkpoints, self._sandboxes = run_id, trees, checkpoints, sandboxes
        self._environments, self._extensions = environments, extensions
        self._warm: dict[tuple[str, str, Access], _Workspace] = {}
        self._closing: set[asyncio.Task[None]] = set()

    async def warm(self, role: str, checkpoint: str, access: Access) -> None:
        """Start the workspace that the same `open` will want, which also shows that the image works."""
        workspace = self._warm[role, checkpoint, access] = self._new(role, checkpoint, access)
        await asyncio.shield(workspace.start())

    @asynccontextmanager
    async def open(self, role: str, checkpoint: str, access: Access) -> AsyncIterator[_Workspace]:
        """A role that writes is sure to need its sandbox; others get theirs with their first command."""
        workspace = self._warm.pop((role, checkpoint, access), None) or self._new(role, checkpoint, access)
        if access == "write":
            workspace.start()
        try:
            yield workspace
        finally:
            self._retire(workspace)

    async def stale_dependencies(self, checkpoint: str) -> StaleDependencies:
        return await self._environments.stale_dependencies(checkpoint)

    async def close(self) -> None:
        """Returns when no container and no copy is left."""
        await self._environments.close()
        while self._warm:
            self._retire(self._warm.popitem()[1])
        await asyncio.gather(*self._closing)
        await asyncio.to_thread(remove_folder, self._trees)
        with suppress(OSError):
            self._trees.parent.rmdir()

    def _retire(self, workspace: _Workspace) -> None:
        closing = asyncio.create_task(workspace.close())
        self._closing.add(closing)
        closing.add_done_callback(self._closing.discard)

    def _new(self, role: str, checkpoint: str, access: Access) -> _Workspace:
        return _Workspace(
            checkpoint, partial(self._make, role, access), self._environments if access == "write" else None
        )

    async def _make(self, role: str, access: Access, checkpoint: str) -> _Copy:
        environment = await self._environments.of(checkpoint)
        folder, owner = self._trees / f"{role}-{secrets.token_hex(4)}", self._sandboxes.owner
        extensions = () if role == "gate" else self._extensions
        added = {path: data for each in extensions for path, data in each.files(role).items()}
        prepared = self._environments.journal.run.newest(events.Prepared)
        withheld = [file for file in (prepared.left_out if prepared else ()) if file.why in ("excluded", "credential")]
        tree = await asyncio.to_thread(
            self._checkpoints.check_out, checkpoint, folder, owner, environment.built, added, withheld
        )
        sandbox = await self._sandboxes.start(environment.image, folder, self._run_id, role, access != "read")
        return _Copy(folder, tree, sandbox, environment)
