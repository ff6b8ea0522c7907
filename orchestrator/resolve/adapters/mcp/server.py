"""A configured server: connected when first wanted, again after it went away, and never showing its secrets."""

import asyncio
import importlib
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from resolve.core.events import ToolResult
from resolve.core.mcp_server import McpServer
from resolve.core.output import OUTPUT_LIMIT
from resolve.core.settings import origin
from resolve.core.text import fix_surrogates, shorten
from resolve.core.tool import ToolError

if TYPE_CHECKING:
    from mcp import types

    from resolve.adapters.mcp.connection import Connection

_MAX_WARNINGS, _WARNING_CHARACTERS, _SHORTEST_SECRET = 20, 400, 8


class Server:
    def __init__(self, name: str, table: McpServer, variables: Mapping[str, str], warn: Callable[[str], None]) -> None:
        self.name, self.table = name, table
        self.tools: list[types.Tool] = []
        self.warnings: list[str] = []
        self.has_started = False
        self._variables, self._warn = variables, warn
        self._secrets: dict[str, str] = {}
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()

    async def start(self) -> None:
        """What goes wrong is a warning, and leaves it with no tools."""
        if not (connection := await self._connected()):
            return
        self.tools, self.has_started = list({tool.name: tool for tool in connection.tools}.values()), True
        if len(self.tools) < len(connection.tools):
            self.warn("lists a name twice, and the last counts")
        for name in sorted(set(self.table.tools or ()) - {tool.name for tool in self.tools}):
            self.warn(f"offers no {name!r}, which its `tools` name")

    async def call(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        if not (connection := await self._connected()):
            raise ToolError(f"The server {self.name} is down, so this call was not made. Go on without it.")
        try:
            text, is_error = await connection.call(name, arguments)
        except ToolError as error:
            text, is_error = f"Error: {error}", True
        return ToolResult(output=shorten(self.fit_to_show(text), OUTPUT_LIMIT), is_error=is_error)

    async def close(self) -> None:
        if self._connection:
            await self._connection.close()

    def warn(self, what: str) -> None:
        line = re.sub(r"\b\w+://[^\s'\"]+", lambda found: origin(found[0]), " ".join(self.fit_to_show(what).split()))
        text = f"The MCP server {self.name} {line[:_WARNING_CHARACTERS].rstrip('.')}."
        if text not in self.warnings and len(self.warnings) < _MAX_WARNINGS:
            self.warnings.append(text)
            self._warn(text)

    def fit_to_show(self, text: str) -> str:
        for value in sorted(self._secrets, key=len, reverse=True):
            text = text.replace(value, self._secrets[value])
        return fix_surrogates(text).replace("\0", "\\x00")

    async def _connected(self) -> "Connection | None":
        """One that has once failed to start is not tried again."""
        async with self._connecting:
            if not self._connection or (self._connection.has_opened and not self._connection.is_open):
                await self._connect()
            if self._connection:
                await self._connection.settled()
            return self._connection if self._connection and self._connection.is_open else None

    async def _connect(self) -> None:
        try:
            table, taken = self.table.filled_in(self._variables)
        except KeyError as error:
            return self.warn(f"did not start: the variable {error.args[0]} is not set")
        values = {value.strip(): f"${{{name}}}" for name, value in taken.items()}
        self._secrets = {value: name for value, name in values.items() if _may_be_secret(value)}
        module = await asyncio.to_thread(importlib.import_module, "resolve.adapters.mcp.connection")
        await self.close()
        self._connection = module.Connection(table, self.warn)
        return None


def _may_be_secret(value: str) -> bool:
    """A path is none, and a model must be able to pass it back."""
    return len(value) >= _SHORTEST_SECRET and not value.startswith("/")
