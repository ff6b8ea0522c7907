"""How a run's costs grow with its length, from 200 steps to 2,000. Exits 1 if they grow faster than the steps.

    python -m benchmarks.length

The model answers at once, so a step is the time from its reply to the next request, with the command. Its window is
not known and its results are short, so nothing is ever masked or summarised: each request holds every earlier step.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.growth import grows_too_fast, measure_in_turn, peaks, stored
from tests.support.model import FINISH, Request, Say, Script, sh
from tests.support.user import MEND, QUICK, TASK, User

SMALL, LARGE = 200, 2_000
SAMPLE = 100
LATE = "late step ÷ early step"
MOST_SLOWING = 1.25


def measure(steps: int) -> dict[str, float]:
    gaps: list[float] = []

    def answer(request: Request) -> Say:
        gaps.append(1000 * request.waited)
        step, request.body, request.messages = request.position, {}, []  # or the script would keep gigabytes
        return sh(f"echo {step}") if step < steps else MEND if step == steps else FINISH

    with tempfile.TemporaryDirectory() as folder:
        user = User(Path(folder))
        user.fresh = True
        user.commit()
        user.resolve("images", "build")
        with Script(solver=[answer]) as script:
            options = ("--json", "--quiet", "--multi-agent", "--max-steps", steps + 10, *QUICK)
            memory, _ = peaks(process := user.start(*options, TASK, script=script), user.home)
            assert user.finish(process).ending == (0, "pass")
        began = time.monotonic()
        user.resolve("runs", "transcript", "last", "--json")
        early, late = statistics.median(gaps[1 : SAMPLE + 1]), statistics.median(gaps[steps - SAMPLE : steps])
        return {
            "all steps, s": sum(gaps[1:]) / 1000,
            "an early step, ms": early,
            "a late step, ms": late,
            LATE: late / early,
            "replaying it, s": time.monotonic() - began,
            "peak memory, MB": memory,
            "stored, MB": stored(user.home),
        }


def main() -> int:
    measured = measure_in_turn(measure, (SMALL, LARGE))
    return int(grows_too_fast("steps", measured) or statistics.median(measured[LARGE][LATE]) > MOST_SLOWING)


if __name__ == "__main__":
    sys.exit(main())
