"""Ten schedules on two workers, one of which is restarted again and again. Exits 1 on any violation.

    python -m benchmarks.soak [--minutes N] [--seed N] [--sandbox bwrap]

Processes, sandboxes and PostgreSQL are real, and the model is scripted.
"""

import argparse
import random
import signal
import sys
import time
from collections import Counter
from contextlib import ExitStack
from datetime import datetime, timedelta
from itertools import pairwise

from benchmarks.faults import PATIENCE_SECONDS, footprint, new_user, newest, require, violations
from tests.support.model import FINISH, Script
from tests.support.postgres import running_postgres
from tests.support.service import on_another_machine, started
from tests.support.user import MEND, QUICK, TASK, User, eventually

SCHEDULES = 10
PERIOD = 30


def audit(user: User, name: str, first: datetime, ended: datetime) -> list[dict]:
    history = user.resolve("schedules", "history", name, "--limit", "1000", "--json").json["history"][::-1]
    slots = [datetime.fromisoformat(each["slot"]) for each in history]
    gaps = {(later - earlier).total_seconds() for earlier, later in pairwise(slots)}
    require(slots[0] == first and gaps == {PERIOD}, f"{name} missed or doubled a slot: {gaps}")
    require(ended - slots[-1] < timedelta(seconds=2 * PERIOD), f"{name} stopped firing")
    require(all(each["status"] != "failure" for each in history), f"a run of {name} failed")
    return history


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sandbox", default="docker")
    arguments = parser.parse_args()
    dice, firsts, restarts = random.Random(arguments.seed), {}, Counter[str]()
    with ExitStack() as stack:
        user, store = stack.enter_context(new_user(stack.enter_context(running_postgres()).new_database()))
        user.configure(f'sandbox = "{arguments.sandbox}"')
        script = stack.enter_context(Script(solver=[MEND, FINISH]))
        steady = stack.enter_context(started(on_another_machine(user, "steady"), "worker", script=script))
        restless = on_another_machine(user, "restless")
        steady.stderr.readline()
        for number in range(SCHEDULES):
            cron = f"{number * PERIOD // SCHEDULES}/{PERIOD} * * * * *"
            added = user.resolve("schedules", "add", f"s{number}", "--cron", cron, "--json", *QUICK, TASK).json
            firsts[added["name"]] = datetime.fromisoformat(added["next_run"])
        began = time.monotonic()
        while (minutes := (time.monotonic() - began) / 60) < arguments.minutes:
            with started(restless, "worker", script=script) as worker:
                time.sleep(dice.uniform(15, 45))
                worker.send_signal(ending := dice.choice([signal.SIGKILL, signal.SIGTERM]))
                worker.wait()
            restarts[ending.name] += 1
            print(f"After {minutes:4.1f} minutes the steady worker has {footprint(steady)}", flush=True)
        ended = datetime.now().astimezone()
        for name in firsts:
            user.resolve("schedules", "disable", name)
        eventually(lambda: time.sleep(0.5) or not store.due(), PATIENCE_SECONDS)
        firings = [each for name, first in firsts.items() for each in audit(user, name, first, ended)]
        named = sorted(each["run_id"] for each in firings if each["run_id"])
        require(named == sorted(each.run_id for each in newest(store, 100_000)), "runs and firings differ")
    print(f"{dict(Counter(each['status'] for each in firings))} over the restarts {dict(restarts)}")
    print(f"{len(violations)} violations")
    return bool(violations)


if __name__ == "__main__":
    sys.exit(main())
