"""`resolve mcp`: manages the MCP servers that give roles more tools, and serves resolve's own tools."""

import asyncio
import os
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from resolve.app import App
from resolve.cli.arguments import Actions, add_repo_flag
from resolve.cli.inputs import warn_if_untrusted
from resolve.cli.io import print_json, say, show, warn
from resolve.cli.signals import Interruption
from resolve.config.load import load_config
from resolve.config.mcp_json import McpJson, find_mcp_json
from resolve.config.mcp_servers import add_server, remove_server
from resolve.config.paths import existing_folder
from resolve.core.errors import UsageError
from resolve.core.mcp_settings import ServerStatus
from resolve.core.role_table import MCP_ROLES
from resolve.reports.listings import server_lines


def define(parser: ArgumentParser) -> None:
    actions = Actions(parser)
    add_repo_flag(actions.add("list", "connect to each server, and show its status and tools", list_action))

    adding = actions.add("add", "add a server to config.toml, and test the connection", add_action)
    adding.usage = "%(prog)s NAME [OPTIONS] (URL | -- COMMAND [ARG ...])"
    add = adding.add_argument
    add("name", metavar="NAME", help="a name for the server")
    add(
        "target",
        nargs="+",
        metavar="URL | COMMAND",
        help="the URL of a streamable HTTP server, or the command that starts a stdio server",
    )
    add(
        "--env",
        action="append",
        default=[],
        metavar="NAME[=VALUE]",
        help="set a variable for the program; without a value, pass on your own (can be repeated)",
    )
    add("--cwd", metavar="PATH", help="start the program in this folder (default: your home folder)")
    add(
        "--header",
        action="append",
        default=[],
        metavar="'NAME: VALUE'",
        help="send this HTTP header; write a secret as ${VARIABLE} (can be repeated)",
    )
    add(
        "--role",
        action="append",
        choices=MCP_ROLES,
        help="give the server's tools to this role (can be repeated; default: solver)",
    )

    actions.add("remove", "remove a server from config.toml", remove_action).add_argument(
        "name", metavar="NAME", help="the server's name"
    )

    serve = actions.add("serve", "let another agent use resolve, over stdio", serve_action, with_json=False)
    serve.add_argument(
        "--root",
        action="append",
        metavar="DIR",
        help="allow work inside this folder (can be repeated; default: the current folder)",
    )


def list_action(arguments: Namespace) -> int:
    """Connects to each server and prints its status. It returns 1 if a server failed."""
    _warn_of_ignored_servers(existing_folder(arguments.repo))
    servers = _check_servers(arguments.repo)
    _print_servers(servers, arguments)
    return int(any(server.status == "failed" for server in servers))


def add_action(arguments: Namespace) -> int:
    """Adds a server and tries it. It stays even if it fails, since it may need a variable that only a run has."""
    folder = arguments.cwd
    if folder and folder[0] not in "~$":
        folder = os.path.abspath(folder)
    env, headers = dict(map(_parse_variable, arguments.env)), dict(map(_parse_header, arguments.header))
    settings = {"env": env, "cwd": folder, "headers": headers, "roles": arguments.role}
    path = add_server(arguments.name, arguments.target, settings)
    say(f"Added {arguments.name} to {path}. It runs outside the sandbox.")
    _print_servers(_check_servers(".", arguments.name), arguments)
    return 0


def remove_action(arguments: Namespace) -> int:
    path = remove_server(arguments.name)
    if arguments.json:
        print_json({"removed": [arguments.name]})
    else:
        show(f"Removed {arguments.name} from {path}.")
    return 0


def serve_action(arguments: Namespace) -> int:
    # These import the MCP library, which `remove` does not need.
    from resolve.mcp_server.runs import McpRuns
    from resolve.mcp_server.server import serve_until_stopped
    from resolve.runs.allowed_roots import AllowedRoots

    roots = [existing_folder(root, "--root") for root in arguments.root or ["."]]
    load_config()  # An error in the configuration shows now, and not at the first call.
    asyncio.run(serve_until_stopped(McpRuns(App(), AllowedRoots(roots, command="resolve mcp serve"), _log)))
    return 0


def _log(text: str) -> None:
    with suppress(OSError):
        warn(text)


def _warn_of_ignored_servers(repo: Path) -> None:
    """Says what is not trusted, and what is wrong with a `.mcp.json` that cannot be read."""
    warn_if_untrusted(repo)
    if path := find_mcp_json(repo):
        try:
            McpJson.read(path)
        except UsageError as error:
            warn(str(error))


def _check_servers(repo: str, name: str | None = None) -> list[ServerStatus]:
    interruption = Interruption()
    try:
        return interruption.run(App().check_mcp_servers(existing_folder(repo), name))
    except asyncio.CancelledError:
        raise SystemExit(interruption.exit_code) from None


def _print_servers(servers: Sequence[ServerStatus], arguments: Namespace) -> None:
    if arguments.json:
        print_json({"servers": [server.model_dump(mode="json") for server in servers]})
    else:
        show("\n".join(server_lines(servers)) or "No MCP server is in use. `resolve mcp add` adds one.")


def _parse_variable(given: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise UsageError("--env does not begin with a variable's name", "Write NAME or NAME=VALUE.")
    return name, value if equals else f"${{{name}}}"


def _parse_header(given: str) -> tuple[str, str]:
    match = re.fullmatch(r"([\w-]+) *[:=] *(.*)", given.strip(), re.ASCII)
    if not match:
        raise UsageError("--header does not begin with a header's name", "Write 'NAME: VALUE'.")
    return match[1], match[2]
