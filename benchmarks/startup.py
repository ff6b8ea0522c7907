"""How long the quick commands take, from start to exit, with 30 stored runs. Exits 1 if a target is missed.

python -m benchmarks.startup
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.figures import median_and_range
from tests.support.user import PROGRAM, User

TRIES = 15
MAX_SECONDS = 0.3
TARGETS = {"resolve --help": [*PROGRAM, "--help"], "resolve runs list": [*PROGRAM, "runs", "list"]}
OTHERS = {
    "resolve runs list --json": [*PROGRAM, "runs", "list", "--json"],
    'resolve "12 * (3 + 4)"': [*PROGRAM, "12 * (3 + 4)"],
    'resolve "5 miles to km"': [*PROGRAM, "5 miles to km"],
    "Python alone": [sys.executable, "-c", ""],
    "Python, and one pydantic model": [sys.executable, "-c", "import pydantic\nclass A(pydantic.BaseModel): a: int"],
}


def seconds(user: User, command: list[str]) -> float:
    began = time.monotonic()
    subprocess.run(command, cwd=user.repo, env=user.environment(), capture_output=True, check=True)
    return time.monotonic() - began


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        user, commands = User(Path(folder)), TARGETS | OTHERS
        for number in range(30):
            user.resolve(f"{number} * 7")
        tries = [{name: seconds(user, command) for name, command in commands.items()} for _ in range(TRIES)]
    times = {name: [each[name] for each in tries] for name in commands}
    for name, values in times.items():
        print(f"{name:34}{median_and_range(values)} s")
    return int(any(statistics.median(times[name]) >= MAX_SECONDS for name in TARGETS))


if __name__ == "__main__":
    sys.exit(main())
