"""`resolve mcp list`, `add` and `remove`."""

import asyncio
import os
import re
from argparse import Namespace
from collections.abc import Sequence

from resolve.app import App
from resolve.cli.inputs import folder_of, warn_of_untrusted
from resolve.cli.io import print_json, say, show
from resolve.cli.signals import Interruption
from resolve.config.mcp_servers import add_server, remove_server
from resolve.core.errors import UsageError
from resolve.core.mcp_server import ServerStatus
from resolve.reports.listings import server_lines


def list_action(arguments: Namespace) -> int:
    """Exits 1 if a server failed."""
    warn_of_untrusted(folder_of(arguments.repo))
    servers = _survey(arguments.repo)
    _show(servers, arguments)
    return int(any(each.status == "failed" for each in servers))


def add_action(arguments: Namespace) -> int:
    """The server stays though it fails to start: it may want a variable that only a run will have."""
    folder = arguments.cwd and (arguments.cwd if arguments.cwd[0] in "~$" else os.path.abspath(arguments.cwd))
    env, headers = dict(map(_variable, arguments.env)), dict(map(_header, arguments.header))
    settings = {"env": env, "cwd": folder, "headers": headers, "roles": arguments.role}
    path = add_server(arguments.name, arguments.target, settings)
    say(f"Added {arguments.name} to {path}. It runs outside the sandbox.")
    _show(_survey(".", arguments.name), arguments)
    return 0


def remove_action(arguments: Namespace) -> int:
    path = remove_server(arguments.name)
    if arguments.json:
        print_json({"removed": [arguments.name]})
    else:
        show(f"Removed {arguments.name} from {path}.")
    return 0


def _survey(repo: str, name: str | None = None) -> list[ServerStatus]:
    interruption = Interruption()
    try:
        return asyncio.run(interruption.around(App().check_mcp_servers(folder_of(repo), name)))
    except asyncio.CancelledError:
        raise SystemExit(interruption.exit_code) from None


def _show(servers: Sequence[ServerStatus], arguments: Namespace) -> None:
    if arguments.json:
        print_json({"servers": [each.model_dump(mode="json") for each in servers]})
    else:
        show("\n".join(server_lines(servers)) or "There are no MCP servers. `resolve mcp add` adds one.")


def _variable(given: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise UsageError("--env does not begin with a variable's name", "Write NAME or NAME=VALUE.")
    return name, value if equals else f"${{{name}}}"


def _header(given: str) -> tuple[str, str]:
    if not (found := re.fullmatch(r"([\w-]+) *[:=] *(.*)", given.strip(), re.ASCII)):
        raise UsageError("--header does not begin with a header's name", "Write 'NAME: VALUE'.")
    return found[1], found[2]
