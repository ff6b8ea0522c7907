"""Reaches an engine behind ssh or TLS through plain local sockets, so that an attached stream is one too."""

import asyncio
import shlex
import socket
import ssl
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import SplitResult, unquote

from docker.errors import DockerException
from docker.transport.unixconn import UnixHTTPAdapter
from urllib3 import HTTPConnectionPool
from urllib3.connection import HTTPConnection

from resolve.core.text import decode_escaped

_CONNECT_SECONDS = 30

Forwarder = Callable[[socket.socket], str]
"""Joins a socket to the engine until either side ends. Returns an error message, or an empty string."""


class TunnelError(DockerException):
    """The tunnel failed. The message is that of ssh or of the TLS library."""


class Tunnel(UnixHTTPAdapter):
    """An HTTP adapter that reaches the engine through a forwarder. Requests share one pool to save handshakes."""

    def __init__(self, forward: Forwarder, connections: int) -> None:
        super().__init__("http+unix://")
        self._forward, self._failure = forward, ""
        self._pool = HTTPConnectionPool("localhost", maxsize=connections)
        dial = self._dial

        class _TunnelConnection(HTTPConnection):
            def connect(self) -> None:
                self.sock = dial()

        self._pool.ConnectionCls = _TunnelConnection

    def get_connection(self, url: Any, proxies: Any = None) -> Any:
        return self._pool

    def send(self, *arguments: Any, **options: Any) -> Any:
        try:
            return super().send(*arguments, **options)
        except OSError as error:
            if self._failure:
                raise TunnelError(self._failure) from error
            raise

    def close(self) -> None:
        self._pool.close()

    def _dial(self) -> socket.socket:
        near, far = socket.socketpair()
        threading.Thread(target=self._serve, args=(far,), daemon=True).start()
        return near

    def _serve(self, far: socket.socket) -> None:
        with far:  # closed last, so that the failure is set before the other end sees the close
            try:
                self._failure = self._forward(far)
            except OSError as error:
                self._failure = str(error) or "it took too long"


def over_ssh(url: SplitResult) -> Forwarder:
    """Returns a forwarder that runs the user's `ssh`.

    It never prompts, and outlives Ctrl-C so that sandboxes can be removed.
    """
    command = ["ssh", "-T", "-o", "BatchMode=yes", "-o", f"ConnectTimeout={_CONNECT_SECONDS}"]
    command += ["-l", unquote(url.username)] if url.username else []
    command += ["-p", str(url.port)] if url.port else []
    remote = ["docker", *(["--host", shlex.quote(f"unix://{url.path}")] if url.path.strip("/") else [])]
    command += ["--", url.hostname or "", *remote, "system", "dial-stdio"]

    def forward(far: socket.socket) -> str:
        end = far.fileno()
        completed = subprocess.run(command, stdin=end, stdout=end, stderr=subprocess.PIPE, start_new_session=True)
        return decode_escaped(completed.stderr[-300:]) if completed.returncode else ""

    return forward


def over_tls(url: SplitResult, context: ssl.SSLContext) -> Forwarder:
    host, port = url.hostname, url.port or 2376

    async def relay(far: socket.socket) -> str:
        async with asyncio.timeout(_CONNECT_SECONDS):
            from_engine, to_engine = await asyncio.open_connection(host, port, ssl=context)
        from_us, to_us = await asyncio.open_connection(sock=far.dup())
        to_us.transport.set_write_buffer_limits(0)
        replies = asyncio.create_task(_copy(from_engine, to_us))
        requests = asyncio.create_task(_copy(from_us, to_engine))
        await asyncio.wait([replies, requests], return_when=asyncio.FIRST_COMPLETED)
        to_engine.transport.abort()
        to_us.transport.abort()
        failure = from_engine.exception()
        return str(failure) if isinstance(failure, ssl.SSLError) else ""

    return lambda far: asyncio.run(relay(far))


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):
        while data := await reader.read(1 << 18):
            writer.write(data)
            await writer.drain()
