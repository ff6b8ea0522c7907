"""Connects to the PostgreSQL database that several machines share. Its tables are in the schema `resolve`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from resolve.adapters.store.database import MAX_QUICKLY_REWRITTEN_BYTES, Dialect, Query, migrations
from resolve.core.enums import PurgeEffort
from resolve.core.errors import StorageError, StoreDownError, UsageError

_MIGRATION_LOCK_KEY = 0x7265736F6C7665  # the key of an advisory lock
# A process that freezes inside a transaction must not keep its rows from the next owner.
_SETTINGS = "SET search_path = resolve; SET idle_in_transaction_session_timeout = '5s'"
_MAX_IDLE_CONNECTIONS = 4
_RESTART_SECONDS = 10
_CONTENT_TABLES = ("events", "runs", "summaries", "posts", "records", "parcels")
# Every other user of a table waits while it is rewritten, and also while the rewrite waits for a backup or a query.
_REWRITE_LIMITS = "SET statement_timeout = '10s'; SET lock_timeout = '2s'"
_MAX_REWRITTEN_BYTES = 2 << 30  # a larger table would only run into that timeout


class PostgresDatabase:
    """Implements `Database` with a small pool of connections, and migrates the schema on first use."""

    dialect: Dialect = "postgres"
    raw = "TEXT"

    def __init__(self, url: str) -> None:
        self._url, self._idle, self._is_migrated = url, list[psycopg.Connection](), False
        try:
            self._parameters: dict[str, Any] = conninfo_to_dict(
                url if url.startswith(("postgres://", "postgresql://")) else "?"
            )
        except psycopg.Error:
            # The driver's message may quote the password.
            remedy = "Write it as postgresql://USER:PASSWORD@HOST/DATABASE, with special characters %-encoded."
            raise UsageError("RESOLVE_DATABASE_URL is not a PostgreSQL address", remedy) from None

    @property
    def place(self) -> str:
        """Returns the database's name and host for messages, never with the password."""
        host = self._parameters.get("host", "localhost") + (
            f":{self._parameters['port']}" if "port" in self._parameters else ""
        )
        return f"{self._parameters.get('dbname') or self._parameters.get('user', '')} at {host}"

    @contextmanager
    def session(self, atomic: bool = False) -> Iterator[Query]:
        connection = None
        try:
            connection = self._connect_with_retries() if atomic and self._is_migrated else self._connection()
            with connection.transaction() if atomic else nullcontext():
                yield partial(_query, connection)
        except psycopg.Error as error:
            cause = f"Cannot use the database {self.place}: {str(error).partition(chr(10))[0]}"
            is_down = isinstance(error, psycopg.OperationalError) and not (error.sqlstate or "").startswith("54")
            is_down |= isinstance(error, psycopg.errors.IdleInTransactionSessionTimeout)
            error_type = StoreDownError if is_down else StorageError
            raise error_type(cause, "Check the server and RESOLVE_DATABASE_URL.") from error
        finally:
            if connection and not connection.closed and len(self._idle) < _MAX_IDLE_CONNECTIONS:
                self._idle.append(connection)
            elif connection:
                connection.close()

    def purge(self, effort: PurgeEffort) -> bool:
        """Rewrites each table that is small enough. It stops at a table that is in use, as by a backup."""
        is_quick = effort == "quick"
        max_bytes = MAX_QUICKLY_REWRITTEN_BYTES if is_quick else _MAX_REWRITTEN_BYTES
        is_complete = True
        with self.session() as query:
            for table in _CONTENT_TABLES:
                is_small = query("SELECT pg_total_relation_size(?) <= ?", table, max_bytes)[0][0]
                try:
                    is_rewritten = is_small and _try_rewriting(query, table)
                except (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected):
                    return False
                if not is_rewritten and is_quick:
                    is_complete = False
                elif not is_rewritten:
                    query(f"VACUUM (ANALYZE, SKIP_LOCKED) {table}")
        return is_complete

    def _connect_with_retries(self) -> psycopg.Connection:
        """Returns a connection, retrying for a while so that a run outlasts a short restart of the server."""
        deadline = time.monotonic() + _RESTART_SECONDS
        while time.monotonic() < deadline:
            with suppress(psycopg.OperationalError):
                return self._connection()
            time.sleep(0.25)
        return self._connection()

    def _connection(self) -> psycopg.Connection:
        """Returns an idle connection that still works, or else a new one.

        A restart of the server cuts idle ones off.
        """
        with suppress(IndexError):
            while True:
                connection = self._idle.pop()
                with suppress(psycopg.Error):
                    connection.execute("")
                    return connection
                connection.close()
        defaults: dict[str, Any] = {"connect_timeout": 10, "tcp_user_timeout": 30_000, "keepalives_idle": 20}
        connection = psycopg.connect(autocommit=True, **defaults | self._parameters)
        try:
            connection.execute(_SETTINGS)
            if not self._is_migrated:
                _migrate(connection)
                self._is_migrated = True
        except BaseException:
            connection.close()
            raise
        return connection


def _query(connection: psycopg.Connection, statement: str, *values: Any) -> list[Any]:
    """Runs one statement. NUL is replaced, since text cannot hold it; JSON escapes it, so only search text changes."""
    storable = [value.replace("\0", "\ufffd") if isinstance(value, str) else value for value in values]
    cursor = connection.execute(statement.replace("?", "%s").encode(), storable or None)
    return cursor.fetchall() if cursor.description else []


def _try_rewriting(query: Query, table: str) -> bool:
    """Copies a table's live rows to a new file. False if that takes too long, or more room than there is."""
    query(_REWRITE_LIMITS)
    try:
        query(f"VACUUM (FULL, ANALYZE) {table}")
    except (psycopg.errors.QueryCanceled, psycopg.errors.DiskFull):
        return False
    finally:
        query("RESET statement_timeout; RESET lock_timeout")
    return True


def _migrate(connection: psycopg.Connection) -> None:
    query, steps = partial(_query, connection), migrations("postgres")
    with connection.transaction():
        query("SELECT pg_advisory_xact_lock(?)", _MIGRATION_LOCK_KEY)
        if query("SELECT 1 FROM pg_tables WHERE schemaname = 'resolve' AND tablename = 'format'") == []:
            query("CREATE SCHEMA IF NOT EXISTS resolve; CREATE TABLE format AS SELECT 0 AS version")
        version = query("SELECT version FROM format")[0][0]
        if version > len(steps):
            raise StorageError("The database was written by a newer resolve", "Upgrade resolve.")
        for step in steps[version:]:
            for statement in step:
                query(statement)
        if 0 < version < len(steps):
            query("ANALYZE summaries")  # The planner knows nothing yet of the columns that were added.
        query("UPDATE format SET version = ? WHERE version < ?", len(steps), len(steps))
