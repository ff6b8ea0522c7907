"""Which runs there are and how each stands, with none replayed."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from resolve.config.home import Home
from resolve.core.listing import RunFilter, RunIndex, RunSummary

if TYPE_CHECKING:
    from resolve.core.result import Result, RunList
    from resolve.core.storage import Locks

_AFTER_A_DEATH = {"queued", "interrupted"}


@dataclass(frozen=True)
class RunListing:
    home: Home
    index: RunIndex
    locks: "Locks"

    def page(self, limit: int, cursor: str | None, selection: RunFilter) -> tuple[list[RunSummary], str | None]:
        """A page may be short though more follow, because the store cannot tell whose process has died."""
        wanted = selection.statuses
        if _AFTER_A_DEATH.intersection(wanted):
            selection = replace(selection, statuses=(*wanted, "running"))
        found, following = self.index.page(limit, cursor, selection)
        return [each for each in map(self._as_it_stands, found) if not wanted or each.status in wanted], following

    def results(self, limit: int, cursor: str | None = None, selection: RunFilter | None = None) -> "RunList":
        from resolve.core.result import RunList

        found, following = self.page(limit, cursor, selection or RunFilter())
        return RunList(runs=list(map(self._whole, found)), next=following)

    def result(self, run_id: str) -> "Result":
        return self._whole(self._as_it_stands(self.index.find(run_id)))

    def _as_it_stands(self, listed: RunSummary) -> RunSummary:
        """A run whose process died could not say so itself. If that was a worker, another will take it."""
        if listed.status != "running" or self.locks.is_live(listed.run_id):
            return listed
        listed = self.index.find(listed.run_id)  # it may have finished since it was read
        if listed.status != "running":
            return listed
        return listed._replace(status="queued" if listed.worker else "interrupted")

    def _whole(self, listed: RunSummary) -> "Result":
        from resolve.core.result import cached_result

        result = cached_result(listed.run_id, listed.cached)
        if result.patch:  # it may have been stored by another machine, or before the state folder moved
            result = result.model_copy(update={"patch": str(self.home.patch(listed.run_id))})
        if result.status == "running" and listed.status in _AFTER_A_DEATH:
            left = {"worker": None} if listed.status == "queued" else {"resumable": True}
            result = result.model_copy(update={"status": listed.status, **left})
        return result
