"""Writes and removes the program's own files and folders."""

import errno
import os
import secrets
import stat
import subprocess
from contextlib import suppress
from pathlib import Path

from resolve.core.errors import StorageError

DISK_FULL_ERRNOS = (errno.ENOSPC, errno.EDQUOT)


class ProgramError(StorageError):
    """Another program failed to read or write our files. `errno` is the system error behind that, if it is known."""

    errno: int | None = None


def is_disk_full(error: BaseException | None) -> bool:
    """Tells whether an error, or the one that a `StorageError` was raised from, means a full disk or quota."""
    if isinstance(error, OSError | ProgramError):
        return error.errno in DISK_FULL_ERRNOS
    return isinstance(error, StorageError) and is_disk_full(error.__cause__)


def atomic_write(path: Path, data: bytes, *, mode: int = 0o666, durable: bool = False) -> None:
    """Replaces a file so that a reader finds the old contents or the new ones, never a part.

    An existing file keeps its permissions. A new one gets `mode`, limited by the umask. With `durable`, the data is
    flushed to the disk before it replaces the old file. A failure leaves no temporary file behind.
    """
    try:
        existing_mode = stat.S_IMODE(path.stat().st_mode)
    except FileNotFoundError:
        existing_mode = None
    temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        with open(descriptor, "wb") as file:
            if existing_mode is not None:
                with suppress(PermissionError):  # a disk that has no permissions refuses this
                    os.fchmod(descriptor, existing_mode)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(descriptor)
        temporary.replace(path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise


def remove_folder(folder: Path) -> None:
    """Removes a folder, whatever a model left in it.

    No link is followed, and neither depth nor a missing permission stops it.
    """
    remove, unlock = ["rm", "-rf", "--", str(folder)], ["chmod", "-R", "u+rwX", "--", str(folder)]
    for command in (remove, unlock, remove):
        if not os.path.lexists(folder):
            return
        subprocess.run(command, capture_output=True, check=False, process_group=0)
