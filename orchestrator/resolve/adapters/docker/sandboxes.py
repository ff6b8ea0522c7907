"""Starts hardened containers and terminals in them, and removes the containers whose owner is gone."""

import asyncio
import os
import socket
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import docker
from docker.errors import APIError, DockerException
from docker.types import LogConfig, Mount

from resolve.adapters.docker import engine
from resolve.adapters.docker.images import Images
from resolve.adapters.docker.toolchains import ToolchainVolumes
from resolve.adapters.runner.launch import (
    RUNNER_COMMAND,
    RUNNER_DIR,
    account_files,
    runner_environment,
    unprivileged_owner,
)
from resolve.adapters.runner.sandbox import RunnerSandbox
from resolve.adapters.runner.terminal import StreamTerminal, shell_command
from resolve.core.config_tables import Limits
from resolve.core.errors import ResolveError, SandboxError, StorageError
from resolve.core.ports import Progress, Sandbox

# The engine holds back keys that may begin this sequence. Its default begins with Ctrl-P, which shells and editors use.
_DETACH_KEYS = "ctrl-^,ctrl-_,ctrl-^,ctrl-_"

# Every engine can map this user. A rootless one cannot map a large id.
_VOLUME_OWNER = (65534, 65534)
# An engine that needs volumes cannot mount our `/etc/passwd` either, so the user has the name that images give it.
_VOLUME_USER = {"USER": "nobody", "LOGNAME": "nobody"}
SETUP_IMAGE_LABEL = "resolve.kept"  # marks the images and the download caches of a home's set-ups
SHARED = "all homes"  # stands for the home of an image that only adds system packages


class DockerSandboxes:
    """Implements `Sandboxes` on Docker. `home` labels the containers, so that two homes can share one engine."""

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

    @property
    def toolchains(self) -> ToolchainVolumes:
        return ToolchainVolumes(self.api)

    @cached_property
    def why_volumes(self) -> str | None:
        """Returns why sandboxes must work in volumes, or None if they can use bind mounts."""
        return engine.why_volumes(engine.endpoint(), self._info)

    @property
    def owner(self) -> tuple[int, int]:
        return (os.getuid(), os.getgid()) if self.why_volumes else unprivileged_owner()

    def prepare(self, image: str | None, progress: Progress) -> str:
        unenforced = engine.unenforced_limits(self._info)
        if unenforced:
            progress(f"This engine cannot limit a sandbox's {', '.join(unenforced)}")
        name = self.images.ensure(image, progress)
        self.toolchains.mounts_of(name)
        return name

    async def start(
        self, image: str, folder: Path, run_id: str, role: str, writable: bool, hosts: Mapping[str, str] | None = None
    ) -> Sandbox:
        launched = await asyncio.to_thread(self._launch, image, folder, writable, self._labels(run_id, role), hosts)
        sandbox = await self._connect(image, *launched)
        if not self.why_volumes:
            return sandbox
        from resolve.adapters.docker.volume import VolumeSandbox

        in_volume = VolumeSandbox(sandbox, folder, writable)
        await in_volume.start(image)
        return in_volume

    async def start_setup(
        self, image: str, folder: Path, run_id: str, network: str, mounts: Sequence[Mount] = ()
    ) -> tuple[str, RunnerSandbox]:
        """Starts a container for set-up with a copy of the folder, and returns its id and its sandbox."""
        labels = self._labels(run_id, "setup")
        launched = await asyncio.to_thread(self._launch_setup, image, folder, labels, network, mounts)
        return launched[0], await self._connect(image, *launched)

    def forget(self, dry_run: bool = False) -> list[str]:
        return self._forget(self.home, dry_run)

    def forget_shared(self, dry_run: bool = False) -> list[str]:
        """Removes the toolchains and the images of system packages that no container uses, and returns their names."""
        toolchains = [f"{each.package} {each.version}" for each in self.toolchains.remove(dry_run)]
        return [*toolchains, *self._forget(SHARED, dry_run)]

    def _forget(self, home: str, dry_run: bool) -> list[str]:
        filters: dict[str, Any] = {"label": f"{SETUP_IMAGE_LABEL}={home}"}
        with engine.engine_errors("remove the images of set-ups"):
            found = self.api.images(filters=filters)
            downloads = self.api.volumes(filters)["Volumes"] or ()
        names = [name for image in found for name in image["RepoTags"] or () if name.startswith("resolve-")]
        # An image that lost a toolchain was made again, and lost its name to the new one.
        replaced = [image["Id"] for image in found if image["RepoTags"] in (None, [], ["<none>:<none>"])]
        if not dry_run:
            for name in (*names, *replaced):
                with suppress(APIError):  # a container of the user's own may be using it
                    self.api.remove_image(name)
            for volume in downloads:
                with suppress(APIError):
                    self.api.remove_volume(volume["Name"])
        return names

    def sweep(self, is_live: Callable[[str], bool], dry_run: bool = False) -> list[str]:
        """Removes the containers and volumes of runs that are not live.

        A volume is named only if its container is gone.
        """
        filters: dict[str, Any] = {"label": f"resolve.home={self.home}"}
        with engine.engine_errors("list containers"):
            found = self.api.containers(all=True, filters=filters)
            unused = self.api.volumes(filters | {"dangling": True})["Volumes"] or ()
        stranded = [container["Id"] for container in found if not is_live(container["Labels"].get("resolve.run", ""))]
        volumes = [volume["Name"] for volume in unused if not is_live(volume["Labels"].get("resolve.run", ""))]
        if not dry_run:
            for container_id in stranded:
                self._remove(container_id)
            for name in volumes:
                with suppress(DockerException, OSError):
                    self.api.remove_volume(name)
        return [name[:12] for name in stranded + volumes]

    def evict(self, run_id: str) -> None:
        with engine.engine_errors("list containers"):
            found = self.api.containers(all=True, filters={"label": f"resolve.run={run_id}"})
        for container in found:
            self._remove(container["Id"])

    @cached_property
    def _info(self) -> dict[str, Any]:
        with engine.engine_errors("reach Docker"):
            return dict(self.api.info())

    def _labels(self, run_id: str, role: str) -> dict[str, str]:
        return {"resolve.run": run_id, "resolve.role": role, "resolve.home": self.home}

    async def _connect(self, image: str, container_id: str, stream: socket.socket) -> RunnerSandbox:
        remove = partial(self._remove_with_volume, container_id)
        terminal = partial(_open_terminal, self.api, container_id)
        return await RunnerSandbox.attach(
            stream, remove, partial(_unusable_image_error, image), terminal, receive=_read_frame
        )

    def _launch(
        self, image: str, folder: Path, writable: bool, labels: dict[str, str], hosts: Mapping[str, str] | None
    ) -> tuple[str, socket.socket]:
        toolchains = self.toolchains.mounts_of(image)
        if self.why_volumes:
            # It has no name, so the engine removes it with the container.
            volume = Mount("/workspace", None, type="volume", no_copy=True, labels=labels)
            container_id = self._create(self._config(image, [volume, *toolchains], labels, hosts=hosts))
            return self._start(container_id, partial(self._fill_volume, container_id, image, folder, writable, labels))
        workspace = Mount("/workspace", str(folder), type="bind", read_only=not writable)
        with _account_mounts(self.owner, folder.parent) as accounts:
            container_id = self._create(self._config(image, [workspace, *accounts, *toolchains], labels, hosts=hosts))
            return self._start(container_id, lambda: None)

    def _launch_setup(
        self, image: str, folder: Path, labels: dict[str, str], network: str, mounts: Sequence[Mount]
    ) -> tuple[str, socket.socket]:
        """Starts a writable container as root.

        `/tmp` is a volume, since downloads outgrow a tmpfs and a commit leaves volumes out.
        """
        config = self._config(
            image, [Mount("/tmp", None, type="volume", labels=labels), *mounts], labels, read_only=False
        )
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
            self._remove_with_volume(container_id)
            raise
        return container_id, stream

    def _fill_volume(self, container_id: str, image: str, folder: Path, writable: bool, labels: dict[str, str]) -> None:
        """Copies the folder into the container's volume, through a second container that never starts.

        Only an archive unpacked at `/` can give `/workspace` itself an owner, and a read-only root accepts no archive.
        An unnamed volume cannot be mounted read-only, so one that must not be written is given to root.
        """
        with engine.engine_errors("copy the workspace to the engine"):
            mounts = self.api.inspect_container(container_id)["Mounts"]
        name = next(mount["Name"] for mount in mounts if mount["Destination"] == "/workspace")
        self._volume_of[container_id] = name
        loader = self._create(self._config(image, [Mount("/workspace", name, no_copy=True)], labels, read_only=False))
        try:
            self._copy_in(loader, folder, _VOLUME_OWNER if writable else (0, 0))
        finally:
            self._remove(loader)

    def _copy_in(self, container_id: str, folder: Path, owner: tuple[int, int]) -> None:
        from resolve.adapters.docker.volume import pack_workspace

        try:
            with tempfile.TemporaryFile(dir=folder.parent) as archive:
                pack_workspace(folder, owner, archive)
                with engine.engine_errors("copy the workspace to the engine"):
                    self.api.put_archive(container_id, "/", archive)
        except OSError as error:
            raise StorageError(f"Cannot pack the workspace: {error}", f"Make room in {folder.parent}.") from error

    def _create(self, config: Any) -> str:
        with engine.engine_errors("create a sandbox"):
            return str(self.api.create_container_from_config(config)["Id"])  # type: ignore[no-untyped-call]

    def _attach(self, container_id: str) -> socket.socket:
        streams = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
        return _detach_socket(self.api.attach_socket(container_id, streams))

    def _config(
        self,
        image: str,
        mounts: list[Mount],
        labels: dict[str, str],
        read_only: bool = True,
        hosts: Mapping[str, str] | None = None,
    ) -> Any:
        uid, gid = _VOLUME_OWNER if self.why_volumes else self.owner
        tmpfs_options = engine.tmpfs_options(self._info, uid, gid)
        # Killing a process frees no file, so a folder that could take all the memory would end the whole sandbox.
        scratch_mb = min(self._limits.tmp_mb, self._limits.memory_mb * 3 // 4)
        scratch_options = f"{tmpfs_options},exec,size={scratch_mb}m"
        environment = runner_environment() | (_VOLUME_USER if self.why_volumes else {})
        return {
            "Image": image,
            "Entrypoint": list(RUNNER_COMMAND),
            "Cmd": [],
            "Healthcheck": {"Test": ["NONE"]},
            "User": f"{uid}:{gid}",
            "WorkingDir": "/workspace",
            "Hostname": "localhost",
            "Env": [f"{name}={value}" for name, value in environment.items()],
            "Labels": labels,
            **dict.fromkeys(("OpenStdin", "StdinOnce", "AttachStdin", "AttachStdout", "AttachStderr"), True),
            "HostConfig": self.api.create_host_config(
                network_mode="none",
                read_only=read_only,
                extra_hosts=dict(hosts or {}),
                mounts=mounts,
                tmpfs={"/tmp": scratch_options, "/var/tmp": scratch_options, RUNNER_DIR: tmpfs_options},
                shm_size=f"{self._limits.shared_memory_mb}m",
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
        enforced = settings.keys() - engine.unenforced_limits(self._info)
        return {key: value for limit in enforced for key, value in settings[limit].items()}

    def _remove_with_volume(self, container_id: str) -> None:
        """Removes a container and then its volume, which someone else's `docker rm` would have left behind."""
        self._remove(container_id)
        if name := self._volume_of.pop(container_id, None):
            with suppress(DockerException, OSError):
                self.api.remove_volume(name)

    def _remove(self, container_id: str) -> None:
        """Removes a container and returns once it is gone. If the engine is down, the next sweep finds what is left.

        A request that races the container's own exit is refused in several ways and can cancel its auto-removal, so it
        is repeated.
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


@contextmanager
def _account_mounts(owner: tuple[int, int], parent: Path) -> Iterator[list[Mount]]:
    """Yields the mounts that give `owner` a name in any image.

    Their files are in `parent`, which the engine can reach, and are needed only until the container has started.
    """
    try:
        with tempfile.TemporaryDirectory(dir=parent) as folder:
            mounts = []
            for target, text in account_files(owner).items():
                source = Path(folder, Path(target).name)
                source.write_text(text)
                source.chmod(0o644)
                mounts.append(Mount(target, str(source), type="bind", read_only=True))
            yield mounts
    except OSError as error:
        raise StorageError(f"Cannot write a sandbox's files: {error}", f"Make room in {parent}.") from error


async def _open_terminal(api: docker.APIClient, container: str, term: str, columns: int, rows: int) -> StreamTerminal:
    """Opens a shell in a running container.

    The engine cannot end an `exec`, so the shell lasts as long as the container.
    """
    process, stream = await asyncio.to_thread(_start_shell, api, container, term)

    def set_size(columns: int, rows: int) -> None:
        with suppress(DockerException, OSError):  # it has just ended
            api.exec_resize(process, height=rows, width=columns)

    reader, writer = await asyncio.open_connection(sock=stream)
    return await StreamTerminal(reader, writer, set_size, lambda: None).start(columns, rows)


def _start_shell(api: docker.APIClient, container: str, term: str) -> tuple[str, socket.socket]:
    with engine.engine_errors("open a terminal"):
        process = api.exec_create(container, shell_command(term), stdin=True, tty=True, detach_keys=_DETACH_KEYS)["Id"]
        return process, _detach_socket(api.exec_start(process, tty=True, socket=True))


def _detach_socket(attached: Any) -> socket.socket:
    """Returns a plain socket for one of the SDK's attached streams, and closes the SDK's own response."""
    try:
        return socket.socket(fileno=os.dup(attached.fileno()))
    finally:
        attached._response.close()


async def _read_frame(reader: asyncio.StreamReader) -> bytes:
    """Reads one chunk of an attached container's output, without the header that the engine puts before it."""
    header = await reader.readexactly(8)
    return await reader.readexactly(int.from_bytes(header[4:]))


def _unusable_image_error(image: str, output: str) -> SandboxError:
    return SandboxError(
        f"The image {image} cannot be a sandbox: {output}", "Use an image that has `sh`, `cat`, `head` and `mkfifo`."
    )
