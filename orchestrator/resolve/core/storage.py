"""The seams to wherever runs are kept. All methods block."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from resolve.core.events import Event
from resolve.core.result import Result


class QueuedRun(NamedTuple):
    """A run that is the workers' to finish. With a `worker`, it has begun."""

    run_id: str
    seq: int
    worker: str | None


class UsageTotal(NamedTuple):
    status: str
    verdict: str | None
    runs: int
    model_calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float
    seconds: float


class EventLog(Protocol):
    """What a journal needs."""

    def append(self, events: Sequence[Event], result: Result) -> None:
        """Store all or none, with the run's result as of the last. Fails if any `seq` is taken."""

    def posted(self, run_id: str, after: int) -> list[Event]:
        """The facts left for the run with a higher number, which each has as its `post`."""


class EventStore(EventLog, Protocol):
    def events(self, run_id: str, after: int = 0, limit: int | None = None) -> list[Event]: ...

    def length(self, run_id: str) -> int:
        """The `seq` of its last event; 0 if there is no such run."""

    def result(self, run_id: str) -> Result: ...

    def matching(self, prefix: str) -> list[str]:
        """The first few run ids that start with `prefix`."""

    def due(self) -> list[QueuedRun]:
        """Oldest first."""

    def totals(self) -> list[UsageTotal]: ...

    def post(self, run_id: str, fact: Event) -> int:
        """Leave a fact for the run's owner to record, and give its number."""

    def mark_corrupt(self, run_id: str, why: str) -> None:
        """List a run whose log cannot be read as an `error`, which is not due. The log stays as it is."""

    def runs_of_session(self, session: str) -> list[str]:
        """Lists the runs that were sent in a session, with those that it has since cleared or rolled back."""

    def redact(self, events: Sequence[Event]) -> None:
        """Replaces stored events. Only erasure does so."""

    def remove(self, run_id: str) -> None: ...

    def purge(self) -> None:
        """Clears what was removed or replaced out of the database's files, for the shelf and the parcels too."""


class StoredRow(NamedTuple):
    key: str
    version: int
    body: str


class RecordStore(Protocol):
    """JSON records that are no run's events. A `kind` may name what they belong to, as in `turn/ID`."""

    def get(self, kind: str, key: str) -> StoredRow | None: ...

    def put(self, kind: str, key: str, body: str, version: int) -> bool:
        """Stores it only if the record is still at `version`, which is 0 for one that is not there."""

    def all(self, kind: str, limit: int | None = None) -> list[StoredRow]:
        """Last made first."""

    def remove(self, kind: str, key: str) -> bool: ...


class Locks(Protocol):
    """At most one live process owns a run, and only that one writes to it."""

    def lock(self, run_id: str, timeout: float = 2) -> AbstractContextManager[Callable[[], bool]]:
        """Gives a way to ask whether it is still ours. Raises `BusyError` after `patience` seconds."""

    def is_live(self, run_id: str) -> bool: ...


class BlobStore(Protocol):
    """A run's files, for machines that share no disk."""

    def put(self, run_id: str, name: str, data: bytes, seq: int | None = None) -> None:
        """With `seq`, nothing is stored unless that is the run's last event."""

    def get(self, run_id: str, name: str) -> bytes | None: ...

    def names(self, run_id: str) -> list[str]: ...

    def runs(self, but: str) -> list[str]:
        """Those that have a parcel of another name."""

    def drop(self, run_id: str, but: str = "") -> int:
        """Gives the bytes that were freed."""
