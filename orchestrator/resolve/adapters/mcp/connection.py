"""Connects to one MCP server, and turns its tools' results into text.

A task of its own holds the connection open, so that no failure of the SDK takes anything else with it.
"""

import asyncio
import json
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, TextIO

import anyio
import httpx2
from mcp import Client, MCPError, StdioServerParameters, stdio_client, types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError
from pydantic import ValidationError

from resolve.adapters.http_clients import is_certificate_error, proxy_for, tls_context
from resolve.adapters.mcp.schemas import normalize_schema
from resolve.core.mcp_settings import McpServer
from resolve.core.text import decode_escaped
from resolve.core.tool import ToolError

_TAIL_BYTES, _CLOSE_SECONDS = 4096, 3
_OUTCOME_UNKNOWN = "The outcome of this call is unknown."

for _name in ("mcp", "client"):  # otherwise the SDK prints a traceback for each stray line from a server
    logging.getLogger(_name).addHandler(logging.NullHandler())


class McpConnection:
    """A connection that starts to open at once.

    `warn` gets the end of a sentence that begins with the server's name.
    """

    def __init__(self, server: McpServer, warn: Callable[[str], None]) -> None:
        self.tools: list[types.Tool] = []
        self.has_opened = False
        self._server, self._warn = server, warn
        self._client: Client | None = None
        self._stderr, self._refusal = b"", ""
        self._has_started_or_failed, self._closing, self._scope = asyncio.Event(), asyncio.Event(), anyio.CancelScope()
        self._timer = asyncio.get_running_loop().call_later(server.start_timeout, self._time_out)
        self._task = asyncio.create_task(self._run())

    @property
    def is_open(self) -> bool:
        return self._client is not None and not self._closing.is_set()

    async def wait_for_start(self) -> None:
        """Waits until the connection is open or has failed, which takes at most `start_timeout`."""
        await self._has_started_or_failed.wait()

    async def call(self, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
        """Returns a tool's answer, and whether the server calls it an error. Raises a `ToolError` if there is none."""
        assert self._client
        seconds = self._server.call_timeout
        try:
            with anyio.fail_after(seconds):  # the SDK's own limit covers only one of a call's requests
                result = await self._client.call_tool(name, arguments)
            return _result_text(result), result.is_error
        except TimeoutError:
            self._warn(f"did not answer a call of {name} within {seconds:g} s (`call_timeout`)")
            raise ToolError(f"The server did not answer within {seconds:g} s. {_OUTCOME_UNKNOWN}") from None
        except (ConnectionClosedError, SessionNotFoundError):
            await self.close()
            self._warn(f"went away during a call of {name}{self._stderr_suffix()}")
            raise ToolError(f"The server went away, and the next call connects again. {_OUTCOME_UNKNOWN}") from None
        except MCPError as error:
            return f"Error: {error}", True
        except Exception as error:
            raise ToolError(
                f"The server's answer cannot be used: {self._describe_error(error)}. {_OUTCOME_UNKNOWN}"
            ) from None

    async def close(self) -> None:
        """Closes the connection, and returns once its child process, if any, has ended."""
        self._timer.cancel()
        if not self._closing.is_set():
            self._scope.deadline = anyio.current_time() + (_CLOSE_SECONDS if self._client else 0)
            self._closing.set()
        await asyncio.shield(self._task)  # only the scope may cancel it, or the SDK would leave the child behind

    def _time_out(self) -> None:
        self._warn(f"did not start within {self._server.start_timeout:g} s (`start_timeout`){self._stderr_suffix()}")
        self._closing.set()
        self._scope.cancel()
        self._has_started_or_failed.set()

    async def _run(self) -> None:
        try:
            with self._scope:
                async with Client(
                    self._over_http() if self._server.url else self._over_stdio(),
                    middleware=[self._repair_listing],
                    message_handler=self._on_message,
                    validate_tool_results=False,
                ) as client:
                    await self._list_tools(client)
                    self._timer.cancel()
                    self._client, self.has_opened = client, True
                    self._has_started_or_failed.set()
                    await self._closing.wait()
        except Exception as error:
            if not self._closing.is_set():
                self._warn(f"{'failed' if self.has_opened else 'did not start'}: {self._describe_error(error)}")
        finally:
            self._timer.cancel()
            self._closing.set()
            self._has_started_or_failed.set()

    async def _list_tools(self, client: Client) -> None:
        cursors: list[str | None] = [None]
        while client.server_capabilities.tools is not None:
            page = await client.list_tools(cursor=cursors[-1])
            self.tools += page.tools
            if not page.next_cursor or page.next_cursor in cursors:
                break
            cursors.append(page.next_cursor)

    async def _repair_listing(self, message: Any, call_next: Callable[[Any], Awaitable[Any]]) -> Any:
        """Repairs or drops each listed tool, since the SDK refuses a whole list for one tool that breaks the rules."""
        answer = await call_next(message)
        if message.method != "tools/list" or not isinstance(answer.get("tools"), list):
            return answer
        return answer | {"tools": [*filter(None, map(self._repair_tool, answer["tools"]))]}

    def _repair_tool(self, tool: Any) -> dict[str, Any] | None:
        name = tool.get("name") if isinstance(tool, dict) else None
        if not isinstance(name, str):
            self._warn("lists a tool with no name, which is left out")
            return None
        if self._server.tools is not None and name not in self._server.tools:
            return None
        try:
            schema = normalize_schema(tool.get("inputSchema"))
        except ValueError as error:
            self._warn(f"lists the tool {name[:100]!r}, which is left out: {error}")
            return None
        hints, description = tool.get("annotations"), str(tool.get("description") or "")
        marks = {"readOnlyHint": isinstance(hints, dict) and hints.get("readOnlyHint") is True}
        return {"name": name, "description": description, "inputSchema": schema, "annotations": marks}

    async def _on_message(self, message: object) -> None:
        if isinstance(message, Exception):
            self._warn("sends what is not MCP, which is ignored")

    @asynccontextmanager
    async def _over_http(self) -> AsyncIterator[Any]:
        async def note_refusal(response: httpx2.Response) -> None:
            if response.request.method == "POST" or server.type == "sse":
                self._refusal = f"HTTP {response.status_code}" if response.status_code >= 300 else ""

        server = self._server
        http = httpx2.AsyncClient(
            headers=server.headers,
            timeout=None,
            event_hooks={"response": [note_refusal]},
            proxy=proxy_for(server.url or ""),
            verify=tls_context(),
            trust_env=False,
        )
        if server.type == "sse":  # This transport opens and closes the client itself.
            async with sse_client(server.url or "", httpx_client_factory=lambda *_, **__: http) as streams:
                yield streams
            return
        async with (
            http,
            streamable_http_client(server.url or "", http_client=http, keep_open_on_network_error=True) as streams,
        ):
            yield streams

    @asynccontextmanager
    async def _over_stdio(self) -> AsyncIterator[Any]:
        """Starts the server, outside the repository unless asked: there, `python -m` and `npx` would run its files."""
        server = self._server
        command, folder = os.path.expanduser(server.command or ""), os.path.expanduser(server.cwd or "~")
        if not server.cwd and not os.path.isdir(folder):
            folder = "/"
        parameters = StdioServerParameters(command=command, args=list(server.args), env=server.env, cwd=folder)
        with self._capture_stderr() as stderr:
            async with stdio_client(parameters, stderr) as streams:
                yield streams

    @contextmanager
    def _capture_stderr(self) -> Iterator[TextIO]:
        """Yields a pipe that never fills, and keeps the end of what is written to it."""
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

    def _describe_error(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, OSError) and error.filename:
            return f"{error.strerror}: {error.filename}"
        if self._refusal:
            return f"it answered {self._refusal}"
        if isinstance(error, ConnectionClosedError) and not self._server.url:
            return f"it exited{self._stderr_suffix()}"
        if is_certificate_error(error):
            return "its certificate is not trusted (SSL_CERT_FILE can name its authority)"
        if isinstance(error, ValidationError):
            return f"it breaks the protocol at `{'.'.join(map(str, error.errors()[0]['loc']))}`"
        cause = error.__cause__ if isinstance(error, ConnectionClosedError) and error.__cause__ else error
        if isinstance(cause, httpx2.LocalProtocolError | UnicodeError):  # which would quote the header
            return "a value in `headers` or `env` holds a character that cannot be sent"
        return str(cause) or type(cause).__name__

    def _stderr_suffix(self) -> str:
        line = decode_escaped(self._stderr).strip().rpartition("\n")[2]
        return f", saying: {line}" if line else ""


def _result_text(result: types.CallToolResult) -> str:
    """Returns a tool's result as text. Content that is not text is only named."""
    parts = [_block_text(block) for block in result.content]
    if result.structured_content is not None and not any(block.type == "text" for block in result.content):
        parts.append(json.dumps(result.structured_content, ensure_ascii=False))
    return "\n".join(filter(None, parts)) or "[No output]"


def _block_text(content: types.ContentBlock) -> str:
    match content:
        case types.TextContent():
            return content.text
        case types.ImageContent() | types.AudioContent():
            return f"[Not shown: {content.type}, {content.mime_type}, {_decoded_size(content.data)}]"
        case types.ResourceLink():
            return f"[A link to {content.name}: {content.uri}]"
    resource = content.resource
    if isinstance(resource, types.TextResourceContents):
        return f"[{resource.uri}]\n{resource.text}"
    return f"[Not shown: {resource.uri}, {resource.mime_type or 'binary'}, {_decoded_size(resource.blob)}]"


def _decoded_size(base64: str) -> str:
    return f"{len(base64.rstrip('=')) * 3 // 4:,} bytes"
