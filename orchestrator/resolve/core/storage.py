"""The interfaces to wherever runs are stored. All methods block."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import NamedTuple, Protocol

from resolve.core.enums import PurgeEffort
from resolve.core.events import Event, Usage
from resolve.core.record import Record
from resolve.core.result import Result


class QueuedRun(NamedTuple):
    """A run that the workers must finish. If it has a `worker`, it has begun."""

    run_id: str
    seq: int
    worker: str | None


class UsageTotal(NamedTuple):
    """The sums over all stored runs with one status and verdict."""

    status: str
    verdict: str | None
    runs: int
    model_calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float
    seconds: float


class EventLog(Protocol):
    """The part of the store that a journal needs."""

    def append(self, events: Sequence[Event], result: Result) -> None:
        """Stores all of the events or none, with the run's result as of the last. Fails if any `seq` is taken."""

    def posted(self, run_id: str, after: int) -> list[Event]:
        """Returns the events in the run's inbox whose number is above `after`. Each has its number as `post`."""


class EventStore(EventLog, Protocol):
    """The logs of all runs, each with its cached result and its inbox."""

    def events(self, run_id: str, after: int = 0, limit: int | None = None) -> list[Event]: ...

    def length(self, run_id: str) -> int:
        """Returns the `seq` of the run's last event, or 0 if there is no such run."""

    def result(self, run_id: str) -> Result: ...

    def matching(self, prefix: str) -> list[str]:
        """Returns the first few run ids that start with `prefix`."""

    def due(self) -> list[QueuedRun]:
        """Returns the runs that the workers must finish, oldest first."""

    def totals(self) -> list[UsageTotal]: ...

    def post(self, run_id: str, event: Event) -> int:
        """Puts an event in the run's inbox, for its owner to record, and returns the event's number."""

    def mark_corrupt(self, run_id: str, why: str) -> None:
        """Lists a run whose log cannot be read as an `error`, so that it is not due. The log stays as it is."""

    def runs_of_session(self, session: str) -> list[str]:
        """Lists the runs that were sent in a session, with those that it has since cleared or rolled back."""

    def begun_before(self, timestamp: float) -> Iterator[str]:
        """Yields the runs that began before that time, oldest first, and any among them whose result is damaged."""

    def redact(self, events: Sequence[Event]) -> None:
        """Replaces stored events. Only erasure does so."""

    def remove(self, run_id: str) -> None: ...

    def purge(self, effort: PurgeEffort = "quick") -> bool:
        """Clears what was removed or replaced out of the database's files, also for records and blobs.

        Returns False if a later, `daily` purge would clear more.
        """


class ModelTotal(NamedTuple):
    """All that was ever spent on one model. `cost_usd` leaves out the calls whose price is unknown."""

    model: str
    model_calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float


class Spending(Protocol):
    """What models have cost. It outlives the runs and chats that spent it."""

    def add(self, person: str | None, usage: Usage) -> None:
        """Adds a model call that is in no run's log."""

    def today(self, person: str | None = None) -> float:
        """Returns the dollars spent since midnight UTC by that person, or else by all of a server's people."""

    def by_model(self) -> list[ModelTotal]:
        """Returns the totals in the order of the days on which the models were first used."""


class AuditEntry(Record):
    """One change that a person made. It names its subject, and holds none of its content."""

    number: int
    time: datetime
    person: str
    action: str
    subject: str


class AuditLog(Protocol):
    """Says who changed what on a server. It outlives the things that it names."""

    def add(self, person: str, action: str, subject: str) -> None: ...

    def page(self, limit: int, before: int | None = None, person: str | None = None) -> list[AuditEntry]:
        """Returns the newest entries whose number is below `before`."""


class StoredRow(NamedTuple):
    key: str
    version: int
    body: str


class RecordStore(Protocol):
    """Stores the JSON records that are not events. A `kind` may name what they belong to, as in `turn/ID`."""

    def get(self, kind: str, key: str) -> StoredRow | None: ...

    def put(self, kind: str, key: str, body: str, version: int) -> bool:
        """Stores a record only if it is still at `version`, which is 0 for a new one. Returns whether it did."""

    def all(self, kind: str, limit: int | None = None) -> list[StoredRow]:
        """Returns the records of a kind, the most recently created first."""

    def remove(self, kind: str, key: str) -> bool: ...


class Locks(Protocol):
    """Ensures that at most one live process owns a key, such as a run's id. Only the owner writes to what it names."""

    def lock(self, key: str, timeout: float = 2) -> AbstractContextManager[Callable[[], bool]]:
        """Takes the lock, and yields a test of whether it is still held. Raises `BusyError` after `timeout` seconds."""

    def is_live(self, key: str) -> bool:
        """Tells whether a live process holds the lock."""


class BlobStore(Protocol):
    """Stores runs' files, for machines that share no disk."""

    def put(self, run_id: str, name: str, data: bytes, seq: int | None = None) -> None:
        """Stores a blob. With `seq`, it does so only if that is the run's last event."""

    def get(self, run_id: str, name: str) -> bytes | None: ...

    def names(self, run_id: str) -> list[str]: ...

    def runs(self, but: str) -> list[str]:
        """Returns the ids of the runs that have a blob other than the one named `but`."""

    def drop(self, run_id: str, but: str = "") -> int:
        """Removes the run's blobs, except the one named `but`, and returns the number of bytes freed."""
