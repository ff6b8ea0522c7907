"""What survives kills and freezes, and how soon a full store answers. Exits 1 on any violation.

    python -m benchmarks.faults [kills] [workers] [status] [--seed N]

Processes, Docker and PostgreSQL are real. The model is scripted: it appends to a file, so a step that is lost or
repeated shows in the patch. The seed fixes the moments aimed at; what they hit depends on the machine.
"""

import argparse
import random
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import psycopg

from resolve.adapters.store.event_log import SqlStore
from resolve.adapters.store.index import SqlIndex
from resolve.adapters.store.postgres import PostgresDatabase
from resolve.adapters.store.sqlite import SqliteDatabase
from resolve.core import events
from resolve.core.listing import RunFilter, RunSummary
from tests.support.model import FINISH, Request, Say, Script, call, sh
from tests.support.postgres import running_postgres
from tests.support.service import Api, on_another_machine, serving, started
from tests.support.user import MEND, QUICK, TASK, User, containers, eventually

MOST_TAKEOVER_SECONDS = 30
MOST_STATUS_MS = 50
MOST_DESCRIPTORS = 100
KILLS_PER_RUN = 5
EVENTS_PER_RUN = 62  # about so many, if nothing cuts in
REQUESTS = 200
PATIENCE_SECONDS = 900
violations: list[str] = []


def require(holds: object, violation: str) -> None:
    if not holds:
        violations.append(violation)
        print(f"VIOLATION: {violation}")


def task(name: str) -> str:
    return f"{TASK} <{name}>"


def name_in(text: str) -> str:
    return re.findall(r"<(job-\d+)>", text)[0]


def solve(request: Request) -> Say:
    """Goes by what it was told: a call whose outcome is unknown changed no file, so it is made again."""
    first, second, third = (sh(f"echo {name_in(request.text)} {n} >>log.txt; sleep 0.05") for n in (1, 2, 3))
    results = [each["content"] for each in request.messages if each["role"] == "tool"]
    time.sleep(0.03)
    steps = [first, call("read_file", path="shapes.py"), second, MEND, third, FINISH]
    return steps[sum("outcome is unknown" not in each for each in results)]


def newest(store: SqlStore, count: int) -> list[RunSummary]:
    return SqlIndex(store.database).page(count, None, RunFilter())[0]


def audit(store: SqlStore, script: Script, run_id: str, patch: str) -> Counter[str]:
    """Checks a run that should have finished, and counts what cutting it off cost."""
    log, result = store.events(run_id), store.result(run_id)
    name, kinds = name_in(result.task), Counter(each.type for each in log)
    right = [*(f"+{name} {n}" for n in (1, 2, 3)), "-    return w + h", "+    return w * h"]
    changed = re.findall(r"^[-+](?![-+]{2}).*", patch, re.M)
    require(changed == right, f"{run_id} has the wrong patch: {changed}")
    require(result.verdict == "pass", f"{run_id} ended {result.status}, {result.error or result.reasons}")
    require(kinds["run_finished"] == 1 and log[-1].type == "run_finished", f"{run_id} did not finish once, and last")
    require(not containers(run_id), f"{run_id} left a container")

    unknown = sum(isinstance(each, events.ToolResult) and "outcome is unknown" in each.output for each in log)
    asked = Counter((each.role, each.position) for each in script.requests if name_in(each.text) == name)
    again, cuts = asked.total() - len(asked), kinds["resumed"] + max(kinds["claimed"] - 1, 0)
    # The planner and the evaluator need one call each, and the solver six. A cut can lose the one in flight.
    is_paid_once = result.usage.model_calls == len(asked) == 8 + unknown and again <= cuts
    require(is_paid_once, f"{run_id} paid twice: {result.usage.model_calls} calls stored of {dict(asked)}")
    return Counter({"runs": 1, "tool calls cut off": unknown, "model calls in flight, made again": again})


@contextmanager
def new_user(database_url: str = "") -> Iterator[tuple[User, SqlStore]]:
    with tempfile.TemporaryDirectory() as folder:
        user = User(Path(folder))
        user.variables["RESOLVE_DATABASE_URL"] = database_url
        user.commit()
        user.resolve("images", "build")
        yield (
            user,
            SqlStore(PostgresDatabase(database_url))
            if database_url
            else SqlStore(SqliteDatabase(user.home / "resolve.db")),
        )


def kill_at_random(process: subprocess.Popen, store: SqlStore, run_id: str, seq: int, dice: random.Random) -> str:
    """From 1 ms to 0.5 s after that event. Gives the phase that it hit, or nothing if the run had ended."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not store.events(run_id, seq - 1, 1) and store.result(run_id).is_under_way:
        assert time.monotonic() < deadline, f"{run_id} has stalled"
        time.sleep(0.005)
    time.sleep(0.001 * 500 ** dice.random())
    process.kill()
    process.wait()
    result = store.result(run_id)
    return (result.phase or "preparing") if result.is_under_way else ""


def moments(most: int, dice: random.Random) -> list[int]:
    return sorted(dice.randrange(1, EVENTS_PER_RUN) for _ in range(min(most, KILLS_PER_RUN)))


def kill_commands(user: User, store: SqlStore, script: Script, name: str, most: int, dice: random.Random) -> list[str]:
    process, hits = user.start("--json", "--multi-agent", *QUICK, task(name), script=script), []
    run_id = eventually(lambda: [each.run_id for each in newest(store, 1) if name_in(each.task) == name])[0]
    stored = 0
    for seq in moments(most, dice):
        hits.append(kill_at_random(process, store, run_id, max(seq, stored + 1), dice))
        user.finish(process)
        stored = len(store.events(run_id))
        process = user.start("runs", "resume", "--json", run_id, script=script)
        if not hits[-1]:
            break
    done = user.finish(process)
    require(done.code == 0, f"resuming {run_id} gave {done.code}: {done.stderr}")
    return hits


def kill_servers(user: User, store: SqlStore, script: Script, name: str, most: int, dice: random.Random) -> list[str]:
    run_id, stored, hits = "", 0, []
    for seq in moments(most, dice):
        with serving(user, script=script) as api:
            run_id = run_id or api.submit(task=task(name), multi_agent=True)
            hits.append(kill_at_random(api.server, store, run_id, max(seq, stored + 1), dice))
        stored = len(store.events(run_id))
        if not hits[-1]:
            return hits
    with serving(user, script=script) as api:
        api.outcome(run_id)
    return hits


def kill_until(wanted: int, kill: Callable[..., list[str]], dice: random.Random) -> str:
    """Only a kill that cuts a run off counts."""
    hits, costs, names = Counter[str](), Counter[str](), (f"job-{n}" for n in count())
    with new_user() as (user, store), Script(solver=[solve]) as script:
        while hits.total() < wanted:
            hits.update(filter(None, kill(user, store, script, next(names), wanted - hits.total(), dice)))
            result = store.result(newest(store, 1)[0].run_id)
            costs.update(audit(store, script, result.run_id, Path(result.patch).read_text() if result.patch else ""))
    return f"{hits.total()} kills, {dict(hits)}; {dict(costs)}"


def kills(arguments: argparse.Namespace) -> None:
    """Half fall on the command line, and half on a server with its own queue."""
    half, seed = arguments.kills // 2, arguments.seed
    with ThreadPoolExecutor() as pool:
        commands = pool.submit(kill_until, half, kill_commands, random.Random(f"{seed} commands"))
        servers = pool.submit(kill_until, arguments.kills - half, kill_servers, random.Random(f"{seed} servers"))
        print(f"Commands: {commands.result()}")
        print(f"Servers: {servers.result()}")


def strike(worker: subprocess.Popen, number: int, store: SqlStore, dice: random.Random) -> tuple[datetime, list[str]]:
    """Signals it while it has a run. Gives the time, and its runs."""

    def held() -> list[str]:
        return [each.run_id for each in store.due() if f"-{worker.pid}-" in (each.worker or "")]

    while True:
        eventually(held, PATIENCE_SECONDS)
        time.sleep(dice.random())
        worker.send_signal(signal.SIGSTOP)
        struck = datetime.now(UTC)
        time.sleep(0.2)  # for what it had sent to be stored
        if runs := held():
            worker.send_signal(number)
            return struck, runs
        worker.send_signal(signal.SIGCONT)


def takeover_seconds(store: SqlStore, struck: datetime, run_id: str) -> float:
    def claims() -> list[events.Event]:
        return [each for each in store.events(run_id) if each.type == "claimed" and each.time > struck]

    return (eventually(claims, PATIENCE_SECONDS)[0].time - struck).total_seconds()


def stored_of(database_url: str, run_ids: Sequence[str]) -> list[tuple[object, ...]]:
    select = """SELECT run_id, seq::text, md5(body) FROM resolve.events WHERE run_id = ANY(%(ids)s)
        UNION SELECT run_id, name, md5(data) FROM resolve.parcels WHERE run_id = ANY(%(ids)s) ORDER BY 1, 2"""
    with psycopg.connect(database_url) as connection:
        return connection.execute(select, {"ids": list(run_ids)}).fetchall()


def footprint(process: subprocess.Popen) -> str:
    folder = Path(f"/proc/{process.pid}")
    threads, files = (len(list((folder / name).iterdir())) for name in ("task", "fd"))
    require(files <= MOST_DESCRIPTORS, f"a worker holds {files} descriptors")
    kilobytes = int(re.findall(r"VmRSS:\s*(\d+)", (folder / "status").read_text())[0])
    return f"{threads} threads, {files} descriptors, {kilobytes // 1024} MB"


def workers(arguments: argparse.Namespace) -> None:
    """The frozen worker wakes once its runs have finished elsewhere. At the end it is given one more, alone."""
    dice = random.Random(arguments.seed)
    with ExitStack() as stack:
        url = stack.enter_context(running_postgres()).new_database()
        user, store = stack.enter_context(new_user(url))
        script, api = stack.enter_context(Script(solver=[solve])), stack.enter_context(serving(user))
        run_ids = [api.submit(task=task(f"job-{n}"), multi_agent=True) for n in range(arguments.runs)]
        killed, frozen, sound = (
            stack.enter_context(started(on_another_machine(user, name), "worker", "--jobs", "2", script=script))
            for name in ("killed", "frozen", "sound")
        )
        blows = {}
        for title, worker, number in (("killed", killed, signal.SIGKILL), ("frozen", frozen, signal.SIGSTOP)):
            left = len(store.due()) - dice.randrange(arguments.runs // 4)
            eventually(lambda left=left: len(store.due()) <= left, PATIENCE_SECONDS)
            blows[title] = strike(worker, number, store, dice)
        early = footprint(sound)
        for title, (struck, held) in blows.items():
            seconds = [round(takeover_seconds(store, struck, each), 1) for each in held]
            print(f"The {title} worker's runs were taken over after {seconds} s")
            require(max(seconds) <= MOST_TAKEOVER_SECONDS, f"a takeover took {max(seconds)} s")

        _, held = blows["frozen"]
        for run_id in held:
            api.outcome(run_id)
        before = stored_of(url, held)
        frozen.send_signal(signal.SIGCONT)
        eventually(lambda: time.sleep(0.5) or not store.due(), PATIENCE_SECONDS)
        print(f"The sound worker had {early} early on, and {footprint(sound)} at the end")
        sound.terminate()
        sound.wait()
        run_ids.append(api.submit(task=task(f"job-{arguments.runs}"), multi_agent=True))
        api.outcome(run_ids[-1])
        frozen.terminate()
        frozen.wait()
        require(stored_of(url, held) == before, "the frozen worker wrote after it woke")
        costs = Counter[str]()
        for run_id in run_ids:
            costs.update(audit(store, script, run_id, api.get(f"/v1/runs/{run_id}/patch").text))
        print(f"Three workers: {dict(costs)}")


def copy_run(store: SqlStore, run_id: str, copies: int, dice: random.Random) -> list[str]:
    """Each copy has the run's first and last events, and its result."""
    start, *_, end = store.events(run_id)
    run_ids = [dice.randbytes(6).hex() for _ in range(copies)]
    for each in run_ids:
        result = end.result.model_copy(update={"run_id": each})
        last = end.model_copy(update={"run_id": each, "seq": 2, "result": result})
        store.append([start.model_copy(update={"run_id": each}), last], result)
    return run_ids


def milliseconds(api: Api, path: str) -> float:
    began = time.perf_counter()
    api.get(path).raise_for_status()
    return 1000 * (time.perf_counter() - began)


def time_status(title: str, database_url: str, stored: int, dice: random.Random) -> None:
    stalled, timed = threading.Event(), threading.Event()

    def stall(request: Request) -> Say:
        if name_in(request.text) == "job-1":
            stalled.set()
            timed.wait(PATIENCE_SECONDS)
        return FINISH

    with (
        new_user(database_url) as (user, store),
        Script(solver=[*[solve] * 5, stall]) as script,
        serving(user, "--jobs", "1", script=script) as api,
    ):
        run_ids = copy_run(store, api.outcome(api.submit(task=task("job-0")))["run_id"], stored, dice)
        live = api.submit(task=task("job-1"))
        assert stalled.wait(PATIENCE_SECONDS)
        paths: dict[str, Callable[[], str]] = {
            "a finished run": lambda: f"/v1/runs/{dice.choice(run_ids)}",
            "a run under way": lambda: f"/v1/runs/{live}",
            "a page of 50": lambda: f"/v1/runs?cursor={dice.randrange(stored)}",
            "those running": lambda: "/v1/runs?status=running",
        }
        for name, path in paths.items():
            times = [milliseconds(api, path()) for _ in range(REQUESTS)]
            median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"{title:12}{name:18}median {median:5.1f} ms   95th {high:5.1f} ms")
            require(high < MOST_STATUS_MS, f"{name} took {high:.0f} ms on {title}")
        timed.set()


def status(arguments: argparse.Namespace) -> None:
    time_status("SQLite", "", arguments.stored, random.Random(arguments.seed))
    with running_postgres() as postgres:
        time_status("PostgreSQL", postgres.new_database(), arguments.stored, random.Random(arguments.seed))


def main() -> int:
    parts = {part.__name__: part for part in (kills, workers, status)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; by default all")
    for flag, default in {"--seed": 1, "--kills": 100, "--runs": 50, "--stored": 10_000}.items():
        parser.add_argument(flag, type=int, default=default, help=f"default: {default}")
    arguments = parser.parse_args()
    if set(arguments.parts) - set(parts) or arguments.runs < 12:
        parser.error(f"the parts are {', '.join(parts)}, and three workers need 12 runs or more")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its servers are stopped
    for name in arguments.parts or parts:
        parts[name](arguments)
    print(f"{len(violations)} violations")
    return bool(violations)


if __name__ == "__main__":
    sys.exit(main())
