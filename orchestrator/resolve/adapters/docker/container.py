"""One running container, spoken to over its attached stdin and stdout."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress

from resolve.adapters.docker.frames import Exchange
from resolve.core.errors import SandboxError, SandboxLostError
from resolve.core.output import Output
from resolve.core.ports import KEEP_BYTES
from resolve.core.text import readable

_START_SECONDS = 60
_STOP_SECONDS = 10
_STDOUT = 1


class Container:
    """Runs one script at a time. Cancelling one ends the container, and so all that the script started."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, remove: Callable[[], None]) -> None:
        self._reader, self._writer, self._remove = reader, writer, remove
        self._turn = asyncio.Lock()

    @classmethod
    async def attached(cls, stream: socket.socket, remove: Callable[[], None]) -> "Container":
        return cls(*await asyncio.open_connection(sock=stream, limit=1 << 18), remove)

    async def wait_until_ready(self, image: str) -> None:
        said = b""
        with suppress(OSError, asyncio.IncompleteReadError):
            async with asyncio.timeout(_START_SECONDS):
                while not said.endswith(b"ready\n"):
                    said += (await self._frame())[1]
                return
        raise SandboxError(
            f"The image {image} cannot be a sandbox: {readable(said[-300:]) or 'it did not start'}",
            "Use an image that has `sh`, `cat`, `head` and `mkfifo`.",
        )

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

    async def close(self) -> None:
        self._writer.transport.abort()
        await asyncio.to_thread(self._remove)

    async def _carry_out(self, exchange: Exchange, timeout: float) -> Output:
        self._writer.write(exchange.request)
        stop = asyncio.create_task(self._stop_after(timeout, timed_out := asyncio.Event()))
        try:
            async with asyncio.timeout(timeout + _STOP_SECONDS):
                while exchange.exit_code is None:
                    channel, data = await self._frame()
                    if channel == _STDOUT:
                        exchange.feed(data)
        except (OSError, asyncio.IncompleteReadError) as error:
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

    async def _frame(self) -> tuple[int, bytes]:
        header = await self._reader.readexactly(8)
        return header[0], await self._reader.readexactly(int.from_bytes(header[4:]))
