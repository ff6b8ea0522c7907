"""Starts the runner under bubblewrap."""

import asyncio
import os
import re
import signal
import socket
import subprocess
import tempfile
import termios
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from resolve.adapters.bwrap.jail import Jail, Mount, start_failure
from resolve.adapters.runner.launch import ENVIRONMENT, RUNNER_COMMAND, runner_environment, unprivileged_owner
from resolve.adapters.runner.sandbox import RunnerSandbox
from resolve.adapters.runner.terminal import StreamTerminal, shell_command
from resolve.core.command_output import OnBytes, Output
from resolve.core.errors import SandboxError
from resolve.core.ports import KEEP_BYTES, Progress
from resolve.core.toolchains import TOOLCHAINS_FOLDER

HOST = "host"
SETUP_MOUNT_POINT = "/opt/resolve"
TOOLCHAIN_LISTING = "toolchains.txt"
_ALLOCATION_ERROR = re.compile(
    rb"(?m)(?:^|^E +| - )[\w.]*MemoryError(?::|$)|: memory exhausted|Cannot allocate memory$|heap out of memory$"
    rb"|^fatal error: .*(?:out of|cannot allocate) memory|^memory allocation of \d+ bytes failed|: +std::bad_alloc$"
)
_SEARCHED_BYTES = 1 << 18


class _JailedSandbox(RunnerSandbox):
    """A sandbox whose memory limit kills nothing. It refuses an allocation, which only the program can report."""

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
        output = await super().run(script, timeout, stdin=stdin, keep=keep, quick=quick, on_bytes=on_bytes)
        if not quick and output.exit_code and _ALLOCATION_ERROR.search(output.data[-_SEARCHED_BYTES:]):
            return replace(output, out_of_memory=True)
        return output


class BwrapSandboxes:
    """Implements `Sandboxes` with bubblewrap.

    The host's programs are the only image. Any other name is that of a saved set-up, which is a folder in `kept`.
    """

    def __init__(self, jail: Jail, kept: Path) -> None:
        self.jail, self.kept = jail, kept

    @property
    def owner(self) -> tuple[int, int]:
        return unprivileged_owner()

    def prepare(self, image: str | None, progress: Progress) -> str:
        self.jail.version()
        if image not in (None, HOST) and not self.has(str(image)):
            raise SandboxError(f"The set-up {image} is gone", "Run again.")
        return image or HOST

    async def start(
        self, image: str, folder: Path, run_id: str, role: str, writable: bool, hosts: Mapping[str, str] | None = None
    ) -> RunnerSandbox:
        mounts = [Mount(folder, "/workspace", writable)]
        if image != HOST:
            mounts.append(Mount(self.kept / image / "files", SETUP_MOUNT_POINT, writable=False))
            mounts += self.toolchain_mounts(self.toolchains_of(image))
        return await self.start_with(mounts, hosts=hosts)

    def toolchains_of(self, image: str) -> list[str]:
        """Returns the names of the toolchains that a saved set-up uses."""
        listing = self.kept / image / TOOLCHAIN_LISTING
        return listing.read_text().split() if listing.exists() else []

    def toolchain_mounts(self, names: Sequence[str]) -> list[Mount]:
        return [Mount(self.toolchain_folder(name) / "files", f"{TOOLCHAINS_FOLDER}/{name}") for name in names]

    def toolchain_folder(self, name: str) -> Path:
        return self.kept / "toolchains" / name

    def has(self, image: str) -> bool:
        """Tells whether a saved set-up is there, with all of its toolchains."""
        return all(map(Path.is_dir, [self.kept / image, *map(self.toolchain_folder, self.toolchains_of(image))]))

    async def start_with(
        self, mounts: Sequence[Mount], network: bool = False, hosts: Mapping[str, str] | None = None
    ) -> RunnerSandbox:
        ours, theirs = socket.socketpair()
        info = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            # This runs on the event loop's thread, because the sandbox dies with the thread that starts it.
            with theirs:
                end, info_descriptor = theirs.fileno(), info.fileno()
                process = self.jail.spawn(
                    RUNNER_COMMAND,
                    runner_environment(),
                    mounts,
                    stdin=end,
                    output=end,
                    network=network,
                    hosts=hosts,
                    info=info_descriptor,
                )
        except BaseException:
            ours.close()
            info.close()
            raise
        terminal = partial(self._open_terminal, mounts, hosts)
        return await _JailedSandbox.attach(ours, partial(_remove, process, info), start_failure, terminal)

    async def _open_terminal(
        self, mounts: Sequence[Mount], hosts: Mapping[str, str] | None, term: str, columns: int, rows: int
    ) -> StreamTerminal:
        """Opens a shell in a second jail with the same mounts, since nothing can join a running one.

        The pseudo-terminal is a new one, and never the user's own.
        """
        ours, theirs = os.openpty()
        with ExitStack() as on_failure, open(theirs, "rb", 0):
            output, keys = (on_failure.enter_context(open(end, "r+b", 0)) for end in (ours, os.dup(ours)))
            info = on_failure.enter_context(tempfile.TemporaryFile())
            os.fchown(theirs, self.owner[0], -1)
            command = ["setsid", "--wait", "--ctty", *shell_command(term)]
            process = self.jail.spawn(
                command, ENVIRONMENT, mounts, stdin=theirs, output=theirs, hosts=hosts, info=info.fileno()
            )
            on_failure.pop_all()
        loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()
        await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), output)
        pipe = await loop.connect_write_pipe(lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), keys)

        def set_size(columns: int, rows: int) -> None:
            with suppress(termios.error, ValueError):  # it has just ended
                termios.tcsetwinsize(keys, (rows, columns))

        writer = asyncio.StreamWriter(*pipe, None, loop)
        return await StreamTerminal(reader, writer, set_size, partial(_remove, process, info)).start(columns, rows)

    def sweep(self, is_live: Callable[[str], bool], dry_run: bool = False) -> list[str]:
        """Removes nothing: the kernel ends a sandbox with its owner, so none is ever left."""
        return []

    def evict(self, run_id: str) -> None:
        """Does nothing: only a frozen owner still has sandboxes, and they are its own children."""

    def forget(self, dry_run: bool = False) -> list[str]:
        """Removes nothing: set-ups are folders of the home, which are cleaned like any other."""
        return []


def _remove(process: "subprocess.Popen[bytes]", info: IO[bytes]) -> None:
    """Kills a jail, and returns once nothing in it can write. The first process of a namespace is the last to end."""
    if process.returncode is not None:
        return
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    with info:
        info.seek(0)
        first = re.search(rb'"child-pid": *(\d+)', info.read())
    deadline = time.monotonic() + 5
    while first and _is_running(int(first[1])) and time.monotonic() < deadline:
        time.sleep(0.002)


def _is_running(pid: int) -> bool:
    try:
        return not Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].startswith(b"Z")
    except OSError:
        return False
