"""Reads and writes git objects."""

import hashlib
import os
import re
import tempfile
import zlib
from binascii import unhexlify
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from resolve.adapters.git.command import Git, GitError

_NEEDS_QUOTING = re.compile(rb'[^ -~]|["\\]')
_BLOB = re.compile(rb"([0-9a-f]+) blob (\d+)")
_PIECE = 1 << 20
_BATCH_BYTES = 8 << 20

LINK, EXECUTABLE, PLAIN, FOLDER, SUBMODULE = b"120000", b"100755", b"100644", b"40000", b"160000"


class Entry(NamedTuple):
    mode: bytes
    blob: bytes


Entries = dict[bytes, Entry]


def read_blobs(git: Git, names: list[bytes], most_bytes: int) -> list[bytes | None]:
    """None for what is larger or no blob, and for a name that a line cannot hold."""
    contents = dict(stream_blobs(git, names, most_bytes))
    return [contents.get(name) for name in names]


def stream_blobs(git: Git, names: Iterable[bytes], max_bytes: int) -> Iterator[tuple[bytes, bytes]]:
    """Gives each name that `read_blobs` would find, with its content. Only one batch is in memory at a time."""
    asked = [name for name in dict.fromkeys(names) if b"\n" not in name and not name.endswith(b"\r")]
    listing = git("cat-file", "--batch-check", "--buffer", stdin=b"\n".join([*asked, b""])) if asked else b""
    lines = listing.split(b"\n")
    found = zip(asked, map(_BLOB.fullmatch, lines), strict=False)
    batch, size = {}, 0
    for name, blob in found:
        if blob and int(blob[2]) <= max_bytes:
            batch[name], size = blob, size + int(blob[2])
        if size >= _BATCH_BYTES:
            yield from _read_batch(git, batch)
            batch, size = {}, 0
    yield from _read_batch(git, batch)


def _read_batch(git: Git, blobs: dict[bytes, re.Match[bytes]]) -> Iterator[tuple[bytes, bytes]]:
    ids = b"".join(blob[1] + b"\n" for blob in blobs.values())
    output, end = git("cat-file", "--batch", "--buffer", stdin=ids) if blobs else b"", 0
    for name, blob in blobs.items():
        start = end + len(blob[0]) + 1
        end = start + int(blob[2]) + 1
        yield name, output[start : end - 1]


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


class BaseWriter:
    """The first tree, as one pack and as the branch `main`."""

    def __init__(self, git: Git) -> None:
        # Left to itself, glibc gives zlib's memory back after each file, which is three quarters of the import's time.
        git = git.using(MALLOC_TRIM_THRESHOLD_=str(8 << 20))
        self._process = git.start("fast-import", "--quiet", "--depth=0", "--done")
        self._stream: BinaryIO = self._process.stdin  # type: ignore[assignment]
        self._send(b"commit refs/heads/main\ncommitter resolve <resolve@localhost> 946684800 +0000\ndata 4\nbase\n")

    def put(self, path: bytes, mode: bytes, size: int, content: BinaryIO) -> Entry:
        self._send(b"M %s inline %s\ndata %d\n" % (mode, quoted(path), size))
        try:
            return Entry(mode, blob_id(size, content, self._stream))
        except BrokenPipeError:
            raise GitError("fast-import", self._process.communicate()[1]) from None

    def finish(self) -> str:
        stdout, stderr = self._process.communicate(b'ls ""\n\ndone\n')
        if self._process.returncode:
            raise GitError("fast-import", stderr)
        return stdout.split()[2].decode()

    def _send(self, data: bytes) -> None:
        with suppress(BrokenPipeError):  # `finish` says why
            self._stream.write(data)


class LooseWriter:
    """Later trees, as loose objects: starting git would cost more than all the rest of a snapshot."""

    def __init__(self, git_dir: Path) -> None:
        self._objects = str(git_dir / "objects")

    def put(self, path: bytes, mode: bytes, size: int, content: BinaryIO) -> Entry:
        return Entry(mode, self._store(b"blob %d\0" % size, _exactly(size, content)))

    def tree(self, children: Entries) -> Entry:
        """A folder's name ends in a slash, which is how git sorts it."""
        body = b"".join(
            b"%s %s\0%s" % (mode, name.rstrip(b"/"), unhexlify(blob)) for name, (mode, blob) in sorted(children.items())
        )
        return Entry(FOLDER, self._store(b"tree %d\0" % len(body), [body]))

    def _store(self, header: bytes, pieces: Iterable[bytes]) -> bytes:
        digest, packer = hashlib.sha1(header, usedforsecurity=False), zlib.compressobj(1)
        descriptor, draft = tempfile.mkstemp(dir=self._objects)
        with open(descriptor, "wb", buffering=1 << 16) as file:
            file.write(packer.compress(header))
            for piece in pieces:
                digest.update(piece)
                file.write(packer.compress(piece))
            file.write(packer.flush())
        name = digest.hexdigest()
        if os.path.exists(place := f"{self._objects}/{name[:2]}/{name[2:]}"):
            os.unlink(draft)
        else:
            with suppress(FileExistsError):
                os.mkdir(os.path.dirname(place))
            os.rename(draft, place)
        return name.encode()


def quoted(path: bytes) -> bytes:
    return b'"%s"' % _NEEDS_QUOTING.sub(lambda found: b"\\%03o" % found[0][0], path)
