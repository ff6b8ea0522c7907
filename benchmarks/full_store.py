"""Fills a store with many finished runs by bulk SQL, for the benchmarks of a server that has run for long."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from resolve.adapters.store.database import Database
from resolve.adapters.store.postgres import PostgresDatabase
from resolve.adapters.store.sqlite import SqliteDatabase
from resolve.core.result import Result
from tests.support import histories
from tests.support.user import User

OLD_RUNS = 300
"""So many of the oldest runs have a person and repositories that no later run has. A third were cancelled."""
BUSY_REPOS = [f"busy-{number}" for number in range(20)]
RETIRED_REPOS = ["retired-0", "retired-1"]
_TASK = "The mean of two numbers is rounded down. Fix it, and add a test. " * 3


def run_id(number: int) -> str:
    return str(10**11 + number)


@contextmanager
def user_with_runs(count: int, database_url: str) -> Iterator[tuple[User, Database]]:
    """Yields a user whose store has that many runs, and whose folder has their repositories."""
    with TemporaryDirectory(prefix="resolve-store-") as folder:
        user = User(Path(folder).resolve())
        user.variables["RESOLVE_DATABASE_URL"] = database_url
        for name in (*BUSY_REPOS, *RETIRED_REPOS):
            (user.repo / name).mkdir()
        database = PostgresDatabase(database_url) if database_url else SqliteDatabase(user.home / "resolve.db")
        _fill(database, count, user.repo)
        yield user, database


def _fill(database: Database, count: int, root: Path) -> None:
    """Each run has a result and two events, which are copies of one text with its own id and outcome put in."""
    result = Result(run_id="@id", status="done", verdict="pass", task=_TASK, started=histories.START)
    events = histories.stamped([histories.started(_TASK), histories.finished(**dict(result))], "@id")
    rows = f"""WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count}),
        made AS (SELECT n, CAST({run_id(0)} + n AS TEXT) AS id,
            CASE WHEN n <= {OLD_RUNS // 3} THEN 'cancelled' ELSE 'done' END AS status,
            CASE WHEN n = n / 10 * 10 THEN 'fail' ELSE 'pass' END AS verdict,
            CASE WHEN n <= {OLD_RUNS} THEN 'retired-' || (n & 1) ELSE 'busy-' || (n - n / 20 * 20) END AS repo,
            CASE WHEN n <= {OLD_RUNS} THEN 'retired' ELSE 'person-' || (n & 31) END AS person
        FROM numbers)"""
    own_result = """replace(replace(replace(?, '@id', id), '"done"', '"' || status || '"'), '"pass"',
        '"' || verdict || '"')"""
    with database.session() as query:
        query(f"{rows} INSERT INTO runs SELECT n, id, 2, {own_result} FROM made", result.model_dump_json())
        for event in events:
            insert = f"INSERT INTO events SELECT id, {event.seq}, replace(?, '@id', id) FROM runs ORDER BY number"
            query(insert, event.model_dump_json())
        columns = "run_id, position, status, verdict, started_by, repo, place, task"
        insert = f"INSERT INTO summaries ({columns}) SELECT id, n, status, verdict, person, ? || repo, ? || repo, ?"
        query(f"{rows} {insert} FROM made", f"{root}/", f"{root}/", _TASK.casefold())
        if database.dialect == "postgres":
            query("SELECT setval('runs_number_seq', ?)", count)
            query("VACUUM ANALYZE")  # as autovacuum would have, in time
