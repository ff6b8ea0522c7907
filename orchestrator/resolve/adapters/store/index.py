"""Lists runs from their cached results, in either database."""

import json
import re
from datetime import datetime

from resolve.adapters.store.database import Database, index_key, search_text
from resolve.core.errors import NoRunError, UsageError
from resolve.core.listing import RunFilter, RunSummary

_Choices = dict[str, list[str]]
"""For each column that is filtered, the values that it may have."""


class SqlIndex:
    """Lists and finds runs without replaying their events."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._columns = f"CAST(id AS TEXT), CAST(result AS {database.raw})"

    def page(self, limit: int, before: str | None, selection: RunFilter) -> tuple[list[RunSummary], str | None]:
        """Returns one page of runs, newest first, and the cursor of the next page if there is one."""
        if before is not None and not (before.isascii() and before.isdigit() and len(before) < 19):
            raise UsageError(f"{before!r} is not a cursor", "Pass the value of `next` from the previous page.")
        numbers, values = self._numbers(selection, int(before or 1 << 62), limit + 1)
        select = f"SELECT number, {self._columns} FROM runs WHERE number IN ({numbers}) ORDER BY number DESC"
        with self._database.session() as query:
            rows = query(select, *values)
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

    def _numbers(self, selection: RunFilter, before: int, limit: int) -> tuple[str, list[object]]:
        """Returns a query, with its values, for the numbers of a page's runs.

        It walks the index of one filter, backwards from `before`, and stops when each of that filter's values has
        filled a page. Left to themselves, both databases may sort all the runs that match.
        """
        choices = _choices(selection)
        walked = next(iter(choices), None)
        conditions = [f"{column} IN ({_marks(values)})" for column, values in choices.items()]
        values: list[object] = [value for values in choices.values() for value in values]
        if selection.words:
            conditions.append("task LIKE ? ESCAPE '!'")
            values.append("%" + re.sub(r"[!%_]", r"!\g<0>", search_text(selection.words)) + "%")
        if not walked:
            column, source = ("position + 0", "summaries") if selection.words else ("number", "runs")
        elif self._database.dialect == "sqlite":
            column, source = "position", f"summaries INDEXED BY summaries_by_{walked}"
        else:
            column, source, conditions[0] = "position", "summaries", f"{walked} = choice"
        newest = f"ORDER BY {column} DESC LIMIT {limit:d}"
        select = f"SELECT {column} FROM {source} WHERE {' AND '.join([*conditions, f'{column} < ?'])} {newest}"
        if walked and self._database.dialect == "postgres":
            each = f"unnest(ARRAY[{_marks(choices[walked])}]::TEXT[]) AS choice"
            select = f"SELECT position FROM {each}, LATERAL ({select}) AS page {newest}"
        return select, [*values, before]


def _choices(selection: RunFilter) -> _Choices:
    """Returns the filters that have an index, with the one that is likely to leave the fewest runs first."""
    statuses = list(dict.fromkeys(selection.statuses))
    choices: _Choices = {}
    if statuses and "done" not in statuses:  # Nearly all runs are done.
        choices["status"] = statuses
    if selection.started_by:
        choices["started_by"] = [selection.started_by]
    if selection.repo:
        choices["repo"] = [index_key(selection.repo)]
    if selection.places is not None:
        choices["place"] = list(dict.fromkeys(selection.places))
    if selection.verdict:
        choices["verdict"] = [selection.verdict]
    if statuses:
        choices["status"] = statuses
    return choices


def _marks(values: list[str]) -> str:
    return ", ".join("?" for _ in values) or "NULL"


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
