"""Adds, shows and changes schedules. Nothing here fires one."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from pydantic import ConfigDict, Field, StringConstraints

from resolve.core.errors import ConflictError, NotFoundError, UsageError
from resolve.core.options import Command
from resolve.core.people import Person
from resolve.core.record import Record
from resolve.core.result import Result
from resolve.core.submission import Submission
from resolve.runs.store import Runs
from resolve.schedules.records import Firing, FiringStatus, Schedule
from resolve.schedules.times import local_zone, next_slot, single_slot, zone_named
from resolve.sessions.records import WorkspaceRecord

MAX_FIRINGS = 1000


class NewSchedule(Record):
    """A request for a schedule, with `cron` or `at`. `run` is what it submits, with the message as the `task`."""

    model_config = ConfigDict(extra="forbid")

    name: Annotated[str, StringConstraints(pattern=r"^\w[\w.-]{0,63}$")]
    cron: str | None = Field(None, max_length=500, examples=["30 2 * * *"])
    at: str | None = None
    tz: str | None = None
    gate: Command | None = Field(
        None, description="Runs in the sandbox first. Unless it exits 0, that scheduled run is skipped."
    )
    needs_approval: bool = False
    workspace: str | None = None
    run: Submission

    def in_workspace(self, workspace: WorkspaceRecord, holdout: str | None) -> "NewSchedule":
        """Returns this request for that workspace. `holdout` is the request's own, as a real path."""
        if self.run.repo != "." or self.run.ref:
            raise UsageError("A schedule is on a `workspace` or on a `repo`", "Give one of them.")
        real = {"repo": workspace.repo} | ({"holdout": holdout} if holdout else {})
        return self.model_copy(update={"workspace": workspace.id, "run": self.run.model_copy(update=real)})


class ScheduleSummary(Record):
    """A schedule as it is listed. Times are in its own zone."""

    name: str
    enabled: bool
    next_run: datetime | None
    why_off: str | None
    cron: str | None
    at: datetime | None
    tz: str
    message: str
    repo: str
    workspace: str | None
    gate: str | None
    needs_approval: bool
    options: dict[str, Any]
    last: Firing | None
    started_by: str | None


class ScheduleList(Record):
    schedules: list[ScheduleSummary]


class ScheduleHistory(Record):
    """A schedule's firings, newest first. One whose run has not ended is `under_way`."""

    history: list[Firing]
    under_way: list[Firing]


@dataclass(frozen=True)
class ScheduleStore:
    runs: Runs

    def add(self, new: NewSchedule, now: datetime | None = None, owner: Person | None = None) -> ScheduleSummary:
        """Stores a new schedule.

        The caller has made `new.run.repo` a real path or an allowed URL, and `new.workspace` an id.
        """
        if new.run.attachments:
            raise UsageError("A schedule takes no `attachments`", "Keep the picture in the repository, and name it.")
        if (new.cron is None) == (new.at is None) or new.run.upload:
            raise UsageError(
                "A schedule needs either --cron or --at, and takes no upload", 'For example: --cron "30 2 * * *".'
            )
        zone, now = zone_named(new.tz or local_zone()).key, now or datetime.now(UTC)
        at = None if new.at is None else single_slot(new.at, zone, now)
        schedule = Schedule(
            id=new.name,
            key=secrets.token_hex(6),
            message=self.runs.masker().text(new.run.task),
            cron=new.cron and new.cron.strip(),
            at=at,
            tz=zone,
            repo=new.run.repo,
            workspace=new.workspace,
            options=new.run.given_options | ({"ref": new.run.ref} if new.run.ref else {}),
            gate=new.gate,
            needs_approval=new.needs_approval,
            owner=owner,
            next_run=at or next_slot((new.cron or "").strip(), zone, now),
        )
        try:
            return self._summarize(schedule.write(self.runs.record_store))
        except ConflictError:
            raise ConflictError(
                f"There is a schedule {new.name} already", "Remove it, or choose another name."
            ) from None

    def listing(self, is_wanted: Callable[[Schedule], bool] | None = None) -> ScheduleList:
        schedules = sorted(filter(is_wanted, Schedule.every(self.runs.record_store)), key=lambda schedule: schedule.id)
        return ScheduleList(schedules=[self._summarize(schedule) for schedule in schedules])

    def history(self, name: str, limit: int = 50) -> ScheduleHistory:
        firings = self._newest_firings(self.find(name), limit)
        return ScheduleHistory(
            history=[firing for firing in firings if firing.status],
            under_way=[firing for firing in firings if not firing.status],
        )

    def enable(self, name: str) -> ScheduleSummary:
        """Switches a schedule on. The slots that passed while it was off are not made up for."""
        with self.lock(name) as schedule:
            now = datetime.now(UTC)
            if schedule.at:
                slot = single_slot(schedule.at.isoformat(), schedule.tz, now)
            else:
                slot = next_slot(schedule.cron or "", schedule.tz, now)
            enabled = schedule.write(self.runs.record_store, next_run=schedule.next_run or slot, why_off=None)
            return self._summarize(enabled)

    def disable(self, name: str) -> ScheduleSummary:
        with self.lock(name) as schedule:
            disabled = schedule.write(self.runs.record_store, next_run=None, why_off="A person switched it off.")
            return self._summarize(disabled)

    def remove(self, name: str) -> None:
        """Removes a schedule and its history. Its runs stay."""
        with self.lock(name) as schedule:
            self.runs.record_store.remove(Schedule.kind, name)
            self.prune_firings(schedule, keep=0)

    def find(self, name: str) -> Schedule:
        try:
            return Schedule.read(self.runs.record_store, name)
        except NotFoundError:
            raise no_schedule(name) from None

    @contextmanager
    def lock(self, name: str, timeout: float = 30) -> Iterator[Schedule]:
        """Locks a schedule, and yields it as it is now. Only the holder of this lock changes or fires it."""
        with self.runs.locks.lock(self.find(name).lock_key, timeout):
            yield self.find(name)

    def prune_firings(self, schedule: Schedule, keep: int = MAX_FIRINGS) -> None:
        """Removes all but the newest firings. The last one that had a run also stays, unless `keep` is 0."""
        for stored in self.runs.record_store.all(schedule.firings_kind)[keep:]:
            if not keep or stored.key != schedule.latest:
                self.runs.record_store.remove(schedule.firings_kind, stored.key)

    def refresh(self, firing: Firing) -> Firing:
        """Returns a firing with the outcome that its run has now, because a person may have resumed that run."""
        if not firing.run_id:
            return firing
        try:
            result = self.runs.cached_result(firing.run_id)
        except NotFoundError:
            if firing.status:
                return firing
            return firing.model_copy(update={"status": "failure", "reason": "Its run was erased."})
        status, reason = self._status_and_reason(firing.run_id, result)
        ended = (result.started or firing.started) + timedelta(seconds=result.seconds)
        return Firing(
            slot=firing.slot,
            started=firing.started,
            ended=ended if status else None,
            status=status,
            reason=reason,
            run_id=firing.run_id,
            verdict=result.verdict,
            cost_usd=result.usage.cost_usd,
        )

    def _status_and_reason(self, run_id: str, result: Result) -> tuple[FiringStatus | None, str]:
        if result.is_under_way or result.status == "waiting":
            return None, f"It is {result.status}."
        if result.status == "cancelled" and not result.usage.model_calls and (why := self.runs.load(run_id).refusal):
            return "skipped", why
        reason = result.error or next(iter(result.reasons), "" if result.verdict else f"It was {result.status}.")
        return "success" if result.exit_code == 0 else "failure", reason

    def _newest_firings(self, schedule: Schedule, limit: int) -> list[Firing]:
        rows = self.runs.record_store.all(schedule.firings_kind, limit)
        return [self.refresh(Firing.model_validate_json(row.body)) for row in rows]

    def _summarize(self, schedule: Schedule) -> ScheduleSummary:
        zone = zone_named(schedule.tz)
        computed = {
            "name": schedule.id,
            "started_by": schedule.owner and schedule.owner.name,
            "enabled": bool(schedule.next_run),
            "next_run": schedule.next_run and schedule.next_run.astimezone(zone),
            "at": schedule.at and schedule.at.astimezone(zone),
            "last": next(iter(self._newest_firings(schedule, 1)), None),
        }
        return ScheduleSummary.model_validate(dict(schedule) | computed)


def no_schedule(name: str) -> NotFoundError:
    return NotFoundError(f"There is no schedule {name[:70]!r}", "See `resolve schedules list`.")
