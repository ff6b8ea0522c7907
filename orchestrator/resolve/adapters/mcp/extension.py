"""Gives roles the tools of the configured servers."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from pydantic import ConfigDict

from resolve.adapters.mcp.names import aliases, clashing, plain_name
from resolve.adapters.mcp.server import Server
from resolve.core import events
from resolve.core.errors import StorageError
from resolve.core.extension import Extension
from resolve.core.journal import Journal
from resolve.core.mcp_server import McpServer, OfferedTool, ServerStatus
from resolve.core.ports import Checkpoints, Shell
from resolve.core.record import Record
from resolve.core.role import Role
from resolve.core.settings import origin
from resolve.core.text import shorten
from resolve.core.tool import AnyTool, Tool

if TYPE_CHECKING:
    from mcp import types

MAX_TOOLS = 100  # OpenAI takes 128 in a request
_DESCRIPTION_CHARACTERS = 2000


class AnyArguments(Record):
    """The server checks them."""

    model_config = ConfigDict(extra="allow")


class McpTools(Extension):
    """Servers start side by side in the background, and a role waits only for its own."""

    def __init__(self, tables: Mapping[str, McpServer], variables: Mapping[str, str]) -> None:
        self._tables, self._variables = tables, variables
        self._starting: dict[Server, asyncio.Task[None]] = {}

    async def start(self, journal: Journal, checkpoints: Checkpoints) -> None:
        def warn(text: str) -> None:
            with suppress(StorageError):  # the journal keeps it, and the run ends on it
                journal.record(events.Note(text=text, is_warning=True))

        for name, table in self._tables.items():
            if table.enabled and set(table.roles) & set(journal.run.options.roles):
                self._begin(name, warn)

    async def ready(self, role: Role) -> None:
        await self._wait_for(self._servers_of(role.name))

    def tools(self, role: Role) -> Sequence[AnyTool]:
        return [_tool(name, *found) for name, found in _named(self._servers_of(role.name)).items()]

    async def survey(self) -> list[ServerStatus]:
        """In place of a run: connects to every server, and closes it again."""
        servers = {name: self._begin(name, lambda _: None) for name, table in self._tables.items() if table.enabled}
        try:
            await self._wait_for(list(servers.values()))
            roles = dict.fromkeys(role for each in servers.values() for role in each.table.roles)
            named = [each for role in roles for each in _named(self._servers_of(role)).items()]
            return [_status(name, table, servers.get(name), dict(named)) for name, table in self._tables.items()]
        finally:
            await self.close()

    async def close(self) -> None:
        for task in self._starting.values():
            task.cancel()
        await asyncio.gather(*self._starting.values(), return_exceptions=True)
        await asyncio.gather(*(server.close() for server in self._starting))

    def _begin(self, name: str, warn: Callable[[str], None]) -> Server:
        server = Server(name, self._tables[name], self._variables, warn)
        self._starting[server] = asyncio.create_task(server.start())
        return server

    def _servers_of(self, role: str) -> list[Server]:
        return [server for server in self._starting if role in server.table.roles]

    async def _wait_for(self, servers: Sequence[Server]) -> None:
        for server in servers:
            await asyncio.shield(self._starting[server])  # other turns wait for it too


def _named(servers: Sequence[Server]) -> "dict[str, tuple[Server, types.Tool]]":
    found = {(server.name, tool.name): (server, tool) for server in servers for tool in server.tools}
    names = aliases(found)
    for key in clashing(found):
        found[key][0].warn(f"has a tool {key[1]!r} whose name clashes as {plain_name(key)}, so it is {names[key]}")
    for server, _ in list(found.values())[MAX_TOOLS:]:
        server.warn(f"has tools that are left out, since a role gets at most {MAX_TOOLS}; choose some with `tools`")
    return {names[key]: found[key] for key in list(found)[:MAX_TOOLS]}


def _tool(name: str, server: Server, listed: "types.Tool") -> AnyTool:
    async def use(_: Shell, arguments: AnyArguments) -> events.ToolResult:
        return await server.call(listed.name, arguments.model_extra or {})

    description = shorten(server.fit_to_show(listed.description or listed.name), _DESCRIPTION_CHARACTERS)
    return Tool(name, description, AnyArguments, use, acts_outside=not _only_reads(listed), schema=listed.input_schema)


def _only_reads(tool: "types.Tool") -> bool:
    return bool(tool.annotations and tool.annotations.read_only_hint)


def _status(
    name: str, table: McpServer, server: Server | None, named: "Mapping[str, tuple[Server, types.Tool]]"
) -> ServerStatus:
    own = {alias: tool for alias, (owner, tool) in named.items() if owner is server}
    return ServerStatus(
        name=name,
        target=table.command or origin(table.url or ""),
        status="disabled" if not server else "connected" if server.has_started else "failed",
        roles=table.roles,
        tools=tuple(
            OfferedTool(name=key, own_name=each.name, read_only=_only_reads(each)) for key, each in own.items()
        ),
        warnings=tuple(server.warnings if server else ()),
    )
