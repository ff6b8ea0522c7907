"""What the gate costs beyond the tests that it runs, with 1,000 tests and with 10,000.

    python -m benchmarks.suites [USUAL_SIZE]

`resolve verify` runs the suite on the base and with the patch, on Docker. The same two runs by `docker run` alone are
taken off its time. Memory is the peak of resolve's own process. Exits 1 if a figure grows faster than the suite.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.files import write
from tests.support.user import PYTEST, User

GROWTH, TESTS_A_FILE = 10, 100
FIGURES = ("seconds beyond", "peak MB", "stored kB", "result kB", "report kB")
WORKLOADS = {"one test fixed": lambda size: size, "a tenth fixed": lambda size: 10}
# Less time than this is lost in the noise of starting containers, and makes no ratio.
LEAST_SECONDS = 1.0


def project(size: int, red_every: int) -> dict[str, str]:
    def tests(first: int) -> str:
        numbers = range(first, min(size, first + TESTS_A_FILE))
        return "".join(f"def test_{n}():\n    assert {'True' if n % red_every else 'state.MENDED'}\n" for n in numbers)

    files = {f"tests/test_{first}.py": "import state\n" + tests(first) for first in range(0, size, TESTS_A_FILE)}
    return files | {"state.py": "MENDED = False\n"}


def bare_seconds(user: User, image: str) -> float:
    began = time.monotonic()
    docker = ["docker", "run", "--rm", "--network=none", f"--volume={user.repo}:/source:ro", image]
    script = f"cp -r /source /tmp/copy && cd /tmp/copy && {PYTEST}"
    done = subprocess.run([*docker, "sh", "-c", script], capture_output=True, check=False)
    assert b" passed" in done.stdout, done.stderr
    return time.monotonic() - began


def peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    """Waits for it. Its children are left out, which `getrusage` cannot do."""
    peak = 0
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()
        peak = int(status[0]) if status else peak
        time.sleep(0.05)
    return peak / 1024


def measure(size: int, red_every: int) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        user, result, report = User(Path(folder)), Path(folder, "result.json"), Path(folder, "report.md")
        user.commit(project(size, red_every))
        user.resolve("images", "build")
        image = user.resolve("images", "list", "--json").json["default"]
        bare = bare_seconds(user, image)
        write(user.repo, {"state.py": "MENDED = True\n"})
        bare += bare_seconds(user, image)
        command = [*user.program, "verify", "--json", "--quiet", "--check", PYTEST, "--report", str(report)]
        began = time.monotonic()
        with result.open("wb") as stdout:
            peak = peak_megabytes(subprocess.Popen(command, cwd=user.repo, env=user.environment(), stdout=stdout))
        beyond = time.monotonic() - began - bare
        found = json.loads(result.read_text())
        assert (found["verdict"], len(found["checks"][0]["fixed"])) == ("pass", size // red_every), found["reasons"]
        stored = sum(path.stat().st_size for path in user.home.rglob("*") if path.is_file())
        return [beyond, peak, stored / 1000, result.stat().st_size / 1000, report.stat().st_size / 1000]


def show(label: str, figures: list[float]) -> None:
    print(f"{label:32}" + "".join(f"{each:16.1f}" for each in figures), flush=True)


def main() -> None:
    usual, worst = int(sys.argv[1]) if sys.argv[1:] else 1000, 0.0
    print(" " * 32 + "".join(f"{name:>16}" for name in FIGURES))
    for name, red_every in WORKLOADS.items():
        rows = []
        for size in (usual, GROWTH * usual):
            rows.append(measure(size, red_every(size)))
            show(f"{size:,} tests, {name}", rows[-1])
        small, large = ([max(seconds, LEAST_SECONDS), *rest] for seconds, *rest in rows)
        ratios = [after / before for before, after in zip(small, large, strict=True)]
        show(f"  ratio (at most {GROWTH})", ratios)
        worst = max(worst, *ratios)
    sys.exit(worst > GROWTH)


if __name__ == "__main__":
    main()
