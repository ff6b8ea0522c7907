"""Locks runs with files, where they are kept on one machine. The kernel frees a lock however its process ends."""

import fcntl
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from resolve.config.home import Home
from resolve.core.errors import BusyError

_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class FileLocks:
    """Implements `Locks` with a file in each key's results folder."""

    home: Home

    @contextmanager
    def lock(self, key: str, timeout: float = 2) -> Iterator[Callable[[], bool]]:
        self.home.results(key).mkdir(exist_ok=True)
        deadline = time.monotonic() + timeout
        with self._path(key).open("w") as file:
            while not _try_lock(file, fcntl.LOCK_EX):
                if time.monotonic() > deadline:
                    raise BusyError(key)
                time.sleep(_POLL_SECONDS)
            yield lambda: True

    def is_live(self, key: str) -> bool:
        with suppress(OSError), self._path(key).open() as file:
            return not _try_lock(file, fcntl.LOCK_SH)
        return False

    def _path(self, key: str) -> Path:
        return self.home.results(key) / "owner.lock"


def _try_lock(file: TextIO, kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
