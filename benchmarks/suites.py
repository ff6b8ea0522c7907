"""How the gate's costs grow with a suite, from 1,000 tests to 10,000. Exits 1 if they grow faster than the tests.

    python -m benchmarks.suites

`resolve verify` judges a patch that fixes a tenth of the tests. The time beyond the test runs is that in which no tree
is being tested. Memory is that of the `resolve` process.
"""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.growth import grows_too_fast, measure_in_turn, peaks, stored
from resolve.core.events import CheckRun
from tests.support.files import write
from tests.support.user import MENDED, PYTEST, SHAPES, User

SMALL, LARGE = 1_000, 10_000
PER_FILE = 50
# For each failure, pytest's own summary searches the reports of all tests, which would be most of what is measured.
CHECK = f"{PYTEST} --no-summary"


def file_of_tests(first: int) -> str:
    def claim(n: int) -> str:
        return f"perimeter({n}, 1) == {2 * n + 2}" if n % 10 else f"area({n}, 1) == {n}"

    tests = (f"\n\ndef test_shape_{n}():\n    assert {claim(n)}\n" for n in range(first, first + PER_FILE))
    return "from shapes import area, perimeter\n" + "".join(tests)


def testing_seconds(runs: list[CheckRun]) -> float:
    """Runs that overlap count once."""
    total = reached = 0.0
    for start, end in sorted((run.time.timestamp() - run.seconds, run.time.timestamp()) for run in runs):
        total += max(0.0, end - max(start, reached))
        reached = max(reached, end)
    return total


def measure(tests: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        user = User(Path(folder))
        user.fresh = True
        suite = {f"tests/test_shapes_{n}.py": file_of_tests(n) for n in range(0, tests, PER_FILE)}
        user.commit({"shapes.py": SHAPES, **suite})
        user.resolve("images", "build")
        write(user.repo, {"shapes.py": MENDED})
        report, began = user.root / "report.md", time.monotonic()
        process = user.start("verify", "--quiet", "--check", CHECK, "--report", report)
        reading = pool.submit(process.stdout.read)  # or a long summary would fill the pipe
        memory, _ = peaks(process, user.home)
        whole, summary = time.monotonic() - began, reading.result()
        assert user.finish(process).code == 0, summary
        result = user.resolve("runs", "show", "last", "--json")
        [check] = result.json["checks"]
        assert (check["after"]["passed"], len(check["fixed"])) == (tests, tests // 10)
        return {
            "the whole run, s": whole,
            "beyond the test runs, s": whole - testing_seconds(user.events(result, "check_run")),
            "peak memory, MB": memory,
            "stored, MB": stored(user.home),
            "terminal summary, kB": len(summary) / 1e3,
            "Markdown report, kB": report.stat().st_size / 1e3,
            "result as JSON, kB": len(result.raw) / 1e3,
        }


def main() -> int:
    measured = measure_in_turn(measure, (SMALL, LARGE))
    return int(grows_too_fast("tests", measured))


if __name__ == "__main__":
    sys.exit(main())
