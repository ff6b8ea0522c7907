"""Opens the SQLite database of one machine."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from resolve.adapters.store.database import (
    MAX_QUICKLY_REWRITTEN_BYTES,
    Dialect,
    Query,
    index_key,
    migrations,
    search_text,
)
from resolve.core.enums import PurgeEffort
from resolve.core.errors import DiskFullError, StorageError

_MIGRATIONS = migrations("sqlite")
_BUSY_SECONDS = 30
# Other writers wait for a VACUUM. One that no person asked for must end well within `_BUSY_SECONDS`.
_MAX_VACUUMED_BYTES = {"quick": MAX_QUICKLY_REWRITTEN_BYTES, "daily": 128 << 20, "full": 1 << 30}
_ENVIRONMENT_ERRORS = tuple(
    f"SQLITE_{name}"
    for name in ("IOERR", "CANTOPEN", "READONLY", "PERM", "BUSY", "LOCKED", "NOMEM", "PROTOCOL", "TOOBIG")
)


class SqliteDatabase:
    """Implements `Database` with one connection that threads take in turn, and migrates the file on first use."""

    dialect: Dialect = "sqlite"
    raw = "BLOB"

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._purge_due = path.with_name(f"{path.name}-purge")
        self._connection: sqlite3.Connection | None = None

    @contextmanager
    def session(self, atomic: bool = False) -> Iterator[Query]:
        with self._connected() as db, db:
            if atomic:
                db.execute("BEGIN IMMEDIATE")
            yield lambda statement, *values: db.execute(statement, values).fetchall()

    def purge(self, effort: PurgeEffort) -> bool:
        """Clears deleted rows out of the files. If the disk is too full for that, the next process to start does it."""
        is_put_off = _MAX_VACUUMED_BYTES[effort] < self._path.stat().st_size <= _MAX_VACUUMED_BYTES["daily"]
        with suppress(OSError):
            self._purge_due.touch()
        with suppress(DiskFullError), self._connected() as db:
            if not self._try_purging(db, effort):
                cause = f"It is removed, but a program that reads {self._path} keeps the old pages in the log"
                raise StorageError(cause, "Close that program; the next command clears them.")
        return not is_put_off

    def _try_purging(self, db: sqlite3.Connection, effort: PurgeEffort) -> bool:
        """Runs VACUUM and empties the log, which clear stale copies of deleted rows. False if a reader blocks that."""
        needs_vacuum = self._path.stat().st_size <= _MAX_VACUUMED_BYTES[effort]
        if needs_vacuum:
            with suppress(sqlite3.OperationalError):  # there is no room for its copy
                db.execute("VACUUM")
                needs_vacuum = False
        is_blocked = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        if not (needs_vacuum or is_blocked):
            self._purge_due.unlink(missing_ok=True)
        return not is_blocked

    def _finish_purge(self, db: sqlite3.Connection) -> None:
        """Retries an unfinished purge without waiting, so that a lasting reader does not hold up every command."""
        db.execute("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.Error, OSError):
            self._try_purging(db, "daily")
        db.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._connection = self._connection or self._open_shared()
                if self._connection:
                    yield self._connection
                else:
                    with closing(self._open("EXCLUSIVE")) as db:
                        yield db
            except (sqlite3.Error, UnicodeDecodeError, MemoryError) as error:  # a damaged row can claim any size
                raise self._storage_error(error) from error

    def _open_shared(self) -> sqlite3.Connection | None:
        """Opens a normal connection, or returns None if the disk has no room for the file that connections share.

        An exclusive connection needs no such file.
        """
        try:
            return self._open("NORMAL")
        except sqlite3.Error as error:
            if not _error_name(error).startswith(("SQLITE_IOERR_SHM", "SQLITE_FULL", "SQLITE_CANTOPEN")):
                raise
        return None

    def _storage_error(self, error: Exception) -> StorageError:
        if _error_name(error) == "SQLITE_FULL":
            return DiskFullError(self._path.parent)
        if _error_name(error).startswith(_ENVIRONMENT_ERRORS):
            remedy = "Check the disk's free space and permissions."
            return StorageError(f"Cannot use the database {self._path}: {error}", remedy)
        remedy = f"Move it aside to start again; the runs' patches stay in {self._path.parent / 'runs'}."
        return StorageError(f"The database {self._path} is damaged: {error}", remedy)

    def _open(self, locking: str) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            db.execute(f"PRAGMA locking_mode = {locking}")
            _use_write_ahead_log(db)
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("PRAGMA cache_size = -256")  # In KiB. The operating system caches the file too.
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA secure_delete = ON")
            if _version(db) != len(_MIGRATIONS):
                self._migrate(db)
            if self._purge_due.exists():
                self._finish_purge(db)
        except BaseException:
            db.close()
            raise
        return db

    def _migrate(self, db: sqlite3.Connection) -> None:
        db.create_function("searched", 1, lambda text: search_text((text or b"").decode(errors="replace")))
        db.create_function("index_key", 1, lambda text: index_key(text.decode(errors="replace")))
        with db:
            db.execute("BEGIN IMMEDIATE")
            if _version(db) > len(_MIGRATIONS):
                raise StorageError(f"{self._path} was written by a newer resolve", "Upgrade resolve.")
            for statements in _MIGRATIONS[_version(db) :]:
                for statement in statements:
                    db.execute(statement)
            db.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    """Switches to WAL mode, retrying because SQLite does not wait for this switch and two first runs can race."""
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not _error_name(error).startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _error_name(error: Exception) -> str:
    """Returns SQLite's name for an error. Errors that Python's own layer raises have none."""
    return getattr(error, "sqlite_errorname", "")
