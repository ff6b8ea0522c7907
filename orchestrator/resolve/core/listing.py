"""Runs as a listing has them. Nothing here needs pydantic, whose import takes longer than the rest of a listing."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol


@dataclass(frozen=True)
class RunFilter:
    """Each field that is set must hold. `words` is sought in the task, in any case."""

    statuses: tuple[str, ...] = ()
    verdict: str | None = None
    repo: str | None = None
    words: str | None = None


class RunSummary(NamedTuple):
    """`cached` is the whole result as it was stored, in JSON. If that is damaged, the `status` is `error`."""

    run_id: str
    cached: bytes | str
    status: str = "error"
    verdict: str | None = None
    worker: str | None = None
    started: datetime | None = None
    files: int = 0
    task: str = ""


class RunIndex(Protocol):
    """All methods block."""

    def page(self, limit: int, before: str | None, selection: RunFilter) -> tuple[list[RunSummary], str | None]:
        """Newest first, and the cursor of the next page."""

    def find(self, run_id: str) -> RunSummary: ...
