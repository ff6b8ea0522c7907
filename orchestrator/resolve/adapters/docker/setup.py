"""Runs set-up in a container and saves it as an image. No other container has a network, a writable system or root."""

import asyncio
import hashlib
import json
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

from resolve.adapters.docker.builder import ImageBuilder, image_details, require_reference
from resolve.adapters.docker.dockerfile import UsedImage
from resolve.adapters.docker.engine import engine_errors
from resolve.adapters.docker.sandboxes import SETUP_IMAGE_LABEL, DockerSandboxes
from resolve.adapters.runner.host_settings import HostSettings
from resolve.adapters.runner.sandbox import RunnerSandbox
from resolve.adapters.runner.setup import RunnerSetupSandbox, has_logins, settings_for
from resolve.core.environment import Dockerfile, Environment, LoginAccess
from resolve.core.errors import SandboxError
from resolve.core.ports import Progress

_BUILT_LABEL = "resolve.built"


class DockerSetupSandboxes:
    """Implements `SetupSandboxes` on Docker."""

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
            labels = {SETUP_IMAGE_LABEL: self._sandboxes.home}
            self._builder(progress).build_own(dockerfile, tree(), name, labels, with_logins)
        return name

    def kept(self, image: str, key: str) -> Environment | None:
        name = self._image_name(self._details(image)["Id"], key)
        details = image_details(self._sandboxes.api, name)
        return Environment(name, tuple(json.loads(details["Config"]["Labels"][_BUILT_LABEL]))) if details else None

    @asynccontextmanager
    async def open(
        self, image: str, key: str, folder: Path, run_id: str, online: bool, logins: LoginAccess, progress: Progress
    ) -> AsyncIterator[RunnerSetupSandbox]:
        settings, details = HostSettings.of_host(), await asyncio.to_thread(self._details, image)
        network = "none"
        if online:
            network = "host" if settings.needs_host_network else "default"
        container_id, sandbox = await self._sandboxes.start_setup(image, folder, run_id, network)
        try:
            commit = partial(self._commit, container_id, self._image_name(details["Id"], key))
            setup_sandbox = RunnerSetupSandbox(sandbox, commit, details["Config"].get("WorkingDir") or "")
            relay_network = "host" if network == "host" else f"container:{container_id}"
            start_relay = partial(self._start_relay, folder.with_suffix(".relay"), run_id, relay_network, progress)
            async with settings_for(logins if online else "none", settings, start_relay) as allowed:
                await setup_sandbox.apply_settings(allowed)
                yield setup_sandbox
        finally:
            await sandbox.close()

    async def _start_relay(self, empty: Path, run_id: str, network: str, progress: Progress) -> RunnerSandbox:
        """Starts the relay's sandbox from the default image, since the repository may have chosen the set-up's."""
        image = await asyncio.to_thread(self._sandboxes.prepare, None, progress)
        empty.mkdir()
        return (await self._sandboxes.start_setup(image, empty, run_id, network))[1]

    def _builder(self, progress: Progress) -> ImageBuilder:
        return ImageBuilder(self._sandboxes.api, progress, self._sandboxes.may_pull)

    def _commit(self, container_id: str, name: str, built: Sequence[str]) -> str:
        """Saves the container as an image, without the labels that would pass to every container started from it."""
        labels = dict.fromkeys(("resolve.run", "resolve.role", "resolve.home"), "")
        labels |= {SETUP_IMAGE_LABEL: self._sandboxes.home, _BUILT_LABEL: json.dumps(built)}
        config = {"Labels": labels, "Entrypoint": [""], "Cmd": ["sh"], "Env": ["RUNNER="]}
        repository, _, tag = name.partition(":")
        with engine_errors("keep the set-up"):
            self._sandboxes.api.commit(container_id, repository, tag, conf=config)
        return name

    def _details(self, image: str) -> dict[str, Any]:
        details = image_details(self._sandboxes.api, image)
        if not details:
            raise SandboxError(f"The image {image} has gone from the engine", "Run again.")
        return details

    def _image_name(self, start: str, key: str) -> str:
        return "resolve-setup:" + hashlib.sha256(f"{self._sandboxes.home} {start} {key}".encode()).hexdigest()[:20]
