"""How long a session of 50,000 events takes to open.

    python -m benchmarks.sessions

Opening is what the workbench does before it can draw: connect, find the last session, and read its turns and newest
events. Its one run was killed, which is the worst case, since nothing has been kept of that run but its log.
"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.figures import median_and_range
from resolve.app import App
from resolve.core import events
from resolve.core.options import Options
from resolve.sessions.records import Scope
from resolve.sessions.service import Sessions
from tests.support.user import User

EVENTS, TAIL, REPEATS = 50_000, 500, 5


def fill(repo: Path) -> None:
    sessions = Sessions(App().runs)
    message = sessions.send(sessions.store.last(Scope.of_folder(repo)).id, "A long task", Options())
    with sessions.runs.writing(message.run_id) as (journal, _):
        for _ in range(EVENTS // 1000):
            journal.record(*[events.CommandRun(command="make test", exit_code=0, output="ok\n" * 300)] * 1000)


def open_last(repo: Path) -> None:
    sessions = Sessions(App().runs)
    message = sessions.store.last(Scope.of_folder(repo)).turns[-1]
    assert len(sessions.store.events(message, message.events - TAIL)) == TAIL


def report(name: str, action: Callable[[], object]) -> None:
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - start))
    print(f"{name:44}{median_and_range(times, 0)} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        user = User(Path(folder))
        user.commit()
        os.environ["RESOLVE_HOME"] = str(user.home)
        fill(user.repo)
        sessions = Sessions(App().runs)
        session = sessions.store.last(Scope.of_folder(user.repo))
        report(f"open, with the last {TAIL} events", lambda: open_last(user.repo))
        message = session.turns[0]
        report(f"a page of {TAIL} from the middle", lambda: sessions.store.events(message, EVENTS // 2, TAIL))
        report("changed files, by replaying the killed run", lambda: sessions.changes(session.id))


if __name__ == "__main__":
    main()
