"""Runs scripts in a sandbox, through its runner's stdin and stdout."""

import asyncio
import re
import secrets
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from resolve.core.command_output import Capture, OnBytes, Output
from resolve.core.errors import SandboxError, SandboxLostError
from resolve.core.ports import KEEP_BYTES, Terminal
from resolve.core.text import decode_escaped

_NEEDS_ESCAPE = re.compile(rb"[^ -\[\]-~]|^ | $")
_ENDING = re.compile(rb"(\d{1,3})(m?)\n")
_MAX_ENDING_BYTES = len(b">255m\n")

_START_SECONDS = 60
_STOP_SECONDS = 10

Receive = Callable[[asyncio.StreamReader], Awaitable[bytes]]
"""Returns the next chunk of the runner's output, and raises `EOFError` at its end."""

OpenTerminal = Callable[[str, int, int], Awaitable[Terminal]]


class RunnerExchange:
    """One request to the runner, and its reply as that arrives in chunks. `runner.sh` describes the protocol."""

    def __init__(
        self, script: str, stdin: bytes, keep: int, quick: bool = False, on_bytes: OnBytes | None = None
    ) -> None:
        self.mark = secrets.token_hex(12).encode()
        escaped = _NEEDS_ESCAPE.sub(lambda found: b"\\0%03o" % found[0][0], script.encode(errors="surrogateescape"))
        self.request = b"%s %s %d %s\n%s" % (b"quick" if quick else b"run", self.mark, len(stdin), escaped, stdin)
        self._capture = Capture(keep)
        self._on_bytes = on_bytes
        self._pending = b""
        self.begun = False
        self.exit_code: int | None = None
        self._out_of_memory = False

    def feed(self, data: bytes) -> None:
        """Takes the next chunk of the runner's stdout. `exit_code` is set once the reply is complete."""
        if self.exit_code is not None:
            return
        self._pending += data
        if not self.begun:
            _, opening, rest = self._pending.partition(self.mark + b"<")
            self.begun = bool(opening)
            self._pending = rest if opening else self._pending[-len(self.mark) :]
            if not opening:
                return
        end, ending = self._find_end()
        if ending:
            self.exit_code, self._out_of_memory = int(ending[1]), bool(ending[2])
        elif self._on_bytes:
            end = self._find_possible_end(end)
        self._capture.add(self._pending[:end])
        if self._on_bytes and end:
            self._on_bytes(self._pending[:end])
        self._pending = self._pending[end:]

    def output(self, timed_out: bool) -> Output:
        output = self._capture.output(None if timed_out else self.exit_code)
        return replace(output, out_of_memory=True) if self._out_of_memory else output

    def _find_end(self) -> tuple[int, re.Match[bytes] | None]:
        """Returns how much of the pending data is certainly output, and the reply's ending if it has come.

        A script can learn the mark, so the mark alone does not end a reply.
        """
        closing = self.mark + b">"
        position = self._pending.find(closing)
        while position >= 0:
            ending = _ENDING.match(self._pending, position + len(closing))
            if ending:
                return position, ending
            position = self._pending.find(closing, position + 1)
        return max(len(self._pending) - len(self.mark) - _MAX_ENDING_BYTES, 0), None

    def _find_possible_end(self, start: int) -> int:
        """Returns the first position from `start` on where the ending may begin, so that no output waits needlessly."""
        positions = range(start, len(self._pending) + 1)
        return next(each for each in positions if self.mark.startswith(self._pending[each : each + len(self.mark)]))


async def _read_chunk(reader: asyncio.StreamReader) -> bytes:
    if data := await reader.read(1 << 18):
        return data
    raise EOFError


class RunnerSandbox:
    """Runs one script at a time. Cancelling one ends the sandbox, and with it everything that the script started."""

    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        remove: Callable[[], None],
        receive: Receive,
        open_terminal: OpenTerminal,
    ) -> None:
        self._reader, self._writer, self._remove, self._receive = reader, writer, remove, receive
        self._lock, self._open_terminal = asyncio.Lock(), open_terminal
        self._terminals: list[Terminal] = []

    @classmethod
    async def attach(
        cls,
        stream: socket.socket,
        remove: Callable[[], None],
        start_error: Callable[[str], SandboxError],
        open_terminal: OpenTerminal,
        receive: Receive = _read_chunk,
    ) -> "RunnerSandbox":
        """Returns a sandbox once the runner on `stream` is ready.

        If it never is, raises what `start_error` makes of the output that came instead. `remove` must block until the
        sandbox is gone.
        """
        sandbox = cls(*await asyncio.open_connection(sock=stream, limit=1 << 18), remove, receive, open_terminal)
        try:
            await sandbox._wait_until_ready(start_error)
        except BaseException:
            await sandbox.close()
            raise
        return sandbox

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
        async with self._lock:
            if self._writer.is_closing():
                raise SandboxLostError(command_had_begun=False)
            try:
                return await self._exchange(RunnerExchange(script, stdin, keep, quick, on_bytes), timeout)
            except BaseException:
                self._writer.transport.abort()  # with half a reply unread, no later one could be trusted
                raise

    async def terminal(self, term: str, columns: int, rows: int) -> Terminal:
        terminal = await self._open_terminal(term, columns, rows)
        self._terminals.append(terminal)
        return terminal

    async def write_back(self, caches: bool = False) -> None:
        """Does nothing: the folder is mounted, so it is always up to date."""

    async def close(self) -> None:
        self._writer.transport.abort()
        while self._terminals:
            await self._terminals.pop().close()
        await asyncio.to_thread(self._remove)

    async def _wait_until_ready(self, start_error: Callable[[str], SandboxError]) -> None:
        output = b""
        with suppress(OSError, EOFError):
            async with asyncio.timeout(_START_SECONDS):
                while not output.endswith(b"ready\n"):
                    output = (output + await self._receive(self._reader))[-300:]
                return
        raise start_error(decode_escaped(output) or "it did not start")

    async def _exchange(self, exchange: RunnerExchange, timeout: float) -> Output:
        self._writer.write(exchange.request)
        timed_out = asyncio.Event()
        stop = asyncio.create_task(self._stop_after(timeout, timed_out))
        try:
            async with asyncio.timeout(timeout + _STOP_SECONDS):
                while exchange.exit_code is None:
                    exchange.feed(await self._receive(self._reader))
        except (OSError, EOFError) as error:
            raise SandboxLostError(exchange.begun) from error
        finally:
            stop.cancel()
        self._writer.write(b"done\n")
        return exchange.output(timed_out.is_set())

    async def _stop_after(self, timeout: float, timed_out: asyncio.Event) -> None:
        """Asks the runner to stop the script after `timeout`, repeatedly: the first request may arrive before it
        begins.
        """
        await asyncio.sleep(timeout)
        timed_out.set()
        while True:
            self._writer.write(b"stop\n")
            await asyncio.sleep(0.5)
