"""What looking for secrets adds to a run's start, with tracked and with untracked files.

python -m benchmarks.scanning
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.figures import median_and_range
from benchmarks.files import path_of, source_of
from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.user_tree import SourceTree
from resolve.secret_scan import secrets_in_checkpoint
from tests.support.files import commit, write

TRIES = 5
_LOADING = """import docker, time
from resolve.secret_scan import holds_credential
began = time.monotonic()
holds_credential("a.py", b"a_long_name_with_1_digit")
print(time.monotonic() - began)
"""


def seconds(work: Callable[[], object]) -> float:
    began = time.monotonic()
    work()
    return time.monotonic() - began


def scan_seconds(count: int, are_tracked: bool) -> list[float]:
    """Adds the scan of the untracked files on disk to that of the whole base."""
    with tempfile.TemporaryDirectory() as folder:
        repo, files = Path(folder, "repo").resolve(), {path_of(n): source_of(n) for n in range(count)}
        commit(repo, files if are_tracked else {})
        write(repo, files)
        checkpoints = GitCheckpoints(Path(folder, "work"))
        base, _ = checkpoints.store_base(repo, [])
        source = SourceTree(repo, checkpoints.git)

        def once() -> float:
            on_disk = seconds(lambda: source.listing([])) - seconds(lambda: source.listing([], scan=False))
            return max(on_disk, 0) + seconds(lambda: list(secrets_in_checkpoint(checkpoints, base.checkpoint)))

        return [once() for _ in range(TRIES)]


def main() -> None:
    for count in (2, 5_000, 50_000):
        tracked, untracked = (median_and_range(scan_seconds(count, are_tracked)) for are_tracked in (True, False))
        print(f"{count:6,} files: {tracked} s tracked, {untracked} s untracked")
    loads = [float(subprocess.check_output([sys.executable, "-c", _LOADING])) for _ in range(TRIES)]
    print(f"Loading the scanner's rules: {median_and_range(loads)} s")


if __name__ == "__main__":
    main()
