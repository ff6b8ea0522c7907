"""Declares what the stores need of SQLite or PostgreSQL, and the tables that both have."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Literal, Protocol

from resolve.core.text import fix_surrogates

Query = Callable[..., list[Any]]
"""Runs a statement with the values of its `?` marks, and returns the rows."""

_MAX_SEARCHED_CHARACTERS = 2000

Dialect = Literal["sqlite", "postgres"]


class Database(Protocol):
    raw: str
    """The type to read stored text as, such that damage to one row spoils no other."""

    def session(self, atomic: bool = False) -> AbstractContextManager[Query]:
        """Returns a context for running queries, in one transaction if `atomic`. Its failures are `StorageError`s."""

    def purge(self) -> None:
        """Clears deleted and replaced rows out of the database's files."""


def search_text(text: str) -> str:
    """Normalizes text for both sides of a search, since SQLite folds only ASCII's case and its LIKE stops at a NUL."""
    return fix_surrogates(text[:_MAX_SEARCHED_CHARACTERS]).casefold().replace("\0", "\ufffd")


def migrations(dialect: Dialect) -> list[tuple[str, ...]]:
    """Returns the statements for each version of the format. Versions are only ever added."""
    counter = "INTEGER PRIMARY KEY AUTOINCREMENT" if dialect == "sqlite" else "BIGSERIAL PRIMARY KEY"
    return [
        _runs_and_events(counter),
        (*_summaries(dialect), *_posts(counter), *_records(counter), *_shared_tables(dialect)),
        (*_people_and_places(), *_spending(), *_audit_log(counter)),
    ]


def _runs_and_events(counter: str) -> tuple[str, ...]:
    return (
        f"""CREATE TABLE runs (
            number {counter},
            id TEXT NOT NULL UNIQUE,
            seq INTEGER NOT NULL,
            result TEXT NOT NULL
        )""",
        """CREATE TABLE events (
            run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
            seq INTEGER NOT NULL,
            body TEXT NOT NULL,
            PRIMARY KEY (run_id, seq)
        )""",
    )


def _summaries(dialect: Dialect) -> list[str]:
    """Creates the table that copies parts of each result, so that a search or a sum reads little."""
    statements = [
        """CREATE TABLE summaries (
            run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
            status TEXT, verdict TEXT, worker TEXT,
            model_calls BIGINT, input_tokens BIGINT, output_tokens BIGINT,
            cost_usd DOUBLE PRECISION, seconds DOUBLE PRECISION,
            repo TEXT, task TEXT
        )""",
        "CREATE INDEX summaries_by_status ON summaries (status)",
    ]
    if dialect == "sqlite":
        usage = (f"usage.{name}" for name in ("model_calls", "input_tokens", "output_tokens", "cost_usd"))
        parts = [
            f"json_extract(result, '$.{name}')" for name in ("status", "verdict", "worker", *usage, "seconds", "repo")
        ]
        task = "searched(CAST(COALESCE(json_extract(result, '$.task'), '') AS BLOB))"
        statements += [
            f"INSERT INTO summaries SELECT id, {', '.join(parts)}, {task} FROM runs WHERE json_valid(result)",
            # A run whose cached result is damaged still has its events, and its next one fills the row.
            "INSERT OR IGNORE INTO summaries (run_id, status) SELECT id, 'error' FROM runs",
        ]
    return statements


def _posts(counter: str) -> tuple[str, ...]:
    return (
        f"""CREATE TABLE posts (
            number {counter},
            run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
            body TEXT NOT NULL
        )""",
        "CREATE INDEX posts_by_run ON posts (run_id, number)",
    )


def _records(counter: str) -> tuple[str, ...]:
    columns = "kind TEXT NOT NULL, name TEXT NOT NULL, version INTEGER NOT NULL, body TEXT NOT NULL"
    return (
        f"CREATE TABLE records (number {counter}, {columns}, UNIQUE (kind, name))",
        "CREATE INDEX records_in_order ON records (kind, number)",
    )


def _shared_tables(dialect: Dialect) -> tuple[str, ...]:
    """Creates the tables that only PostgreSQL has. On one machine, file locks and files do their work."""
    leases = "CREATE TABLE leases (run_id TEXT PRIMARY KEY, holder TEXT NOT NULL, until TIMESTAMPTZ NOT NULL)"
    blobs = "CREATE TABLE parcels (run_id TEXT, name TEXT, data BYTEA NOT NULL, PRIMARY KEY (run_id, name))"
    return (leases, blobs) if dialect == "postgres" else ()


def _people_and_places() -> tuple[str, ...]:
    """Adds who started each run and whose files it has, and lets each filter of a listing read only its own page.

    `position` is a copy of the run's `number`, for the indexes.
    """
    is_upload = """EXISTS (SELECT 1 FROM events WHERE events.run_id = summaries.run_id AND seq = 1
        AND length(replace(body, '"origin":"upload"', '')) < length(body))"""
    filters = ("status", "verdict", "repo", "started_by", "place")
    return (
        *(
            f"ALTER TABLE summaries ADD COLUMN {column}"
            for column in ("position BIGINT", "started_by TEXT", "place TEXT")
        ),
        f"""UPDATE summaries SET position = (SELECT number FROM runs WHERE id = run_id),
            place = CASE WHEN {is_upload} THEN 'upload:' ELSE repo END""",
        "DROP INDEX summaries_by_status",
        "CREATE INDEX summaries_in_order ON summaries (position)",
        *(f"CREATE INDEX summaries_by_{column} ON summaries ({column}, position)" for column in filters),
    )


def _spending() -> tuple[str, ...]:
    """Creates the table of what models have cost. Erasing a run leaves it alone, or that would lift a budget."""
    return (
        """CREATE TABLE spending (
            day TEXT NOT NULL, person TEXT NOT NULL, model TEXT NOT NULL,
            model_calls BIGINT NOT NULL, input_tokens BIGINT NOT NULL, output_tokens BIGINT NOT NULL,
            cost_usd DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (day, person, model)
        )""",
    )


def _audit_log(counter: str) -> tuple[str, ...]:
    columns = "time TEXT NOT NULL, person TEXT NOT NULL, action TEXT NOT NULL, subject TEXT NOT NULL"
    return (
        f"CREATE TABLE audit (number {counter}, {columns})",
        "CREATE INDEX audit_by_person ON audit (person, number)",
    )
