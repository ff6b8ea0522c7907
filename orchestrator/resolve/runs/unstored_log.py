"""The event log of work that needs a journal, but is not kept as a run."""

from collections.abc import Sequence

from resolve.core.events import Event
from resolve.core.result import Result


class UnstoredLog:
    """Implements `EventLog` for a journal that lives only in memory."""

    def append(self, events: Sequence[Event], result: Result) -> None:
        pass

    def posted(self, run_id: str, after: int) -> list[Event]:
        return []
