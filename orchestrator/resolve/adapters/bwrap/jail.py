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

from resolve.adapters.bwrap.seccomp import system_call_filter
from resolve.adapters.bwrap.view import SYSTEM_PATH, HostView
from resolve.adapters.runner.launch import RUNNER_DIR, unprivileged_owner
from resolve.core.errors import SandboxError
from resolve.core.settings import Limits

_OLDEST = (0, 8)
_INSTALL = "Install the package `bubblewrap`, 0.8 or later, or use `--sandbox docker`."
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

    def holding(self, content: bytes) -> str:
        file = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        file.write(content)
        file.seek(0)
        self.descriptors.append(file.fileno())
        return str(file.fileno())

    def reach(self, folder: Path) -> str:
        if os.getuid():
            return str(folder.absolute())
        self.staged.append(str(folder.absolute()))
        return f"{_STAGE}/{len(self.staged) - 1}"


@dataclass(frozen=True)
class Jail:
    view: HostView
    limits: Limits

    @cached_property
    def program(self) -> str:
        if sys.platform != "linux":
            raise SandboxError("The bwrap sandbox needs Linux", "Use `--sandbox docker`.")
        # A relative entry of PATH would find a program of the repository's.
        found = shutil.which("bwrap", path=os.pathsep.join(filter(os.path.isabs, os.get_exec_path())))
        if not found:
            raise SandboxError("There is no `bwrap` on PATH", _INSTALL)
        return found

    def version(self) -> str:
        """Raises a `SandboxError` if bubblewrap is missing or too old."""
        try:
            said = subprocess.run([self.program, "--version"], capture_output=True, check=False).stdout
        except OSError as error:
            raise SandboxError(f"Cannot run {self.program}: {error.strerror}", _INSTALL) from error
        version = said.decode(errors="replace").strip()
        if _release(version) < _OLDEST:
            raise SandboxError(f"{self.program} is too old: {version or 'it names no version'}", _INSTALL)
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
        info: int | None = None,
    ) -> "subprocess.Popen[bytes]":
        """Start `command` in `/workspace`, which `mounts` must give. PATH is the view's, unless `environment` has one.

        It is killed, with all that it started, when the process that is returned ends, or the calling *thread* does.
        `stdin` and `output` are as `subprocess` takes them. bwrap describes the sandbox in JSON to the file `info`.
        """
        try:
            with _Inputs() as inputs:
                arguments = self._arguments(inputs, environment, mounts, network)
                if info is not None:
                    inputs.descriptors.append(info)
                    arguments += ["--info-fd", str(info)]
                # In a file, because every user can read a command line, and so can the sandbox.
                packed = inputs.holding(b"".join(os.fsencode(each) + b"\0" for each in arguments))
                inside = [*self._limited(), *_with_default_signals(), *command]
                return subprocess.Popen(
                    [*_as_owner(inputs.staged), self.program, "--args", packed, "--", *inside],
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
        self, inputs: _Inputs, environment: Mapping[str, str], mounts: Sequence[Mount], network: bool
    ) -> list[str]:
        arguments = [*_ISOLATION, "--seccomp", inputs.holding(system_call_filter()), "--proc", "/proc", "--dev", "/dev"]
        sizes = {"/tmp": self.limits.tmp_mb, "/dev/shm": 64, RUNNER_DIR: self.limits.memory_mb}
        for folder, megabytes in sizes.items():
            arguments += ["--perms", "1777", "--size", str(megabytes << 20), "--tmpfs", folder]
        arguments += self.view.arguments(inputs.reach)
        for path, text in _identity().items():
            if not (network and path in _NAME_SERVICE):
                arguments += ["--perms", "0644", "--file", inputs.holding(text.encode()), path]
        if network:
            arguments += [word for path in _NAME_SERVICE for word in ("--ro-bind-try", path, path)]
        else:
            arguments.append("--unshare-net")
        if os.path.exists("/proc/keys"):
            arguments += ["--ro-bind", "/dev/null", "/proc/keys"]
        for mount in mounts:
            arguments += ["--bind" if mount.writable else "--ro-bind", inputs.reach(mount.source), mount.target]
        for name, value in {"PATH": self.view.path, **environment}.items():
            arguments += ["--setenv", name, value]
        return [*arguments, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/workspace"]

    def _limited(self) -> list[str]:
        """Runs inside the user namespace, where only the sandbox's own processes count."""
        # Not the address space, of which Go, Node and Java reserve far more than they use.
        wanted = {"core": (resource.RLIMIT_CORE, 0), "data": (resource.RLIMIT_DATA, self.limits.memory_mb << 20)}
        if _release(platform.release()) >= (5, 14):  # earlier kernels count all of the user's processes
            wanted["nproc"] = (resource.RLIMIT_NPROC, self.limits.processes)
        limits = [f"--{name}={_within(resource.getrlimit(kind)[1], most)}" for name, (kind, most) in wanted.items()]
        cores = list(os.sched_getaffinity(0))
        chosen = random.sample(cores, min(len(cores), math.ceil(self.limits.cpus)))
        return ["prlimit", *limits, "--", "taskset", "-c", ",".join(map(str, chosen))]


def start_failure(said: str) -> SandboxError:
    """What to raise when the jail gave these words instead of starting its command."""
    if re.search(r"namespace|[ug]id map|RTM_NEW|unshare|mount proc|userns", said):
        remedy = (
            "Allow user namespaces (sysctl user.max_user_namespaces and kernel.unprivileged_userns_clone, "
            "an AppArmor profile for bwrap on Ubuntu, or the options of the container you are in), "
            "or use `--sandbox docker`."
        )
    else:
        remedy = "Check `toolchains` in config.toml, and that util-linux is installed."
    return SandboxError(f"bubblewrap cannot make a sandbox: {said}", remedy)


def _as_owner(staged: Sequence[str]) -> list[str]:
    """Each program here replaces itself with the next, so that bwrap is still our child."""
    if os.getuid():
        return []
    uid, gid = unprivileged_owner()
    leave = ["setpriv", f"--reuid={uid}", f"--regid={gid}", "--clear-groups", "--"]
    return ["unshare", "--mount", "--propagation", "private", "sh", "-c", _LEAVE_ROOT, "sh", *staged, "--", *leave]


def _with_default_signals() -> list[str]:
    """`nohup` and a script's `&` leave signals ignored, which no shell can undo. An old `env` lacks the option."""
    inherited = map(signal.getsignal, (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM))
    return ["env", "--default-signal"] if signal.SIG_IGN in inherited else []


def _identity() -> dict[str, str]:
    uid, gid = unprivileged_owner()
    return {
        "/etc/passwd": f"sandbox:x:{uid}:{gid}::/tmp:/bin/sh\n",
        "/etc/group": f"sandbox:x:{gid}:\n",
        "/etc/hosts": "127.0.0.1 localhost\n::1 localhost\n",
    }


def _release(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)[:2]))


def _within(ceiling: int, wanted: int) -> int:
    """A negative ceiling is none."""
    return wanted if ceiling < 0 else min(ceiling, wanted)
