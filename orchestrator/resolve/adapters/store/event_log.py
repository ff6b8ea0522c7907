"""Stores the event log, in the SQL that SQLite and PostgreSQL share."""

from collections.abc import Callable, Iterator, Sequence

from pydantic import ValidationError

from resolve.adapters.store.database import Database, index_key, search_text
from resolve.adapters.store.spending import add_spending
from resolve.core.enums import PurgeEffort
from resolve.core.errors import DamagedRunError, NoRunError, StorageError
from resolve.core.events import Event, RunStarted, Usage, parse_event
from resolve.core.messages import WITH_PICTURE_DATA
from resolve.core.result import Result, cached_result
from resolve.core.storage import QueuedRun, UsageTotal

_USAGE_COLUMNS = ("model_calls", "input_tokens", "output_tokens", "cost_usd")
_RUNS_PER_PAGE = 200


class SqlStore:
    """Stores runs' events. `require_room` is called before each append, and may refuse it.

    `runs.result` and `summaries` cache the fold of the events up to `runs.seq`, so that a listing replays nothing.
    """

    def __init__(self, database: Database, require_room: Callable[[], None] = lambda: None) -> None:
        self.database, self._require_room = database, require_room

    def append(self, events: Sequence[Event], result: Result) -> None:
        run_id, expected, cached = events[0].run_id, events[0].seq - 1, result.model_dump_json()
        summary = (
            result.status,
            result.verdict,
            result.worker,
            *(getattr(result.usage, name) for name in _USAGE_COLUMNS),
        )
        self._require_room()
        with self.database.session(atomic=True) as query:
            if not expected:
                query("INSERT INTO runs (id, seq, result) VALUES (?, 0, '') ON CONFLICT DO NOTHING", run_id)
                insert = """INSERT INTO summaries (run_id, position, repo, place, session, task, started_by)
                    SELECT id, number, ?, ?, ?, ?, ? FROM runs WHERE id = ? ON CONFLICT DO NOTHING"""
                place = events[0].place if isinstance(events[0], RunStarted) else result.repo
                keys = (text and index_key(text) for text in (result.repo, place, result.session))
                query(insert, *keys, search_text(result.task), result.started_by, run_id)
            advance = "UPDATE runs SET seq = ?, result = ? WHERE id = ? AND seq = ? RETURNING id"
            if not query(advance, events[-1].seq, cached, run_id, expected):
                raise StorageError(f"Run {run_id} was changed by another process", "See `resolve runs show`.")
            columns = ", ".join(f"{name} = ?" for name in ("status", "verdict", "worker", *_USAGE_COLUMNS, "seconds"))
            query(f"UPDATE summaries SET {columns} WHERE run_id = ?", *summary, result.seconds, run_id)
            for event in events:
                query("INSERT INTO events VALUES (?, ?, ?)", run_id, event.seq, _as_json(event))
                if isinstance(event, Usage):
                    add_spending(query, result.started_by, event)

    def events(self, run_id: str, after: int = 0, limit: int | None = None) -> list[Event]:
        with self.database.session() as query:
            found = query("SELECT CAST(seq AS INTEGER) FROM runs WHERE id = ?", run_id)
            if not found:
                raise NoRunError(run_id)
            last = found[0][0] or 1
            if limit:
                last = min(last, after + limit)
            select = (
                f"SELECT seq, CAST(body AS {self.database.raw}) FROM events WHERE run_id = ? AND seq > ? ORDER BY seq"
            )
            rows = query(f"{select} LIMIT ?", run_id, after, limit or 1 << 62)
        parsed = [_parse_row(run_id, expected, seq, body) for expected, (seq, body) in enumerate(rows, after + 1)]
        if after + len(parsed) < last:
            raise DamagedRunError(run_id, after + len(parsed) + 1, "missing")
        return parsed

    def length(self, run_id: str) -> int:
        with self.database.session() as query:
            return sum(seq or 0 for (seq,) in query("SELECT CAST(seq AS INTEGER) FROM runs WHERE id = ?", run_id))

    def result(self, run_id: str) -> Result:
        with self.database.session() as query:
            found = query(f"SELECT CAST(result AS {self.database.raw}) FROM runs WHERE id = ?", run_id)
        if not found:
            raise NoRunError(run_id)
        return cached_result(run_id, found[0][0])

    def matching(self, prefix: str) -> list[str]:
        with self.database.session() as query:
            rows = query("SELECT CAST(id AS TEXT) FROM runs WHERE id >= ? ORDER BY id LIMIT 5", prefix)
        return [run_id for (run_id,) in rows if run_id.startswith(prefix)]

    def due(self) -> list[QueuedRun]:
        where = "status IN ('queued', 'running') AND (status = 'queued' OR worker IS NOT NULL)"
        with self.database.session() as query:
            rows = query(
                f"SELECT id, seq, worker FROM summaries JOIN runs ON id = run_id WHERE {where} ORDER BY number"
            )
        return [QueuedRun(*row) for row in rows]

    def totals(self) -> list[UsageTotal]:
        sums = ", ".join(f"COALESCE(SUM({name}), 0)" for name in (*_USAGE_COLUMNS, "seconds"))
        with self.database.session() as query:
            rows = query(f"SELECT status, verdict, COUNT(*), {sums} FROM summaries GROUP BY 1, 2")
        # PostgreSQL sums integers as decimals.
        return [UsageTotal._make([*row[:2], *map(int, row[2:6]), *row[6:]]) for row in rows]

    def post(self, run_id: str, event: Event) -> int:
        with self.database.session(atomic=True) as query:
            # Holding the run's row makes posts commit in the order of their numbers.
            if not query("UPDATE runs SET seq = seq WHERE id = ? RETURNING id", run_id):
                raise NoRunError(run_id)
            insert = "INSERT INTO posts (run_id, body) VALUES (?, ?) RETURNING number"
            return int(query(insert, run_id, event.model_dump_json())[0][0])

    def posted(self, run_id: str, after: int) -> list[Event]:
        with self.database.session() as query:
            rows = query(
                "SELECT number, body FROM posts WHERE run_id = ? AND number > ? ORDER BY number", run_id, after
            )
        return [parse_event(body).model_copy(update={"post": number}) for number, body in rows]

    def mark_corrupt(self, run_id: str, why: str) -> None:
        failure = {"status": "error", "error": why, "exit_code": StorageError.exit_code, "resumable": True}
        result = self.result(run_id).model_copy(update=failure | {"verdict": None, "worker": None})
        with self.database.session(atomic=True) as query:
            query("UPDATE runs SET result = ? WHERE id = ?", result.model_dump_json(), run_id)
            query("UPDATE summaries SET status = 'error', verdict = NULL, worker = NULL WHERE run_id = ?", run_id)

    def runs_of_session(self, session: str) -> list[str]:
        with self.database.session() as query:
            rows = query("SELECT CAST(run_id AS TEXT) FROM summaries WHERE session = ?", index_key(session))
        return [run_id for (run_id,) in rows]

    def begun_before(self, timestamp: float) -> Iterator[str]:
        """Reads the oldest runs, up to the first page on which all began later. No index of times is needed."""
        columns = f"number, CAST(id AS TEXT), CAST(result AS {self.database.raw})"
        select, after = f"SELECT {columns} FROM runs WHERE number > ? ORDER BY number LIMIT {_RUNS_PER_PAGE}", 0
        while True:
            with self.database.session() as query:
                rows = query(select, after)
            starts = {run_id: cached_result(run_id, cached).started for _, run_id, cached in rows}
            earlier = [run_id for run_id, started in starts.items() if not started or started.timestamp() < timestamp]
            if not earlier:
                return
            yield from earlier
            after = rows[-1][0]

    def redact(self, events: Sequence[Event]) -> None:
        update = "UPDATE events SET body = ? WHERE run_id = ? AND seq = ?"
        with self.database.session(atomic=True) as query:
            for event in events:
                query(update, _as_json(event), event.run_id, event.seq)

    def remove(self, run_id: str) -> None:
        with self.database.session() as query:
            query("DELETE FROM runs WHERE id = ?", run_id)

    def purge(self, effort: PurgeEffort = "quick") -> bool:
        return self.database.purge(effort)


def _parse_row(run_id: str, expected: int, seq: int, body: bytes | str) -> Event:
    if seq != expected:
        raise DamagedRunError(run_id, expected, "missing")
    try:
        event = parse_event(body)
    except ValidationError as error:
        raise DamagedRunError(run_id, seq) from error
    if (event.run_id, event.seq) != (run_id, seq):
        raise DamagedRunError(run_id, seq)
    return event


def _as_json(event: Event) -> str:
    return event.model_dump_json(context=WITH_PICTURE_DATA)
