"""The types of a list of runs. They avoid pydantic, whose import takes longer than all the rest of a listing."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol


@dataclass(frozen=True)
class RunFilter:
    """Selects the runs that match every field that is set. `words` is searched for in the task, ignoring case.

    `places` are values of `RunStarted.place`.
    """

    statuses: tuple[str, ...] = ()
    verdict: str | None = None
    repo: str | None = None
    words: str | None = None
    started_by: str | None = None
    places: tuple[str, ...] | None = None


class RunSummary(NamedTuple):
    """One row of a list of runs.

    `cached` is the whole result as it was stored, in JSON. If that is damaged, the `status` is `error`.
    """

    run_id: str
    cached: bytes | str
    status: str = "error"
    verdict: str | None = None
    worker: str | None = None
    started: datetime | None = None
    files: int = 0
    task: str = ""
    started_by: str | None = None


class RunIndex(Protocol):
    """Finds the summaries of stored runs. All methods block."""

    def page(self, limit: int, before: str | None, selection: RunFilter) -> tuple[list[RunSummary], str | None]:
        """Returns a page of runs, newest first, and the cursor of the next page."""

    def find(self, run_id: str) -> RunSummary: ...

    def places(self) -> list[str]:
        """Returns each `RunStarted.place` that a stored run has, once."""

    def place_of(self, run_id: str) -> str: ...


def upload_place(person: str) -> str:
    """Returns the place of the runs whose files that person uploaded."""
    return f"upload:{person}"
