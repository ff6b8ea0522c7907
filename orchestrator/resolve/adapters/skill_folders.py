"""Reads skills from a folder of the host: the user's own, or the bundled ones."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from resolve.adapters.git.ignore import is_cache
from resolve.core.credentials import is_credential
from resolve.core.text import decode_escaped, encode_escaped
from resolve.knowledge.skills import MAX_DEPTH, MAX_FILE_BYTES, MAX_SKILL_FILES, is_skill_file

_MAX_DEPTH_INSIDE = 32


class SkillFolder:
    """A folder of skills.

    A skill may itself be a link. A link inside a skill counts only if it stays inside, since a downloaded skill could
    otherwise expose any file.
    """

    def __init__(self, root: Path) -> None:
        self.name, self._root = decode_escaped(bytes(root)), root

    def skill_files(self) -> list[str]:
        """Returns the path of each skill's main file."""
        return [self._name(path) for path in _find_heads(self._root, MAX_DEPTH, set())]

    def other_files(self, head: str) -> list[str]:
        """Returns the other files of the skill whose main file is `head`."""
        file = self._path(head)
        allowed_roots = (os.path.realpath(file.parent), os.path.dirname(os.path.realpath(file)))
        found = (path for path in _find_files(file.parent, allowed_roots, _MAX_DEPTH_INSIDE, set()) if path != file)
        return [self._name(path) for path in islice(found, 2 * MAX_SKILL_FILES)]

    def read(self, paths: Sequence[str]) -> list[bytes | None]:
        return [_read_if_small(self._path(name)) for name in paths]

    def _name(self, path: Path) -> str:
        return decode_escaped(bytes(path.relative_to(self._root)))

    def _path(self, name: str) -> Path:
        return self._root / os.fsdecode(encode_escaped(name))


def _find_heads(folder: Path, depth: int, seen: set[str]) -> Iterator[Path]:
    entries = _list_folder(folder, seen)
    head = next((entry for entry in entries if is_skill_file(entry.name)), None)
    if head:
        yield head
    elif depth:
        for entry in filter(os.path.isdir, entries):
            yield from _find_heads(entry, depth - 1, seen)


def _find_files(folder: Path, allowed_roots: tuple[str, str], depth: int, seen: set[str]) -> Iterator[Path]:
    if not depth:
        return
    for entry in _list_folder(folder, seen):
        is_folder = os.path.isdir(entry)
        is_inside = any(map(Path(os.path.realpath(entry)).is_relative_to, allowed_roots))
        if not is_inside or is_credential(str(entry), is_folder):
            continue
        if is_folder:
            yield from _find_files(entry, allowed_roots, depth - 1, seen)
        else:
            yield entry


def _list_folder(folder: Path, seen: set[str]) -> list[Path]:
    """Lists a folder without `.git` and caches. One that is missing, unreadable or already `seen` gives nothing."""
    with suppress(OSError):
        real = os.path.realpath(folder)
        if real not in seen:
            seen.add(real)
            found = sorted(entry for entry in folder.iterdir() if entry.name != ".git")
            return [entry for entry in found if not is_cache(os.fsencode(entry.name), os.path.isdir(entry))]
    return []


def _read_if_small(path: Path) -> bytes | None:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= MAX_FILE_BYTES:
            return path.read_bytes()
    return None
