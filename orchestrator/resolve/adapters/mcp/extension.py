"""Gives roles the tools of the configured MCP servers, under names that every provider accepts."""

import asyncio
import hashlib
import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from pydantic import ConfigDict

from resolve.adapters.mcp.configured_server import ManagedServer
from resolve.core import events
from resolve.core.config_tables import origin
from resolve.core.errors import StorageError
from resolve.core.extension import Extension
from resolve.core.journal import Journal
from resolve.core.mcp_settings import McpServer, OfferedTool, ServerStatus
from resolve.core.ports import CheckpointReader, Shell
from resolve.core.record import Record
from resolve.core.role import Role
from resolve.core.text import shorten
from resolve.core.tool import AnyTool, Tool

ToolKey = tuple[str, str]  # a server, and its own name for a tool
_MAX_NAME_LENGTH, _DIGEST_LENGTH = 64, 8

if TYPE_CHECKING:
    from mcp import types

MAX_TOOLS = 100  # OpenAI takes 128 in a request
_MAX_DESCRIPTION_CHARACTERS = 2000


class AnyArguments(Record):
    """Accepts any arguments, since the server checks them."""

    model_config = ConfigDict(extra="allow")


class McpTools(Extension):
    """Offers MCP servers' tools.

    The servers start side by side in the background, and a role waits only for its own.
    """

    def __init__(self, tables: Mapping[str, McpServer], variables: Mapping[str, str]) -> None:
        self._tables, self._variables = tables, variables
        self._starting: dict[ManagedServer, asyncio.Task[None]] = {}

    async def start(self, journal: Journal, checkpoints: CheckpointReader) -> None:
        def warn(text: str) -> None:
            with suppress(StorageError):  # the journal keeps it, and the run ends on it
                journal.record(events.Note(text=text, is_warning=True))

        for name, table in self._tables.items():
            if table.enabled and set(table.roles) & set(journal.run.options.roles):
                self._start_server(name, warn)

    async def ready(self, role: Role) -> None:
        await self._wait_for(self._servers_of(role.name))

    def tools(self, role: Role) -> Sequence[AnyTool]:
        return [_make_tool(name, *found) for name, found in _tools_by_alias(self._servers_of(role.name)).items()]

    async def survey(self) -> list[ServerStatus]:
        """Connects to every server without a run, reports on each, and closes them again."""
        servers = {
            name: self._start_server(name, lambda _: None) for name, table in self._tables.items() if table.enabled
        }
        try:
            await self._wait_for(list(servers.values()))
            roles = dict.fromkeys(role for server in servers.values() for role in server.table.roles)
            named = [pair for role in roles for pair in _tools_by_alias(self._servers_of(role)).items()]
            return [_server_status(name, table, servers.get(name), dict(named)) for name, table in self._tables.items()]
        finally:
            await self.close()

    async def close(self) -> None:
        for task in self._starting.values():
            task.cancel()
        await asyncio.gather(*self._starting.values(), return_exceptions=True)
        await asyncio.gather(*(server.close() for server in self._starting))

    def _start_server(self, name: str, warn: Callable[[str], None]) -> ManagedServer:
        server = ManagedServer(name, self._tables[name], self._variables, warn)
        self._starting[server] = asyncio.create_task(server.start())
        return server

    def _servers_of(self, role: str) -> list[ManagedServer]:
        return [server for server in self._starting if role in server.table.roles]

    async def _wait_for(self, servers: Sequence[ManagedServer]) -> None:
        for server in servers:
            await asyncio.shield(self._starting[server])  # other turns wait for it too


def _tools_by_alias(servers: Sequence[ManagedServer]) -> "dict[str, tuple[ManagedServer, types.Tool]]":
    found = {(server.name, tool.name): (server, tool) for server in servers for tool in server.tools}
    names = tool_aliases(found)
    for key in _clashing_keys(found):
        found[key][0].warn(f"has a tool {key[1]!r} whose name clashes as {_plain_name(key)}, so it is {names[key]}")
    for server, _ in list(found.values())[MAX_TOOLS:]:
        server.warn(f"has tools that are left out, since a role gets at most {MAX_TOOLS}; choose some with `tools`")
    return {names[key]: found[key] for key in list(found)[:MAX_TOOLS]}


def _make_tool(name: str, server: ManagedServer, listed: "types.Tool") -> AnyTool:
    async def use(_: Shell, arguments: AnyArguments) -> events.ToolResult:
        return await server.call(listed.name, arguments.model_extra or {})

    description = shorten(server.sanitize(listed.description or listed.name), _MAX_DESCRIPTION_CHARACTERS)
    return Tool(
        name, description, AnyArguments, use, acts_outside=not _is_read_only(listed), schema=listed.input_schema
    )


def _is_read_only(tool: "types.Tool") -> bool:
    return bool(tool.annotations and tool.annotations.read_only_hint)


def _server_status(
    name: str, table: McpServer, server: ManagedServer | None, named: "Mapping[str, tuple[ManagedServer, types.Tool]]"
) -> ServerStatus:
    own = {alias: tool for alias, (owner, tool) in named.items() if owner is server}
    return ServerStatus(
        name=name,
        target=table.command or origin(table.url or ""),
        status="disabled" if not server else "connected" if server.has_started else "failed",
        roles=table.roles,
        tools=tuple(
            OfferedTool(name=key, own_name=tool.name, read_only=_is_read_only(tool)) for key, tool in own.items()
        ),
        warnings=tuple(server.warnings if server else ()),
    )


def tool_aliases(keys: Collection[ToolKey]) -> dict[ToolKey, str]:
    """Names each tool. A name that is too long, or that several would share, ends in a digest, whatever the order."""
    uses = Counter(map(_plain_name, keys))
    names = {key: _plain_name(key) for key in keys}
    with_digest = {
        key: _name_with_digest(key) for key, name in names.items() if uses[name] > 1 or len(name) > _MAX_NAME_LENGTH
    }
    taken = set(with_digest.values())
    return {
        key: with_digest.get(key) or (_name_with_digest(key) if name in taken else name) for key, name in names.items()
    }


def _clashing_keys(keys: Collection[ToolKey]) -> list[ToolKey]:
    uses = Counter(map(_plain_name, keys))
    return [key for key in keys if uses[_plain_name(key)] > 1]


def _plain_name(key: ToolKey) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", "_".join(["mcp", *key]))


def _name_with_digest(key: ToolKey) -> str:
    digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:_DIGEST_LENGTH]
    return f"{_plain_name(key)[: _MAX_NAME_LENGTH - _DIGEST_LENGTH - 1]}_{digest}"
