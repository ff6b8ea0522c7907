"""Starts one command under bubblewrap."""

import math
import os
import platform
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from resolve.adapters.bwrap.host_view import SYSTEM_PATH, HostView
from resolve.adapters.bwrap.seccomp import system_call_filter
from resolve.adapters.runner.launch import RUNNER_DIR, account_files, unprivileged_owner
from resolve.core.config_tables import Limits
from resolve.core.errors import SandboxError

_MIN_VERSION = (0, 8)
_INSTALL_REMEDY = "Install the package `bubblewrap`, 0.8 or later, or use `--sandbox docker`."
_ISOLATION = (
    *("--unshare-user", "--disable-userns", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"),
    *("--die-with-parent", "--new-session", "--cap-drop", "ALL", "--clearenv", "--hostname", "localhost"),
)
_NAME_SERVICE = ("/etc/resolv.conf", "/etc/hosts")

# Root in a user namespace is still root to the host's files, so bwrap itself must run as `nobody`, who cannot enter
# root's folders. In a mount namespace of its own, this lays them out where no source can lie and bwrap needs nothing.
_STAGE = "/sys"
_LEAVE_ROOT = f"""set -e
mount -n -t tmpfs -o mode=755 stage {_STAGE}
count=0
while [ "$1" != -- ]; do
    mkdir {_STAGE}/$count
    mount -n --rbind "$1" {_STAGE}/$count
    count=$((count + 1))
    shift
done
shift
exec "$@"
"""


@dataclass(frozen=True)
class Mount:
    """A folder of the host, which must belong to `unprivileged_owner()` if it is `writable`."""

    source: Path
    target: str
    writable: bool = False


class _Inputs(ExitStack):
    """The open files and the host's folders that an argument list refers to."""

    def __init__(self) -> None:
        super().__init__()
        self.descriptors: list[int] = []
        self.staged: list[str] = []

    def add_file(self, content: bytes) -> str:
        """Puts `content` in a temporary file, and returns its descriptor as an argument."""
        file = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        file.write(content)
        file.seek(0)
        self.descriptors.append(file.fileno())
        return str(file.fileno())

    def add_folder(self, folder: Path) -> str:
        """Returns the path by which bwrap can open a host folder. For root, that is a staged mount of it."""
        if os.getuid():
            return str(folder.absolute())
        self.staged.append(str(folder.absolute()))
        return f"{_STAGE}/{len(self.staged) - 1}"


@dataclass(frozen=True)
class Jail:
    """Starts commands that see only `view` of the host, within `limits`."""

    view: HostView
    limits: Limits

    @cached_property
    def program(self) -> str:
        if sys.platform != "linux":
            raise SandboxError("The bwrap sandbox needs Linux", "Use `--sandbox docker`.")
        # A relative entry of PATH would find a program of the repository's.
        found = shutil.which("bwrap", path=os.pathsep.join(filter(os.path.isabs, os.get_exec_path())))
        if not found:
            raise SandboxError("There is no `bwrap` on PATH", _INSTALL_REMEDY)
        return found

    def version(self) -> str:
        """Returns bubblewrap's version, or raises a `SandboxError` if it is missing or too old."""
        try:
            output = subprocess.run([self.program, "--version"], capture_output=True, check=False).stdout
        except OSError as error:
            raise SandboxError(f"Cannot run {self.program}: {error.strerror}", _INSTALL_REMEDY) from error
        version = output.decode(errors="replace").strip()
        if _parse_version(version) < _MIN_VERSION:
            raise SandboxError(f"{self.program} is too old: {version or 'it names no version'}", _INSTALL_REMEDY)
        return version

    def spawn(
        self,
        command: Sequence[str],
        environment: Mapping[str, str],
        mounts: Sequence[Mount],
        *,
        stdin: int,
        output: int,
        network: bool = False,
        hosts: Mapping[str, str] | None = None,
        info: int | None = None,
    ) -> "subprocess.Popen[bytes]":
        """Starts `command` in `/workspace`, which `mounts` must give. PATH is the view's, unless `environment` has one.

        It is killed, with all that it started, when the process that is returned ends, or the calling *thread* does.
        `stdin` and `output` are as `subprocess` takes them. bwrap describes the sandbox in JSON to the file `info`.
        """
        try:
            with _Inputs() as inputs:
                arguments = self._arguments(inputs, environment, mounts, network, hosts or {})
                if info is not None:
                    inputs.descriptors.append(info)
                    arguments += ["--info-fd", str(info)]
                # The arguments go in a file, because every user can read a command line, and so can the sandbox.
                packed = inputs.add_file(b"".join(os.fsencode(argument) + b"\0" for argument in arguments))
                inside = [*self._limits_prefix(), *_default_signals_prefix(), *command]
                return subprocess.Popen(
                    [*_leave_root_prefix(inputs.staged), self.program, "--args", packed, "--", *inside],
                    stdin=stdin,
                    stdout=output,
                    stderr=subprocess.STDOUT,
                    pass_fds=inputs.descriptors,
                    env={"PATH": SYSTEM_PATH},
                    cwd="/",
                    umask=0o022,
                    start_new_session=True,
                )
        except OSError as error:
            raise SandboxError(f"Cannot start a sandbox: {error}", "Run `resolve doctor --sandbox bwrap`.") from error

    def _arguments(
        self,
        inputs: _Inputs,
        environment: Mapping[str, str],
        mounts: Sequence[Mount],
        network: bool,
        hosts: Mapping[str, str],
    ) -> list[str]:
        arguments = [
            *_ISOLATION,
            "--seccomp",
            inputs.add_file(system_call_filter()),
            "--proc",
            "/proc",
            "--dev",
            "/dev",
        ]
        sizes = {
            "/tmp": self.limits.tmp_mb,
            "/var/tmp": self.limits.tmp_mb,
            "/dev/shm": self.limits.shared_memory_mb,
            RUNNER_DIR: self.limits.memory_mb,
        }
        for folder, megabytes in sizes.items():
            arguments += ["--perms", "1777", "--size", str(megabytes << 20), "--tmpfs", folder]
        arguments += self.view.arguments(inputs.add_folder)
        for path, text in _identity_files(hosts).items():
            if not (network and path in _NAME_SERVICE):
                arguments += ["--perms", "0644", "--file", inputs.add_file(text.encode()), path]
        if network:
            arguments += [word for path in _NAME_SERVICE for word in ("--ro-bind-try", path, path)]
        else:
            arguments.append("--unshare-net")
        if os.path.exists("/proc/keys"):
            arguments += ["--ro-bind", "/dev/null", "/proc/keys"]
        for mount in mounts:
            arguments += ["--bind" if mount.writable else "--ro-bind", inputs.add_folder(mount.source), mount.target]
        for name, value in {"PATH": self.view.path, **environment}.items():
            arguments += ["--setenv", name, value]
        return [*arguments, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/workspace"]

    def _limits_prefix(self) -> list[str]:
        """Returns a command prefix that sets the limits.

        It runs in the user namespace, so only the sandbox's processes count.
        """
        # The address space is not limited, since Go, Node and Java reserve far more of it than they use.
        wanted = {"core": (resource.RLIMIT_CORE, 0), "data": (resource.RLIMIT_DATA, self.limits.memory_mb << 20)}
        if _parse_version(platform.release()) >= (5, 14):  # earlier kernels count all of the user's processes
            wanted["nproc"] = (resource.RLIMIT_NPROC, self.limits.processes)
        limits = [f"--{name}={_clamp(resource.getrlimit(kind)[1], limit)}" for name, (kind, limit) in wanted.items()]
        cores = list(os.sched_getaffinity(0))
        chosen = random.sample(cores, min(len(cores), math.ceil(self.limits.cpus)))
        return ["prlimit", *limits, "--", "taskset", "-c", ",".join(map(str, chosen))]


def start_failure(output: str) -> SandboxError:
    """Returns the error for a jail that printed `output` instead of starting its command."""
    if re.search(r"namespace|[ug]id map|RTM_NEW|unshare|mount proc|userns", output):
        remedy = (
            "Allow user namespaces (sysctl user.max_user_namespaces and kernel.unprivileged_userns_clone, "
            "an AppArmor profile for bwrap on Ubuntu, or the options of the container you are in), "
            "or use `--sandbox docker`."
        )
    else:
        remedy = "Check `toolchains` in config.toml, and that util-linux is installed."
    return SandboxError(f"bubblewrap cannot make a sandbox: {output}", remedy)


def _leave_root_prefix(staged: Sequence[str]) -> list[str]:
    """Returns a command prefix that drops root.

    Each program in it replaces itself, so that bwrap is still our child.
    """
    if os.getuid():
        return []
    uid, gid = unprivileged_owner()
    leave = ["setpriv", f"--reuid={uid}", f"--regid={gid}", "--clear-groups", "--"]
    return ["unshare", "--mount", "--propagation", "private", "sh", "-c", _LEAVE_ROOT, "sh", *staged, "--", *leave]


def _default_signals_prefix() -> list[str]:
    """Returns a command prefix that restores ignored signals, as left by `nohup` or `&`, which no shell can do.

    It is used only when needed, because an old `env` lacks the option.
    """
    inherited = map(signal.getsignal, (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM))
    return ["env", "--default-signal"] if signal.SIG_IGN in inherited else []


def _identity_files(hosts: Mapping[str, str]) -> dict[str, str]:
    # Services listen on IPv4 alone, and not every client tries a second address of `localhost`.
    addresses = {"localhost": "127.0.0.1", "ip6-localhost": "::1", **hosts}
    lines = "".join(f"{address} {name}\n" for name, address in addresses.items())
    return account_files(unprivileged_owner()) | {"/etc/hosts": lines}


def _parse_version(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)[:2]))


def _clamp(ceiling: int, wanted: int) -> int:
    """Returns `wanted`, but at most `ceiling`. A negative ceiling means no limit."""
    return wanted if ceiling < 0 else min(ceiling, wanted)
