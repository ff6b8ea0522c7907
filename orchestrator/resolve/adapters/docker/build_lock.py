"""Lets one process on this machine build at a time."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from resolve.core.errors import SandboxError

# Not under TMPDIR or a home: users who share an engine must meet at the same file.
_PATH = "/tmp/resolve-image-build.lock"


@contextmanager
def build_lock(progress: Callable[[str], None]) -> Iterator[int]:
    """Wait for the lock and give its descriptor. It is free again when every holder has closed that, or died."""
    descriptor = _open()
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            progress("Waiting for another build to finish")
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield descriptor
    finally:
        os.close(descriptor)


def _open() -> int:
    # Reading is enough for flock. Linux refuses O_CREAT on another user's file in /tmp, hence two calls.
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    try:
        with suppress(FileExistsError):
            descriptor = os.open(_PATH, flags | os.O_CREAT | os.O_EXCL, 0o444)
            os.fchmod(descriptor, 0o444)
            return descriptor
        return os.open(_PATH, flags)
    except OSError as error:
        raise SandboxError(f"Cannot open {_PATH}: {error.strerror}", "Remove it, or make /tmp writable.") from error
