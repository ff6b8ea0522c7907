"""Erases runs, sessions, workspaces and chats, with every copy of what they read.

Each of the four has one function here, which every interface calls. A run's own record goes after its copies, so an
erasure that was cut short can be repeated. The last step rewrites the database's files.
"""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress

from pydantic import ValidationError

from resolve.chat.records import Chat, chat_key, is_chat_key
from resolve.chat.store import ChatStore
from resolve.core import events
from resolve.core.errors import BusyError, DamagedRunError, NotFoundError
from resolve.core.learning import PERSON
from resolve.core.result import Result
from resolve.core.text import shorten
from resolve.core.versioned_record import DamagedRecordError
from resolve.delivery.log import remove_contents
from resolve.filesystem import remove_folder
from resolve.runs.detector_store import Detectors
from resolve.runs.store import Runs
from resolve.schedules.records import Firing, Schedule
from resolve.sessions.files import WorkspaceFiles, discard_workspace
from resolve.sessions.locks import lock_workspace, require_stopped
from resolve.sessions.messages import MAX_QUOTE_CHARACTERS
from resolve.sessions.records import Session, SessionHistory, SessionMessage, WorkspaceRecord
from resolve.sessions.store import SessionStore, remove_imported_events
from resolve.workflow.briefs import quoted_exchange

REMOVED = "(This message was removed.)"
_RESULT_FIELDS_KEPT = ("run_id", "status", "verdict", "usage", "repo", "started", "seconds", "session", "workspace")


def erase_runs(runs: Runs, run_ids: Collection[str]) -> list[str]:
    """Erases the runs, unless one is live. Returns the sessions that had one as a message, which keep their files."""
    _require_not_live(runs, run_ids)
    histories = SessionHistory.every(runs.record_store)
    affected = {history.id for history in histories if history.run_ids.intersection(run_ids)}
    sessions = [session for session in Session.every(runs.record_store) if session.id in affected]
    for workspace in WorkspaceRecord.every(runs.record_store):
        if workspace.writer and workspace.writer.run_id in run_ids:
            with lock_workspace(runs, workspace.id):
                _save_last_runs_work(runs, workspace.id)
    for session in sessions:
        with lock_workspace(runs, session.workspace):
            _blank_messages(runs, session.id, run_ids)
    _erase_runs(runs, run_ids)
    runs.store.purge()
    return [session.id for session in sessions]


def erase_session(runs: Runs, session_id: str) -> None:
    """Erases a session with its runs and its unaccepted work. A named workspace keeps its files and the cost."""
    store = SessionStore(runs)
    workspace_id = store.workspace_id(session_id)
    with lock_workspace(runs, workspace_id):
        with suppress(DamagedRecordError):
            if writer := WorkspaceRecord.read(runs.record_store, workspace_id).writer_of(session_id):
                require_stopped(runs, writer)
        named = next((workspace for workspace in store.named_workspaces() if workspace.id == workspace_id), None)
        if named:
            with suppress(DamagedRecordError):
                named.write(runs.record_store, spent=named.spent | {session_id: store.show(session_id).cost})
            _save_last_runs_work(runs, workspace_id)
        _erase_sessions(runs, [session_id])
        if not named:
            discard_workspace(runs, workspace_id)
        runs.store.purge()


def erase_workspace(runs: Runs, workspace_id: str) -> None:
    """Erases a named workspace with its work, its sessions, their runs, and the chats about it."""
    with lock_workspace(runs, workspace_id):
        if writer := SessionStore(runs).find_workspace(workspace_id).writer:
            require_stopped(runs, writer.run_id)
        chat_ids = [chat.id for chat in Chat.every(runs.record_store) if chat.subject.workspace == workspace_id]
        _require_not_live(runs, map(chat_key, chat_ids))
        sessions = Session.every(runs.record_store)
        _erase_sessions(runs, [session.id for session in sessions if session.workspace == workspace_id])
        for chat_id in chat_ids:
            _erase_chat(runs, chat_id)
        discard_workspace(runs, workspace_id)
        runs.store.purge()


def erase_chat(runs: Runs, chat_id: str) -> Chat:
    """Erases a chat, and returns it as it was. Edits that were applied stay on the files."""
    store = ChatStore(runs)
    with store.lock(store.show(chat_id)) as chat:
        _erase_chat(runs, chat_id)
        runs.store.purge()
    return chat


def _erase_sessions(runs: Runs, session_ids: Collection[str]) -> None:
    """Erases sessions and their runs. A run that a snapshot also has is erased with the last session that has it."""
    candidates: set[str] = set()
    in_other_sessions: set[str] = set()
    for history in SessionHistory.every(runs.record_store):
        if history.id in session_ids:
            candidates.update(history.run_ids)
        else:
            in_other_sessions.update(message.run_id for message in history.restorable_messages)
    for session_id in session_ids:
        candidates.update(runs.store.runs_of_session(session_id))
    other_sessions = {session.id for session in Session.every(runs.record_store)}.difference(session_ids)
    run_ids = [
        run_id for run_id in candidates - in_other_sessions if _result_of(runs, run_id).session not in other_sessions
    ]
    _require_not_live(runs, run_ids)
    for run_id in run_ids:
        remove_imported_events(runs.record_store, run_id)
    _erase_runs(runs, run_ids, erased_sessions=session_ids)
    for session_id in session_ids:
        runs.record_store.remove(SessionHistory.kind, session_id)
        runs.record_store.remove(Session.kind, session_id)


def _erase_runs(runs: Runs, run_ids: Collection[str], erased_sessions: Collection[str] = ()) -> None:
    for run_id in run_ids:
        remove_folder(runs.home.work(run_id))  # This comes first, because on a full disk the database needs the room.
    tasks = {shorten(_result_of(runs, run_id).task, MAX_QUOTE_CHARACTERS) for run_id in run_ids}
    for history in SessionHistory.every(runs.record_store):
        if history.id not in erased_sessions and history.run_ids.intersection(run_ids):
            for other_run in history.run_ids.difference(run_ids):
                _blank_quotes(runs, other_run, tasks)
    _delete_learnings(runs, run_ids)
    _blank_firings(runs, run_ids)
    for run_id in run_ids:
        runs.remove(run_id)


def _erase_chat(runs: Runs, chat_id: str) -> None:
    # A question that was killed leaves a copy of the files, which does not say whose it is. So all such copies go.
    for key in filter(is_chat_key, os.listdir(runs.home.work())):
        with suppress(BusyError), runs.locks.lock(key, timeout=0):
            remove_folder(runs.home.work(key))
            remove_folder(runs.home.results(key))
    runs.deliveries.forget(chat_key(chat_id))
    with suppress(NotFoundError, DamagedRecordError):
        for edit in Chat.read(runs.record_store, chat_id).edits:
            remove_contents(runs.record_store, edit.id)
    runs.record_store.remove(Chat.kind, chat_id)
    remove_folder(runs.home.results(chat_key(chat_id)))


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
    return message.model_copy(update={"result": Result(**kept, task=task, by_hand=result.by_hand)})


def _blank_quotes(runs: Runs, run_id: str, tasks: Collection[str]) -> None:
    """Removes the erased messages and their summaries from a later run of their session, which was told them."""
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


def _delete_learnings(runs: Runs, run_ids: Collection[str]) -> None:
    """Deletes the runs' learnings and detectors, which can quote what was read. What a person has edited stays."""
    learnings, detectors = runs.learnings, Detectors(runs)
    for learning in learnings.of(None):
        if learning.run_id in run_ids and learning.author != PERSON:
            with suppress(NotFoundError):
                learnings.delete(learning.id)
    detectors.delete([detector.name for detector in detectors.all(lambda _: None) if detector.run_id in run_ids])


def _blank_firings(runs: Runs, run_ids: Collection[str]) -> None:
    for schedule in Schedule.every(runs.record_store):
        for stored in runs.record_store.all(schedule.firings_kind):
            with suppress(ValidationError):
                firing = Firing.model_validate_json(stored.body)
                if firing.run_id in run_ids and firing.reason:
                    blank = firing.model_copy(update={"reason": "Its run is gone."})
                    runs.record_store.put(schedule.firings_kind, stored.key, blank.model_dump_json(), stored.version)


def _require_not_live(runs: Runs, keys: Iterable[str]) -> None:
    for key in keys:
        if runs.locks.is_live(key):
            raise BusyError(key)


def _result_of(runs: Runs, run_id: str) -> Result:
    """Returns a run's result, or an empty one for a run that is not in this store."""
    with suppress(NotFoundError):
        return runs.store.result(run_id)
    return Result(run_id=run_id, status="error")
