"""Writes what a sandbox sent into its folder on the host: no link is followed, and nothing lands outside."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from resolve.core.errors import StorageError
from resolve.core.sizes import MAX_FILE_BYTES
from resolve.core.text import decode_escaped

_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


def is_name(name: bytes) -> bool:
    return name not in (b"", b".", b"..") and b"\0" not in name


def remove(root: Path, path: bytes) -> None:
    with _parent(root, path) as (parent, name):
        _clear(parent, name)


def put(root: Path, path: bytes, mode: int, content: bytes | None) -> None:
    """Replace whatever is there. A file with no content becomes a hole that a snapshot finds too large.

    Any special file becomes a pipe, so that a snapshot reports it.
    """
    with _parent(root, path) as (parent, name):
        _clear(parent, name)
        if stat.S_ISDIR(mode):
            os.mkdir(name, dir_fd=parent)
        elif not (stat.S_ISREG(mode) or stat.S_ISLNK(mode)):
            os.mkfifo(name, 0o600, dir_fd=parent)
        elif stat.S_ISLNK(mode) and content and b"\0" not in content:
            os.symlink(content, name, dir_fd=parent)
        else:
            with open(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=parent), "wb") as file:
                os.fchmod(file.fileno(), mode & 0o755 | 0o600)
                if content is None:
                    file.truncate(MAX_FILE_BYTES + 1)
                else:
                    file.write(content)


def _clear(parent: int, name: bytes) -> None:
    with suppress(FileNotFoundError):
        if stat.S_ISDIR(os.lstat(name, dir_fd=parent).st_mode):
            shutil.rmtree(os.fsdecode(name), dir_fd=parent)
        else:
            os.unlink(name, dir_fd=parent)


@contextmanager
def _parent(root: Path, path: bytes) -> Iterator[tuple[int, bytes]]:
    *folders, name = names = path.split(b"/")
    try:
        if not all(map(is_name, names)):
            raise OSError("it is not a path inside the workspace")
        parent = os.open(root, _FOLDER)
        try:
            for folder in folders:
                outer, parent = parent, os.open(folder, _FOLDER, dir_fd=parent)
                os.close(outer)
            yield parent, name
        finally:
            os.close(parent)
    except OSError as error:
        cause = f"Cannot copy {decode_escaped(path[:200])} out of the sandbox: {error.strerror or error}"
        raise StorageError(cause, f"Check that {root.parent} has room, and can hold that name.") from error
