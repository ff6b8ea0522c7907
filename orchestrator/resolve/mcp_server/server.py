"""Serves the tools to one client, over stdin and stdout."""

import asyncio
import os
import signal
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from resolve.mcp_server.runs import McpRuns
from resolve.mcp_server.tools import INSTRUCTIONS, call_tool, list_tools


async def serve_until_stopped(service: McpRuns) -> None:
    """Serves until stdin closes or a signal comes, and then interrupts the runs that are under way.

    A client that leaves closes stdin, and soon sends a signal too. Neither cuts the stopping of runs short.
    """
    signals: asyncio.Queue[int] = asyncio.Queue()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, number)
    serving, signalled = asyncio.create_task(_serve(service)), asyncio.create_task(signals.get())
    await asyncio.wait([serving, signalled], return_when=asyncio.FIRST_COMPLETED)
    await service.close()
    if not serving.done():
        os._exit(128 + signalled.result())  # The thread that reads stdin cannot be stopped.
    error = serving.exception()
    if error and not _is_disconnection(error):
        raise error


def _is_disconnection(error: BaseException) -> bool:
    """Tells whether the MCP library's tasks failed with nothing but `OSError`s, as when the client closes a pipe."""
    if not isinstance(error, ExceptionGroup):
        return False
    _, others = error.split(OSError)
    return others is None


async def _serve(service: McpRuns) -> None:
    """Answers the client's requests. While the MCP library holds stdout, anything else written there goes to stderr."""

    async def on_list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list_tools())

    async def on_call_tool(
        context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        return await call_tool(service, call.name, call.arguments or {}, context.session.report_progress)

    server = Server(
        "resolve",
        version=version("resolve"),
        instructions=INSTRUCTIONS,
        on_list_tools=on_list_tools,
        on_call_tool=on_call_tool,
    )
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
