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
from resolve.mcp_server.tools import INSTRUCTIONS, answer, listing


async def serve_until_stopped(desk: McpRuns) -> None:
    """A client that leaves closes stdin, and soon signals too. Neither cuts the stopping of runs short."""
    signals: asyncio.Queue[int] = asyncio.Queue()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, number)
    serving, signalled = asyncio.create_task(_speak(desk)), asyncio.create_task(signals.get())
    await asyncio.wait([serving, signalled], return_when=asyncio.FIRST_COMPLETED)
    await desk.close()
    if not serving.done():
        os._exit(128 + signalled.result())  # the thread that reads stdin cannot be stopped
    if (error := serving.exception()) and not (isinstance(error, ExceptionGroup) and not error.split(OSError)[1]):
        raise error


async def _speak(desk: McpRuns) -> None:
    """While the SDK holds stdout, whatever else writes there reaches stderr."""

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listing())

    async def call_tool(context: ServerRequestContext[Any], call: types.CallToolRequestParams) -> types.CallToolResult:
        return await answer(desk, call.name, call.arguments or {}, context.session.report_progress)

    server = Server(
        "resolve",
        version=version("resolve"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
