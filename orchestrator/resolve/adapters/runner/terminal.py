"""Runs a person's shell in a sandbox, whichever kind of sandbox provides the pseudo-terminal."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from resolve.adapters.runner.launch import RUNNER_DIR
from resolve.core.environment import SERVICE_CONTROL

# The script waits for a line, so that it has its size before it draws and prints nothing before anyone listens.
_SCRIPT = """read -r _
if [ -r /opt/resolve/enter.sh ]; then
    (trap "export -p >$1/terminal" EXIT; . /opt/resolve/enter.sh) </dev/null >/dev/null 2>&1
    [ ! -r "$1/terminal" ] || . "$1/terminal"
fi
[ ! -r "$3" ] || /bin/sh "$3" start
cd /workspace
unset RUNNER NO_COLOR PAGER GIT_PAGER EDITOR GIT_EDITOR
command -v less >/dev/null || export PAGER=cat
export TERM="$2"
if command -v tput >/dev/null && ! tput longname >/dev/null 2>&1; then TERM=xterm-256color; fi
command -v bash >/dev/null || exec sh -i
printf '%s\\n' 'PS1="sandbox:\\w\\$ "' 'alias ls="ls --color=auto" grep="grep --color=auto"' >"$1/bashrc"
exec bash --rcfile "$1/bashrc" -i
"""


def shell_command(term: str) -> list[str]:
    return ["sh", "-c", _SCRIPT, "sh", RUNNER_DIR, term, SERVICE_CONTROL]


@dataclass(frozen=True)
class StreamTerminal:
    """Implements `Terminal` over the streams of a `shell_command`. `set_size` and `end` may block."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    set_size: Callable[[int, int], None]
    end: Callable[[], None]

    async def start(self, columns: int, rows: int) -> "StreamTerminal":
        """Sets the size and then sends the line that the shell waits for."""
        await self.resize(columns, rows)
        await self.write(b"\n")
        return self

    async def read(self) -> bytes:
        with suppress(OSError):  # this is how a pseudo-terminal reports that its other side has closed
            return await self.reader.read(1 << 16)
        return b""

    async def write(self, keys: bytes) -> None:
        if not self.writer.is_closing():
            with suppress(OSError):
                self.writer.write(keys)
                await self.writer.drain()

    async def resize(self, columns: int, rows: int) -> None:
        if not self.writer.is_closing():
            await asyncio.to_thread(self.set_size, columns, rows)

    async def close(self) -> None:
        if not self.writer.is_closing():
            self.writer.transport.abort()
        await asyncio.to_thread(self.end)
