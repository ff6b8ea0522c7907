"""Copies of a run's checkpoints, each with a sandbox around it. They are made when needed and removed after use."""

import asyncio
import secrets
import shlex
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from resolve.core import events
from resolve.core.changes import Snapshot
from resolve.core.command_output import OnBytes, Output
from resolve.core.enums import Access
from resolve.core.environment import Environment, StaleDependencies
from resolve.core.errors import SandboxError, SandboxLostError
from resolve.core.extension import Extension
from resolve.core.ports import KEEP_BYTES, CheckpointTransfer, Sandbox, Sandboxes, Shell, WorkTree
from resolve.core.text import encode_escaped
from resolve.environments.builder import EnvironmentBuilder
from resolve.environments.services.running import ShellWithServices
from resolve.filesystem import remove_folder
from resolve.runs.scratch_sandbox import ShieldedStart

MAX_LOSSES_IN_A_ROW = 3
_COMMIT_CHANGE = (
    "git update-ref --no-deref HEAD HEAD && git update-ref -d refs/heads/main && git branch {base} && "
    "git update-index --add --remove --replace -z --stdin && git commit --quiet --no-verify --message 'The change'"
)
_COMMIT_SECONDS = 60


@dataclass(frozen=True)
class _Checkout:
    """A checkpoint's files in a folder, and the sandbox that is running on them. Scripts run through `shell`."""

    folder: Path
    tree: WorkTree
    sandbox: Sandbox
    shell: Shell
    environment: Environment

    async def close(self) -> None:
        await self.sandbox.close()
        await asyncio.to_thread(remove_folder, self.folder)


class _RecoveringCopy:
    """A sandbox copy that outlives its sandbox: if that dies, the next command gets a new one at the last checkpoint.

    With `environments`, the sandbox is also replaced once the edits call for another environment.
    """

    def __init__(
        self, checkpoint: str, check_out: Callable[[str], Awaitable[_Checkout]], environments: EnvironmentBuilder | None
    ) -> None:
        self._checkpoint = checkpoint
        self._environments = environments
        self._losses = 0
        self.checkout = ShieldedStart(lambda: check_out(self._checkpoint))

    async def run(
        self,
        script: str,
        timeout: float,
        *,
        stdin: bytes = b"",
        keep: int = KEEP_BYTES,
        quick: bool = False,
        on_bytes: OnBytes | None = None,
    ) -> Output:
        """Runs a script. Raises `SandboxLostError` only if it had begun, since repeating it may then be unsafe."""
        if self._environments and not quick:
            needed = await self._environments.of(self._checkpoint)
            if needed != (await self._wait_for_checkout()).environment:
                await self.close()
        while True:
            checkout = await self._wait_for_checkout()
            try:
                output = await checkout.shell.run(
                    script, timeout, stdin=stdin, keep=keep, quick=quick, on_bytes=on_bytes
                )
            except SandboxLostError as error:
                await self._discard_checkout(error)
                if error.command_had_begun:
                    raise
            else:
                self._losses = 0
                return output

    async def sandbox(self) -> Sandbox:
        """Returns the present sandbox itself, for a caller that must not be moved to another if it dies."""
        return (await self._wait_for_checkout()).sandbox

    async def checkpoint(self, written: str | None = None) -> Snapshot:
        if not self.checkout.has_begun:
            return Snapshot(self._checkpoint)
        checkout = await self._wait_for_checkout()
        try:
            await checkout.sandbox.write_back()
        except SandboxLostError:
            await self.close()
            raise
        snapshot = await asyncio.to_thread(checkout.tree.snapshot, written)
        self._checkpoint = snapshot.checkpoint
        return snapshot

    async def close(self) -> None:
        await self.checkout.close()

    async def _wait_for_checkout(self) -> _Checkout:
        """Returns the checkout once it runs. A failed start is retried: a container can be removed as it starts."""
        while True:
            try:
                return await self.checkout.get()
            except SandboxError as error:
                await self._discard_checkout(error)

    async def _discard_checkout(self, error: SandboxError) -> None:
        """Closes the checkout that failed, and raises unless another is worth trying."""
        await self.close()
        self._losses += 1
        if self._losses < MAX_LOSSES_IN_A_ROW:
            return
        if isinstance(error, SandboxLostError):
            raise SandboxError("The sandbox keeps dying", "Run `resolve doctor` to check the sandbox.") from error
        raise error


class RunSandboxCopies:
    """Gives a run's roles and its gate their sandbox copies, each in its own folder under `trees`."""

    def __init__(
        self,
        run_id: str,
        trees: Path,
        checkpoints: CheckpointTransfer,
        sandboxes: Sandboxes,
        environments: EnvironmentBuilder,
        extensions: Sequence[Extension],
    ) -> None:
        self._run_id = run_id
        self._trees = trees
        self._checkpoints = checkpoints
        self._sandboxes = sandboxes
        self._environments = environments
        self._extensions = extensions
        self._warm: dict[tuple[str, str, Access], _RecoveringCopy] = {}
        self._closing: set[asyncio.Task[None]] = set()

    async def warm(self, role: str, checkpoint: str, access: Access) -> None:
        """Starts the copy that `open` will return for the same arguments. This also shows that the image works."""
        copy = self._new_copy(role, checkpoint, access)
        self._warm[role, checkpoint, access] = copy
        await copy.checkout.get()

    @asynccontextmanager
    async def open(self, role: str, checkpoint: str, access: Access) -> AsyncIterator[_RecoveringCopy]:
        """Yields a copy. Its sandbox starts at once for a role that writes, and otherwise with its first command."""
        copy = self._warm.pop((role, checkpoint, access), None) or self._new_copy(role, checkpoint, access)
        if access == "write":
            copy.checkout.begin()
        try:
            yield copy
        finally:
            self._close_in_background(copy)

    async def stale_dependencies(self, checkpoint: str) -> StaleDependencies:
        return await self._environments.stale_dependencies(checkpoint)

    async def with_dependencies_of(self, checkpoint: str, patch: str) -> str:
        return await self._environments.with_dependencies_of(checkpoint, patch)

    async def with_build_tools(self, checkpoint: str, patch: str) -> str | None:
        return await self._environments.with_build_tools(checkpoint, patch)

    async def close(self) -> None:
        """Returns when no container and no copy is left."""
        await self._environments.close()
        while self._warm:
            _, copy = self._warm.popitem()
            self._close_in_background(copy)
        await asyncio.gather(*self._closing)
        await asyncio.to_thread(remove_folder, self._trees)
        with suppress(OSError):
            self._trees.parent.rmdir()

    def _close_in_background(self, copy: _RecoveringCopy) -> None:
        closing = asyncio.create_task(copy.close())
        self._closing.add(closing)
        closing.add_done_callback(self._closing.discard)

    def _new_copy(self, role: str, checkpoint: str, access: Access) -> _RecoveringCopy:
        environments = self._environments if access == "write" else None
        return _RecoveringCopy(checkpoint, partial(self._check_out, role, access), environments)

    async def _check_out(self, role: str, access: Access, checkpoint: str) -> _Checkout:
        environment = await self._environments.of(checkpoint)
        folder = self._trees / f"{role}-{secrets.token_hex(4)}"
        extensions = () if role == "gate" else self._extensions
        added = {path: data for extension in extensions for path, data in extension.files(role).items()}
        prepared = self._environments.journal.run.newest(events.Prepared)
        withheld = [file for file in (prepared.left_out if prepared else ()) if file.why in ("excluded", "credential")]
        included = prepared.included if prepared else None
        tree = await asyncio.to_thread(
            self._checkpoints.check_out,
            checkpoint,
            folder,
            self._sandboxes.owner,
            environment.built,
            added,
            withheld,
            included,
        )
        sandbox = await self._sandboxes.start(
            environment.image, folder, self._run_id, role, writable=access != "read", hosts=environment.hosts
        )
        start = self._environments.journal.run.start
        if role == "evaluator" and start.is_review:
            await self._commit_change(sandbox, checkpoint, start.base_name)
        shell = ShellWithServices(sandbox) if environment.has_services else sandbox
        return _Checkout(folder, tree, sandbox, shell, environment)

    async def _commit_change(self, sandbox: Sandbox, checkpoint: str, base_name: str) -> None:
        """Makes the change the copy's HEAD, and its base a branch, as a reviewer expects. It needs the image's git."""
        environments = self._environments
        paths = await asyncio.to_thread(environments.checkpoints.differing, environments.journal.run.base, checkpoint)
        listed = b"".join(encode_escaped(path) + b"\0" for path in paths)
        try:
            await sandbox.run(_COMMIT_CHANGE.format(base=shlex.quote(base_name)), _COMMIT_SECONDS, stdin=listed)
        except BaseException:
            await sandbox.close()
            raise
