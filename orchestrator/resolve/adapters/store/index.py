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
        tables = "runs JOIN summaries ON run_id = id" if conditions else "runs"
        where = " AND ".join(["number < ?", *conditions])
        select = f"SELECT number, {self._columns} FROM {tables} WHERE {where} ORDER BY number DESC LIMIT ?"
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


def _conditions(selection: RunFilter) -> tuple[list[str], list[str]]:
    words = selection.words and "%" + re.sub(r"[!%_]", r"!\g<0>", search_text(selection.words)) + "%"
    candidates = {"verdict = ?": selection.verdict, "repo = ?": selection.repo, "task LIKE ? ESCAPE '!'": words}
    given = {condition: value for condition, value in candidates.items() if value}
    statuses = [f"status IN ({', '.join('?' for _ in selection.statuses)})"] if selection.statuses else []
    return [*given, *statuses], [*given.values(), *selection.statuses]


def _parse_summary(run_id: str, cached: bytes | str) -> RunSummary:
    """Reads the listed fields of a cached result. A damaged one gives a summary with only the run's id."""
    try:
        result = json.loads(cached)
        verdict, worker = (result.get(name) and str(result[name]) for name in ("verdict", "worker"))
        started = datetime.fromisoformat(result["started"]) if result.get("started") else None
        files, task = len(result.get("files", ())), str(result.get("task", ""))
        return RunSummary(run_id, cached, str(result["status"]), verdict, worker, started, files, task)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return RunSummary(run_id, cached)
