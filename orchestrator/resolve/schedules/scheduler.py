"""Fires schedules. Any number of processes may do so: a slot determines its run's id, so it cannot start two."""

import glob
import os
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from resolve.config.ceilings import require_within_ceilings
from resolve.config.files import validate
from resolve.config.load import load_config
from resolve.core.errors import (
    BusyError,
    ConflictError,
    GoneError,
    NotFoundError,
    QueueFullError,
    ResolveError,
    StorageError,
)
from resolve.core.events import Trigger
from resolve.core.people import OPERATOR, Person
from resolve.core.ports import Progress
from resolve.core.submission import Submission, is_url, run_id_of
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.store import Runs
from resolve.runs.submissions import Submissions
from resolve.runs.tokens import Tokens
from resolve.schedules.records import Firing, FiringStatus, Schedule
from resolve.schedules.store import ScheduleStore
from resolve.schedules.times import next_slot
from resolve.sessions.options import require_settings_within_ceilings, workspace_options
from resolve.sessions.records import Scope
from resolve.sessions.workspaces import NamedWorkspaces

_TICK_SECONDS = 0.5
# With a shared database, a folder that is not here may be on a machine that is down.
_MAX_WAIT_FOR_OTHER_MACHINE = timedelta(hours=1)


class Scheduler:
    """Queues the runs of the schedules that are due. Each firing, and each new error, is reported to `log`."""

    def __init__(self, runs: Runs, log: Progress) -> None:
        self._runs = runs
        self._store = ScheduleStore(runs)
        self._log = log
        self._last_errors: dict[str, str] = {}

    def run_until(self, stopping: threading.Event) -> None:
        while not stopping.wait(_TICK_SECONDS):
            with suppress(StorageError):  # The worker, or a request, reports a store that is down.
                self.tick(datetime.now(UTC))

    def tick(self, now: datetime) -> None:
        """Fires each schedule that is due, unless another process is at it."""
        due = [schedule.id for schedule in Schedule.every(self._runs.record_store) if schedule.is_due(now)]
        for name in due:
            try:
                with self._store.lock(name, timeout=0) as schedule:
                    if schedule.is_due(now):
                        self._fire(schedule, now)
            except (BusyError, NotFoundError):
                continue
            except Exception as error:  # One schedule's error must not stop the others.
                if self._last_errors.get(name) != str(error):
                    self._last_errors[name] = str(error)
                    self._log(f"Schedule {name}: {error}")

    def _fire(self, schedule: Schedule, now: datetime) -> None:
        """Fires the due slot, and moves on to the first slot after `now`, however many were missed.

        Each step can be repeated after a crash.
        """
        assert schedule.next_run
        record_store, slot = self._runs.record_store, schedule.next_run
        why_off = None if schedule.cron else "It was set to run once, and that time has passed."
        if not record_store.get(schedule.firings_kind, slot.isoformat()):
            firing = Firing(slot=slot, started=now)
            try:
                firing = self._start_firing(schedule, firing)
            except GoneError as error:
                may_be_elsewhere = self._runs.checkpoint_sync and not error.is_certain
                if may_be_elsewhere and now - slot < _MAX_WAIT_FOR_OTHER_MACHINE:
                    return
                why_off = f"{error.cause}."
                firing = _end_without_run(firing, "skipped", why_off)
            record_store.put(schedule.firings_kind, slot.isoformat(), firing.model_dump_json(), 0)
            outcome = f"run {firing.run_id}" if firing.run_id else firing.reason
            self._log(f"Schedule {schedule.id}: {outcome}")
        has_run = bool(self._runs.store.matching(_run_id_for(schedule, slot)))
        next_run = None if why_off else next_slot(schedule.cron or "", schedule.tz, max(now, slot))
        latest = slot.isoformat() if has_run else schedule.latest
        schedule.write(record_store, next_run=next_run, why_off=why_off, latest=latest)
        self._store.prune_firings(schedule)

    def _start_firing(self, schedule: Schedule, firing: Firing) -> Firing:
        """Queues the slot's run. Raises `GoneError` if the schedule's folder or workspace is not here."""
        run_id = _run_id_for(schedule, firing.slot)
        if not self._runs.store.matching(run_id):
            if schedule.owner and Tokens(self._runs.record_store).was_removed(schedule.owner):
                raise GoneError(f"The token of {schedule.owner.name}, who made it, was removed", is_certain=True)
            if schedule.owner and _has_lost_access(schedule.owner):
                cause = f"{schedule.owner.name}, who made it, now has less access in `sign_in_proxy`"
                raise GoneError(cause, is_certain=True)
            if unfinished := self._unfinished_run(schedule):
                return _end_without_run(
                    firing, "skipped", f"Run {unfinished}, the schedule's previous run, has not ended."
                )
            try:
                trigger = Trigger(schedule=schedule.id, gate=schedule.gate, needs_approval=schedule.needs_approval)
                if schedule.workspace:
                    self._queue_in_workspace(schedule, run_id, trigger)
                else:
                    self._queue_on_repository(schedule, run_id, trigger)
            except (GoneError, StorageError):
                raise
            except ResolveError as error:
                return _end_without_run(
                    firing, "skipped" if isinstance(error, ConflictError | QueueFullError) else "failure", str(error)
                )
        return firing.model_copy(update={"run_id": run_id})

    def _queue_in_workspace(self, schedule: Schedule, run_id: str, trigger: Trigger) -> None:
        workspaces = NamedWorkspaces(self._runs)
        try:
            workspace = workspaces.find(schedule.workspace or "")
        except NotFoundError:
            raise GoneError(f"Its workspace is gone: {Scope(schedule.repo).workspace_name}", is_certain=True) from None
        source, owner = f"The schedule {schedule.id}", schedule.owner
        if owner:
            require_within_ceilings(owner, schedule.options, source)
        require_settings_within_ceilings(owner, workspace, schedule.options)
        options = workspace_options(self._runs, workspace, schedule.options, source=source)
        session_id = workspaces.last_session(workspace)
        workspaces.sessions.send(
            session_id, schedule.message, options, queue=True, run_id=run_id, trigger=trigger, person=owner
        )

    def _queue_on_repository(self, schedule: Schedule, run_id: str, trigger: Trigger) -> None:
        fields = schedule.options | {"task": schedule.message, "repo": schedule.repo}
        submission = validate(Submission, fields, f"The schedule {schedule.id}")
        if not (submission.is_url or os.path.isdir(schedule.repo)):
            raise GoneError(f"Its repository is gone: {schedule.repo}")
        # The run may reach only what the schedule was made for, even if a link has since replaced that folder.
        folders = [Path(folder) for folder in (schedule.repo, submission.holdout) if folder]
        roots = AllowedRoots(folders, [glob.escape(schedule.repo)])
        Submissions(self._runs, roots, max_queued=0, person=schedule.owner).submit_scheduled(
            submission, run_id, trigger
        )

    def _unfinished_run(self, schedule: Schedule) -> str | None:
        """Returns the schedule's last run if that has not ended. Otherwise stores its outcome, to outlive the run."""
        record_store = self._runs.record_store
        stored = record_store.get(schedule.firings_kind, schedule.latest)
        if not stored:
            return None
        firing = self._store.refresh(Firing.model_validate_json(stored.body))
        if not firing.status:
            return firing.run_id
        record_store.put(schedule.firings_kind, stored.key, firing.model_dump_json(), stored.version)
        return None


def _has_lost_access(person: Person) -> bool:
    """Tells whether a person whom the proxy signed in has since lost a scope or a repository."""
    if person.token_id or person == OPERATOR or not (proxy := load_config().server.sign_in_proxy):
        return False
    grant = proxy.grant_of(person.name)
    repos = {repo if is_url(repo) else os.path.realpath(repo) for repo in grant.repos}
    has_each_repo = not repos or (person.repos and repos.issuperset(person.repos))
    return not (has_each_repo and Person(name=person.name, scope=grant.scope).has_scope(person.scope))


def _run_id_for(schedule: Schedule, slot: datetime) -> str:
    return run_id_of(f"{schedule.key} {slot.timestamp()}")


def _end_without_run(firing: Firing, status: FiringStatus, reason: str) -> Firing:
    return firing.model_copy(update={"status": status, "reason": reason, "ended": firing.started})
