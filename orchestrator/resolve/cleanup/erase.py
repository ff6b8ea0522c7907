"""Erases runs, sessions, workspaces and chats, with every copy of what they read.

Each kind has one function here, and every interface ends in it. A run's own record goes after its copies, so an
erasure that was cut short can be repeated. The last step rewrites the database's files.
"""

import os
import threading
from collections.abc import Collection, Iterable
from contextlib import suppress

from pydantic import ValidationError

from resolve.chat.records import Chat
from resolve.core import events
from resolve.core.errors import BusyError, DamagedRunError, NotFoundError, StorageError
from resolve.core.learning import PERSON
from resolve.core.result import Result
from resolve.core.text import shorten
from resolve.core.versioned_record import DamagedRecordError
from resolve.delivery.log import remove_contents
from resolve.filesystem import remove_folder
from resolve.runs.detectors import Detectors
from resolve.runs.store import ERASED, Runs
from resolve.schedules.records import Firing, Schedule
from resolve.sessions import histories
from resolve.sessions.locks import holding
from resolve.sessions.messages import PART_CHARACTERS
from resolve.sessions.records import Session, Thread, Turn, Workspace, held_by_sessions, outline, with_turn
from resolve.sessions.workspace import LastingWorkspace
from resolve.workflow.briefs import quoted_exchange

REMOVED = "(This message was removed.)"
_FOLLOW_SECONDS, _MAX_FOLLOWED = 5, 1000
_KEPT_OF_A_RESULT = ("run_id", "status", "verdict", "usage", "repo", "started", "seconds", "session", "workspace")


def erase_runs(runs: Runs, run_ids: Collection[str]) -> list[str]:
    """Erases the runs, unless one is live. Returns the sessions that had one as a message, which keep their files."""
    _require_not_live(runs, run_ids)
    threads = [thread.id for thread in Thread.every(runs.record_store) if thread.run_ids.intersection(run_ids)]
    sessions = [session for session in Session.every(runs.record_store) if session.id in threads]
    for record in Workspace.every(runs.record_store):
        if record.state and record.state.writer and record.state.writer.run_id in run_ids:
            with holding(runs, record.id):
                _take_in_last_run(runs, record.id)
    for session in sessions:
        with holding(runs, session.workspace):
            _blank_turns(runs, session.id, run_ids)
    _erase_runs(runs, run_ids)
    runs.store.purge()
    return [session.id for session in sessions]


def erase_session(runs: Runs, session: Session) -> None:
    """Erases the session, its runs, and its workspace unless that is a named one. The caller holds the workspace."""
    is_named = any(record.id == session.workspace and record.name for record in Workspace.every(runs.record_store))
    if is_named:
        _take_in_last_run(runs, session.workspace)
    _erase_sessions(runs, [session.id])
    if not is_named:
        discard_workspace(runs, session.workspace)
    runs.store.purge()


def erase_workspace(runs: Runs, key: str) -> None:
    """Erases a named workspace with its sessions, their runs, and the chats about it. The caller holds it."""
    chats = [chat.id for chat in Chat.every(runs.record_store) if chat.subject.workspace == key]
    _require_not_live(runs, map(chat_lock, chats))
    _erase_sessions(runs, [session.id for session in Session.every(runs.record_store) if session.workspace == key])
    for chat in chats:
        _erase_chat(runs, chat)
    discard_workspace(runs, key)
    runs.store.purge()


def erase_chat(runs: Runs, chat: str) -> None:
    """Erases a chat's thread. The caller holds it."""
    _erase_chat(runs, chat)
    runs.store.purge()


def chat_lock(chat: str) -> str:
    return f"chat-{chat}"


def discard_workspace(runs: Runs, key: str) -> None:
    """Removes a workspace's record and checkpoints. A snapshot that release 0.1.0 saved may still need the latter."""
    stores = {record.store for record in Workspace.every(runs.record_store) if record.id == key and record.store}
    runs.deliveries.forget(key)
    runs.record_store.remove(Workspace.kind, key)
    remove_folder(runs.home.results(key))
    for store in stores - held_by_sessions(runs.record_store):
        with suppress(BusyError):  # it is being looked at by a clean, and the next will remove it
            runs.remove(store)


def erase_local_copies(runs: Runs, limit: int | None = None) -> None:
    """Removes this machine's copies of what other machines have erased from a shared database."""
    here = {*os.listdir(runs.home.work()), *os.listdir(runs.home.results(""))}
    for key in here.intersection(mark.key for mark in runs.record_store.all(ERASED, limit)):
        with suppress(BusyError), runs.locks.lock(key, timeout=0):
            if not runs.store.length(key):  # an idempotency key can give a new run the same id
                remove_folder(runs.home.work(key))
                remove_folder(runs.home.results(key))


def follow_erasures(runs: Runs, stopping: threading.Event) -> None:
    """Calls `erase_local_copies` every few seconds, until `stopping` is set."""
    while not stopping.wait(_FOLLOW_SECONDS):
        with suppress(StorageError, OSError):
            erase_local_copies(runs, _MAX_FOLLOWED)


def _erase_sessions(runs: Runs, sessions: Collection[str]) -> None:
    """A run that a snapshot still has as a message is erased with the last session that has it."""
    threads = Thread.every(runs.record_store)
    own = [thread for thread in threads if thread.id in sessions]
    held = {turn.run_id for thread in threads if thread.id not in sessions for turn in thread.restorable_turns}
    others = [session.id for session in Session.every(runs.record_store) if session.id not in sessions]
    candidates = {run_id for session in sessions for run_id in runs.store.runs_of_session(session)}
    candidates = candidates.union(*(thread.run_ids for thread in own))
    doomed = [run_id for run_id in candidates - held if _session_of(runs, run_id) not in others]
    _require_not_live(runs, doomed)
    for run_id in doomed:
        histories.forget_history(runs.record_store, run_id)
    _erase_runs(runs, doomed, spared_threads=sessions)
    for session in sessions:
        runs.record_store.remove(Thread.kind, session)
        runs.record_store.remove(Session.kind, session)


def _erase_runs(runs: Runs, run_ids: Collection[str], spared_threads: Collection[str] = ()) -> None:
    for run_id in run_ids:
        remove_folder(runs.home.work(run_id))  # first, because on a full disk the database needs the room
    tasks = {shorten(_result_of(runs, run_id).task, PART_CHARACTERS) for run_id in run_ids}
    for thread in Thread.every(runs.record_store):
        if thread.id not in spared_threads and thread.run_ids.intersection(run_ids):
            for other in thread.run_ids.difference(run_ids):
                _blank_quotes(runs, other, tasks)
    _forget_what_was_learnt(runs, run_ids)
    _blank_firings(runs, run_ids)
    for run_id in run_ids:
        runs.remove(run_id)


def _erase_chat(runs: Runs, chat: str) -> None:
    """Also removes the copies of the files that killed questions left, which do not say whose they are."""
    for key in os.listdir(runs.home.work()):
        if key.startswith(chat_lock("")):
            with suppress(BusyError), runs.locks.lock(key, timeout=0):
                remove_folder(runs.home.work(key))
                remove_folder(runs.home.results(key))
    runs.deliveries.forget(chat_lock(chat))
    with suppress(NotFoundError, DamagedRecordError):
        for edit in Chat.read(runs.record_store, chat).edits:
            remove_contents(runs.record_store, edit.id)
    runs.record_store.remove(Chat.kind, chat)
    remove_folder(runs.home.results(chat_lock(chat)))


def _take_in_last_run(runs: Runs, key: str) -> None:
    """A workspace keeps the work of a run that is erased, also if it has not yet followed that run's log."""
    workspace = LastingWorkspace(runs, Workspace.read(runs.record_store, key))
    with suppress(DamagedRunError, DamagedRecordError):
        if state := workspace.state:
            workspace.keep_caught_up(*workspace.caught_up(state))


def _blank_turns(runs: Runs, session: str, run_ids: Collection[str]) -> None:
    def blanked(turns: tuple[Turn, ...]) -> tuple[Turn, ...]:
        for turn in turns:
            turns = with_turn(turns, _blank(turn)) if turn.run_id in run_ids else turns
        return turns

    thread = Thread.read(runs.record_store, session)
    rollbacks = tuple(done.model_copy(update={"turns": blanked(done.turns)}) for done in thread.rollbacks)
    thread = thread.write(runs.record_store, turns=blanked(thread.turns), rollbacks=rollbacks)
    Session.read(runs.record_store, session).write(runs.record_store, **outline(thread.turns))


def _blank(turn: Turn) -> Turn:
    result = turn.stopped().result
    kept = {name: getattr(result, name) for name in _KEPT_OF_A_RESULT}
    return turn.model_copy(update={"result": Result(**kept, task=result.task if turn.is_by_hand else REMOVED)})


def _blank_quotes(runs: Runs, run_id: str, tasks: Collection[str]) -> None:
    """A session's later runs were told the erased messages and their summaries."""
    with suppress(NotFoundError, DamagedRunError):
        (start,) = runs.store.events(run_id, 0, 1)
        assert isinstance(start, events.RunStarted)
        blanks = {
            exchange: exchange.model_copy(update={"task": REMOVED, "summary": ""})
            for exchange in start.earlier
            if exchange.task in tasks
        }
        earlier = tuple(blanks.get(exchange, exchange) for exchange in start.earlier)
        changed: list[events.Event] = [start.model_copy(update={"earlier": earlier})] if blanks else []
        for event in runs.store.events(run_id) if blanks else ():
            if isinstance(event, events.Message):
                text = event.text
                for exchange, blank in blanks.items():
                    text = text.replace(quoted_exchange(exchange).strip(), quoted_exchange(blank).strip())
                if text != event.text:
                    changed.append(event.model_copy(update={"text": text}))
        runs.store.redact(changed)


def _forget_what_was_learnt(runs: Runs, run_ids: Collection[str]) -> None:
    """A model's notes can quote what it read. A learning that a person has edited is that person's, and stays."""
    learnings, detectors = runs.learnings, Detectors(runs)
    for learning in learnings.of(None):
        if learning.run_id in run_ids and learning.author != PERSON:
            with suppress(NotFoundError):
                learnings.delete(learning.id)
    detectors.delete([detector.name for detector in detectors.all(lambda _: None) if detector.run_id in run_ids])


def _blank_firings(runs: Runs, run_ids: Collection[str]) -> None:
    for schedule in Schedule.every(runs.record_store):
        for stored in runs.record_store.all(schedule.firings):
            with suppress(ValidationError):
                if (firing := Firing.model_validate_json(stored.body)).run_id in run_ids and firing.reason:
                    blank = firing.model_copy(update={"reason": "Its run is gone."})
                    runs.record_store.put(schedule.firings, stored.key, blank.model_dump_json(), stored.version)


def _require_not_live(runs: Runs, keys: Iterable[str]) -> None:
    for key in keys:
        if runs.locks.is_live(key):
            raise BusyError(key)


def _session_of(runs: Runs, run_id: str) -> str | None:
    return _result_of(runs, run_id).session


def _result_of(runs: Runs, run_id: str) -> Result:
    """An empty one for a run that is not in this store."""
    with suppress(NotFoundError):
        return runs.store.result(run_id)
    return Result(run_id=run_id, status="error")
