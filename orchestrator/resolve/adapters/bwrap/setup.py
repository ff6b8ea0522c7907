"""Runs set-up under bubblewrap and saves it as a folder. The system stays read-only, so it can fill only that."""

import asyncio
import hashlib
import json
import os
import shutil
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path

from resolve.adapters.bwrap.jail import Mount
from resolve.adapters.bwrap.sandboxes import HOST, SETUP_MOUNT_POINT, TOOLCHAIN_LISTING, BwrapSandboxes
from resolve.adapters.runner.host_settings import HostSettings
from resolve.adapters.runner.sandbox import RunnerSandbox
from resolve.adapters.runner.setup import RunnerSetupSandbox, has_logins, settings_for
from resolve.adapters.runner.toolchains import install_toolchain, installer_settings
from resolve.core.environment import Dockerfile, KeptSetup
from resolve.core.errors import UsageError
from resolve.core.ports import Progress
from resolve.core.setup_request import DOWNLOADS_FOLDER, SetupRequest
from resolve.core.toolchains import InstalledToolchain, ToolchainRequest

_NO_IMAGES = ("The bwrap sandbox runs this machine's programs, so it has no images", "Use `--sandbox docker`.")


class BwrapSetupSandboxes:
    """Implements `SetupSandboxes` with bubblewrap."""

    uses_host = True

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

    def kept(self, image: str, key: str, is_shared: bool = False) -> KeptSetup | None:
        name = self._folder_name(key)
        if not self._sandboxes.has(name):
            return None
        record = json.loads((self._sandboxes.kept / name / "setup.json").read_text())
        return KeptSetup(name, tuple(record["built"]), tuple(record["lacking"]))

    async def toolchain(
        self, request: ToolchainRequest, scratch: Path, run_id: str, seconds: int, progress: Progress
    ) -> InstalledToolchain:
        place = self._sandboxes.toolchain_folder(request.name)
        if not place.is_dir():
            progress(f"Installing {request} from conda-forge, once")
            files, empty = self._writable_folder(scratch / "files"), self._writable_folder(scratch / "empty")
            mounts = [Mount(empty, "/workspace"), Mount(files, request.folder, writable=True)]
            sandbox = await self._sandboxes.start_with(mounts, network=True)
            try:
                installed = await install_toolchain(sandbox, installer_settings(), request, str(place), seconds)
            finally:
                await sandbox.close()
            (scratch / "toolchain.json").write_text(json.dumps(asdict(installed)))
            _move_into_place(scratch, place)
        return InstalledToolchain(**json.loads((place / "toolchain.json").read_text()))

    @asynccontextmanager
    async def open(self, request: SetupRequest, progress: Progress) -> AsyncIterator[RunnerSetupSandbox]:
        """Opens a set-up whose output goes to a draft beside its folder, which is removed when the run ends."""
        folder, names = request.folder, [toolchain.name for toolchain in request.toolchains]
        draft, settings = folder.with_suffix(".draft"), HostSettings.of_host()
        for note in settings.notes if request.online else ():
            progress(note)
        if request.adds_to_setup and request.image != HOST:
            names += self._sandboxes.toolchains_of(request.image)
            await asyncio.to_thread(self._copy_setup, request.image, draft / "files")
        mounts = [
            Mount(self._writable_folder(folder), "/workspace", writable=True),
            Mount(self._writable_folder(draft / "files"), SETUP_MOUNT_POINT, writable=True),
            *self._sandboxes.toolchain_mounts(names),
        ]
        if request.online:
            downloads = self._sandboxes.kept / "downloads" / request.downloads if request.downloads else None
            cache = self._writable_folder(downloads or folder.with_suffix(".downloads"))
            mounts.append(Mount(cache, DOWNLOADS_FOLDER, writable=True))
        (draft / TOOLCHAIN_LISTING).write_text("\n".join(names))
        sandbox = await self._sandboxes.start_with(mounts, network=request.online)
        try:
            setup_sandbox = RunnerSetupSandbox(sandbox, partial(self._commit, draft))
            start_relay = partial(self._start_relay, folder.with_suffix(".relay"))
            logins = request.logins if request.online else "none"
            async with settings_for(logins, settings, start_relay) as allowed:
                await setup_sandbox.apply_settings(allowed)
                yield setup_sandbox
        finally:
            await sandbox.close()

    def _copy_setup(self, image: str, target: Path) -> None:
        shutil.copytree(self._sandboxes.kept / image / "files", target, symlinks=True)
        for folder, folders, files in os.walk(target):
            for name in (*folders, *files):
                os.lchown(Path(folder, name), *self._sandboxes.owner)

    def _writable_folder(self, folder: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        os.chown(folder, *self._sandboxes.owner)
        return folder

    async def _start_relay(self, empty: Path) -> RunnerSandbox:
        empty.mkdir()
        return await self._sandboxes.start_with([Mount(empty, "/workspace", writable=False)], network=True)

    def _commit(self, draft: Path, key: str, built: Sequence[str], lacking: Sequence[str]) -> str:
        name = self._folder_name(key)
        (draft / "setup.json").write_text(json.dumps({"built": built, "lacking": lacking}))
        _move_into_place(draft, self._sandboxes.kept / name)
        return name

    def _folder_name(self, key: str) -> str:
        """Returns the set-up's name. It depends on the interpreters, since compiled packages fit only their own."""
        search_path = self._sandboxes.jail.view.path
        found = (shutil.which(program, path=search_path) for program in ("python3", "node"))
        programs = [os.path.realpath(path) for path in found if path]
        return f"{HOST}-" + hashlib.sha256(repr([key, programs, search_path]).encode()).hexdigest()[:20]


def _move_into_place(draft: Path, place: Path) -> None:
    """Renames a finished folder, so that no run ever sees half of one."""
    place.parent.mkdir(parents=True, exist_ok=True)
    try:
        draft.rename(place)
    except OSError:
        if not place.exists():  # else another run was first
            raise
