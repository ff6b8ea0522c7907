"""Runs set-up under bubblewrap and saves it as a folder. The system stays read-only, so it can fill only that."""

import hashlib
import json
import os
import shutil
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

from resolve.adapters.bwrap.jail import Mount
from resolve.adapters.bwrap.sandboxes import HOST, SETUP_MOUNT_POINT, BwrapSandboxes
from resolve.adapters.runner.host_settings import HostSettings
from resolve.adapters.runner.sandbox import RunnerSandbox
from resolve.adapters.runner.setup import RunnerSetupSandbox, has_logins, settings_for
from resolve.core.environment import Dockerfile, Environment, LoginAccess
from resolve.core.errors import UsageError
from resolve.core.ports import Progress

_NO_IMAGES = ("The bwrap sandbox runs this machine's programs, so it has no images", "Use `--sandbox docker`.")


class BwrapSetupSandboxes:
    """Implements `SetupSandboxes` with bubblewrap."""

    def __init__(self, sandboxes: BwrapSandboxes) -> None:
        self._sandboxes = sandboxes

    def is_bundled(self, image: str) -> bool:
        return image == HOST

    def has_logins(self) -> bool:
        return has_logins(HostSettings.of_host())

    def pull(self, image: str, progress: Progress) -> None:
        raise UsageError(*_NO_IMAGES)

    def build(
        self, dockerfile: Dockerfile, key: str, tree: Callable[[], Path], progress: Progress, with_logins: bool
    ) -> str:
        raise UsageError(*_NO_IMAGES)

    def kept(self, image: str, key: str) -> Environment | None:
        name = self._folder_name(key)
        with suppress(FileNotFoundError):
            return Environment(name, tuple(json.loads((self._sandboxes.kept / name / "built.json").read_text())))
        return None

    @asynccontextmanager
    async def open(
        self, image: str, key: str, folder: Path, run_id: str, online: bool, logins: LoginAccess, progress: Progress
    ) -> AsyncIterator[RunnerSetupSandbox]:
        """Opens a set-up whose output goes to a draft folder beside `folder`, which is removed when the run ends."""
        draft = folder.with_suffix(".draft")
        (draft / "files").mkdir(parents=True)
        os.chown(draft / "files", *self._sandboxes.owner)
        mounts = [Mount(folder, "/workspace", writable=True), Mount(draft / "files", SETUP_MOUNT_POINT, writable=True)]
        sandbox = await self._sandboxes.start_with(mounts, network=online)
        try:
            setup_sandbox = RunnerSetupSandbox(sandbox, partial(self._commit, draft, self._folder_name(key)))
            start_relay = partial(self._start_relay, folder.with_suffix(".relay"))
            async with settings_for(logins if online else "none", HostSettings.of_host(), start_relay) as allowed:
                await setup_sandbox.apply_settings(allowed)
                yield setup_sandbox
        finally:
            await sandbox.close()

    async def _start_relay(self, empty: Path) -> RunnerSandbox:
        empty.mkdir()
        return await self._sandboxes.start_with([Mount(empty, "/workspace", writable=False)], network=True)

    def _commit(self, draft: Path, name: str, built: Sequence[str]) -> str:
        (draft / "built.json").write_text(json.dumps(built))
        self._sandboxes.kept.mkdir(exist_ok=True)
        try:
            draft.rename(self._sandboxes.kept / name)
        except OSError:
            if not (self._sandboxes.kept / name).exists():  # else another run was first
                raise
        return name

    def _folder_name(self, key: str) -> str:
        """Returns the set-up's name. It depends on the interpreters, since compiled packages fit only their own."""
        found = (shutil.which(program, path=self._sandboxes.jail.view.path) for program in ("python3", "node"))
        programs = [os.path.realpath(path) for path in found if path]
        return f"{HOST}-" + hashlib.sha256(repr([key, programs]).encode()).hexdigest()[:20]
