"""Stores sessions: lists, names, creates and reads them, and opens one for a change. All methods block."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from resolve.core.errors import BusyError, ConflictError, NotFoundError, UsageError
from resolve.core.events import Event, parse_event
from resolve.core.result import total_spend
from resolve.core.storage import RecordStore
from resolve.runs.store import Runs, new_run_id
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.locks import lock_workspace, new_workspace_key, require_not_waiting, require_stopped
from resolve.sessions.records import (
    Scope,
    Session,
    SessionHistory,
    SessionMessage,
    SessionRollback,
    WorkspaceRecord,
    Writer,
)
from resolve.sessions.results import SessionDetail, SessionSummary
from resolve.sessions.upstream import upstream_of

SESSION_NAME = re.compile(r"(?!\d+$|last$|list$)\w([\w -]{0,62}\w)?")
_EVENTS_PER_PAGE = 500


class SessionStore:
    """The stored sessions of every folder and named workspace."""

    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._records = runs.record_store

    def listing(self, scope: Scope | None) -> list[SessionSummary]:
        """Returns the sessions of a scope, or of all scopes, with the one that was used last first."""
        counts: Counter[str] = Counter()
        summaries = []
        for session in sorted(Session.every(self._records), key=lambda session: session.used, reverse=True):
            if scope is None or session.repo == scope.key:
                fields = session.model_dump(include=set(SessionSummary.model_fields))
                summaries.append(SessionSummary(index=counts[session.repo], **fields))
                counts[session.repo] += 1
        return summaries

    def find(self, scope: Scope, address: str) -> str:
        """Returns the id of the session that a name, an id, an index or `last` means. A name comes first."""
        summaries = self.listing(scope)
        named = [summary for summary in summaries if summary.name == address]
        for summary in [*named, *summaries]:
            if address in (summary.name, summary.id, str(summary.index), "last"):
                return summary.id
        remedy = "See `resolve sessions list`. For a one-off run, use `resolve continue`, `apply` or `undo`."
        raise NotFoundError(f"There is no session {address!r} in {scope.key}", remedy)

    def last(self, scope: Scope) -> SessionDetail:
        """Returns the session that was used last, or else a new one."""
        summaries = self.listing(scope)
        return self.show(summaries[0].id) if summaries else self.create(scope)

    def create(self, scope: Scope, name: str | None = None) -> SessionDetail:
        """Starts a new conversation. The others stay, each with its unaccepted work.

        In a folder it gets a workspace of its own. In a named workspace it shares that workspace's files.
        """
        self.check_name(scope, name)
        if scope.folder:
            workspace = WorkspaceRecord(id=new_workspace_key(), repo=scope.key).write(self._records)
        else:
            workspace = self.find_workspace(scope.workspace_name or "")
        return self.show(self.add(workspace, name, SessionHistory(id=new_run_id())).id)

    def add(
        self,
        workspace: WorkspaceRecord,
        name: str | None,
        history: SessionHistory,
        *,
        used: datetime | None = None,
        source: str | None = None,
    ) -> Session:
        """Stores a new session with that history, under the history's id."""
        history.write(self._records)
        used = used or datetime.now(UTC)
        session = Session(id=history.id, name=name, repo=workspace.repo, workspace=workspace.id, used=used)
        return session.summarizing(history.turns).write(self._records, source=source, added=datetime.now(UTC))

    def mark_used(self, session_id: str) -> None:
        """Makes that session the last of its scope."""
        with lock_workspace(self._runs, self.workspace_id(session_id)):
            Session.read(self._records, session_id).write(self._records, used=datetime.now(UTC))

    def show(self, session_id: str) -> SessionDetail:
        """Returns a session with the current result of each message. It reads no event and no file."""
        session = Session.read(self._records, session_id)
        history = SessionHistory.read(self._records, session_id)
        workspace = WorkspaceRecord.read(self._records, session.workspace)
        writer = workspace.writer_of(session_id)
        messages = tuple(
            self._refresh(message) if message.run_id == writer else self._refresh_sign_offs(message)
            for message in history.turns
        )
        return SessionDetail(
            id=session.id,
            name=session.name,
            repo=session.repo,
            workspace=session.workspace,
            turns=messages,
            cost=total_spend(history.model_copy(update={"turns": messages}).spend_by_run.values()),
            can_undo=bool(workspace.state and workspace.state.accepted),
            can_undo_rollback=bool(history.rollbacks),
        )

    def events(self, message: SessionMessage, after: int = 0, limit: int | None = None) -> list[Event]:
        """Returns a page of the events that a message had when it was read. A removed run has none."""
        last = message.events if limit is None else min(message.events, after + limit)
        if last <= after:
            return []
        if message.is_foreign:
            return _load_imported_events(self._records, message.run_id, after, last)
        try:
            return self._runs.store.events(message.run_id, after, last - after)
        except NotFoundError:
            return []

    def check_name(self, scope: Scope, name: str | None) -> None:
        """Raises an error unless a new session can have that name."""
        if name is not None and not SESSION_NAME.fullmatch(name):
            remedy = "Use up to 64 letters, digits, spaces and dashes. A number, `last` and `list` are reserved."
            raise UsageError(f"{name[:80]!r} is not a valid name for a conversation", remedy)
        if name and any(summary.name == name for summary in self.listing(scope)):
            raise ConflictError(
                f"A conversation named {name!r} already exists", "Choose another name, or remove that one."
            )

    def unused_name(self, scope: Scope, stem: str) -> str:
        """Returns `stem`, with a number after it if a session has that name already."""
        taken = {summary.name for summary in self.listing(scope)}
        candidates = (stem, *(f"{stem[:56]}-{number}" for number in range(2, len(taken) + 3)))
        return next(name for name in candidates if name not in taken)

    def named_workspaces(self) -> list[WorkspaceRecord]:
        """Returns the named workspaces in the order of their names."""
        named = (record for record in WorkspaceRecord.every(self._records) if record.scope.workspace_name)
        return sorted(named, key=lambda record: record.repo)

    def find_workspace(self, name: str) -> WorkspaceRecord:
        """Returns the named workspace with that name or id."""
        for record in self.named_workspaces():
            if name in (record.name, record.id):
                return record
        raise NotFoundError(f"There is no workspace {name[:80]!r}", "See `resolve workspaces list`.")

    def workspace_id(self, session_id: str) -> str:
        return Session.read(self._records, session_id).workspace

    def sharing_files_with(self, session_id: str) -> list[str]:
        """Returns that session, and the others of its workspace if that is a named one."""
        scope = Scope(Session.read(self._records, session_id).repo)
        return [summary.id for summary in self.listing(scope)] if scope.workspace_name else [session_id]

    def workspace_of(self, session_id: str) -> WorkspaceFiles:
        return WorkspaceFiles.load(self._runs, self.workspace_id(session_id))

    @contextmanager
    def edit_workspace(self, workspace_id: str) -> Iterator[WorkspaceFiles]:
        """Locks a workspace, and brings it up to date with its last run and its delivery log.

        Raises a `ConflictError` while that run is under way or waits for a person.
        """
        with lock_workspace(self._runs, workspace_id):
            workspace = WorkspaceFiles.load(self._runs, workspace_id)
            state, writer = workspace.state, workspace.record.writer
            if state:
                state, message = workspace.follow_writer(state)
                self._require_idle(state.writer)
                workspace.save_progress(state, message)
                reconciled = upstream_of(workspace).reconcile(state)
                if reconciled != workspace.record.state:
                    workspace.save(reconciled)
            elif writer and self._runs.locks.is_live(writer.run_id):
                raise BusyError(writer.run_id)
            yield workspace

    @contextmanager
    def edit(self, session_id: str) -> Iterator[tuple[WorkspaceFiles, SessionHistory]]:
        """Does `edit_workspace` for a session, and also yields its current history."""
        with self.edit_workspace(self.workspace_id(session_id)) as workspace:
            history = SessionHistory.read(self._records, session_id)
            yield workspace, history.model_copy(update={"turns": self.show(session_id).turns})

    def write_history(
        self, history: SessionHistory, messages: Iterable[SessionMessage], rollbacks: Iterable[SessionRollback] = ()
    ) -> None:
        """Replaces a history's messages and rollbacks, within `edit`. The cost of dropped messages still counts."""
        messages = tuple(messages)
        history.write(self._records, turns=messages, rollbacks=tuple(rollbacks), spent=history.spend_by_run)
        session = Session.read(self._records, history.id).summarizing(messages)
        session.write(self._records, used=datetime.now(UTC), source=None)

    def _refresh(self, message: SessionMessage) -> SessionMessage:
        with suppress(NotFoundError):
            result = self._runs.cached_result(message.run_id)
            return message.model_copy(update={"result": result, "events": self._runs.store.length(message.run_id)})
        return message.as_stopped()

    def _refresh_sign_offs(self, message: SessionMessage) -> SessionMessage:
        """Returns an earlier message with the sign-offs that have been accepted since, on the same files."""
        if message.is_foreign or not message.result.acceptable_sign_offs:
            return message
        newer = self._refresh(message)
        is_same_work = newer.result.status == "done" and newer.result.checkpoint == message.result.checkpoint
        return newer if is_same_work else message

    def _require_idle(self, writer: Writer | None) -> None:
        runs = self._runs
        if not writer or not runs.store.length(writer.run_id):
            return
        require_stopped(runs, writer.run_id)
        result = runs.cached_result(writer.run_id)
        if runs.store.length(writer.run_id) != writer.seq:  # This comes last, to prove that all above saw the same log.
            raise BusyError(writer.run_id)
        require_not_waiting(result)


def store_imported_events(record_store: RecordStore, run_id: str, events: Sequence[Event]) -> None:
    """Stores the events of an imported message as records, in pages. It has no run, so the event store cannot."""
    for page, first in enumerate(range(0, len(events), _EVENTS_PER_PAGE)):
        lines = [event.model_dump_json() for event in events[first : first + _EVENTS_PER_PAGE]]
        record_store.put(_imported_events_kind(run_id), str(page), json.dumps(lines), 0)


def remove_imported_events(record_store: RecordStore, run_id: str) -> None:
    for page in record_store.all(_imported_events_kind(run_id)):
        record_store.remove(_imported_events_kind(run_id), page.key)


def _load_imported_events(record_store: RecordStore, run_id: str, after: int, last: int) -> list[Event]:
    lines = []
    for number in range(after // _EVENTS_PER_PAGE, (last - 1) // _EVENTS_PER_PAGE + 1):
        if page := record_store.get(_imported_events_kind(run_id), str(number)):
            lines += json.loads(page.body)
    start = after % _EVENTS_PER_PAGE
    return [parse_event(line) for line in lines[start : start + last - after]]


def _imported_events_kind(run_id: str) -> str:
    return f"history/{run_id}"
