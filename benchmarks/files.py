"""How a run's costs grow with its repository, from 5,000 files to 50,000. Exits 1 if a target is missed.

    python -m benchmarks.files

The model answers at once, so a step is the time from its reply to the next request, with the command. Memory is that
of the `resolve` process. Disk is how far the file system's free space falls, so nothing else should be writing.
"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.growth import grows_too_fast, measure_in_turn, peaks
from tests.support.model import FINISH, Request, Say, Script, call, sh
from tests.support.user import TASK, Done, User, eventually

SMALL, LARGE = 5_000, 50_000
STEPS = 15
EDIT, IDLE_SHELL = "edit_file, ms", "shell, no change, ms"
MOST_AT_LARGE = {EDIT: 50, IDLE_SHELL: 300}


def path_of(n: int) -> str:
    """Five folders deep, with ten files in each of the last."""
    return f"packages/p{n // 1000}/src/area{n // 100 % 10}/part{n // 10 % 10}/module_{n}.py"


def source_of(n: int) -> str:
    functions = "".join(f"\n\ndef step_{each}(value):\n    return value * {n} + {each}\n" for each in range(20))
    return f"from . import module_{n - n % 10}\n\nVALUE = '<0>'\n{functions}"


EDITED = path_of(1234)
WORKLOADS: dict[str, Callable[[int], Say]] = {
    "read_file, ms": lambda n: call("read_file", path=path_of(n)),
    EDIT: lambda n: call("edit_file", path=EDITED, old_string=f"<{n}>", new_string=f"<{n + 1}>"),
    IDLE_SHELL: lambda n: sh(f"echo {n}"),
    "shell, one file changed, ms": lambda n: sh(f"echo '# {n}' >> {path_of(4321)}"),
}


def script_for(user: User, asked_at: list[float]) -> Script:
    """Its first step waits for the workspace. The others wait for the gate's baseline, which would share the cores."""

    def first(_: Request) -> Say:
        asked_at.append(time.monotonic())
        return call("list_dir")

    def once_quiet(_: Request) -> Say:
        asked_at.append(time.monotonic())
        eventually(lambda: not any(user.home.glob("work/*/*/*/gate-*")), seconds=120)
        os.sync()
        return call("list_dir", path="packages")

    steps = [reply(n) for reply in WORKLOADS.values() for n in range(STEPS)]
    return Script(solver=[first, once_quiet, *steps, FINISH])


def gates_copy(user: User, done: Done) -> float:
    """From the start of testing to the end of the check on the patch: a copy, its sandbox, and a look at it after."""
    began = next(each for each in user.events(done, "phase") if each.phase == "testing")
    checked = next(each for each in user.events(done, "check_run") if each.tree == "patched")
    return float((checked.time - began.time).total_seconds() - checked.seconds)


def measure(files: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        user, asked_at = User(Path(folder)), list[float]()
        user.fresh = True
        user.commit({path_of(n): source_of(n) for n in range(files)})
        user.resolve("images", "build")
        os.sync()
        with script_for(user, asked_at) as script:
            check, began = f"grep -q '<{STEPS}>' {EDITED}", time.monotonic()
            process = user.start("--json", "--quiet", "--no-guard", "--check", check, TASK, script=script)
            memory, disk = peaks(process, user.home)
            whole, done = time.monotonic() - began, user.finish(process)
        assert done.ending == (0, "pass"), done.stdout
        gaps = [1000 * request.waited for request in script.requests[3:]]
        return {
            "start-up, s": asked_at[0] - began,
            "to the first step's end, s": asked_at[1] - began,
            **{name: statistics.median(gaps[n * STEPS : (n + 1) * STEPS]) for n, name in enumerate(WORKLOADS)},
            "the gate's copy, s": gates_copy(user, done),
            "the whole run, s": whole,
            "peak memory, MB": memory,
            "peak disk, MB": disk,
        }


def main() -> int:
    measured = measure_in_turn(measure, (SMALL, LARGE))
    is_slow = any(statistics.median(measured[LARGE][name]) >= most for name, most in MOST_AT_LARGE.items())
    return int(grows_too_fast("files", measured) or is_slow)


if __name__ == "__main__":
    sys.exit(main())
