"""Sends a session's message to a server. The session and its files stay on this machine."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from resolve.config.load import Configuration
from resolve.core import events
from resolve.core.errors import NotFoundError, ResolveError
from resolve.core.messages import Picture
from resolve.core.options import Options
from resolve.core.submission import run_id_of
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.remote.checkout import Checkout
from resolve.runs.remote.client import ServerClient
from resolve.runs.remote.copy import RunCopy
from resolve.runs.remote.upload import build_request, new_idempotency_key, options_to_send
from resolve.sessions.locks import reserve_run
from resolve.sessions.options import with_real_holdout
from resolve.sessions.rollback import roll_back_session
from resolve.sessions.service import Sessions


def given_options(folder: Path, flags: Mapping[str, Any], defaults: Mapping[str, Any]) -> Options:
    """Returns the options of a message, with only those set that someone has set. The rest are the server's."""
    return with_real_holdout(Configuration.load(folder, defaults=defaults).given_options(flags))


def send_to_server(
    sessions: Sessions,
    client: ServerClient,
    *,
    session_id: str,
    folder: Path,
    task: str,
    options: Options,
    flags: Mapping[str, Any],
    pictures: tuple[Picture, ...] = (),
    is_follow_up: bool = False,
) -> tuple[str, list[str]]:
    """Adds a message, and queues its run on the server. Returns the run's id, and notes about the files that it has.

    If the server does not take the run, the message is dropped again.
    """
    runs, key = sessions.runs, new_idempotency_key()
    run_id, without_ignored = run_id_of(key), options.model_copy(update={"include": ()})
    try:
        with reserve_run(runs, run_id):
            # As for a single run, only the folder itself is sent, and not the repository around it.
            roots = AllowedRoots([folder])
            sessions.send(
                session_id,
                task,
                without_ignored,
                run_id=run_id,
                roots=roots,
                pictures=pictures,
                is_follow_up=is_follow_up,
            )
            run = runs.load(run_id)
            if _shares_store(client, run_id):
                client.resume(run_id, {})
                return run_id, []
            prepared = run.newest(events.Prepared)
            assert prepared
            body = build_request(run.start, prepared, runs.checkpoints(run_id), options_to_send(options, flags))
            client.connection.call("POST", "runs", body, key=key)
            Checkout(server=client.server, started=run.start, prepared=prepared).remember(runs, run_id)
            RunCopy(runs, client, run_id).update(replaces=True)
    except ResolveError:
        with suppress(ResolveError):  # The first error is the one to report.
            roll_back_session(runs, session_id, run_id)
            runs.remove(run_id)
        raise
    return run_id, [event.text for event in run.history if isinstance(event, events.Note)]


def _shares_store(client: ServerClient, run_id: str) -> bool:
    """Tells whether the server already has a run that was just stored here."""
    with suppress(NotFoundError):
        return bool(client.find(run_id))
    return False
