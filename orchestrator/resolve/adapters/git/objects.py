"""Reads and writes git's blobs and trees, and holds trees in memory."""

import hashlib
import os
import re
import tempfile
import zlib
from binascii import unhexlify
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, NamedTuple

from resolve.adapters.git.command import Git, GitError, split_nul

_NEEDS_QUOTING = re.compile(rb'[^ -~]|["\\]')
_BLOB = re.compile(rb"([0-9a-f]+) blob (\d+)")
_CHUNK_BYTES = 1 << 20
_BATCH_BYTES = 8 << 20

LINK, EXECUTABLE, PLAIN, FOLDER, SUBMODULE = b"120000", b"100755", b"100644", b"40000", b"160000"


class TreeEntry(NamedTuple):
    """A file or folder in a git tree: its mode and its object id."""

    mode: bytes
    blob: bytes


Entries = dict[bytes, TreeEntry]


def read_blobs(git: Git, names: list[bytes], max_bytes: int) -> list[bytes | None]:
    """Returns each named blob. Gives None for one that is larger, is no blob, or has a line break in its name."""
    contents = dict(stream_blobs(git, names, max_bytes))
    return [contents.get(name) for name in names]


def stream_blobs(git: Git, names: Iterable[bytes], max_bytes: int) -> Iterator[tuple[bytes, bytes]]:
    """Yields each name that `read_blobs` would find, with its content. Only one batch is in memory at a time."""
    requested = [name for name in dict.fromkeys(names) if b"\n" not in name and not name.endswith(b"\r")]
    listing = git("cat-file", "--batch-check", "--buffer", stdin=b"\n".join([*requested, b""])) if requested else b""
    lines = listing.split(b"\n")
    found = zip(requested, map(_BLOB.fullmatch, lines), strict=False)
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
    output = git("cat-file", "--batch", "--buffer", stdin=ids) if blobs else b""
    end = 0
    for name, blob in blobs.items():
        start = end + len(blob[0]) + 1
        end = start + int(blob[2]) + 1
        yield name, output[start : end - 1]


def blob_id(size: int, content: BinaryIO, copy_to: BinaryIO | None = None) -> bytes:
    """Returns git's id for `size` bytes of `content`, and copies them to `copy_to` on the way."""
    digest = hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False)
    for chunk in _read_chunks(size, content):
        digest.update(chunk)
        if copy_to:
            copy_to.write(chunk)
    return digest.hexdigest().encode()


def _read_chunks(size: int, content: BinaryIO) -> Iterator[bytes]:
    """Yields exactly `size` bytes. A file that shrinks meanwhile is padded, and the next snapshot reads it again."""
    while size:
        chunk = content.read(min(size, _CHUNK_BYTES)) or bytes(min(size, _CHUNK_BYTES))
        size -= len(chunk)
        yield chunk


class BaseWriter:
    """Writes the base tree, as one pack and as the branch `main`."""

    def __init__(self, git: Git) -> None:
        # Left to itself, glibc gives zlib's memory back after each file, which is three quarters of the import's time.
        git = git.using(MALLOC_TRIM_THRESHOLD_=str(8 << 20))
        self._process = git.start("fast-import", "--quiet", "--depth=0", "--done")
        self._stream: BinaryIO = self._process.stdin  # type: ignore[assignment]
        self._send(b"commit refs/heads/main\ncommitter resolve <resolve@localhost> 946684800 +0000\ndata 4\nbase\n")

    def put(self, path: bytes, mode: bytes, size: int, content: BinaryIO) -> TreeEntry:
        self._send(b"M %s inline %s\ndata %d\n" % (mode, quote_path(path), size))
        try:
            return TreeEntry(mode, blob_id(size, content, self._stream))
        except BrokenPipeError:
            raise GitError("fast-import", self._process.communicate()[1]) from None

    def finish(self) -> str:
        stdout, stderr = self._process.communicate(b'ls ""\n\ndone\n')
        if self._process.returncode:
            raise GitError("fast-import", stderr)
        return stdout.split()[2].decode()

    def _send(self, data: bytes) -> None:
        with suppress(BrokenPipeError):  # `finish` reports the cause
            self._stream.write(data)


class LooseWriter:
    """Writes later trees as loose objects, since starting git would cost more than all the rest of a snapshot."""

    def __init__(self, git_dir: Path) -> None:
        self._objects = str(git_dir / "objects")

    def put(self, path: bytes, mode: bytes, size: int, content: BinaryIO) -> TreeEntry:
        return TreeEntry(mode, self._store(b"blob %d\0" % size, _read_chunks(size, content)))

    def tree(self, children: Entries) -> TreeEntry:
        """Stores one folder. A subfolder's name must end in a slash, because git sorts it that way."""
        body = b"".join(
            b"%s %s\0%s" % (mode, name.rstrip(b"/"), unhexlify(blob)) for name, (mode, blob) in sorted(children.items())
        )
        return TreeEntry(FOLDER, self._store(b"tree %d\0" % len(body), [body]))

    def commit(self, content: bytes) -> str:
        return self._store(b"commit %d\0" % len(content), [content]).decode()

    def _store(self, header: bytes, chunks: Iterable[bytes]) -> bytes:
        digest, compressor = hashlib.sha1(header, usedforsecurity=False), zlib.compressobj(1)
        descriptor, temporary = tempfile.mkstemp(dir=self._objects)
        with open(descriptor, "wb", buffering=1 << 16) as file:
            file.write(compressor.compress(header))
            for chunk in chunks:
                digest.update(chunk)
                file.write(compressor.compress(chunk))
            file.write(compressor.flush())
        name = digest.hexdigest()
        target = f"{self._objects}/{name[:2]}/{name[2:]}"
        if os.path.exists(target):
            os.unlink(temporary)
        else:
            with suppress(FileExistsError):
                os.mkdir(os.path.dirname(target))
            os.rename(temporary, target)
        return name.encode()


def quote_path(path: bytes) -> bytes:
    """Quotes a path in git's C style, so that any bytes fit on one line."""
    return b'"%s"' % _NEEDS_QUOTING.sub(lambda found: b"\\%03o" % found[0][0], path)


Changes = Mapping[bytes, TreeEntry | None]
"""Maps each path to its new entry. None removes the path."""


@dataclass(frozen=True)
class GitTree:
    """A stored tree, with the entries of each of its `folders`.

    Among those entries, a folder's name ends in a slash.
    """

    id: str
    folders: Mapping[bytes, Entries]

    @classmethod
    def read(cls, git: Git, tree: str) -> "GitTree":
        folders: dict[bytes, Entries] = {b"": {}}
        for path, entry in _ls_tree(git, "-t", tree):
            folder, _, name = path.rpartition(b"/")
            if entry.mode == FOLDER:
                folders[path], name = {}, name + b"/"
            folders[folder][name] = entry
        return cls(tree, folders)

    def get(self, path: bytes) -> TreeEntry | None:
        """Returns the entry of a file or a link, but never of a folder."""
        folder, _, name = path.rpartition(b"/")
        return self.folders[folder].get(name) if folder in self.folders else None

    def has_room(self, path: bytes) -> bool:
        """Tells whether a file can be added at `path` without displacing a file or a folder."""
        return path not in self.folders and not any(map(self.get, [path, *folders_of([path])]))

    @cached_property
    def entries(self) -> Entries:
        return dict(self.files())

    def files(self) -> Iterator[tuple[bytes, TreeEntry]]:
        for folder, children in self.folders.items():
            prefix = folder and folder + b"/"
            yield from ((prefix + name, entry) for name, entry in children.items() if entry.mode != FOLDER)

    def with_changes(self, writer: LooseWriter, changes: Changes) -> "GitTree":
        """Stores and returns the changed tree. Only the folders above a change are copied and written."""
        if not changes:
            return self
        touched = folders_of(changes)
        folders = {**self.folders, **{folder: dict(self.folders.get(folder, {})) for folder in (b"", *touched)}}

        def set_child(path: bytes, ending: bytes, entry: TreeEntry | None) -> None:
            folder, _, name = path.rpartition(b"/")
            if entry:
                folders[folder][name + ending] = entry
            else:
                folders[folder].pop(name + ending, None)

        for path, entry in changes.items():
            set_child(path, b"", entry)
        for folder in sorted(touched, reverse=True):  # each comes before its parent
            set_child(folder, b"/", writer.tree(folders[folder]) if folders[folder] else None)
            if not folders[folder]:
                del folders[folder]
        return GitTree(writer.tree(folders[b""]).blob.decode(), folders)


def list_tree(git: Git, tree: str, *folders: bytes) -> Entries:
    return dict(_ls_tree(git, tree, "--", *folders))


def _ls_tree(git: Git, *arguments: str | bytes) -> Iterator[tuple[bytes, TreeEntry]]:
    modes = {b"040000": FOLDER}  # shares one bytes object per mode among all the files
    for line in split_nul(git("ls-tree", "-rz", "--full-tree", *arguments)):
        metadata, _, path = line.partition(b"\t")
        mode, _, blob = metadata.split()
        yield path, TreeEntry(modes.setdefault(mode, mode), blob)


def changes_between(git: Git, old: str, new: str) -> Changes:
    """Returns the changes from `old` to `new`. Git skips equal folders, so the cost follows the size of the change."""
    items = split_nul(git("diff-tree", "-r", "-z", "--no-renames", old, new)) if old != new else []
    changes = {}
    for metadata, path in zip(items[::2], items[1::2], strict=True):
        _, mode, _, blob, status = metadata.split()
        changes[path] = None if status == b"D" else TreeEntry(mode, blob)
    return changes


def differing_paths(old: Entries, new: Entries) -> set[bytes]:
    return {path for path, entry in new.items() if old.get(path) != entry} | (old.keys() - new.keys())


def folders_of(paths: Iterable[bytes]) -> set[bytes]:
    """Returns every folder above those paths."""
    folders: set[bytes] = set()
    for path in paths:
        folder = path.rpartition(b"/")[0]
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition(b"/")[0]
    return folders
