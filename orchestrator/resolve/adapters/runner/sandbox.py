"""One running sandbox, spoken to over its runner's stdin and stdout."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress

from resolve.adapters.runner.frames import Exchange
from resolve.core.errors import SandboxError, SandboxLostError
from resolve.core.output import Output
from resolve.core.ports import KEEP_BYTES, Terminal
from resolve.core.text import decode_escaped

_START_SECONDS = 60
_STOP_SECONDS = 10

Receive = Callable[[asyncio.StreamReader], Awaitable[bytes]]
"""Gives the next piece of the runner's output, and raises `EOFError` at its end."""

OpenTerminal = Callable[[str, int, int], Awaitable[Terminal]]


async def _unframed(reader: asyncio.StreamReader) -> bytes:
    if data := await reader.read(1 << 18):
        return data
    raise EOFError


class RunnerSandbox:
    """Runs one script at a time. Cancelling one ends the sandbox, and so all that the script started."""

    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        remove: Callable[[], None],
        receive: Receive,
        open_terminal: OpenTerminal,
    ) -> None:
        self._reader, self._writer, self._remove, self._receive = reader, writer, remove, receive
        self._turn, self._open_terminal = asyncio.Lock(), open_terminal
        self._terminals: list[Terminal] = []

    @classmethod
    async def attached(
        cls,
        stream: socket.socket,
        remove: Callable[[], None],
        unfit: Callable[[str], SandboxError],
        open_terminal: OpenTerminal,
        receive: Receive = _unframed,
    ) -> "RunnerSandbox":
        """Returns once the runner on `stream` is ready, or raises what `unfit` makes of the words that came instead.

        `remove` blocks until the sandbox is gone.
        """
        sandbox = cls(*await asyncio.open_connection(sock=stream, limit=1 << 18), remove, receive, open_terminal)
        try:
            await sandbox._wait_until_ready(unfit)
        except BaseException:
            await sandbox.close()
            raise
        return sandbox

    async def run(
        self, script: str, timeout: float, *, stdin: bytes = b"", keep: int = KEEP_BYTES, quick: bool = False
    ) -> Output:
        async with self._turn:
            if self._writer.is_closing():
                raise SandboxLostError(command_had_begun=False)
            try:
                return await self._carry_out(Exchange(script, stdin, keep, quick), timeout)
            except BaseException:
                self._writer.transport.abort()  # with half a reply unread, no later one could be trusted
                raise

    async def terminal(self, term: str, columns: int, rows: int) -> Terminal:
        self._terminals.append(terminal := await self._open_terminal(term, columns, rows))
        return terminal

    async def write_back(self, caches: bool = False) -> None:
        """The folder is mounted, so it is up to date."""

    async def close(self) -> None:
        self._writer.transport.abort()
        while self._terminals:
            await self._terminals.pop().close()
        await asyncio.to_thread(self._remove)

    async def _wait_until_ready(self, unfit: Callable[[str], SandboxError]) -> None:
        said = b""
        with suppress(OSError, EOFError):
            async with asyncio.timeout(_START_SECONDS):
                while not said.endswith(b"ready\n"):
                    said = (said + await self._receive(self._reader))[-300:]
                return
        raise unfit(decode_escaped(said) or "it did not start")

    async def _carry_out(self, exchange: Exchange, timeout: float) -> Output:
        self._writer.write(exchange.request)
        stop = asyncio.create_task(self._stop_after(timeout, timed_out := asyncio.Event()))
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
        """Asks until the reply comes: the first request can find a script that has not yet begun."""
        await asyncio.sleep(timeout)
        timed_out.set()
        while True:
            self._writer.write(b"stop\n")
            await asyncio.sleep(0.5)
