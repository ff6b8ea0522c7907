"""Copies a session: into another session, into an archive, and out of an archive.

A snapshot can be taken while a run is under way. It has that run's work so far, and the run cannot continue in it.
"""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from resolve.core.errors import ConflictError, ResolveError, UsageError
from resolve.core.options import Options
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.store import Runs, new_run_id
from resolve.runs.surroundings import find_surroundings
from resolve.sessions import archive
from resolve.sessions.files import WorkspaceFiles, discard_workspace
from resolve.sessions.locks import new_workspace_key
from resolve.sessions.records import (
    Scope,
    Session,
    SessionHistory,
    SessionMessage,
    WorkspaceRecord,
    WorkspaceState,
    replace_message,
)
from resolve.sessions.store import SESSION_NAME, SessionStore, store_imported_events


@dataclass(frozen=True)
class _Snapshot:
    workspace: WorkspaceFiles
    state: WorkspaceState | None
    messages: tuple[SessionMessage, ...]


def copy_session(runs: Runs, session_id: str, name: str | None) -> str:
    """Saves a snapshot as a new session, and returns its name."""
    store = SessionStore(runs)
    session = Session.read(runs.record_store, session_id)
    history = SessionHistory.read(runs.record_store, session_id)
    scope = Scope(session.repo)
    if scope.place:
        raise ConflictError("A conversation on an upload or a git URL cannot be copied", "Save it to a file instead.")
    if not scope.folder:
        raise ConflictError(
            "The conversations of a workspace share its files, so one cannot be copied", "Save it to a file instead."
        )
    name = name or store.unused_name(scope, session.name or "saved")
    store.check_name(scope, name)
    snapshot = _take_snapshot(store, session_id)
    original = snapshot.workspace
    copy = WorkspaceFiles(
        runs, original.record.model_copy(update={"id": new_workspace_key(), "version": 0, "first_run": None})
    )
    copy.create_store()
    before = {}
    if snapshot.state:
        copy.checkpoints.unpack_base(original.checkpoints.pack_base())
        for run_id, past in history.before.items():
            if past.store == snapshot.state.store:
                before[run_id] = _copy_state(past, original, copy)
        copy.save(_copy_state(snapshot.state, original, copy))
    copied_history = SessionHistory(
        id=new_run_id(), turns=snapshot.messages, before=before, spent=history.spent, hidden=history.hidden
    )
    store.add(copy.record, name, copied_history, used=_just_before_last_use(store, scope))
    return name


def export_session(runs: Runs, session_id: str) -> bytes:
    """Returns a snapshot as an archive."""
    store = SessionStore(runs)
    snapshot = _take_snapshot(store, session_id)
    packs = None
    if state := snapshot.state:
        checkpoints = snapshot.workspace.checkpoints
        packs = checkpoints.pack_as_base(state.origin), checkpoints.pack_as_base(state.head, less=[state.origin])
    contents = archive.SessionArchive(
        name=Session.read(runs.record_store, session_id).name,
        messages=snapshot.messages,
        events=[store.events(message) for message in snapshot.messages],
        packs=packs,
        workdir=snapshot.workspace.record.workdir,
    )
    return archive.pack(contents)


def import_session(runs: Runs, scope: Scope, data: bytes, roots: AllowedRoots | None = None) -> str:
    """Makes a session of an archive, unless the scope has one that still equals it. Returns the session's id."""
    store, digest = SessionStore(runs), hashlib.sha256(data).hexdigest()
    for session in Session.every(runs.record_store):
        if session.source == digest and session.repo == scope.key:
            return session.id
    if not scope.folder:
        raise UsageError(
            "A saved conversation can be opened in a folder, but not in a workspace", "Leave out --workspace."
        )
    contents = archive.unpack(data)
    workdir = _workdir_here(runs, scope.folder, roots) if contents.workdir else ""
    workspace = WorkspaceFiles(runs, WorkspaceRecord(id=new_workspace_key(), repo=scope.key, workdir=workdir))
    if contents.packs:
        _import_files(workspace, *contents.packs)
    else:
        workspace.record.write(runs.record_store)
    for message, events in zip(contents.messages, contents.events, strict=True):
        store_imported_events(runs.record_store, message.run_id, events)
    name = store.unused_name(scope, contents.name) if contents.name and SESSION_NAME.fullmatch(contents.name) else None
    history = SessionHistory(id=new_run_id(), turns=tuple(contents.messages))
    return store.add(workspace.record, name, history, used=_just_before_last_use(store, scope), source=digest).id


def _workdir_here(runs: Runs, folder: Path, roots: AllowedRoots | None) -> str:
    """Returns the folder's own path in its repository. The archive's could lead an accept out of the repository."""
    found = find_surroundings(runs, folder, Options(), roots)
    if not found:
        cause = "That conversation covers a whole repository, but one that is opened here may read only this folder"
        raise UsageError(cause, "Open it at the top of the repository.")
    return found.workdir


def _take_snapshot(store: SessionStore, session_id: str) -> _Snapshot:
    workspace, messages = store.workspace_of(session_id), store.show(session_id).turns
    state = workspace.state
    if state:
        state, latest = workspace.follow_writer(state)
        messages = replace_message(messages, latest)
    return _Snapshot(workspace, state, tuple(message.as_stopped() for message in messages))


def _copy_state(state: WorkspaceState, original: WorkspaceFiles, copy: WorkspaceFiles) -> WorkspaceState:
    """Copies a state into a snapshot's own store, so that erasing either session leaves nothing of it in the other.

    No run writes the copy, and it cannot undo the original's accepts.
    """
    for checkpoint in {state.origin, state.head}:
        copy.checkpoints.unpack(original.checkpoints.pack(checkpoint))
    copied = state.model_copy(update={"store": copy.record.store, "writer": None, "accepted": ()})
    copy.upload(copied)
    return copied


def _import_files(workspace: WorkspaceFiles, origin_pack: bytes, head_pack: bytes) -> None:
    workspace.create_store()
    try:
        origin, _ = workspace.checkpoints.unpack_base(origin_pack, is_foreign=True)
        head = workspace.checkpoints.unpack(head_pack, is_foreign=True)
    except ResolveError as error:
        discard_workspace(workspace.runs, workspace.record.id)
        if isinstance(error, UsageError):
            raise archive.cannot_open(error.cause.partition(": ")[2] or error.cause) from error
        raise
    doubts = {"file": "The work was imported from a file, and was not checked on this machine."}
    workspace.save(WorkspaceState(store=workspace.record.store, origin=origin, head=head, doubts=doubts))


def _just_before_last_use(store: SessionStore, scope: Scope) -> datetime:
    """Returns a time that keeps the last session last, so that a snapshot does not change what `accept` means."""
    summaries = store.listing(scope)
    return (summaries[0].used if summaries else datetime.now(UTC)) - timedelta(microseconds=1)
