"""The routes under `/v1/sessions`. A client names a session by its id, and never names a file of the server."""

from collections.abc import Iterable
from itertools import dropwhile
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Query, Response
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from resolve.api.access import Admin, Approver, Caller, Reader, Submitter
from resolve.api.follow_up import send_follow_up
from resolve.api.routes.runs import text_response
from resolve.api.workspace_access import find_workspace, is_scope_allowed, requested_options, require_session_allowed
from resolve.cleanup.erase import erase_session
from resolve.core.errors import NotFoundError, UsageError
from resolve.core.events import Event
from resolve.core.submission import MAX_TASK_CHARACTERS, Name, RequestedOptions
from resolve.runs.store import Runs
from resolve.sessions import snapshots
from resolve.sessions.archive import is_path
from resolve.sessions.records import Scope, SessionHistory, SessionMessage
from resolve.sessions.results import RolledBackSession, SessionDetail, SessionList, WorkspaceChanges
from resolve.sessions.rollback import roll_back_session, undo_session_rollback
from resolve.sessions.service import Sessions

_NO_SNIFFING = {"X-Content-Type-Options": "nosniff"}


class SessionName(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name | None = None


class NewSession(SessionName):
    repo: Name = Field(".", description="A folder under one of the server's roots.")


class NewMessage(RequestedOptions):
    """A task, and any options of a run."""

    task: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TASK_CHARACTERS)]


class SessionRollbackRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    run: Name = Field(description="The first run to drop, or `undo`.")
    checkpoint: Name | int | None = Field(None, description="Keep that run, up to this checkpoint of it.")


class EventPage(BaseModel):
    events: list[Event]


def session_routes(runs: Runs) -> APIRouter:
    router, sessions = APIRouter(), Sessions(runs)

    def allowed_session(caller: Reader, session_id: str) -> SessionDetail:
        session = sessions.store.show(session_id.replace("\0", "\ufffd"))
        require_session_allowed(caller.submissions, sessions.store.workspace_of(session.id).record)
        return session

    def scope_of(caller: Caller, repo: str) -> Scope:
        return Scope.of_folder(caller.roots.repository(repo))

    @router.get("")
    def list_sessions(caller: Reader, repo: Annotated[str | None, Query(max_length=4096)] = None) -> SessionList:
        """Lists sessions, with the one that was used last first."""
        rows = sessions.store.listing(scope_of(caller, repo) if repo else None)
        return SessionList(sessions=[row for row in rows if is_scope_allowed(caller.submissions, row.scope)])

    @router.post("", status_code=201)
    def create_session(caller: Submitter, request: NewSession) -> SessionDetail:
        """Starts a conversation on a folder."""
        session = sessions.store.create(scope_of(caller, request.repo), request.name)
        caller.subject = session.id
        return session

    @router.post("/file", status_code=201)
    def import_session(
        caller: Submitter, data: Annotated[bytes, Body(media_type="application/octet-stream")], repo: str = "."
    ) -> SessionDetail:
        """Opens a saved session."""
        caller.subject = snapshots.import_session(sessions.runs, scope_of(caller, repo), data, caller.roots)
        return sessions.store.show(caller.subject)

    _add_reading_routes(router, sessions, Depends(allowed_session))
    _add_changing_routes(router, sessions, Depends(allowed_session))
    return router


def _add_reading_routes(router: APIRouter, sessions: Sessions, allowed_session: object) -> None:
    @router.get("/{session_id}")
    def get_session(session: Annotated[SessionDetail, allowed_session]) -> SessionDetail:
        """Returns a conversation with its messages."""
        return session

    @router.get("/{session_id}/runs/{run_id}/events")
    def get_session_events(
        session: Annotated[SessionDetail, allowed_session],
        run_id: str,
        after: Annotated[int, Query(ge=0, le=1 << 30)] = 0,
        limit: Annotated[int, Query(ge=1, le=5000)] = 500,
    ) -> EventPage:
        """Returns a page of a message's events, also of a message that was imported from a file."""
        message = next((message for message in session.turns if message.run_id == run_id), None)
        if not message:
            raise NotFoundError("The session has no such run")
        return EventPage(events=sessions.store.events(message, after, limit))

    @router.get("/{session_id}/changes")
    def get_session_changes(session: Annotated[SessionDetail, allowed_session]) -> WorkspaceChanges:
        """Lists the files that the conversation has changed."""
        return sessions.changes(session.id)

    @router.get("/{session_id}/patch", response_class=Response, responses=text_response("text/x-diff"))
    def get_session_patch(session: Annotated[SessionDetail, allowed_session]) -> Response:
        """Returns the conversation's changes as a patch."""
        return Response(sessions.patch(session.id), media_type="text/x-diff", headers=_NO_SNIFFING)

    @router.get("/{session_id}/export", response_class=Response, responses=text_response("text/markdown"))
    def export_session(session: Annotated[SessionDetail, allowed_session]) -> Response:
        """Exports the conversation as a document."""
        return Response(sessions.markdown(session.id), media_type="text/markdown", headers=_NO_SNIFFING)

    @router.get("/{session_id}/file", response_class=Response, responses=text_response("application/zip"))
    def get_session_file(session: Annotated[SessionDetail, allowed_session]) -> Response:
        """Returns the conversation as a file that can be imported again."""
        return Response(
            snapshots.export_session(sessions.runs, session.id), media_type="application/zip", headers=_NO_SNIFFING
        )


def _add_changing_routes(router: APIRouter, sessions: Sessions, allowed_session: object) -> None:
    @router.delete("/{session_id}", status_code=204)
    def remove_session(_caller: Admin, session: Annotated[SessionDetail, allowed_session]) -> None:
        """Erases a conversation."""
        erase_session(sessions.runs, session.id)

    @router.post("/{session_id}/messages", status_code=202)
    def send_message(
        caller: Submitter, session: Annotated[SessionDetail, allowed_session], message: NewMessage
    ) -> SessionMessage:
        """Queues a run, which is then followed and supervised under `/v1/runs`."""
        _require_own_session(caller, session)
        if session.scope.place:  # It has no folder to read settings from, so they are its last run's.
            last = session.turns[-1].run_id if session.turns else session.id
            return send_follow_up(caller, sessions.runs.load(caller.find_own_run(last)), message.task, message)
        submissions = caller.submissions
        flags = submissions.allowed_flags(message)
        if session.scope.folder:
            options = submissions.usable_options(session.scope.folder, flags)
        else:
            workspace = find_workspace(submissions, session.workspace)
            options = requested_options(submissions, workspace, flags, needs_model=True)
        return sessions.send(session.id, message.task, options, queue=True, roots=caller.roots, person=caller.person)

    @router.post("/{session_id}/accept")
    def accept_session(caller: Approver, session: Annotated[SessionDetail, allowed_session]) -> WorkspaceChanges:
        """Writes the session's folder, all or nothing. With `doubts`, the work was not proven."""
        return sessions.accept(session.id, caller.person.name)

    @router.post("/{session_id}/undo")
    def undo_accept(_caller: Approver, session: Annotated[SessionDetail, allowed_session]) -> WorkspaceChanges:
        """Reverts the last accept."""
        return sessions.undo(session.id)

    @router.post("/{session_id}/rollback")
    def roll_session_back(
        caller: Submitter, session: Annotated[SessionDetail, allowed_session], request: SessionRollbackRequest
    ) -> RolledBackSession:
        """Rolls the conversation back to an earlier checkpoint."""
        _require_own_session(caller, session)
        if request.run == "undo":
            _require_own_messages(
                caller, SessionHistory.read(sessions.runs.record_store, session.id).restorable_messages
            )
            return RolledBackSession(**dict(undo_session_rollback(sessions.runs, session.id, caller.person.name)))
        _require_own_messages(caller, dropwhile(lambda message: message.run_id != request.run, session.turns))
        checkpoint = None if request.checkpoint is None else str(request.checkpoint)
        return roll_back_session(sessions.runs, session.id, request.run, checkpoint, caller.person.name)

    @router.post("/{session_id}/clear")
    def clear_session(caller: Submitter, session: Annotated[SessionDetail, allowed_session]) -> SessionDetail:
        """Clears the conversation."""
        _require_own_session(caller, session)
        _require_own_messages(caller, session.turns)
        return sessions.clear(session.id)

    @router.post("/{session_id}/save", status_code=201)
    def save_session(
        _caller: Submitter, session: Annotated[SessionDetail, allowed_session], request: SessionName
    ) -> SessionDetail:
        """Saves a snapshot as a new session, and returns that."""
        if request.name and is_path(request.name):
            raise UsageError("A session's name has no slash, dot or tilde", "For a file, get `/file`.")
        return sessions.store.show(sessions.find(session.scope, sessions.save(session.id, request.name)))


def _require_own_session(caller: Caller, session: SessionDetail) -> None:
    """Guards a session that was made from a one-off run as that run is guarded. Any other session is shared."""
    history = SessionHistory.read(caller.runs.record_store, session.id)
    if history.is_from_run:
        caller.require_owner(history.owner, f"run {session.id}")


def _require_own_messages(caller: Caller, messages: Iterable[SessionMessage]) -> None:
    for message in messages:
        if not message.is_foreign:
            caller.require_owner(message.result.started_by, "a message of this session")
