"""Fires schedules. Any number of processes may: a slot names its run, so it cannot make two."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from resolve.core.errors import BusyError, ConflictError, GoneError, NotFoundError, ResolveError, StorageError
from resolve.core.events import Trigger
from resolve.core.ports import Progress
from resolve.core.submission import run_id_of
from resolve.schedules.records import Firing, Schedule
from resolve.schedules.store import ScheduleStore
from resolve.schedules.times import next_slot

_TICK_SECONDS = 0.5
# Among machines, a folder that is not here may be on one that is down.
_SHARED_PATIENCE = timedelta(hours=1)


@dataclass
class Scheduler:
    """`start` queues a schedule's run under that id. It raises `GoneError` if its folder or workspace is not here."""

    book: ScheduleStore
    start: Callable[[Schedule, str, Trigger], None]
    say: Progress
    _complaints: dict[str, str] = field(default_factory=dict)

    def work(self, stopping: threading.Event) -> None:
        while not stopping.wait(_TICK_SECONDS):
            with suppress(StorageError):  # the worker, or a request, tells of a store that is down
                self.tick(datetime.now(UTC))

    def tick(self, now: datetime) -> None:
        for name in [each.id for each in Schedule.every(self.book.runs.record_store) if _is_due(each, now)]:
            try:
                with self.book.holding(name, timeout=0) as schedule:
                    if _is_due(schedule, now):
                        self._fire(schedule, now)
            except (BusyError, NotFoundError):
                continue
            except Exception as error:  # one schedule's fault must not end the others
                if self._complaints.get(name) != str(error):
                    self._complaints[name] = str(error)
                    self.say(f"Schedule {name}: {error}")

    def _fire(self, schedule: Schedule, now: datetime) -> None:
        """Each step can be repeated after a crash. However many slots were missed, the next is the first after now."""
        assert schedule.next_run
        record_store, slot = self.book.runs.record_store, schedule.next_run
        why_off = None if schedule.cron else "Its one time has come."
        if not record_store.get(schedule.firings, slot.isoformat()):
            firing = Firing(slot=slot, started=now)
            try:
                firing = self._begin(schedule, firing)
            except GoneError as error:
                if self.book.runs.checkpoint_sync and not error.is_certain and now - slot < _SHARED_PATIENCE:
                    return
                firing, why_off = _ended(firing, "skipped", f"{error.cause}."), f"{error.cause}."
            record_store.put(schedule.firings, slot.isoformat(), firing.model_dump_json(), 0)
            self.say(f"Schedule {schedule.id}: {f'run {firing.run_id}' if firing.run_id else firing.reason}")
        has_run = bool(self.book.runs.store.matching(_run_id(schedule, slot)))
        following = None if why_off else next_slot(schedule.cron or "", schedule.tz, max(now, slot))
        schedule.write(
            record_store, next_run=following, why_off=why_off, latest=slot.isoformat() if has_run else schedule.latest
        )
        self.book.forget(schedule)

    def _begin(self, schedule: Schedule, firing: Firing) -> Firing:
        run_id = _run_id(schedule, firing.slot)
        if not self.book.runs.store.matching(run_id):
            if busy := self._unfinished(schedule):
                return _ended(firing, "skipped", f"Run {busy}, of the firing before, has not ended.")
            try:
                trigger = Trigger(schedule=schedule.id, gate=schedule.gate, needs_approval=schedule.needs_approval)
                self.start(schedule, run_id, trigger)
            except (GoneError, StorageError):
                raise
            except ResolveError as error:
                return _ended(firing, "skipped" if isinstance(error, ConflictError) else "failure", str(error))
        return firing.model_copy(update={"run_id": run_id})

    def _unfinished(self, schedule: Schedule) -> str | None:
        """The last run, if it has not ended. If it has, its outcome is kept, to outlive the run."""
        record_store = self.book.runs.record_store
        if not (stored := record_store.get(schedule.firings, schedule.latest)):
            return None
        firing = self.book.as_it_stands(Firing.model_validate_json(stored.body))
        if firing.status:
            record_store.put(schedule.firings, stored.key, firing.model_dump_json(), stored.version)
        return None if firing.status else firing.run_id


def _is_due(schedule: Schedule, now: datetime) -> bool:
    return bool(schedule.next_run and schedule.next_run <= now)


def _run_id(schedule: Schedule, slot: datetime) -> str:
    return run_id_of(f"{schedule.key} {slot.timestamp()}")


def _ended(firing: Firing, status: str, reason: str) -> Firing:
    return firing.model_copy(update={"status": status, "reason": reason, "ended": firing.started})
