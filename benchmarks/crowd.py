"""How time, memory and disk grow from 5 runs at once to 50. Exits 1 if one grows faster than the work, or a run fails.

    python -m benchmarks.crowd [--runs 5] [--times 10]

Each size has a new `resolve serve`, with as many jobs as runs, on Docker and SQLite. The model answers at once, but for
one reply to each run, which waits until all have asked: so all are under way together, each with its container.
Memory is the server's own, without containers. Disk is the state folder's. It needs Linux.
"""

import argparse
import os
import signal
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.growth import grows_too_fast, measure_in_turn, peak_memory
from tests.support.model import FINISH, Request, Say, Script, call, sh
from tests.support.service import serving
from tests.support.user import MEND, TASK, User

PATIENCE_SECONDS = 900
LEEWAY = 1.2  # for the noise in timing the smaller size


def cpu_seconds(pid: int) -> float:
    """Its own, and that of the children it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def disk_megabytes(folder: Path) -> float:
    return sum(path.lstat().st_blocks for path in folder.rglob("*")) * 512 / 1e6


def measure(runs: int) -> dict[str, float]:
    together = threading.Barrier(runs, timeout=PATIENCE_SECONDS)

    def gather(request: Request) -> Say:
        if "warm up" not in request.text:
            together.wait()
        return sh("echo one >>log.txt")

    steps = [call("read_file", path="shapes.py") + sh("true"), gather, MEND, FINISH]
    with tempfile.TemporaryDirectory() as folder, Script(solver=steps) as script:
        user = User(Path(folder))
        user.commit()
        user.resolve("images", "build")
        with serving(user, "--jobs", str(runs), "--max-queued", str(runs), script=script) as api:
            api.timeout = PATIENCE_SECONDS
            api.outcome(api.submit(task=f"{TASK} (warm up)"))
            began, cpu, disk = time.monotonic(), cpu_seconds(pid := api.server.pid), disk_megabytes(user.home)
            with ThreadPoolExecutor(runs) as clients:
                results = list(clients.map(lambda _: api.outcome(api.submit()), range(runs)))
            seconds = time.monotonic() - began
            if failed := [each for each in results if each["verdict"] != "pass"]:
                sys.exit(f"{len(failed)} of {runs} runs did not pass: {failed[0]['error'] or failed[0]['reasons']}")
            return {
                "total time, s": seconds,
                "time per run, s": seconds / runs,
                "start to end, median s": statistics.median(each["seconds"] for each in results),
                "server's CPU, s": cpu_seconds(pid) - cpu,
                "server's peak memory, MB": peak_memory(pid),
                "disk added, MB": disk_megabytes(user.home) - disk,
            }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=5, help="the usual size (5)")
    parser.add_argument("--times", type=int, default=10, help="how much larger the other is (10)")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its server is stopped
    sizes = arguments.runs, arguments.runs * arguments.times
    return int(grows_too_fast("runs at once", measure_in_turn(measure, sizes), arguments.times * LEEWAY))


if __name__ == "__main__":
    sys.exit(main())
