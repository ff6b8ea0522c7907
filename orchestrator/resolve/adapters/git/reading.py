"""Reads the files of a tree that something untrusted may be changing: no link is followed, no pipe is waited on."""

import os
import stat
from collections.abc import Iterable, Mapping
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from resolve.adapters.git.objects import EXECUTABLE, LINK, PLAIN, BaseWriter, Entries, Entry, LooseWriter, blob_id
from resolve.core.changes import Reason
from resolve.core.sizes import MAX_FILE_BYTES
from resolve.core.text import decode_escaped

REAL_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW


def open_beneath(root: Path, path: bytes, mode: bytes | None = None) -> tuple[bytes, int, BinaryIO]:
    """A file's git mode, size and content; a link's content is its target. `OSError` if it is neither.

    `mode` overrides that of a regular file.
    """
    *folders, name = path.split(b"/")
    parent = os.open(root, REAL_FOLDER)
    try:
        for folder in folders:
            outer, parent = parent, os.open(folder, REAL_FOLDER, dir_fd=parent)
            os.close(outer)
        if stat.S_ISLNK(os.lstat(name, dir_fd=parent).st_mode):
            target = os.readlink(name, dir_fd=parent)
            return LINK, len(target), BytesIO(target)
        descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
    finally:
        os.close(parent)
    status = os.fstat(descriptor)
    if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES:
        os.close(descriptor)
        raise OSError(f"{decode_escaped(path)} changed while it was read")
    mode = mode or (EXECUTABLE if status.st_mode & stat.S_IXUSR else PLAIN)
    return mode, status.st_size, open(descriptor, "rb", buffering=0)


def entry_at(root: Path, path: bytes, mode: bytes | None = None) -> Entry | None:
    """None where there is no file or link that can be read."""
    try:
        mode, size, content = open_beneath(root, path, mode)
    except OSError:
        return None
    with content:
        return Entry(mode, blob_id(size, content))


def put_files(
    writer: BaseWriter | LooseWriter,
    root: Path,
    paths: Iterable[bytes],
    left_out: dict[bytes, Reason],
    modes: Mapping[bytes, bytes] | None = None,
) -> Entries:
    """Write those files of `root`. One that cannot be read is noted in `left_out`."""
    written = {}
    for path in paths:
        try:
            mode, size, content = open_beneath(root, path, modes.get(path) if modes else None)
        except OSError:
            left_out[path] = "unreadable"
            continue
        with content:
            written[path] = writer.put(path, mode, size, content)
    return written
