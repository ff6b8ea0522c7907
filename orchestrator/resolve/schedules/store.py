"""Adds, shows and changes schedules. Nothing here fires one."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from pydantic import ConfigDict, Field, StringConstraints

from resolve.core import events
from resolve.core.errors import ConflictError, NotFoundError, UsageError
from resolve.core.options import Command
from resolve.core.record import Record
from resolve.core.submission import Submission
from resolve.runs.store import Runs
from resolve.schedules.records import Firing, Schedule
from resolve.schedules.times import local_zone, next_slot, single_slot, zone_named
from resolve.sessions.records import Workspace

MAX_FIRINGS = 1000


class NewSchedule(Record):
    """It has `cron` or `at`. `run` is what would be submitted, with the message as its `task`."""

    model_config = ConfigDict(extra="forbid")

    name: Annotated[str, StringConstraints(pattern=r"^\w[\w.-]{0,63}$")]
    cron: str | None = Field(None, max_length=500, examples=["30 2 * * *"])
    at: str | None = None
    tz: str | None = None
    gate: Command | None = Field(None, description="Runs in the sandbox first. Unless it exits 0, the slot is skipped.")
    needs_approval: bool = False
    workspace: str | None = None
    run: Submission

    def placed_in(self, workspace: Workspace, holdout: str | None) -> "NewSchedule":
        """`holdout` is its own, as a real path."""
        if self.run.repo != "." or self.run.ref:
            raise UsageError("A schedule is on a `workspace` or on a `repo`", "Give one of them.")
        real = {"repo": workspace.repo} | ({"holdout": holdout} if holdout else {})
        return self.model_copy(update={"workspace": workspace.id, "run": self.run.model_copy(update=real)})


class ScheduleSummary(Record):
    """Times are in the schedule's own zone."""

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


class ScheduleList(Record):
    schedules: list[ScheduleSummary]


class ScheduleHistory(Record):
    """Newest first. A firing whose run has not ended is `under_way`."""

    history: list[Firing]
    under_way: list[Firing]


@dataclass(frozen=True)
class ScheduleStore:
    runs: Runs

    def add(self, new: NewSchedule, now: datetime | None = None) -> ScheduleSummary:
        """The caller has made `new.run.repo` a real path or an allowed URL, and `new.workspace` an id."""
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
            next_run=at or next_slot((new.cron or "").strip(), zone, now),
        )
        try:
            return self._listed(schedule.write(self.runs.record_store))
        except ConflictError:
            raise ConflictError(
                f"There is a schedule {new.name} already", "Remove it, or choose another name."
            ) from None

    def listing(self) -> ScheduleList:
        return ScheduleList(
            schedules=[
                self._listed(each) for each in sorted(Schedule.every(self.runs.record_store), key=lambda each: each.id)
            ]
        )

    def history(self, name: str, limit: int = 50) -> ScheduleHistory:
        firings = self.firings(self.named(name), limit)
        return ScheduleHistory(
            history=[each for each in firings if each.status], under_way=[each for each in firings if not each.status]
        )

    def enable(self, name: str) -> ScheduleSummary:
        """Slots that passed while it was off are not made up for."""
        with self.holding(name) as schedule:
            now, at = datetime.now(UTC), schedule.at
            slot = (
                single_slot(at.isoformat(), schedule.tz, now)
                if at
                else next_slot(schedule.cron or "", schedule.tz, now)
            )
            return self._listed(
                schedule.write(self.runs.record_store, next_run=schedule.next_run or slot, why_off=None)
            )

    def disable(self, name: str) -> ScheduleSummary:
        with self.holding(name) as schedule:
            return self._listed(
                schedule.write(self.runs.record_store, next_run=None, why_off="A person switched it off.")
            )

    def remove(self, name: str) -> None:
        """Its runs stay."""
        with self.holding(name) as schedule:
            self.runs.record_store.remove(Schedule.kind, name)
            self.forget(schedule, keep=0)

    def named(self, name: str) -> Schedule:
        try:
            return Schedule.read(self.runs.record_store, name)
        except NotFoundError:
            raise NotFoundError(f"There is no schedule {name[:70]!r}", "See `resolve schedules list`.") from None

    @contextmanager
    def holding(self, name: str, timeout: float = 30) -> Iterator[Schedule]:
        """Only whoever holds a schedule changes or fires it."""
        with self.runs.locks.lock(f"schedule-{self.named(name).key}", timeout):
            yield self.named(name)

    def firings(self, schedule: Schedule, limit: int) -> list[Firing]:
        return [
            self.as_it_stands(Firing.model_validate_json(each.body))
            for each in self.runs.record_store.all(schedule.firings, limit)
        ]

    def forget(self, schedule: Schedule, keep: int = MAX_FIRINGS) -> None:
        for each in self.runs.record_store.all(schedule.firings)[keep:]:
            if not keep or each.key != schedule.latest:
                self.runs.record_store.remove(schedule.firings, each.key)

    def as_it_stands(self, firing: Firing) -> Firing:
        """Read from its run while that is stored: a person may have resumed it since."""
        if not firing.run_id:
            return firing
        try:
            result = self.runs.cached_result(firing.run_id)
        except NotFoundError:
            return (
                firing
                if firing.status
                else firing.model_copy(update={"status": "failure", "reason": "Its run is gone."})
            )
        seen: dict[str, Any] = {"verdict": result.verdict, "cost_usd": result.usage.cost_usd}
        if result.is_under_way or result.status == "waiting":
            return firing.model_copy(update=seen | {"status": None, "ended": None, "reason": f"It is {result.status}."})
        seen["ended"] = (result.started or firing.started) + timedelta(seconds=result.seconds)
        if result.status == "cancelled" and not result.usage.model_calls and (refusal := self._refusal(firing.run_id)):
            return firing.model_copy(update=seen | {"status": "skipped", "reason": refusal})
        reason = result.error or next(iter(result.reasons), "" if result.verdict else f"It was {result.status}.")
        return firing.model_copy(
            update=seen | {"status": "success" if result.exit_code == 0 else "failure", "reason": reason}
        )

    def _refusal(self, run_id: str) -> str | None:
        gate = self.runs.load(run_id).newest(events.Precondition)
        return gate.refusal if gate else None

    def _listed(self, schedule: Schedule) -> ScheduleSummary:
        zone = zone_named(schedule.tz)
        local = {name: time.astimezone(zone) for name in ("next_run", "at") if (time := getattr(schedule, name))}
        own = {
            "name": schedule.id,
            "enabled": bool(schedule.next_run),
            "last": next(iter(self.firings(schedule, 1)), None),
        }
        return ScheduleSummary.model_validate(dict(schedule) | local | own)
