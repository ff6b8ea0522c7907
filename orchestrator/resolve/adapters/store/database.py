"""Declares what the stores need of SQLite or PostgreSQL, and the tables that both have."""

import hashlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, Literal, Protocol

from resolve.core.enums import PurgeEffort
from resolve.core.text import fix_surrogates

Query = Callable[..., list[Any]]
"""Runs a statement with the values of its `?` marks, and returns the rows."""

MAX_QUICKLY_REWRITTEN_BYTES = 16 << 20
"""The size up to which a rewrite is short enough to follow every erasure."""

_MAX_SEARCHED_CHARACTERS = 2000
_MAX_INDEXED_CHARACTERS = 580  # With a digest after them, they fit the 2,704 bytes of an entry in PostgreSQL's index.

Dialect = Literal["sqlite", "postgres"]


class Database(Protocol):
    dialect: Dialect
    raw: str
    """The type to read stored text as, such that damage to one row spoils no other."""

    def session(self, atomic: bool = False) -> AbstractContextManager[Query]:
        """Returns a context for running queries, in one transaction if `atomic`. Its failures are `StorageError`s."""

    def purge(self, effort: PurgeEffort) -> bool:
        """Does the work of `EventStore.purge`."""


def search_text(text: str) -> str:
    """Normalizes text for both sides of a search, since SQLite folds only ASCII's case and its LIKE stops at a NUL."""
    return fix_surrogates(text[:_MAX_SEARCHED_CHARACTERS]).casefold().replace("\0", "\ufffd")


def index_key(text: str) -> str:
    """Returns the text as an index holds it. A long one is cut, and ends with a digest that keeps it distinct."""
    if len(text) <= _MAX_INDEXED_CHARACTERS:
        return text
    whole = fix_surrogates(text).replace("\0", "\ufffd")
    return whole[:_MAX_INDEXED_CHARACTERS] + hashlib.sha256(whole.encode()).hexdigest()


def migrations(dialect: Dialect) -> list[tuple[str, ...]]:
    """Returns the statements for each version of the format. Versions are only ever added."""
    counter = "INTEGER PRIMARY KEY AUTOINCREMENT" if dialect == "sqlite" else "BIGSERIAL PRIMARY KEY"
    return [
        _runs_and_events(counter),
        (*_summaries(dialect), *_posts(counter), *_records(counter), *_shared_tables(dialect)),
        (*_people_and_places(dialect), *_spending(), *_audit_log(counter), *_unsampled_contents(dialect)),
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


def _people_and_places(dialect: Dialect) -> tuple[str, ...]:
    """Adds who started each run, whose files it has and its session, and lets each filter read only its own page.

    `position` is a copy of the run's `number`, for the indexes.
    """
    if dialect == "sqlite":
        repo_key = "index_key(CAST(repo AS BLOB))"
        session = "CASE WHEN json_valid(result) THEN json_extract(result, '$.session') END"
    else:
        repo_key = f"left(repo, {_MAX_INDEXED_CHARACTERS}) || encode(sha256(convert_to(repo, 'UTF8')), 'hex')"
        session = """substring(result FROM '"session":"([0-9a-f]+)"')"""
    is_upload = """EXISTS (SELECT 1 FROM events WHERE events.run_id = summaries.run_id AND seq = 1
        AND length(replace(body, '"origin":"upload"', '')) < length(body))"""
    columns = ("position BIGINT", "started_by TEXT", "place TEXT", "session TEXT")
    filters = ("status", "verdict", "repo", "started_by", "place")
    return (
        *(f"ALTER TABLE summaries ADD COLUMN {column}" for column in columns),
        "DROP INDEX summaries_by_status",
        f"UPDATE summaries SET repo = {repo_key} WHERE length(repo) > {_MAX_INDEXED_CHARACTERS}",
        f"""UPDATE summaries SET (position, session) = (SELECT number, {session} FROM runs WHERE id = run_id),
            place = CASE WHEN {is_upload} THEN 'upload:' ELSE repo END""",
        *(f"CREATE INDEX summaries_by_{column} ON summaries ({column}, position)" for column in filters),
        # It is for a search by words alone. As an expression, it cannot tempt a planner away from a filter's index.
        "CREATE INDEX summaries_in_order ON summaries ((position + 0))",
        "CREATE INDEX summaries_by_session ON summaries (session) WHERE session IS NOT NULL",
    )


def _unsampled_contents(dialect: Dialect) -> list[str]:
    """Keeps users' text out of PostgreSQL's statistics, whose samples of a column would outlast an erasure.

    Setting a column to the type that it has drops the samples that there are, and rewrites nothing.
    """
    texts = {"events": "body", "runs": "result", "summaries": "task", "posts": "body", "records": "body"}
    columns = [*((table, column, "TEXT") for table, column in texts.items()), ("parcels", "data", "BYTEA")]
    return [
        f"ALTER TABLE {table} ALTER {column} TYPE {kind}, ALTER {column} SET STATISTICS 0"
        for table, column, kind in columns
        if dialect == "postgres"
    ]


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
