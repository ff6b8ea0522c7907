"""One server, held open by a task of its own, so that however the SDK fails it takes nothing else with it."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, TextIO

import anyio
import httpx2
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from pydantic import ValidationError

from resolve.adapters.mcp.content import text_of
from resolve.adapters.mcp.schemas import usable
from resolve.core.mcp_server import McpServer
from resolve.core.text import decode_escaped
from resolve.core.tool import ToolError

_TAIL_BYTES, _PARTING_SECONDS = 4096, 3
_UNKNOWN = "The outcome of this call is unknown."

for _name in ("mcp", "client"):  # or the SDK prints a traceback for each stray line of a server's
    logging.getLogger(_name).addHandler(logging.NullHandler())


class Connection:
    """Begins to connect at once. `warn` gets the end of a sentence that begins with the server's name."""

    def __init__(self, server: McpServer, warn: Callable[[str], None]) -> None:
        self.tools: list[types.Tool] = []
        self.has_opened = False
        self._server, self._warn = server, warn
        self._client: Client | None = None
        self._stderr, self._refusal = b"", ""
        self._settled, self._leaving, self._scope = asyncio.Event(), asyncio.Event(), anyio.CancelScope()
        self._timer = asyncio.get_running_loop().call_later(server.start_timeout, self._time_out)
        self._task = asyncio.create_task(self._hold())

    @property
    def is_open(self) -> bool:
        return self._client is not None and not self._leaving.is_set()

    async def settled(self) -> None:
        """Until it is open or has failed, which is within `start_timeout`."""
        await self._settled.wait()

    async def call(self, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        """The answer, and whether the server calls it an error. With no answer, raises a `ToolError`."""
        assert self._client
        seconds = self._server.call_timeout
        try:
            with anyio.fail_after(seconds):  # the SDK's own limit covers only one of a call's requests
                result = await self._client.call_tool(name, arguments)
            return text_of(result), result.is_error
        except TimeoutError:
            self._warn(f"did not answer a call of {name} within {seconds:g} s (`call_timeout`)")
            raise ToolError(f"The server did not answer within {seconds:g} s. {_UNKNOWN}") from None
        except (ConnectionClosedError, SessionNotFoundError):
            await self.close()
            self._warn(f"went away during a call of {name}{self._last_words()}")
            raise ToolError(f"The server went away, and the next call connects anew. {_UNKNOWN}") from None
        except MCPError as error:
            return f"Error: {error}", True
        except Exception as error:
            raise ToolError(f"The server's answer is of no use: {self._why(error)}. {_UNKNOWN}") from None

    async def close(self) -> None:
        """When this returns, a child process has ended."""
        self._timer.cancel()
        if not self._leaving.is_set():
            self._scope.deadline = anyio.current_time() + (_PARTING_SECONDS if self._client else 0)
            self._leaving.set()
        await asyncio.shield(self._task)  # only the scope may cancel it, or the SDK would leave the child behind

    def _time_out(self) -> None:
        self._warn(f"did not start within {self._server.start_timeout:g} s (`start_timeout`){self._last_words()}")
        self._leaving.set()
        self._scope.cancel()
        self._settled.set()

    async def _hold(self) -> None:
        try:
            with self._scope:
                async with Client(
                    self._over_http() if self._server.url else self._over_stdio(),
                    middleware=[self._mend_listing],
                    message_handler=self._hear,
                    validate_tool_results=False,
                ) as client:
                    await self._list_tools(client)
                    self._timer.cancel()
                    self._client, self.has_opened = client, True
                    self._settled.set()
                    await self._leaving.wait()
        except Exception as error:
            if not self._leaving.is_set():
                self._warn(f"{'failed' if self.has_opened else 'did not start'}: {self._why(error)}")
        finally:
            self._timer.cancel()
            self._leaving.set()
            self._settled.set()

    async def _list_tools(self, client: Client) -> None:
        cursors: list[str | None] = [None]
        while client.server_capabilities.tools is not None:
            page = await client.list_tools(cursor=cursors[-1])
            self.tools += page.tools
            if not page.next_cursor or page.next_cursor in cursors:
                break
            cursors.append(page.next_cursor)

    async def _mend_listing(self, message: Any, call_next: Callable[[Any], Awaitable[Any]]) -> Any:
        """The SDK refuses a whole list for one tool that breaks the rules."""
        answer = await call_next(message)
        if message.method != "tools/list" or not isinstance(answer.get("tools"), list):
            return answer
        return answer | {"tools": [*filter(None, map(self._mended, answer["tools"]))]}

    def _mended(self, tool: Any) -> dict[str, Any] | None:
        if not (isinstance(tool, dict) and isinstance(name := tool.get("name"), str)):
            self._warn("lists a tool with no name, which is left out")
            return None
        if self._server.tools is not None and name not in self._server.tools:
            return None
        try:
            schema = usable(tool.get("inputSchema"))
        except ValueError as error:
            self._warn(f"lists the tool {name[:100]!r}, which is left out: {error}")
            return None
        hints, description = tool.get("annotations"), str(tool.get("description") or "")
        marks = {"readOnlyHint": isinstance(hints, dict) and hints.get("readOnlyHint") is True}
        return {"name": name, "description": description, "inputSchema": schema, "annotations": marks}

    async def _hear(self, message: object) -> None:
        if isinstance(message, Exception):
            self._warn("sends what is not MCP, which is ignored")

    @asynccontextmanager
    async def _over_http(self) -> AsyncIterator[Any]:
        async def note_refusal(response: httpx2.Response) -> None:
            if response.request.method == "POST":
                self._refusal = f"HTTP {response.status_code}" if response.status_code >= 300 else ""

        server = self._server
        async with (
            httpx2.AsyncClient(headers=server.headers, timeout=None, event_hooks={"response": [note_refusal]}) as http,
            streamable_http_client(server.url or "", http_client=http, keep_open_on_network_error=True) as streams,
        ):
            yield streams

    @asynccontextmanager
    async def _over_stdio(self) -> AsyncIterator[Any]:
        """Not in the repository unless asked: from there, `python -m` and `npx` would run its files on the host."""
        server = self._server
        command, folder = os.path.expanduser(server.command or ""), os.path.expanduser(server.cwd or "~")
        if not server.cwd and not os.path.isdir(folder):
            folder = "/"
        parameters = StdioServerParameters(command=command, args=list(server.args), env=server.env, cwd=folder)
        with self._keeping_the_tail() as stderr:
            async with stdio_client(parameters, stderr) as streams:
                yield streams

    @contextmanager
    def _keeping_the_tail(self) -> Iterator[TextIO]:
        """A pipe that never fills."""
        loop, (reading, writing) = asyncio.get_running_loop(), os.pipe()

        def drain() -> None:
            with suppress(BlockingIOError):
                self._stderr = (self._stderr + os.read(reading, 1 << 16))[-_TAIL_BYTES:]

        os.set_blocking(reading, False)
        loop.add_reader(reading, drain)
        with open(writing, "w") as stderr:
            try:
                yield stderr
            finally:
                loop.remove_reader(reading)
                drain()
                os.close(reading)

    def _why(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, OSError) and error.filename:
            return f"{error.strerror}: {error.filename}"
        if self._refusal:
            return f"it answered {self._refusal}"
        if isinstance(error, ConnectionClosedError) and not self._server.url:
            return f"it exited{self._last_words()}"
        if isinstance(error, ValidationError):
            return f"it breaks the protocol at `{'.'.join(map(str, error.errors()[0]['loc']))}`"
        cause = error.__cause__ if isinstance(error, ConnectionClosedError) and error.__cause__ else error
        if isinstance(cause, httpx2.LocalProtocolError | UnicodeError):  # which would quote the header
            return "a value in `headers` or `env` holds a character that cannot be sent"
        return str(cause) or type(cause).__name__

    def _last_words(self) -> str:
        line = decode_escaped(self._stderr).strip().rpartition("\n")[2]
        return f", saying: {line}" if line else ""
