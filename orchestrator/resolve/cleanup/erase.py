"""Erases runs, sessions, workspaces and chats, with every copy of what they read.

Each of the four has one function here, which every interface calls. A run's own record goes after its copies, so an
erasure that was cut short can be repeated. The last step purges the database's files.
"""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import TypeVar

from resolve.chat.records import Chat, chat_key, is_chat_key
from resolve.chat.store import ChatStore
from resolve.cleanup.copies import Copies
from resolve.cleanup.purge import purge
from resolve.core import events
from resolve.core.errors import BusyError, DamagedRunError, NotFoundError
from resolve.core.learning import PERSON
from resolve.core.result import Result
from resolve.core.text import shorten
from resolve.core.versioned_record import DamagedRecordError, VersionedRecord
from resolve.delivery.log import remove_contents
from resolve.filesystem import remove_folder
from resolve.runs.detector_store import Detectors
from resolve.runs.store import Runs
from resolve.runs.worker_calls import discard_abandoned_calls
from resolve.schedules.records import Firing
from resolve.sessions.chat_costs import ChatCosts
from resolve.sessions.files import WorkspaceFiles, discard_workspace
from resolve.sessions.locks import lock_workspace, require_stopped
from resolve.sessions.records import Session, SessionHistory, SessionMessage, WorkspaceRecord
from resolve.sessions.store import SessionStore, remove_imported_events
from resolve.workflow.recall import MAX_QUOTE_CHARACTERS, quoted_exchange

REMOVED = "(This message was removed.)"
_RESULT_FIELDS_KEPT = ("run_id", "status", "verdict", "usage", "repo", "started", "seconds", "session", "workspace")
_Record = TypeVar("_Record", bound=VersionedRecord)


def erase_runs(runs: Runs, run_ids: Collection[str]) -> list[str]:
    """Erases the runs, unless one is live. Returns the sessions that had one as a message, which keep their files."""
    session_ids = Eraser(runs).erase_runs(run_ids)
    purge(runs)
    return session_ids


def erase_session(runs: Runs, session_id: str) -> None:
    """Erases a session with its runs and its unaccepted work. A named workspace keeps its files and the cost."""
    with lock_workspace(runs, SessionStore(runs).workspace_id(session_id)):
        Eraser(runs).erase_locked_session(session_id)
    purge(runs)


def erase_workspace(runs: Runs, workspace_id: str) -> None:
    """Erases a named workspace with its work, its sessions, their runs, and the chats about it."""
    with lock_workspace(runs, workspace_id):
        Eraser(runs).erase_locked_workspace(workspace_id)
    purge(runs)


def erase_chat(runs: Runs, chat_id: str) -> Chat:
    """Erases a chat, and returns it as it was. Edits that were applied stay on the files."""
    store = ChatStore(runs)
    with store.lock(store.show(chat_id)) as chat:
        Eraser(runs).erase_locked_chat(chat_id)
    purge(runs)
    return chat


class Eraser:
    """Erases any number of things, each in a time that does not grow with the store. The caller purges afterwards."""

    def __init__(self, runs: Runs) -> None:
        self._runs, self._records = runs, runs.record_store
        self._copies = Copies(runs)
        self._has_removed_chat_folders = False

    def erase_runs(self, run_ids: Collection[str]) -> list[str]:
        runs, run_ids = self._runs, set(run_ids)
        _require_not_live(runs, run_ids)
        sessions = self._read(Session, self._sessions_with(run_ids))
        for workspace_id in {key for run_id in run_ids for key in self._copies.workspaces.get(run_id, ())}:
            if self._records.get(WorkspaceRecord.kind, workspace_id):
                with lock_workspace(runs, workspace_id):
                    _save_last_runs_work(runs, workspace_id)
        for session in sessions:
            with lock_workspace(runs, session.workspace):
                _blank_messages(runs, session.id, run_ids)
        self._erase_runs(run_ids)
        return [session.id for session in sessions]

    def erase_locked_session(self, session_id: str) -> None:
        runs, store = self._runs, SessionStore(self._runs)
        workspace_id = store.workspace_id(session_id)
        workspace = next(iter(self._read(WorkspaceRecord, [workspace_id])), None)
        if workspace and (writer := workspace.writer_of(session_id)):
            require_stopped(runs, writer)
        named = workspace if workspace and workspace.scope.workspace_name else None
        if named:
            with suppress(DamagedRecordError):
                named.write(self._records, spent=named.spent | {session_id: store.show(session_id).cost})
            _save_last_runs_work(runs, workspace_id)
        self._erase_sessions({session_id})
        if not named:
            discard_workspace(runs, workspace_id, may_share_store=workspace_id in self._copies.with_shared_store)

    def erase_locked_workspace(self, workspace_id: str) -> None:
        runs = self._runs
        if writer := SessionStore(runs).find_workspace(workspace_id).writer:
            require_stopped(runs, writer.run_id)
        chat_ids = [chat.id for chat in Chat.every(self._records) if chat.subject.workspace == workspace_id]
        _require_not_live(runs, map(chat_key, chat_ids))
        sessions = Session.every(self._records)
        self._erase_sessions({session.id for session in sessions if session.workspace == workspace_id})
        for chat_id in chat_ids:
            self.erase_locked_chat(chat_id)
        ChatCosts(self._records, workspace_id).remove()
        discard_workspace(runs, workspace_id)

    def erase_locked_chat(self, chat_id: str) -> None:
        runs = self._runs
        if not self._has_removed_chat_folders:
            _remove_chat_folders(runs)
            self._has_removed_chat_folders = True
        runs.deliveries.forget(chat_key(chat_id))
        for chat in self._read(Chat, [chat_id]):
            for edit in chat.edits:
                remove_contents(self._records, edit.id)
        self._records.remove(Chat.kind, chat_id)
        remove_folder(runs.home.results(chat_key(chat_id)))

    def _erase_sessions(self, session_ids: set[str]) -> None:
        """Erases sessions and their runs. A run that a snapshot also has is erased with the last session to have it."""
        runs = self._runs
        candidates = {run_id for history in self._read(SessionHistory, session_ids) for run_id in history.run_ids}
        for session_id in session_ids:
            candidates.update(runs.store.runs_of_session(session_id))
        for history in self._read(SessionHistory, self._sessions_with(candidates) - session_ids):
            candidates.difference_update(message.run_id for message in history.restorable_messages)
        senders = {run_id: _result_of(runs, run_id).session for run_id in candidates}
        others = {session.id for session in self._read(Session, set(filter(None, senders.values())) - session_ids)}
        run_ids = {run_id for run_id, sender in senders.items() if sender not in others}
        _require_not_live(runs, run_ids)
        for run_id in run_ids:
            remove_imported_events(self._records, run_id)
        self._erase_runs(run_ids, erased_sessions=session_ids)
        for session_id in session_ids:
            self._records.remove(SessionHistory.kind, session_id)
            self._records.remove(Session.kind, session_id)

    def _erase_runs(self, run_ids: set[str], erased_sessions: Collection[str] = ()) -> None:
        runs = self._runs
        for run_id in run_ids:
            remove_folder(runs.home.work(run_id))  # First, because on a full disk the database needs the room.
        if histories := self._read(SessionHistory, self._sessions_with(run_ids).difference(erased_sessions)):
            tasks = {shorten(_result_of(runs, run_id).task, MAX_QUOTE_CHARACTERS) for run_id in run_ids}
            for other_run in {run_id for history in histories for run_id in history.run_ids} - run_ids:
                _blank_quotes(runs, other_run, tasks)
        for run_id in run_ids:
            self._blank_firings(run_id)
            has_learnings_left = self._delete_learnings(run_id)
            runs.remove(run_id, may_have_learnings=has_learnings_left)

    def _delete_learnings(self, run_id: str) -> bool:
        """Deletes a run's learnings and detectors, which can quote what was read.

        A learning that a person has edited stays, and the result tells whether there is one.
        """
        learnings, has_some_left = self._runs.learnings, False
        for learning in self._copies.learnings.get(run_id, ()):
            with suppress(NotFoundError):
                if learnings.get(learning.id).author == PERSON:
                    has_some_left = True
                else:
                    learnings.delete(learning.id)
        for name in self._copies.detectors.get(run_id, ()):
            with suppress(NotFoundError):
                Detectors(self._runs).delete([name])
        return has_some_left

    def _blank_firings(self, run_id: str) -> None:
        for kind, key in self._copies.firings.get(run_id, ()):
            stored = self._records.get(kind, key)
            if stored and (firing := Firing.model_validate_json(stored.body)).reason:
                blank = firing.model_copy(update={"reason": "Its run was erased."})
                self._records.put(kind, key, blank.model_dump_json(), stored.version)

    def _sessions_with(self, run_ids: Iterable[str]) -> set[str]:
        return {session_id for run_id in run_ids for session_id in self._copies.sessions.get(run_id, ())}

    def _read(self, kind: type[_Record], keys: Iterable[str]) -> list[_Record]:
        """Returns the records as they are now, without those that are gone or damaged."""
        found = []
        for key in sorted(keys):
            with suppress(NotFoundError, DamagedRecordError):
                found.append(kind.read(self._records, key))
        return found


def _remove_chat_folders(runs: Runs) -> None:
    """Removes every copy of the files that a killed question left, since none says which chat it belongs to."""
    discard_abandoned_calls(runs)
    for key in filter(is_chat_key, os.listdir(runs.home.work())):
        with suppress(BusyError), runs.locks.lock(key, timeout=0):
            remove_folder(runs.home.work(key))
            remove_folder(runs.home.results(key))


def _save_last_runs_work(runs: Runs, workspace_id: str) -> None:
    """Brings a workspace up to date with its last run's log, so that it keeps the work when that run is erased."""
    workspace = WorkspaceFiles.load(runs, workspace_id)
    with suppress(DamagedRunError, DamagedRecordError):
        if state := workspace.state:
            workspace.save_progress(*workspace.follow_writer(state))


def _blank_messages(runs: Runs, session_id: str, run_ids: Collection[str]) -> None:
    def blank_among(messages: tuple[SessionMessage, ...]) -> tuple[SessionMessage, ...]:
        return tuple(_blank_message(message) if message.run_id in run_ids else message for message in messages)

    history = SessionHistory.read(runs.record_store, session_id)
    rollbacks = (rollback.model_copy(update={"turns": blank_among(rollback.turns)}) for rollback in history.rollbacks)
    history = history.write(runs.record_store, turns=blank_among(history.turns), rollbacks=tuple(rollbacks))
    Session.read(runs.record_store, session_id).summarizing(history.turns).write(runs.record_store)


def _blank_message(message: SessionMessage) -> SessionMessage:
    result = message.as_stopped().result
    kept = {name: getattr(result, name) for name in _RESULT_FIELDS_KEPT}
    task = result.task if result.by_hand else REMOVED
    return message.model_copy(
        update={"result": Result(**kept, task=task, by_hand=result.by_hand, started_by=result.started_by)}
    )


def _blank_quotes(runs: Runs, run_id: str, tasks: Collection[str]) -> None:
    """Removes the erased messages and their summaries from a later run of their session, which was told them.

    That run only refers to the rest of what the erased ones read and said.
    """
    with suppress(NotFoundError, DamagedRunError):
        (started,) = runs.store.events(run_id, 0, 1)
        assert isinstance(started, events.RunStarted)
        blanks = {
            exchange: exchange.model_copy(update={"task": REMOVED, "summary": ""})
            for exchange in started.earlier
            if exchange.task in tasks
        }
        if not blanks:
            return
        earlier = tuple(blanks.get(exchange, exchange) for exchange in started.earlier)
        redacted: list[events.Event] = [started.model_copy(update={"earlier": earlier})]
        for event in runs.store.events(run_id):
            if isinstance(event, events.Message):
                text = event.text
                for exchange, blank in blanks.items():
                    text = text.replace(quoted_exchange(exchange).strip(), quoted_exchange(blank).strip())
                if text != event.text:
                    redacted.append(event.model_copy(update={"text": text}))
        runs.store.redact(redacted)


def _require_not_live(runs: Runs, keys: Iterable[str]) -> None:
    for key in keys:
        if runs.locks.is_live(key):
            raise BusyError(key)


def _result_of(runs: Runs, run_id: str) -> Result:
    """Returns a run's result, or an empty one for a run that is not in this store."""
    with suppress(NotFoundError):
        return runs.store.result(run_id)
    return Result(run_id=run_id, status="error")
