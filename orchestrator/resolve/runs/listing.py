"""Lists runs and their results without replaying their logs. A list of summaries needs no pydantic."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from resolve.config.home import Home
from resolve.core.listing import RunFilter, RunIndex, RunSummary

if TYPE_CHECKING:
    from resolve.core.result import Result, RunList
    from resolve.core.storage import Locks

_STATUSES_OF_ORPHANS = {"queued", "interrupted"}  # What `running` becomes when the run's process has died.


@dataclass(frozen=True)
class RunListing:
    """The stored runs, with the status corrected for each whose process has died."""

    home: Home
    index: RunIndex
    locks: "Locks"

    def page(self, limit: int, cursor: str | None, selection: RunFilter) -> tuple[list[RunSummary], str | None]:
        """Returns a page of runs, newest first, and the cursor of the next page.

        A page may be short though more follow, because the store cannot tell whose process has died.
        """
        wanted = selection.statuses
        if _STATUSES_OF_ORPHANS.intersection(wanted):
            selection = replace(selection, statuses=(*wanted, "running"))
        stored, next_cursor = self.index.page(limit, cursor, selection)
        summaries = map(self._correct_status, stored)
        return [summary for summary in summaries if not wanted or summary.status in wanted], next_cursor

    def results(self, limit: int, cursor: str | None = None, selection: RunFilter | None = None) -> "RunList":
        """Returns the same page as `page`, with each run's whole result."""
        from resolve.core.result import RunList

        summaries, next_cursor = self.page(limit, cursor, selection or RunFilter())
        return RunList(runs=[self._to_result(summary) for summary in summaries], next=next_cursor)

    def result(self, run_id: str) -> "Result":
        return self._to_result(self._correct_status(self.index.find(run_id)))

    def _correct_status(self, summary: RunSummary) -> RunSummary:
        """Marks a run whose process has died as interrupted, or as queued if another worker will take it."""
        if summary.status != "running" or self.locks.is_live(summary.run_id):
            return summary
        summary = self.index.find(summary.run_id)  # It may have finished since it was read.
        if summary.status != "running":
            return summary
        return summary._replace(status="queued" if summary.worker else "interrupted")

    def _to_result(self, summary: RunSummary) -> "Result":
        from resolve.core.result import cached_result

        result = cached_result(summary.run_id, summary.cached)
        if result.patch:  # The path may have been stored by another machine, or before the state folder moved.
            result = result.replace(patch=str(self.home.patch(summary.run_id)))
        if result.status == "running" and summary.status == "queued":
            return result.replace(status="queued", worker=None)
        if result.status == "running" and summary.status == "interrupted":
            return result.replace(status="interrupted", resumable=True)
        return result
