"""What the shelf keeps of schedules. It is stored for good: add fields, and never rename one."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from resolve.core.record import Record
from resolve.core.versioned_record import VersionedRecord


class Schedule(VersionedRecord):
    """`id` is its name; `key` is never used again, even for a schedule of that name.

    It is on a `workspace` or else on `repo`. `next_run` is null while it is off, and `why_off` then says why.
    `latest` is the key of the last firing that had a run.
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

    @property
    def firings(self) -> str:
        """The kind of its firings on the shelf."""
        return f"firing/{self.key}"


class Firing(Record):
    """One slot. It has no `status` until its run, if it has one, has ended."""

    slot: datetime
    started: datetime
    ended: datetime | None = None
    status: Literal["success", "failure", "skipped"] | None = None
    reason: str = ""
    run_id: str | None = None
    verdict: str | None = None
    cost_usd: float | None = None
