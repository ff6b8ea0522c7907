"""Starts hardened containers, and sweeps up those that lost their owner."""

import asyncio
import os
import socket
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import docker
from docker.errors import APIError, DockerException
from docker.types import LogConfig, Mount

from resolve.adapters.docker import engine, traits
from resolve.adapters.docker.images import Images
from resolve.adapters.docker.terminal import open_terminal
from resolve.adapters.docker.volume import VolumeSandbox, pack
from resolve.adapters.runner.launch import RUNNER_COMMAND, RUNNER_DIR, runner_environment, unprivileged_owner
from resolve.adapters.runner.sandbox import RunnerSandbox
from resolve.core.errors import ResolveError, SandboxError, StorageError
from resolve.core.ports import Progress, Sandbox
from resolve.core.settings import Limits

# A user whom every engine can map, which a rootless one cannot do for a large id.
_VOLUME_OWNER = (65534, 65534)
KEPT_LABEL = "resolve.kept"  # on the images of a home's set-ups


class DockerSandboxes:
    """`home` labels the containers, so that two homes on one engine leave each other's alone."""

    def __init__(self, home: str, recipes: Path, limits: Limits, may_pull: bool = False) -> None:
        self.home, self._recipes, self._limits = home, recipes, limits
        self.may_pull = may_pull
        self._volume_of: dict[str, str] = {}

    @cached_property
    def api(self) -> docker.APIClient:
        return engine.connect()

    @property
    def images(self) -> Images:
        return Images(self.api, self._recipes, self.may_pull)

    @cached_property
    def why_volumes(self) -> str | None:
        """None if workspaces are bind mounts."""
        return traits.why_volumes(engine.endpoint(), self._info)

    @property
    def owner(self) -> tuple[int, int]:
        return (os.getuid(), os.getgid()) if self.why_volumes else unprivileged_owner()

    def prepare(self, image: str | None, progress: Progress) -> str:
        if unenforced := traits.unenforced_limits(self._info):
            progress(f"This engine cannot limit a sandbox's {', '.join(unenforced)}")
        return self.images.ensure(image, progress)

    async def start(self, image: str, folder: Path, run_id: str, role: str, writable: bool) -> Sandbox:
        launched = await asyncio.to_thread(self._launch, image, folder, writable, self._labels(run_id, role))
        sandbox = await self._connect(image, *launched)
        if not self.why_volumes:
            return sandbox
        in_volume = VolumeSandbox(sandbox, folder, writable)
        await in_volume.begin(image)
        return in_volume

    async def start_workshop(self, image: str, folder: Path, run_id: str, network: str) -> tuple[str, RunnerSandbox]:
        """A container for set-up, and its id. It has a copy of the folder."""
        launched = await asyncio.to_thread(self._launch_workshop, image, folder, self._labels(run_id, "setup"), network)
        return launched[0], await self._connect(image, *launched)

    def forget(self, dry_run: bool = False) -> list[str]:
        with engine.engine_errors("remove the images of set-ups"):
            found = self.api.images(filters={"label": f"{KEPT_LABEL}={self.home}"})
        names = [name for each in found for name in each["RepoTags"] or () if name.startswith("resolve-")]
        for name in () if dry_run else names:
            with suppress(APIError):  # a container of the user's own may hold it
                self.api.remove_image(name)
        return names

    def sweep(self, is_live: Callable[[str], bool], dry_run: bool = False) -> list[str]:
        """A volume is named only if it has outlived its container."""
        ours: dict[str, Any] = {"label": f"resolve.home={self.home}"}
        with engine.engine_errors("list containers"):
            found = self.api.containers(all=True, filters=ours)
            unused = self.api.volumes(ours | {"dangling": True})["Volumes"] or ()
        stranded = [each["Id"] for each in found if not is_live(each["Labels"].get("resolve.run", ""))]
        volumes = [each["Name"] for each in unused if not is_live(each["Labels"].get("resolve.run", ""))]
        for container_id in () if dry_run else stranded:
            self._remove(container_id)
        for name in () if dry_run else volumes:
            with suppress(DockerException, OSError):
                self.api.remove_volume(name)
        return [name[:12] for name in stranded + volumes]

    def evict(self, run_id: str) -> None:
        with engine.engine_errors("list containers"):
            found = self.api.containers(all=True, filters={"label": f"resolve.run={run_id}"})
        for each in found:
            self._remove(each["Id"])

    @cached_property
    def _info(self) -> dict[str, Any]:
        with engine.engine_errors("reach Docker"):
            return dict(self.api.info())

    def _labels(self, run_id: str, role: str) -> dict[str, str]:
        return {"resolve.run": run_id, "resolve.role": role, "resolve.home": self.home}

    async def _connect(self, image: str, container_id: str, stream: socket.socket) -> RunnerSandbox:
        remove = partial(self._retire, container_id)
        terminal = partial(open_terminal, self.api, container_id)
        return await RunnerSandbox.attached(stream, remove, partial(_unfit, image), terminal, receive=_frame)

    def _launch(self, image: str, folder: Path, writable: bool, labels: dict[str, str]) -> tuple[str, socket.socket]:
        if self.why_volumes:
            # It has no name, so the engine removes it with the container.
            mount = Mount("/workspace", None, type="volume", no_copy=True, labels=labels)
        else:
            mount = Mount("/workspace", str(folder), type="bind", read_only=not writable)
        container_id = self._create(self._config(image, mount, labels))
        fill = partial(self._fill, container_id, image, folder, writable, labels)
        return self._start(container_id, fill if self.why_volumes else lambda: None)

    def _launch_workshop(
        self, image: str, folder: Path, labels: dict[str, str], network: str
    ) -> tuple[str, socket.socket]:
        """`/tmp` is a volume: downloads outgrow a tmpfs, and no image takes in a volume."""
        config = self._config(image, Mount("/tmp", None, type="volume", labels=labels), labels, read_only=False)
        config["User"] = "0:0"
        if network.startswith("container:"):  # The engine gives it the other container's host name.
            del config["Hostname"]
        config["HostConfig"] |= {"NetworkMode": network, "CapDrop": ["NET_RAW", "MKNOD"], "Tmpfs": {RUNNER_DIR: ""}}
        container_id = self._create(config)
        return self._start(container_id, partial(self._copy_in, container_id, folder, (0, 0)))

    def _start(self, container_id: str, fill: Callable[[], None]) -> tuple[str, socket.socket]:
        try:
            fill()
            with engine.engine_errors("start a sandbox"):
                stream = self._attach(container_id)
                self.api.start(container_id)
        except ResolveError:
            self._retire(container_id)
            raise
        return container_id, stream

    def _fill(self, container_id: str, image: str, folder: Path, writable: bool, labels: dict[str, str]) -> None:
        """Through a second container, which never starts.

        Only an archive unpacked at `/` can give `/workspace` itself an owner, and a read-only root takes none.
        An unnamed volume cannot be mounted read-only, so one that must not be written belongs to root.
        """
        with engine.engine_errors("copy the workspace to the engine"):
            mounts = self.api.inspect_container(container_id)["Mounts"]
        name = self._volume_of[container_id] = next(
            each["Name"] for each in mounts if each["Destination"] == "/workspace"
        )
        loader = self._create(self._config(image, Mount("/workspace", name, no_copy=True), labels, read_only=False))
        try:
            self._copy_in(loader, folder, _VOLUME_OWNER if writable else (0, 0))
        finally:
            self._remove(loader)

    def _copy_in(self, container_id: str, folder: Path, owner: tuple[int, int]) -> None:
        try:
            with tempfile.TemporaryFile(dir=folder.parent) as archive:
                pack(folder, owner, archive)
                with engine.engine_errors("copy the workspace to the engine"):
                    self.api.put_archive(container_id, "/", archive)
        except OSError as error:
            raise StorageError(f"Cannot pack the workspace: {error}", f"Make room in {folder.parent}.") from error

    def _create(self, config: Any) -> str:
        with engine.engine_errors("create a sandbox"):
            return str(self.api.create_container_from_config(config)["Id"])  # type: ignore[no-untyped-call]

    def _attach(self, container_id: str) -> socket.socket:
        attached: Any = self.api.attach_socket(container_id, dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1))
        try:
            return socket.socket(fileno=os.dup(attached.fileno()))
        finally:
            attached._response.close()

    def _config(self, image: str, mount: Mount, labels: dict[str, str], read_only: bool = True) -> Any:
        uid, gid = _VOLUME_OWNER if self.why_volumes else self.owner
        private = f"uid={uid},gid={gid},nosuid,nodev"
        return {
            "Image": image,
            "Entrypoint": list(RUNNER_COMMAND),
            "Cmd": [],
            "Healthcheck": {"Test": ["NONE"]},
            "User": f"{uid}:{gid}",
            "WorkingDir": "/workspace",
            "Hostname": "localhost",
            "Env": [f"{name}={value}" for name, value in runner_environment().items()],
            "Labels": labels,
            **dict.fromkeys(("OpenStdin", "StdinOnce", "AttachStdin", "AttachStdout", "AttachStderr"), True),
            "HostConfig": self.api.create_host_config(
                network_mode="none",
                read_only=read_only,
                mounts=[mount],
                tmpfs={"/tmp": f"{private},exec,mode=1777,size={self._limits.tmp_mb}m", RUNNER_DIR: private},
                cap_drop=["ALL"],
                security_opt=["no-new-privileges"],
                init=True,
                auto_remove=True,
                log_config=LogConfig(type="none"),
                **self._enforceable_limits(),
            ),
        }

    def _enforceable_limits(self) -> dict[str, Any]:
        memory = f"{self._limits.memory_mb}m"
        settings: dict[str, dict[str, Any]] = {
            "memory": {"mem_limit": memory, "memswap_limit": memory},
            "processes": {"pids_limit": self._limits.processes},
            "processor time": {"cpu_period": 100_000, "cpu_quota": int(self._limits.cpus * 100_000)},
        }
        kept = settings.keys() - traits.unenforced_limits(self._info)
        return {key: value for limit in kept for key, value in settings[limit].items()}

    def _retire(self, container_id: str) -> None:
        """Someone else's `docker rm` leaves the volume behind."""
        self._remove(container_id)
        if name := self._volume_of.pop(container_id, None):
            with suppress(DockerException, OSError):
                self.api.remove_volume(name)

    def _remove(self, container_id: str) -> None:
        """Returns once it is gone. If the engine is down, the next sweep finds what is left.

        A request that meets the container's own exit is refused in several ways, and can call off its auto-removal.
        """
        with suppress(DockerException, OSError):
            for _ in range(200):
                try:
                    return self.api.remove_container(container_id, force=True, v=True)
                except APIError as error:
                    if error.status_code == 404:
                        raise
                    time.sleep(0.025)
        return None


async def _frame(reader: asyncio.StreamReader) -> bytes:
    """The engine puts a header before each piece of an attached container's output."""
    header = await reader.readexactly(8)
    return await reader.readexactly(int.from_bytes(header[4:]))


def _unfit(image: str, said: str) -> SandboxError:
    return SandboxError(
        f"The image {image} cannot be a sandbox: {said}", "Use an image that has `sh`, `cat`, `head` and `mkfifo`."
    )
