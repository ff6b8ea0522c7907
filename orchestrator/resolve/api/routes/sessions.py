"""The routes under `/v1/sessions`. A client names a session by its id, and never names a file of the server."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Query, Response
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from resolve.api.routes.runs import media
from resolve.api.workspace_access import find_workspace, is_allowed
from resolve.core.errors import ForbiddenError, NotFoundError, UsageError
from resolve.core.events import Event
from resolve.core.submission import MAX_TASK_CHARACTERS, Name, RequestedOptions
from resolve.runs.submissions import Submissions
from resolve.sessions.answers import Changes, Opened, RolledBack, SessionList
from resolve.sessions.files import is_path
from resolve.sessions.named import NamedWorkspaces
from resolve.sessions.records import Turn
from resolve.sessions.sessions import Sessions

_AS_SENT = {"X-Content-Type-Options": "nosniff"}


class Named(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name | None = None


class NewSession(Named):
    repo: Name = Field(".", description="A folder under one of the server's roots.")


class SessionMessage(RequestedOptions):
    """Beside the task, any option of a run."""

    task: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TASK_CHARACTERS)]


class SessionRollback(BaseModel):
    model_config = ConfigDict(extra="forbid")

    run: Name = Field(description="The first run to drop, or `undo`.")
    checkpoint: Name | int | None = Field(None, description="Keep that run, up to this checkpoint of it.")


class EventPage(BaseModel):
    events: list[Event]


def session_routes(submissions: Submissions) -> APIRouter:
    router, sessions = APIRouter(), Sessions(submissions.runs)

    def reached(session_id: str) -> Opened:
        session = sessions.show(session_id.replace("\0", "\ufffd"))
        if not _is_in_reach(submissions, session.repo):
            raise ForbiddenError("That session's folder lies under none of the roots", "See `resolve serve --root`.")
        return session

    @router.get("")
    def list_sessions(repo: Annotated[str | None, Query(max_length=4096)] = None) -> SessionList:
        """The last used first."""
        rows = sessions.listing(submissions.roots.folder(repo) if repo else None)
        return SessionList(sessions=[row for row in rows if _is_in_reach(submissions, row.repo)])

    @router.post("", status_code=201)
    def create_session(wanted: NewSession) -> Opened:
        return sessions.create(submissions.roots.folder(wanted.repo), wanted.name)

    @router.post("/file", status_code=201)
    def take_in_session(data: Annotated[bytes, Body(media_type="application/octet-stream")], repo: str = ".") -> Opened:
        """Opens a saved session."""
        return sessions.show(sessions.take_in(submissions.roots.folder(repo), data))

    _add_reading(router, sessions, Depends(reached))
    _add_acting(router, sessions, Depends(reached), submissions)
    return router


def _is_in_reach(submissions: Submissions, repo: str) -> bool:
    try:
        if not repo.startswith("/"):
            return any(
                each.repo == repo and is_allowed(submissions.roots, each)
                for each in NamedWorkspaces(submissions.runs).every()
            )
        return submissions.roots.folder(repo) == Path(repo)
    except UsageError:
        return False


def _add_reading(router: APIRouter, sessions: Sessions, reached: object) -> None:
    @router.get("/{session_id}")
    def get_session(session: Annotated[Opened, reached]) -> Opened:
        return session

    @router.get("/{session_id}/runs/{run_id}/events")
    def get_session_events(
        session: Annotated[Opened, reached],
        run_id: str,
        after: Annotated[int, Query(ge=0, le=1 << 30)] = 0,
        limit: Annotated[int, Query(ge=1, le=5000)] = 500,
    ) -> EventPage:
        """Also of a run that came in a file."""
        if not (turn := next((each for each in session.turns if each.run_id == run_id), None)):
            raise NotFoundError("The session has no such run")
        return EventPage(events=sessions.events(turn, after, limit))

    @router.get("/{session_id}/changes")
    def get_session_changes(session: Annotated[Opened, reached]) -> Changes:
        return sessions.changes(session.id)

    @router.get("/{session_id}/patch", response_class=Response, responses=media("text/x-diff"))
    def get_session_patch(session: Annotated[Opened, reached]) -> Response:
        return Response(sessions.patch(session.id), media_type="text/x-diff", headers=_AS_SENT)

    @router.get("/{session_id}/export", response_class=Response, responses=media("text/markdown"))
    def export_session(session: Annotated[Opened, reached]) -> Response:
        return Response(sessions.export(session.id), media_type="text/markdown", headers=_AS_SENT)

    @router.get("/{session_id}/file", response_class=Response, responses=media("application/zip"))
    def get_session_file(session: Annotated[Opened, reached]) -> Response:
        return Response(sessions.as_file(session.id), media_type="application/zip", headers=_AS_SENT)


def _add_acting(router: APIRouter, sessions: Sessions, reached: object, submissions: Submissions) -> None:
    @router.delete("/{session_id}", status_code=204)
    def remove_session(session: Annotated[Opened, reached]) -> None:
        sessions.remove(session.id)

    @router.post("/{session_id}/messages", status_code=202)
    def send_message(session: Annotated[Opened, reached], message: SessionMessage) -> Turn:
        """Queues a run, which is then followed and supervised under `/v1/runs`."""
        given = submissions.allowed_flags(message)
        if session.repo.startswith("/"):
            options = submissions.usable_options(Path(session.repo), given)
        else:
            options = NamedWorkspaces(submissions.runs).options(
                find_workspace(submissions, session.workspace), given, submissions.usable_options
            )
        return sessions.send(session.id, message.task, options, queue=True)

    @router.post("/{session_id}/accept")
    def accept_session(session: Annotated[Opened, reached]) -> Changes:
        """Writes the session's folder, all or nothing. With `doubts`, the work was not proven."""
        return sessions.accept(session.id)

    @router.post("/{session_id}/undo")
    def undo_accept(session: Annotated[Opened, reached]) -> Changes:
        return sessions.undo(session.id)

    @router.post("/{session_id}/rollback")
    def roll_session_back(session: Annotated[Opened, reached], wanted: SessionRollback) -> RolledBack:
        if wanted.run == "undo":
            return RolledBack(**dict(sessions.undo_roll_back(session.id)))
        checkpoint = None if wanted.checkpoint is None else str(wanted.checkpoint)
        return sessions.roll_back(session.id, wanted.run, checkpoint=checkpoint)

    @router.post("/{session_id}/clear")
    def clear_session(session: Annotated[Opened, reached]) -> Opened:
        return sessions.clear(session.id)

    @router.post("/{session_id}/save", status_code=201)
    def save_session(session: Annotated[Opened, reached], wanted: Named) -> Opened:
        """Gives the snapshot."""
        if wanted.name and is_path(wanted.name):
            raise UsageError("A session's name has no slash, dot or tilde", "For a file, get `/file`.")
        return sessions.show(sessions.find(Path(session.repo), sessions.save(session.id, wanted.name)))
