"""Reads git objects one at a time, and collects objects into a pack."""

import hashlib
import struct
import zlib
from collections.abc import Container
from contextlib import suppress
from typing import Self

from resolve.adapters.git.command import Git, GitError

_PACK_TYPES = {b"commit": 1, b"tree": 2, b"blob": 3, b"tag": 4}


class ObjectReader:
    """Reads objects by their ids, through git processes that last until the `with` block ends."""

    def __init__(self, git: Git) -> None:
        self._processes = {mode: git.start("cat-file", mode) for mode in ("--batch", "--batch-check")}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes.values():
            with suppress(BrokenPipeError), process:
                process.kill()

    def size(self, name: bytes) -> int | None:
        """Returns an object's size, or None if it is missing."""
        return self._ask("--batch-check", name)

    def read(self, name: bytes) -> bytes | None:
        """Returns an object's content, or None if it is missing."""
        size, output = self._ask("--batch", name), self._processes["--batch"].stdout
        assert output
        return None if size is None else output.read(size + 1)[:-1]

    def _ask(self, mode: str, name: bytes) -> int | None:
        process = self._processes[mode]
        assert process.stdin
        assert process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write(name + b"\n")
            process.stdin.flush()
        words = process.stdout.readline().split()
        if not words:
            raise GitError("cat-file", b"it ended early")
        return int(words[2]) if words[-1].isdigit() else None


class PackBuilder:
    """Collects objects in memory. Writing each as a file would cost more than all the rest of the work."""

    def __init__(self) -> None:
        self._objects: dict[bytes, bytes] = {}

    def __len__(self) -> int:
        return len(self._objects)

    def truncate(self, count: int) -> None:
        """Drops all but the first `count` objects."""
        while len(self._objects) > count:
            self._objects.popitem()

    def keep_only(self, names: Container[bytes]) -> None:
        self._objects = {name: packed for name, packed in self._objects.items() if name in names}

    def add(self, kind: bytes, content: bytes) -> bytes:
        """Adds an object, and returns its id."""
        name = hashlib.sha1(b"%s %d\0%s" % (kind, len(content), content), usedforsecurity=False).hexdigest().encode()
        if name not in self._objects:
            self._objects[name] = _pack_header(kind, len(content)) + zlib.compress(content, 1)
        return name

    def store(self, git: Git) -> str:
        """Stores the objects in a repository, and returns the pack's name."""
        body = b"".join([b"PACK", struct.pack("!II", 2, len(self._objects)), *self._objects.values()])
        output = git("index-pack", "--stdin", stdin=body + hashlib.sha1(body, usedforsecurity=False).digest())
        return f"pack-{output.split()[1].decode()}"


def _pack_header(kind: bytes, size: int) -> bytes:
    """Encodes an object's type and size: four bits of the size in the first byte, and seven in each later one."""
    header, size = [_PACK_TYPES[kind] << 4 | size & 0x0F], size >> 4
    while size:
        header[-1] |= 0x80
        header.append(size & 0x7F)
        size >>= 7
    return bytes(header)
