"""The stored records of schedules. Old records must stay readable: add fields, and never rename one."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from resolve.core.people import Person
from resolve.core.record import Record
from resolve.core.versioned_record import VersionedRecord

FiringStatus = Literal["success", "failure", "skipped"]


class Schedule(VersionedRecord):
    """A schedule. `id` is its name, and `key` is never used again, not even for a schedule of the same name.

    It runs in a `workspace`, or else on `repo`. `next_run` is null while it is off, and `why_off` then says why.
    `gate` is its precondition, and `latest` is the key of the last firing that had a run.
    If it was made through a server, its runs are those of its `owner`.
    """

    kind = "schedule"
    command = "schedules"
    key: str
    message: str
    cron: str | None = None
    at: datetime | None = None
    tz: str
    repo: str = ""
    workspace: str | None = None
    options: dict[str, Any] = Field(default_factory=dict)
    gate: str | None = None
    needs_approval: bool = False
    next_run: datetime | None = None
    why_off: str | None = None
    latest: str = ""
    owner: Person | None = None

    @property
    def firings_kind(self) -> str:
        """The kind under which the record store keeps its firings."""
        return f"firing/{self.key}"

    @property
    def lock_key(self) -> str:
        return f"schedule-{self.key}"

    def is_due(self, now: datetime) -> bool:
        return bool(self.next_run and self.next_run <= now)


class Firing(Record):
    """What happened at one slot of a schedule. It has no `status` until its run, if it has one, has ended."""

    slot: datetime
    started: datetime
    ended: datetime | None = None
    status: FiringStatus | None = None
    reason: str = ""
    run_id: str | None = None
    verdict: str | None = None
    cost_usd: float | None = None
