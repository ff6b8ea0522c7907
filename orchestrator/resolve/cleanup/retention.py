"""Erases the runs, sessions and chats that nobody has used for the server's retention period."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from resolve.chat.records import Chat
from resolve.chat.store import ChatStore
from resolve.cleanup.erase import Eraser
from resolve.cleanup.purge import mark_due, purge, purge_if_due
from resolve.core.errors import (
    BusyError,
    ConflictError,
    DamagedRunError,
    DiskFullError,
    NotFoundError,
    ResolveError,
    StoreDownError,
)
from resolve.core.ports import Progress
from resolve.core.text import pluralize
from resolve.core.versioned_record import DamagedRecordError
from resolve.runs.control import is_attended
from resolve.runs.store import Runs
from resolve.sessions.locks import lock_workspace
from resolve.sessions.records import Session, SessionHistory

AUDITED_PERSON = "(retention)"  # No token can have this name.
_LOCK_KEY = "retention"
_DAY_SECONDS = 86400
_MIN_PAUSE_SECONDS, _MAX_PAUSE_SECONDS = 1, 3600


def enforce_retention(runs: Runs, days: float | None, say: Progress, stopping: threading.Event) -> None:
    """Sweeps now and then every hour, until `stopping` is set. Without `days`, it only does the purges that are due.

    A period of under ten hours is swept ten times.
    """
    seconds = days and days * _DAY_SECONDS
    pause = min(max(seconds / 10, _MIN_PAUSE_SECONDS), _MAX_PAUSE_SECONDS) if seconds else _MAX_PAUSE_SECONDS
    while not stopping.is_set():
        try:
            if seconds:
                sweep(runs, time.time() - seconds, say, stopping.is_set)
            purge_if_due(runs)
        except Exception as error:  # One failure must not end all erasing.
            say(f"Erasing old data failed, and will be tried again. {error}")
        stopping.wait(pause)


def sweep(runs: Runs, cutoff: float, say: Progress, should_stop: Callable[[], bool] = lambda: False) -> None:
    """Erases what was last used before the timestamp `cutoff`. It does nothing while another process sweeps."""
    with suppress(BusyError), runs.locks.lock(_LOCK_KEY, timeout=0) as is_ours:
        _Sweep(runs, Eraser(runs), cutoff, say, lambda: is_ours() and not should_stop()).run()


@dataclass
class _Sweep:
    """One pass over the store. Each thing's age is checked again just before it is erased."""

    runs: Runs
    eraser: Eraser
    cutoff: float
    say: Progress
    may_continue: Callable[[], bool]
    _erased: Counter[str] = field(default_factory=Counter)
    _purge_mark: str | None = None

    def run(self) -> None:
        try:
            self._sweep_sessions()
            self._sweep_runs()
            self._sweep_chats()
        finally:
            if self._erased.total():
                counts = ", ".join(pluralize(self._erased[noun], noun) for noun in ("run", "session", "chat"))
                self.runs.audit.add(AUDITED_PERSON, "erase_unused", counts)
                self.say(f"Erased what was past the retention period: {counts}.")
            if self._purge_mark or self._erased.total():
                purge(self.runs, self._purge_mark)

    def _sweep_sessions(self) -> None:
        records, store = self.runs.record_store, self.runs.store
        for session in Session.every(records):
            if not self.may_continue():
                return
            with self._trying("session", session.id):
                if not self._is_session_unused(session):
                    continue
                with lock_workspace(self.runs, session.workspace):
                    if self._is_session_unused(Session.read(records, session.id)):
                        run_ids = list(filter(store.length, self._runs_of(session)))
                        self._begin_erasing()
                        self.eraser.erase_locked_session(session.id)
                        self._erased.update(session=1, run=sum(not store.length(run_id) for run_id in run_ids))

    def _sweep_runs(self) -> None:
        """Erases the runs of one session together, so that its history is rewritten only once."""
        by_session: dict[str, list[str]] = defaultdict(list)
        for run_id in self.runs.store.begun_before(self.cutoff):
            if not self.may_continue():
                return
            with self._trying("run", run_id):
                if session_id := self.runs.store.result(run_id).session:
                    by_session[session_id].append(run_id)
                else:
                    self._erase_unused([run_id])
        for session_id, run_ids in by_session.items():
            if not self.may_continue():
                return
            with self._trying("runs of the session", session_id):
                self._erase_unused(run_ids)

    def _sweep_chats(self) -> None:
        store = ChatStore(self.runs)
        for listed in Chat.every(self.runs.record_store):
            if not self.may_continue():
                return
            if listed.used.timestamp() < self.cutoff:
                with self._trying("chat", listed.id), store.lock(listed) as chat:
                    if chat.used.timestamp() < self.cutoff:
                        self._begin_erasing()
                        self.eraser.erase_locked_chat(chat.id)
                        self._erased["chat"] += 1

    def _erase_unused(self, run_ids: Sequence[str]) -> None:
        if unused := [run_id for run_id in run_ids if self.runs.store.length(run_id) and not self._is_in_use(run_id)]:
            self._begin_erasing()
            self.eraser.erase_runs(unused)
            self._erased["run"] += len(unused)

    def _begin_erasing(self) -> None:
        """Makes sure that a purge follows, even if this process dies first."""
        with suppress(DiskFullError):  # Erasing is what makes room.
            self._purge_mark = self._purge_mark or mark_due(self.runs)

    def _is_session_unused(self, session: Session) -> bool:
        last_used = max(session.used, session.added or session.used)
        return last_used.timestamp() < self.cutoff and not any(map(self._is_in_use, self._runs_of(session)))

    def _runs_of(self, session: Session) -> set[str]:
        run_ids = set(self.runs.store.runs_of_session(session.id))
        with suppress(NotFoundError, DamagedRecordError):
            run_ids |= SessionHistory.read(self.runs.record_store, session.id).run_ids
        return run_ids

    def _is_in_use(self, run_id: str) -> bool:
        """Tells whether a run is under way, has a person at its prompt, or had an event or a delivery lately."""
        try:
            result = self.runs.cached_result(run_id)
        except NotFoundError:
            return False
        if result.is_under_way or (result.status == "waiting" and is_attended(self.runs, run_id)):
            return True
        times = [result.started.timestamp() + result.seconds] if result.started else []
        with suppress(NotFoundError, DamagedRunError):
            last_events = self.runs.store.events(run_id, self.runs.store.length(run_id) - 1)
            times += [event.time.timestamp() for event in last_events]
        with suppress(DamagedRecordError):
            times += [delivery.time.timestamp() for delivery in self.runs.deliveries.log(run_id).deliveries]
        return any(moment >= self.cutoff for moment in times)

    @contextmanager
    def _trying(self, noun: str, key: str) -> Iterator[None]:
        """Lets the sweep go on past one thing that cannot be erased now. The next sweep tries it again."""
        try:
            yield
        except (ConflictError, NotFoundError):
            pass  # Someone is using it, or has erased it.
        except StoreDownError:
            raise
        except (ResolveError, OSError) as error:
            self.say(f"Cannot erase the {noun} {key}, which is past the retention period. {error}")
