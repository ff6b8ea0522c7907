"""Writes trees through `git fast-import`, and lists them."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from resolve.adapters.git.command import Git, GitError, fields

_NEEDS_QUOTING = re.compile(rb'[^ -~]|["\\]')
_PIECE = 1 << 20


class Entry(NamedTuple):
    mode: bytes
    blob: bytes


Entries = dict[bytes, Entry]


def list_tree(git: Git, tree: str) -> Entries:
    entries = {}
    for line in fields(git("ls-tree", "-rz", "--full-tree", tree)):
        about, _, path = line.partition(b"\t")
        mode, _, blob = about.split()
        entries[path] = Entry(mode, blob)
    return entries


def blob_id(size: int, content: BinaryIO, copy_to: BinaryIO | None = None) -> bytes:
    digest = hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False)
    for piece in _exactly(size, content):
        digest.update(piece)
        if copy_to:
            copy_to.write(piece)
    return digest.hexdigest().encode()


def _exactly(size: int, content: BinaryIO) -> Iterator[bytes]:
    """A file that shrinks as it is read is padded, and read again by the next snapshot."""
    while size:
        piece = content.read(min(size, _PIECE)) or bytes(min(size, _PIECE))
        size -= len(piece)
        yield piece


class TreeWriter:
    """One new tree: `start` with changes. With no `start` it is the first, and becomes the branch `main`."""

    def __init__(self, git: Git, start: str | None) -> None:
        self._process = git.start("fast-import", "--quiet", "--depth=0", "--done")
        self._stream: BinaryIO = self._process.stdin  # type: ignore[assignment]
        self._keeps_commit = start is None
        self._send(b"commit refs/heads/main\ncommitter resolve <resolve@localhost> 946684800 +0000\ndata 4\nbase\n")
        if start:
            self._send(b'M 040000 %s ""\n' % start.encode())

    def delete(self, path: bytes) -> None:
        self._send(b"D %s\n" % _quoted(path))

    def put(self, path: bytes, mode: bytes, size: int, content: BinaryIO) -> Entry:
        self._send(b"M %s inline %s\ndata %d\n" % (mode, _quoted(path), size))
        try:
            return Entry(mode, blob_id(size, content, self._stream))
        except BrokenPipeError:
            raise GitError("fast-import", self._process.communicate()[1]) from None

    def finish(self) -> str:
        ending = b'ls ""\n\n' + (b"" if self._keeps_commit else b"reset refs/heads/main\n\n") + b"done\n"
        stdout, stderr = self._process.communicate(ending)
        if self._process.returncode:
            raise GitError("fast-import", stderr)
        return stdout.split()[2].decode()

    def _send(self, data: bytes) -> None:
        with suppress(BrokenPipeError):  # `finish` says why
            self._stream.write(data)


def _quoted(path: bytes) -> bytes:
    return b'"%s"' % _NEEDS_QUOTING.sub(lambda found: b"\\%03o" % found[0][0], path)
