"""Runs set-up in a container and saves it as an image. No other container has a network, a writable system or root."""

import asyncio
import hashlib
import json
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from docker.types import Mount

from resolve.adapters.docker.builder import ImageBuilder, image_details, require_reference
from resolve.adapters.docker.dockerfile import UsedImage
from resolve.adapters.docker.engine import engine_errors
from resolve.adapters.docker.host_network import as_seen_from_engine
from resolve.adapters.docker.images import install_lock
from resolve.adapters.docker.sandboxes import SETUP_IMAGE_LABEL, SHARED, DockerSandboxes
from resolve.adapters.docker.toolchains import MOUNTS_LABEL, SETUP_REPOSITORY, read_only_mounts, sources_in, sources_of
from resolve.adapters.runner.host_settings import HostSettings
from resolve.adapters.runner.sandbox import RunnerSandbox
from resolve.adapters.runner.setup import RunnerSetupSandbox, has_logins, settings_for
from resolve.adapters.runner.toolchains import install_toolchain, installer_settings
from resolve.core.concurrency import in_daemon_thread
from resolve.core.environment import Dockerfile, KeptSetup
from resolve.core.errors import SandboxError
from resolve.core.ports import Progress
from resolve.core.setup_request import DOWNLOADS_FOLDER, SetupRequest
from resolve.core.toolchains import InstalledToolchain, ToolchainRequest

_BUILT_LABEL = "resolve.built"
_LACKING_LABEL = "resolve.lacking"


class DockerSetupSandboxes:
    """Implements `SetupSandboxes` on Docker."""

    uses_host = False

    def __init__(self, sandboxes: DockerSandboxes) -> None:
        self._sandboxes = sandboxes

    def is_bundled(self, image: str) -> bool:
        return self._sandboxes.images.recipe_of(image) is not None

    def has_logins(self) -> bool:
        return has_logins(HostSettings.of_host())

    def pull(self, image: str, progress: Progress) -> None:
        require_reference(image)
        self._builder(progress).fetch(UsedImage(image), "the repository's devcontainer.json")

    def build(
        self, dockerfile: Dockerfile, key: str, tree: Callable[[], Path], progress: Progress, with_logins: bool
    ) -> str:
        name = self._image_name("dockerfile", key)
        if not image_details(self._sandboxes.api, name):
            labels = {SETUP_IMAGE_LABEL: self._sandboxes.home, MOUNTS_LABEL: "{}"}
            self._builder(progress).build_own(dockerfile, tree(), name, labels, with_logins)
        return name

    def kept(self, image: str, key: str, is_shared: bool = False) -> KeptSetup | None:
        name = self._image_name(self._details(image)["Id"], key, is_shared)
        details = image_details(self._sandboxes.api, name)
        if not (details and self._sandboxes.toolchains.has_all_of(details)):
            return None
        labels = details["Config"]["Labels"]
        return KeptSetup(name, tuple(json.loads(labels[_BUILT_LABEL])), tuple(json.loads(labels[_LACKING_LABEL])))

    async def toolchain(
        self, request: ToolchainRequest, scratch: Path, run_id: str, seconds: int, progress: Progress
    ) -> InstalledToolchain:
        volumes = self._sandboxes.toolchains
        if installed := await asyncio.to_thread(volumes.find, request.name):
            return installed
        # The installer runs in the default image, since the repository may have chosen the set-up's.
        image = await in_daemon_thread(lambda: self._sandboxes.prepare(None, progress))
        async with install_lock(progress):
            if installed := await asyncio.to_thread(volumes.find, request.name):
                return installed
            progress(f"Installing {request} from conda-forge, once")
            settings = await asyncio.to_thread(as_seen_from_engine, installer_settings(), self._sandboxes.api)
            mount = volumes.new_mount(request)
            scratch.mkdir()
            _, sandbox = await self._sandboxes.start_setup(image, scratch, run_id, _network(settings), [mount])
            try:
                installed = await install_toolchain(sandbox, settings, request, mount["Source"], seconds)
                return await asyncio.to_thread(volumes.record, installed)
            finally:
                await sandbox.close()
                await asyncio.to_thread(volumes.remove_unfinished)

    @asynccontextmanager
    async def open(self, request: SetupRequest, progress: Progress) -> AsyncIterator[RunnerSetupSandbox]:
        # A second image of one name would replace the first, and orphan the set-ups that were made on it.
        lock = install_lock(progress) if request.is_shared else nullcontext()
        async with lock, self._open(request, progress) as sandbox:
            yield sandbox

    @asynccontextmanager
    async def _open(self, request: SetupRequest, progress: Progress) -> AsyncIterator[RunnerSetupSandbox]:
        image, folder, run_id = request.image, request.folder, request.run_id
        settings = await asyncio.to_thread(as_seen_from_engine, HostSettings.of_host(), self._sandboxes.api)
        details = await asyncio.to_thread(self._details, image)
        network = _network(settings) if request.online else "none"
        for note in settings.notes if request.online else ():
            progress(note)
        toolchains = sources_of(request.toolchains) | (sources_in(details) if request.adds_to_setup else {})
        mounts = [*read_only_mounts(toolchains), *self._download_mounts(request)]
        container_id, sandbox = await self._sandboxes.start_setup(image, folder, run_id, network, mounts)
        try:
            commit = partial(self._commit, container_id, details["Id"], request, toolchains)
            setup_sandbox = RunnerSetupSandbox(sandbox, commit, details["Config"].get("WorkingDir") or "")
            relay_network = "host" if network == "host" else f"container:{container_id}"
            start_relay = partial(self._start_relay, folder.with_suffix(".relay"), run_id, relay_network, progress)
            async with settings_for(request.logins if request.online else "none", settings, start_relay) as allowed:
                await setup_sandbox.apply_settings(allowed)
                yield setup_sandbox
        finally:
            await sandbox.close()

    def _download_mounts(self, request: SetupRequest) -> list[Mount]:
        if not (request.downloads and request.online):
            return []
        home = self._sandboxes.home
        name = f"resolve-downloads-{_digest(home, request.downloads)}"
        return [Mount(DOWNLOADS_FOLDER, name, no_copy=True, labels={SETUP_IMAGE_LABEL: home})]

    async def _start_relay(self, empty: Path, run_id: str, network: str, progress: Progress) -> RunnerSandbox:
        """Starts the relay's sandbox from the default image, since the repository may have chosen the set-up's."""
        image = await asyncio.to_thread(self._sandboxes.prepare, None, progress)
        empty.mkdir()
        return (await self._sandboxes.start_setup(image, empty, run_id, network))[1]

    def _builder(self, progress: Progress) -> ImageBuilder:
        return ImageBuilder(self._sandboxes.api, progress, self._sandboxes.may_pull)

    def _commit(
        self,
        container_id: str,
        start: str,
        request: SetupRequest,
        toolchains: dict[str, str],
        key: str,
        built: Sequence[str],
        lacking: Sequence[str],
    ) -> str:
        """Saves the container as an image, without the labels that would pass to every container started from it."""
        labels = dict.fromkeys(("resolve.run", "resolve.role", "resolve.home"), "")
        labels[SETUP_IMAGE_LABEL] = SHARED if request.is_shared else self._sandboxes.home
        labels |= {_BUILT_LABEL: json.dumps(built), _LACKING_LABEL: json.dumps(lacking)}
        labels[MOUNTS_LABEL] = json.dumps(toolchains)
        name = self._image_name(start, key, request.is_shared)
        config = {"Labels": labels, "Entrypoint": [""], "Cmd": ["sh"], "Env": ["RUNNER="]}
        repository, _, tag = name.partition(":")
        with engine_errors("keep the set-up"):
            self._sandboxes.api.commit(container_id, repository, tag, conf=config)
        return name

    def _details(self, image: str) -> dict[str, Any]:
        details = image_details(self._sandboxes.api, image)
        if not details:
            raise SandboxError(f"The image {image} is no longer on the Docker engine", "Run again.")
        return details

    def _image_name(self, start: str, key: str, is_shared: bool = False) -> str:
        # A home's label holds the host's name, which differs between the CI runners that share a cache.
        scope = os.environ.get("RESOLVE_SETUP_SCOPE") or self._sandboxes.home
        return f"{SETUP_REPOSITORY}:{_digest(SHARED if is_shared else scope, start, key)}"


def _network(settings: HostSettings) -> str:
    return "host" if settings.needs_host_network else "default"


def _digest(*parts: str) -> str:
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:20]
