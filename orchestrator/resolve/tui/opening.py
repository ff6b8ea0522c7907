"""Finds the conversation that `/load` or `--resume` names."""

from contextlib import suppress

from resolve.core.errors import ConflictError, NotFoundError
from resolve.runs.client import RunClient
from resolve.sessions.records import Scope
from resolve.sessions.results import SessionDetail
from resolve.sessions.service import Sessions


def open_conversation(sessions: Sessions, scope: Scope, address: str, server: RunClient | None) -> SessionDetail:
    """Opens a conversation by its index, name or archive, or else that of the run with this id."""
    with suppress(NotFoundError):
        return sessions.open(scope, address)
    runs = sessions.runs
    try:
        run_id = runs.find(address)
    except NotFoundError:
        run_id = _fetch_run(server, address, scope)
    started = runs.start_of(run_id)
    if started.repo != scope.key and not started.server:
        raise ConflictError(f"Run {run_id} was not started in this folder", f"Open the workbench in {started.repo}.")
    return sessions.open(scope, sessions.of_run(run_id, scope.folder if started.server else None))


def _fetch_run(server: RunClient | None, address: str, scope: Scope) -> str:
    if server:
        with suppress(NotFoundError):
            run_id = server.find(address)
            server.bring_here(run_id, scope.folder)
            return run_id
    raise NotFoundError(f"There is no conversation or run {address[:80]!r}", "In the workbench, /load lists them.")
