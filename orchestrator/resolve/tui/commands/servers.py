"""The command `/mcp`. Each run connects for itself, so a change takes effect with the next message."""

import asyncio
import shlex
import threading
from collections.abc import Callable

from resolve.config.mcp_servers import add_server, remove_server
from resolve.core.errors import UsageError
from resolve.core.mcp_settings import ServerStatus
from resolve.reports.listings import server_lines
from resolve.tui.cards import error_card
from resolve.tui.controller import SessionController

WORDS = ("add", "remove", "reload")
_USAGE = "Write /mcp add NAME URL, /mcp add NAME COMMAND [ARG ...], /mcp remove NAME or /mcp reload."


def mcp(controller: SessionController, argument: str) -> None:
    if controller.server:
        raise UsageError("A server's runs use its own MCP servers, and not this machine's", "Ask its operator.")
    try:
        words = shlex.split(argument)
    except ValueError as error:
        raise UsageError(f"/mcp cannot read that: {error}", _USAGE) from error
    match words:
        case [] | ["list" | "reload"]:
            _show_servers(controller, None)
        case ["add", name, "--", first, *rest] | ["add", name, first, *rest] if not first.startswith("-"):
            path = add_server(name, [first, *rest], {})
            controller.tell(f"Added {name} to {path}. It runs outside the sandbox.")
            _show_servers(controller, name)
        case ["remove", name]:
            controller.tell(f"Removed {name} from {remove_server(name)}.")
        case _:
            raise UsageError("/mcp does not take that", _USAGE)


def check_servers(controller: SessionController, name: str | None, tell: Callable[[list[ServerStatus]], None]) -> None:
    """Connects to the servers on a thread of its own, because a slow one must not hold up a /stop."""

    def check() -> None:
        try:
            tell(asyncio.run(controller.app.check_mcp_servers(controller.repo, name)))
        except Exception as error:
            controller.screen.add(error_card(error))

    threading.Thread(target=check, daemon=True).start()


def _show_servers(controller: SessionController, name: str | None) -> None:
    def tell(servers: list[ServerStatus]) -> None:
        rows = [(line, "") for line in server_lines(servers)]
        controller.tell("MCP servers" if rows else "There are no MCP servers. /mcp add adds one.", "bold", rows)

    controller.tell("Connecting...", "dim")
    check_servers(controller, name, tell)
