"""MCP servers in words."""

from collections.abc import Iterator, Sequence

from resolve.core.mcp_server import ServerStatus
from resolve.core.text import counted, one_line


def server_lines(servers: Sequence[ServerStatus]) -> Iterator[str]:
    for server in servers:
        offer = f", {counted(len(server.tools), 'tool')} for {', '.join(server.roles) or 'no role'}"
        yield f"{server.name} ({one_line(server.target)}): {server.status}{offer * (server.status == 'connected')}"
        yield from (f"  {tool.name}{'' if tool.read_only else '  (medium risk)'}" for tool in server.tools)
        yield from (f"  {warning}" for warning in server.warnings)
