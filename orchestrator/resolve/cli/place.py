"""Chooses where a command finds its runs: on this machine, or on a server.

`resolve runs list` and `--help` use this and must not wait for pydantic, so functions import what they need.
"""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from resolve.cli.arguments import FlagGroup
from resolve.cli.io import say, warn
from resolve.core.errors import NotFoundError, ServerDownError, UsageError
from resolve.core.text import one_line

if TYPE_CHECKING:
    from resolve.runs.client import RunClient
    from resolve.runs.remote.client import ServerClient
    from resolve.runs.store import Runs


def add_place_flags(parser: FlagGroup, meaning: str = "use the runs on this server") -> None:
    parser.add_argument("--server", metavar="URL", help=f"{meaning} (default: $RESOLVE_SERVER)")
    parser.add_argument("--local", action="store_true", help="use this machine, even if RESOLVE_SERVER is set")


def chosen_server(arguments: Namespace) -> str | None:
    """Returns the address that `--server` or RESOLVE_SERVER gives, unless `--local` overrules that."""
    if arguments.server is None:
        return None if arguments.local else _default_server()
    if arguments.local:
        raise UsageError("--local cannot be combined with --server", "Leave out one of them.")
    return str(arguments.server)


def warn_if_server_is_ignored(what: str) -> None:
    if _default_server():
        warn(f"RESOLVE_SERVER is set, but {what} works on this machine, and not on the server.")


def connect(runs: Runs, address: str) -> ServerClient:
    from resolve.runs.remote.client import ServerClient

    return ServerClient(runs, runs.backends.remote_server(address, warn))


def open_client(runs: Runs, arguments: Namespace, names: Sequence[str]) -> RunClient:
    """Returns the client for the named runs. Without `--server`, the id of a local run, as of `verify`, stays local."""
    from resolve.runs.client import LocalClient, is_only_here

    address = chosen_server(arguments)
    if address is None or (arguments.server is None and all(is_only_here(runs, name) for name in names)):
        return LocalClient(runs)
    return connect(runs, address)


def find_run(client: RunClient, name: str, *, changes_it: bool = False) -> str:
    """Returns the id of a run. A server's `last` may be anyone's, so a command that `changes_it` says which it is."""
    with client.advice(None).in_errors():
        try:
            run_id = client.find(name)
        except (NotFoundError, ServerDownError) as error:
            if not (client.server and name.isalnum() and client.runs.store.matching(name)):
                raise
            remedy = "That run is stored on this machine. To use it, add --local and leave out any --server."
            raise type(error)(error.cause, remedy) from error
    if changes_it and client.server and name == "last":
        result = client.cached_result(run_id)
        by = f", started by {one_line(result.started_by, 60)}" if result.started_by else ""
        say(f"The last run is {run_id}{by}: {one_line(result.task, 60)}")
    return run_id


@contextmanager
def open_run(runs: Runs, arguments: Namespace, *, changes_it: bool = False) -> Iterator[tuple[RunClient, str]]:
    """Yields the client and the id of the run that the arguments name. Advice in an error is made to fit them."""
    client = open_client(runs, arguments, [arguments.run])
    run_id = find_run(client, arguments.run, changes_it=changes_it)
    with client.advice(run_id).in_errors():
        yield client, run_id


def with_server_flag_last(argv: list[str]) -> list[str]:
    """Moves `--server URL` or `--local` behind the other words, as argparse takes no optional argument after it."""
    end = argv.index("--") if "--" in argv else len(argv)
    for index, word in enumerate(argv[:end]):
        length = 2 if word == "--server" else 1 if word == "--local" or word.startswith("--server=") else 0
        if length and index + length <= end:
            return [*argv[:index], *argv[index + length : end], *argv[index : index + length], *argv[end:]]
    return argv


def _default_server() -> str | None:
    return os.environ.get("RESOLVE_SERVER", "").strip() or None
