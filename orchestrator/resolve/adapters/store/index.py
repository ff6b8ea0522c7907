"""Lists runs from their cached results, in either database."""

import json
import re
from datetime import datetime

from resolve.adapters.store.database import Database, search_text
from resolve.core.errors import NoRunError, UsageError
from resolve.core.listing import RunFilter, RunSummary


class SqlIndex:
    """Lists and finds runs without replaying their events."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._columns = f"CAST(id AS TEXT), CAST(result AS {database.raw})"

    def page(self, limit: int, before: str | None, selection: RunFilter) -> tuple[list[RunSummary], str | None]:
        """Returns one page of runs, newest first, and the cursor of the next page if there is one."""
        if before is not None and not (before.isascii() and before.isdigit() and len(before) < 19):
            raise UsageError(f"{before!r} is not a cursor", "Pass the `next` of the page before.")
        conditions, values = _conditions(selection)
        tables, order = ("summaries JOIN runs ON id = run_id", "position") if conditions else ("runs", "number")
        where = " AND ".join([f"{order} < ?", *conditions])
        select = f"SELECT number, {self._columns} FROM {tables} WHERE {where} ORDER BY {order} DESC LIMIT ?"
        with self._database.session() as query:
            rows = query(select, int(before or 1 << 62), *values, limit + 1)
        cursor = str(rows[limit - 1][0]) if len(rows) > limit else None
        return [_parse_summary(run_id, cached) for _, run_id, cached in rows[:limit]], cursor

    def find(self, run_id: str) -> RunSummary:
        with self._database.session() as query:
            found = query(f"SELECT {self._columns} FROM runs WHERE id = ?", run_id)
        if not found:
            raise NoRunError(run_id)
        return _parse_summary(run_id, found[0][1])

    def places(self) -> list[str]:
        """Jumps from each place in the index to the next, where DISTINCT would read every run."""
        select = """WITH RECURSIVE found (place) AS (
            SELECT MIN(place) FROM summaries
            UNION ALL
            SELECT (SELECT MIN(place) FROM summaries WHERE place > found.place) FROM found WHERE place IS NOT NULL
        ) SELECT place FROM found WHERE place IS NOT NULL"""
        with self._database.session() as query:
            return [place for (place,) in query(select)]

    def place_of(self, run_id: str) -> str:
        with self._database.session() as query:
            found = query("SELECT place FROM summaries WHERE run_id = ?", run_id)
        return (found[0][0] or "") if found else ""


def _conditions(selection: RunFilter) -> tuple[list[str], list[str]]:
    words = selection.words and "%" + re.sub(r"[!%_]", r"!\g<0>", search_text(selection.words)) + "%"
    candidates = {
        "verdict = ?": selection.verdict,
        "repo = ?": selection.repo,
        "started_by = ?": selection.started_by,
        "task LIKE ? ESCAPE '!'": words,
    }
    given = {condition: value for condition, value in candidates.items() if value}
    conditions, values = list(given), list(given.values())
    for column, choices in (("status", selection.statuses or None), ("place", selection.places)):
        if choices is not None:
            conditions.append(f"{column} IN ({', '.join('?' for _ in choices) or 'NULL'})")
            values += choices
    return conditions, values


def _parse_summary(run_id: str, cached: bytes | str) -> RunSummary:
    """Reads the listed fields of a cached result. A damaged one gives a summary with only the run's id."""
    try:
        result = json.loads(cached)
        verdict, worker, by = (result.get(name) and str(result[name]) for name in ("verdict", "worker", "started_by"))
        started = datetime.fromisoformat(result["started"]) if result.get("started") else None
        files, task = len(result.get("files", ())), str(result.get("task", ""))
        return RunSummary(run_id, cached, str(result["status"]), verdict, worker, started, files, task, by)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return RunSummary(run_id, cached)
