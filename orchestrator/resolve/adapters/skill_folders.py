"""Skills in a folder of the host: the user's own, or the bundled ones."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from resolve.adapters.git.ignore import is_cache
from resolve.core.credentials import is_credential
from resolve.core.text import decode_escaped, encode_escaped
from resolve.knowledge.skills import MAX_DEPTH, MAX_FILE_BYTES, MAX_SKILL_FILES, is_head

_MAX_DEPTH_INSIDE = 32


class SkillFolder:
    """A skill may be a link. A link inside one counts only if it stays there, or a download could name any file."""

    def __init__(self, root: Path) -> None:
        self.name, self._root = decode_escaped(bytes(root)), root

    def heads(self) -> list[str]:
        return [self._name(each) for each in _heads(self._root, MAX_DEPTH, set())]

    def beside(self, head: str) -> list[str]:
        file = self._path(head)
        own = (os.path.realpath(file.parent), os.path.dirname(os.path.realpath(file)))
        found = (each for each in _files(file.parent, own, _MAX_DEPTH_INSIDE, set()) if each != file)
        return [self._name(each) for each in islice(found, 2 * MAX_SKILL_FILES)]

    def read(self, paths: Sequence[str]) -> list[bytes | None]:
        return [_small(self._path(each)) for each in paths]

    def _name(self, path: Path) -> str:
        return decode_escaped(bytes(path.relative_to(self._root)))

    def _path(self, name: str) -> Path:
        return self._root / os.fsdecode(encode_escaped(name))


def _heads(folder: Path, depth: int, seen: set[str]) -> Iterator[Path]:
    entries = _entries(folder, seen)
    if head := next((each for each in entries if is_head(each.name)), None):
        yield head
    elif depth:
        for each in filter(os.path.isdir, entries):
            yield from _heads(each, depth - 1, seen)


def _files(folder: Path, own: tuple[str, str], depth: int, seen: set[str]) -> Iterator[Path]:
    for each in _entries(folder, seen) if depth else ():
        is_folder = os.path.isdir(each)
        is_inside = any(map(Path(os.path.realpath(each)).is_relative_to, own))
        if is_inside and not is_credential(str(each), is_folder):
            yield from _files(each, own, depth - 1, seen) if is_folder else [each]


def _entries(folder: Path, seen: set[str]) -> list[Path]:
    """None for a folder that is missing, closed, or reached a second time."""
    with suppress(OSError):
        if (real := os.path.realpath(folder)) not in seen:
            seen.add(real)
            found = sorted(each for each in folder.iterdir() if each.name != ".git")
            return [each for each in found if not is_cache(os.fsencode(each.name), os.path.isdir(each))]
    return []


def _small(path: Path) -> bytes | None:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES:
            return path.read_bytes()
    return None
