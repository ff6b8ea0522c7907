"""Whether a page of the listing slows down as runs pile up. Exits 1 if it takes over twice as long with ten times more.

    python -m benchmarks.listing

Two servers, with 10,000 and 100,000 runs, get the same request in turn, so that other load falls on both alike.
"""

import statistics
import sys
import time
from contextlib import ExitStack

from benchmarks.full_store import BUSY_REPOS, RETIRED_REPOS, user_with_runs
from tests.support.postgres import running_postgres
from tests.support.service import Api, serving
from tests.support.user import TOKEN, User

SIZES = (10_000, 100_000)
MOST_GROWTH = 2
REQUESTS = 41
PAGE = 50
NO_MATCH = "a word that no task has"  # It has no target, because it reads every task.

Request = tuple[str, dict[str, str | list[str]]]


def requests_of(user: User) -> dict[str, Request]:
    """Returns each kind of request, as a token and a query."""

    def confined(name: str, repos: list[str]) -> str:
        flags = [f"--repo={user.repo / repo}" for repo in repos]
        return str(user.resolve("tokens", "add", name, "--json", *flags).json["token"])

    busy, retired = confined("busy", BUSY_REPOS[:3]), confined("retired", RETIRED_REPOS)
    nearly_all = confined("nearly-all", [*BUSY_REPOS[1:], *RETIRED_REPOS])
    return {
        "unfiltered": (TOKEN, {}),
        "deep in the cursor": (TOKEN, {"cursor": "1000"}),
        "a common status": (TOKEN, {"status": "done"}),
        "a status of old runs": (TOKEN, {"status": "cancelled"}),
        "two statuses": (TOKEN, {"status": ["done", "cancelled"]}),
        "a verdict": (TOKEN, {"verdict": "fail"}),
        "a verdict, deep": (TOKEN, {"verdict": "fail", "cursor": "1000"}),
        "a busy repo": (TOKEN, {"repo": str(user.repo / BUSY_REPOS[0])}),
        "a retired repo": (TOKEN, {"repo": str(user.repo / RETIRED_REPOS[0])}),
        "a person": (TOKEN, {"started_by": "person-7"}),
        "a person who left": (TOKEN, {"started_by": "retired"}),
        "that person's passes": (TOKEN, {"started_by": "retired", "status": "done", "verdict": "pass"}),
        "confined to 3 busy repos": (busy, {}),
        "confined to 2 retired repos": (retired, {}),
        "confined to 21 repos": (nearly_all, {}),
        "the same, by an old status": (nearly_all, {"status": "cancelled"}),
        "a word that all tasks have": (TOKEN, {"q": "rounded"}),
        NO_MATCH: (TOKEN, {"q": "quince"}),
    }


def milliseconds(api: Api, request: Request, expected_runs: int) -> float:
    token, query = request
    began = time.perf_counter()
    answer = api.get("/v1/runs", params=query, headers={"Authorization": f"Bearer {token}"})
    taken = time.perf_counter() - began
    assert len(answer.raise_for_status().json()["runs"]) == expected_runs, query
    return 1000 * taken


def is_too_slow(title: str, database_urls: list[str]) -> bool:
    """Prints the median of each kind of request at both sizes."""
    with ExitStack() as stack:
        servers = []
        for size, url in zip(SIZES, database_urls, strict=True):
            user, _ = stack.enter_context(user_with_runs(size, url))
            servers.append((stack.enter_context(serving(user, "--jobs", "0")), requests_of(user)))
        print(f"{title + ', ms':30}{SIZES[0]:>10,}{SIZES[1]:>10,}{'growth':>8}")
        misses = 0
        for name in servers[0][1]:
            expected_runs = 0 if name == NO_MATCH else PAGE
            pairs = [[milliseconds(api, kinds[name], expected_runs) for api, kinds in servers] for _ in range(REQUESTS)]
            small, large = map(statistics.median, zip(*pairs, strict=True))
            print(f"{name:30}{small:10.1f}{large:10.1f}{large / small:8.2f}", flush=True)
            misses += name != NO_MATCH and large / small > MOST_GROWTH
    return bool(misses)


def main() -> int:
    has_missed = is_too_slow("SQLite", ["" for _ in SIZES])
    with running_postgres() as postgres:
        return is_too_slow("PostgreSQL", [postgres.new_database() for _ in SIZES]) or has_missed


if __name__ == "__main__":
    sys.exit(main())
