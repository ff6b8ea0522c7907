"""What erasing costs a server with 100,000 runs. Exits 1 if a retention sweep takes more than linear time.

python -m benchmarks.erasing
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from unittest.mock import patch

from benchmarks.full_store import run_id, user_with_runs
from benchmarks.growth import grows_too_fast
from resolve.app import App
from resolve.cleanup.retention import sweep
from resolve.sessions.records import Scope
from resolve.sessions.store import SessionStore
from tests.support.postgres import running_postgres
from tests.support.service import Api, serving

STORED = 100_000
SWEPT = (300, 3_000)
RUNS_PER_SESSION = 10
DELETIONS = 9


def time_beside_listings(api: Api, action: Callable[[], object]) -> tuple[float, float]:
    """Returns the seconds that the action took, and those of the slowest listing that was asked for meanwhile."""

    def seconds(timed: Callable[[], object]) -> float:
        began = time.perf_counter()
        timed()
        return time.perf_counter() - began

    waits: list[float] = []
    with ThreadPoolExecutor(1) as pool:
        acting = pool.submit(seconds, action)
        while not (waits and acting.done()):
            waits.append(seconds(lambda: api.get("/v1/runs?limit=1").raise_for_status()))
            time.sleep(0.01)
    return acting.result(), max(waits)


def time_deleting(title: str, database_url: str) -> None:
    with user_with_runs(STORED, database_url) as (user, database), serving(user, "--jobs", "0") as api:

        def delete(number: int) -> None:
            api.delete(f"/v1/runs/{run_id(number)}").raise_for_status()

        pairs = [time_beside_listings(api, partial(delete, number + 1)) for number in range(DELETIONS)]
        figures = {
            "DELETE of one run": tuple(map(statistics.median, zip(*pairs, strict=True))),
            "a whole rewrite": time_beside_listings(api, partial(database.purge, "full")),
        }
    for name, (taken, wait) in figures.items():
        print(f"{title:12}{name:20}{taken:7.3f} s; the slowest listing meanwhile {wait:7.3f} s", flush=True)


def time_sweep(count: int, database_url: str) -> float:
    with user_with_runs(count, database_url) as (user, _), patch.dict(os.environ, user.environment()):
        runs = App().runs
        for _ in range(count // RUNS_PER_SESSION):
            SessionStore(runs).create(Scope.of_folder(user.repo))
        began = time.perf_counter()
        sweep(runs, time.time(), say=lambda _: None)
        taken = time.perf_counter() - began
        assert (runs.store.totals(), SessionStore(runs).listing(None)) == ([], [])
        return taken


def main() -> int:
    with running_postgres() as postgres:
        databases: dict[str, Callable[[], str]] = {"SQLite": lambda: "", "PostgreSQL": postgres.new_database}
        for title, new_database in databases.items():
            time_deleting(title, new_database())
        sweeps = {size: {title: time_sweep(size, new()) for title, new in databases.items()} for size in SWEPT}
    return grows_too_fast("runs swept, seconds", sweeps, most=15)  # It is one measurement of each, so it is noisy.


if __name__ == "__main__":
    sys.exit(main())
