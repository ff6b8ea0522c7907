"""Writes and removes the program's own files and folders."""

import errno
import os
import secrets
import subprocess
from pathlib import Path

from resolve.core.errors import StorageError


def is_disk_full(error: Exception) -> bool:
    """By its words, since git's failures and those of `copytree` have no number."""
    return isinstance(error, OSError | StorageError) and any(
        os.strerror(number) in str(error) for number in (errno.ENOSPC, errno.EDQUOT)
    )


def atomic_write(path: Path, data: bytes) -> None:
    """A reader finds the old contents or the new ones, never a part."""
    draft = path.with_suffix(f".{secrets.token_hex(4)}")
    draft.write_bytes(data)
    draft.replace(path)


def remove_folder(folder: Path) -> None:
    """Whatever a model left in it: no link is followed, and neither depth nor a missing permission stops it."""
    remove, unlock = ["rm", "-rf", "--", str(folder)], ["chmod", "-R", "u+rwX", "--", str(folder)]
    for command in (remove, unlock, remove):
        if not os.path.lexists(folder):
            return
        subprocess.run(command, capture_output=True, check=False, process_group=0)
