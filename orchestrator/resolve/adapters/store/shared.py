"""What machines that share a database keep in it beside the events: the locks of runs, and their files."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from resolve.adapters.store.database import Database
from resolve.core.errors import BusyError, StorageError

_RENEWALS_PER_LEASE = 5


class Leases:
    """Implements `Locks` on PostgreSQL. A lease lasts for `seconds`, and is renewed in the background."""

    def __init__(self, database: Database, seconds: float = 15) -> None:
        self._database, self._seconds = database, seconds

    @contextmanager
    def lock(self, key: str, timeout: float = 2) -> Iterator[Callable[[], bool]]:
        holder, deadline = secrets.token_hex(8), time.monotonic() + timeout
        while not self._try_acquire(key, holder):
            if time.monotonic() > deadline:
                raise BusyError(key)
            time.sleep(0.1)
        ended = threading.Event()
        threading.Thread(target=self._renew_until, args=(key, holder, ended), daemon=True).start()
        try:
            yield lambda: not ended.is_set()
        finally:
            ended.set()
            with suppress(StorageError), self._database.session() as query:  # else it lapses
                query("DELETE FROM leases WHERE run_id = ? AND holder = ?", key, holder)

    def is_live(self, key: str) -> bool:
        with self._database.session() as query:
            return bool(query("SELECT 1 FROM leases WHERE run_id = ? AND until > now()", key))

    def _try_acquire(self, key: str, holder: str) -> bool:
        take = """INSERT INTO leases VALUES (?, ?, now() + make_interval(secs => ?)) ON CONFLICT (run_id)
            DO UPDATE SET holder = excluded.holder, until = excluded.until WHERE leases.until <= now() RETURNING 1"""
        with self._database.session() as query:
            return bool(query(take, key, holder, self._seconds))

    def _renew_until(self, key: str, holder: str, ended: threading.Event) -> None:
        renew = "UPDATE leases SET until = now() + make_interval(secs => ?) WHERE run_id = ? AND holder = ? RETURNING 1"
        while not ended.wait(self._seconds / _RENEWALS_PER_LEASE):
            with suppress(StorageError), self._database.session() as query:
                if not query(renew, self._seconds, key, holder):
                    ended.set()


class PostgresBlobStore:
    """Implements `BlobStore` on the table `parcels`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, run_id: str, name: str, data: bytes, seq: int | None = None) -> None:
        is_current = "" if seq is None else "WHERE EXISTS (SELECT 1 FROM runs WHERE id = ? AND seq = ? FOR SHARE)"
        insert = f"""INSERT INTO parcels SELECT ?, ?, ? {is_current}
            ON CONFLICT (run_id, name) DO UPDATE SET data = excluded.data"""
        with self._database.session() as query:
            query(insert, run_id, name, data, *(() if seq is None else (run_id, seq)))

    def get(self, run_id: str, name: str) -> bytes | None:
        with self._database.session() as query:
            found = query("SELECT data FROM parcels WHERE run_id = ? AND name = ?", run_id, name)
        return found[0][0] if found else None

    def names(self, run_id: str) -> list[str]:
        with self._database.session() as query:
            return [name for (name,) in query("SELECT name FROM parcels WHERE run_id = ?", run_id)]

    def runs(self, but: str) -> list[str]:
        with self._database.session() as query:
            return [run_id for (run_id,) in query("SELECT DISTINCT run_id FROM parcels WHERE name <> ?", but)]

    def drop(self, run_id: str, but: str = "") -> int:
        delete = "DELETE FROM parcels WHERE run_id = ? AND name <> ? RETURNING length(data)"
        with self._database.session() as query:
            return sum(size for (size,) in query(delete, run_id, but))
