"""Lists a tree that something untrusted may be changing: no link is followed, and no file is opened."""

import os
import re
import stat
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

from resolve.adapters.git.reading import REAL_FOLDER
from resolve.core.changes import LeftOut, Reason
from resolve.core.sizes import MAX_FILE_BYTES
from resolve.core.text import decode_escaped

MAX_DEPTH, MAX_PATH_BYTES = 128, 2048
# Git refuses names that NTFS or HFS+ would take for `.git`, and links that they would take for `.gitmodules`.
_GIT = re.compile(rb"(?i)(?:^|\\)(?:\.git|git~1)[. ]*(?:\Z|[:\\])")
_GITMODULES = re.compile(rb"(?i)(?:^|[/\\])(?:\.gitmodules|gitmod~[1-4]|gi7eba~[1-9])[. ]*(?:\Z|[:/])")
_UNSEEN_BY_HFS = re.compile(rb"\xe2\x80[\x8c-\x8f\xaa-\xae]|\xe2\x81[\xaa-\xaf]|\xef\xbb\xbf")

# Given a path and whether it is a folder: True to take it, False to pass over it, or why it is left out.
Filter = Callable[[bytes, bool], bool | Reason]


_Stamp = tuple[int, int, int, int, int]
_stamp = attrgetter("st_ctime_ns", "st_mtime_ns", "st_size", "st_ino", "st_mode")


@dataclass
class Listing:
    """The sizes of the regular files and links, and of those that are left out as `oversized`.

    A folder that is left out is named with a final slash. `modes` override those that regular files have on disk.
    `git_paths` give git's spelling of the paths that the disk spells otherwise.
    """

    files: dict[bytes, int] = field(default_factory=dict)
    left_out: dict[bytes, Reason] = field(default_factory=dict)
    oversized: dict[bytes, int] = field(default_factory=dict)
    modes: dict[bytes, bytes] = field(default_factory=dict)
    git_paths: dict[bytes, bytes] = field(default_factory=dict)

    def forget(self, path: bytes) -> None:
        for kept in (self.files, self.left_out, self.oversized):
            kept.pop(path, None)


@dataclass(slots=True)
class _Folder:
    """As it was last listed: the `inner` folders that are entered, and the `names` of all else with their `stamps`.

    A stamp of None matches nothing.
    """

    prefix: bytes
    stamp: _Stamp | None = None
    names: tuple[bytes, ...] = ()
    stamps: list[_Stamp | None] = field(default_factory=list)
    inner: dict[bytes, "_Folder"] = field(default_factory=dict)

    def is_unchanged(self, descriptor: int) -> bool:
        """This is nearly all that a look costs, so it does the least it can for each file."""
        lstat = os.lstat
        try:
            return (
                _stamp(os.fstat(descriptor)) == self.stamp
                and [_stamp(lstat(name, dir_fd=descriptor)) for name in self.names] == self.stamps
            )
        except OSError:
            return False


class Survey:
    """Keeps a `listing` of `root` up to date. A folder is listed again only if its stamp or an entry's has moved.

    `wanted` may go by the path, and for a folder also by the names in it.
    """

    def __init__(self, root: Path, wanted: Filter) -> None:
        self.listing = Listing()
        self._root, self._wanted, self._top = root, wanted, _Folder(b"")
        self._moved: set[bytes] = set()
        self._began = 0

    def look(self, along: bytes | None = None) -> set[bytes]:
        """The paths that may have come, gone or changed since the last look. `along` a path, only its folders count."""
        self._began = time.time_ns()
        descriptor = os.open(self._root, REAL_FOLDER)
        try:
            if not self._top.is_unchanged(descriptor):
                self._list(descriptor, self._top)
            self._descend(descriptor, self._top, along)
        finally:
            os.close(descriptor)
        moved, self._moved = self._moved, set()
        return moved

    def _descend(self, parent: int, outer: _Folder, along: bytes | None) -> None:
        for name, folder in outer.inner.items():
            if along and not along.startswith(folder.prefix):
                continue
            try:
                descriptor = os.open(name, REAL_FOLDER, dir_fd=parent)
                try:
                    choice = folder.is_unchanged(descriptor) or self._list_if_wanted(descriptor, folder)
                    if choice is True and folder.inner:
                        self._descend(descriptor, folder, along)
                finally:
                    os.close(descriptor)
            except OSError as error:
                choice = False if isinstance(error, FileNotFoundError) else "unreadable"
            if choice is not True:
                self._drop(folder)
                outer.stamp = None  # listing it again withdraws this reason
                if choice:
                    self.listing.left_out[folder.prefix] = choice

    def _list_if_wanted(self, descriptor: int, folder: _Folder) -> bool | Reason:
        choice = self._wanted(folder.prefix[:-1], True)
        if choice is True:
            self._list(descriptor, folder)
        return choice

    def _list(self, descriptor: int, folder: _Folder) -> None:
        own, names = os.fstat(descriptor), os.listdir(descriptor)
        before = dict(zip(folder.names, folder.stamps, strict=True))
        self._forget(folder)
        stamps: dict[bytes, _Stamp | None] = {}
        inner: dict[bytes, _Folder] = {}
        for name in map(os.fsencode, names):
            if name == b".git":
                continue
            try:
                status = os.lstat(name, dir_fd=descriptor)
            except FileNotFoundError:
                continue
            except OSError:
                self.listing.left_out[folder.prefix + name], stamps[name] = "unreadable", None
                continue
            if self._take(folder.prefix, name, status) and stat.S_ISDIR(status.st_mode):
                inner[name] = folder.inner.pop(name, _Folder(folder.prefix + name + b"/"))
            else:
                stamps[name] = self._settled(status)
        for gone in folder.inner.values():
            self._drop(gone)
        same = {name for name, stamp in before.items() if stamp and stamp == stamps.get(name)}
        self._moved.update(folder.prefix + name for name in (*before, *stamps) if name not in same)
        folder.stamp, folder.inner = self._settled(own), inner
        folder.names, folder.stamps = tuple(stamps), list(stamps.values())

    def _take(self, prefix: bytes, name: bytes, status: os.stat_result) -> bool:
        """Puts it in the listing, unless it is a folder to enter. False if it is passed over or left out."""
        path, is_folder = prefix + name, stat.S_ISDIR(status.st_mode)
        choice = self._wanted(path, is_folder)
        if choice is True:
            choice = "special file" if is_reserved(name) else _unfit(path, status) or True
        if isinstance(choice, str):
            self.listing.left_out[path + b"/" * is_folder] = choice
            if choice == "too large" and status.st_size > MAX_FILE_BYTES:
                self.listing.oversized[path] = status.st_size
        elif choice and not is_folder:
            self.listing.files[path] = status.st_size
        return choice is True

    def _settled(self, status: os.stat_result) -> _Stamp | None:
        return _stamp(status) if is_settled(status.st_ctime_ns, self._began) else None

    def _forget(self, folder: _Folder) -> None:
        for name in (*folder.names, *folder.inner):
            self.listing.forget(folder.prefix + name)
            self.listing.left_out.pop(folder.prefix + name + b"/", None)

    def _drop(self, folder: _Folder) -> None:
        """Forgets all that lies beneath it."""
        self._forget(folder)
        self._moved.update(folder.prefix + name for name in folder.names)
        for inner in folder.inner.values():
            self._drop(inner)
        folder.stamp, folder.names, folder.stamps, folder.inner = None, (), [], {}


def walk(root: Path, wanted: Filter) -> Listing:
    survey = Survey(root, wanted)
    survey.look()
    return survey.listing


def shown(left_out: dict[bytes, Reason]) -> tuple[LeftOut, ...]:
    return tuple(LeftOut(path=decode_escaped(path), why=why) for path, why in sorted(left_out.items()))


def is_settled(changed: int, now: int) -> bool:
    """What changed within one tick of the file system's clock may change again unseen. Both are in nanoseconds."""
    return changed < now - (20_000_000 if changed % 1_000_000_000 else 2_000_000_000)


def is_reserved(name: bytes) -> bool:
    return bool(_GIT.search(name if name.isascii() else _UNSEEN_BY_HFS.sub(b"", name)))


def _unfit(path: bytes, status: os.stat_result) -> Reason | None:
    if status.st_size > MAX_FILE_BYTES or len(path) > MAX_PATH_BYTES or path.count(b"/") > MAX_DEPTH:
        return "too large"
    if stat.S_ISLNK(status.st_mode):
        return "special file" if _GITMODULES.search(_UNSEEN_BY_HFS.sub(b"", path)) else None
    return None if stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode) else "special file"
