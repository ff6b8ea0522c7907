"""Lists and reads a tree that untrusted code may be changing, and holds it to the size limits.

No link is followed and no pipe is waited on. Listing opens no file.
"""

import os
import re
import stat
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from io import BytesIO
from operator import attrgetter
from pathlib import Path
from typing import BinaryIO

from resolve.adapters.git.objects import (
    EXECUTABLE,
    LINK,
    PLAIN,
    BaseWriter,
    Entries,
    GitTree,
    LooseWriter,
    TreeEntry,
    blob_id,
)
from resolve.core.changes import LeftOut, Reason
from resolve.core.errors import UsageError
from resolve.core.sizes import MAX_FILE_BYTES, PATCH_QUOTA, REPOSITORY_QUOTA, Quota, format_size
from resolve.core.text import decode_escaped, join_names, pluralize

REAL_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW

MAX_DEPTH, MAX_PATH_BYTES = 128, 2048
# Git refuses names that NTFS or HFS+ would take for `.git`, and links that they would take for `.gitmodules`.
_GIT = re.compile(rb"(?i)(?:^|\\)(?:\.git|git~1)[. ]*(?:\Z|[:\\])")
_GITMODULES = re.compile(rb"(?i)(?:^|[/\\])(?:\.gitmodules|gitmod~[1-4]|gi7eba~[1-9])[. ]*(?:\Z|[:/])")
_UNSEEN_BY_HFS = re.compile(rb"\xe2\x80[\x8c-\x8f\xaa-\xae]|\xe2\x81[\xaa-\xaf]|\xef\xbb\xbf")

# Takes a path and whether it is a folder. Returns True to list it, False to skip it, or why it is left out.
PathFilter = Callable[[bytes, bool], bool | Reason]

# The parts of a file's status that change when the file does.
_Stamp = tuple[int, int, int, int, int]
_stamp = attrgetter("st_ctime_ns", "st_mtime_ns", "st_size", "st_ino", "st_mode")

_REMEDY = "Leave out what the task does not need, with --exclude GLOB or a .gitignore."


def open_beneath(root: Path, path: bytes, mode: bytes | None = None) -> tuple[bytes, int, BinaryIO]:
    """Opens a file under `root`, and returns its git mode, size and content. A link's content is its target.

    Raises an `OSError` for anything but a file or a link. `mode` overrides the mode of a regular file.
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


def entry_at(root: Path, path: bytes, mode: bytes | None = None) -> TreeEntry | None:
    """Hashes the file or link at a path. Returns None if there is none that can be read."""
    try:
        mode, size, content = open_beneath(root, path, mode)
    except OSError:
        return None
    with content:
        return TreeEntry(mode, blob_id(size, content))


def store_files(
    writer: BaseWriter | LooseWriter,
    root: Path,
    paths: Iterable[bytes],
    left_out: dict[bytes, Reason],
    modes: Mapping[bytes, bytes] | None = None,
) -> Entries:
    """Stores those files of `root`. One that cannot be read is recorded in `left_out`."""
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


@dataclass
class FileListing:
    """The sizes of a tree's regular files and links, and the paths that were left out.

    A folder in `left_out` has a final slash. `oversized` has the sizes of the files that are too large. `modes`
    override those that regular files have on disk. `git_paths` give git's spelling where the disk's differs.
    """

    files: dict[bytes, int] = field(default_factory=dict)
    left_out: dict[bytes, Reason] = field(default_factory=dict)
    oversized: dict[bytes, int] = field(default_factory=dict)
    modes: dict[bytes, bytes] = field(default_factory=dict)
    git_paths: dict[bytes, bytes] = field(default_factory=dict)

    def forget(self, path: bytes) -> None:
        for table in (self.files, self.left_out, self.oversized):
            table.pop(path, None)


@dataclass(slots=True)
class _Folder:
    """A folder as it was last listed: its `inner` folders, and the `names` and `stamps` of its other entries.

    A stamp of None matches nothing.
    """

    prefix: bytes
    stamp: _Stamp | None = None
    names: tuple[bytes, ...] = ()
    stamps: list[_Stamp | None] = field(default_factory=list)
    inner: dict[bytes, "_Folder"] = field(default_factory=dict)

    def is_unchanged(self, descriptor: int) -> bool:
        """Tells whether all stamps still match. This is nearly all that a scan costs, so it does little per file."""
        lstat = os.lstat
        try:
            return (
                _stamp(os.fstat(descriptor)) == self.stamp
                and [_stamp(lstat(name, dir_fd=descriptor)) for name in self.names] == self.stamps
            )
        except OSError:
            return False


class TreeScanner:
    """Keeps a `listing` of `root` up to date. A folder is listed again only if its stamp or an entry's has changed.

    `decide` may depend on the path, and for a folder also on the names in it.
    """

    def __init__(self, root: Path, decide: PathFilter) -> None:
        self.listing = FileListing()
        self._root, self._decide, self._top = root, decide, _Folder(b"")
        self._changed: set[bytes] = set()
        self._scan_time = 0

    def scan(self, along: bytes | None = None) -> set[bytes]:
        """Returns the paths that may have appeared, gone or changed since the last scan.

        With `along`, only the folders above that path are scanned.
        """
        self._scan_time = time.time_ns()
        descriptor = os.open(self._root, REAL_FOLDER)
        try:
            if not self._top.is_unchanged(descriptor):
                self._list_folder(descriptor, self._top)
            self._descend(descriptor, self._top, along)
        finally:
            os.close(descriptor)
        changed, self._changed = self._changed, set()
        return changed

    def _descend(self, parent: int, outer: _Folder, along: bytes | None) -> None:
        for name, folder in outer.inner.items():
            if along and not along.startswith(folder.prefix):
                continue
            try:
                descriptor = os.open(name, REAL_FOLDER, dir_fd=parent)
                try:
                    decision = folder.is_unchanged(descriptor) or self._list_if_wanted(descriptor, folder)
                    if decision is True and folder.inner:
                        self._descend(descriptor, folder, along)
                finally:
                    os.close(descriptor)
            except OSError as error:
                decision = False if isinstance(error, FileNotFoundError) else "unreadable"
            if decision is not True:
                self._forget_subtree(folder)
                outer.stamp = None  # listing the parent again clears the reason recorded below
                if decision:
                    self.listing.left_out[folder.prefix] = decision

    def _list_if_wanted(self, descriptor: int, folder: _Folder) -> bool | Reason:
        decision = self._decide(folder.prefix[:-1], True)
        if decision is True:
            self._list_folder(descriptor, folder)
        return decision

    def _list_folder(self, descriptor: int, folder: _Folder) -> None:
        folder_status, names = os.fstat(descriptor), os.listdir(descriptor)
        before = dict(zip(folder.names, folder.stamps, strict=True))
        self._forget_entries(folder)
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
            if self._add_entry(folder.prefix, name, status) and stat.S_ISDIR(status.st_mode):
                inner[name] = folder.inner.pop(name, _Folder(folder.prefix + name + b"/"))
            else:
                stamps[name] = self._trusted_stamp(status)
        for gone in folder.inner.values():
            self._forget_subtree(gone)
        same = {name for name, stamp in before.items() if stamp and stamp == stamps.get(name)}
        self._changed.update(folder.prefix + name for name in (*before, *stamps) if name not in same)
        folder.stamp, folder.inner = self._trusted_stamp(folder_status), inner
        folder.names, folder.stamps = tuple(stamps), list(stamps.values())

    def _add_entry(self, prefix: bytes, name: bytes, status: os.stat_result) -> bool:
        """Adds an entry to the listing, unless it is a folder to enter. Returns False if it is skipped or left out."""
        path, is_folder = prefix + name, stat.S_ISDIR(status.st_mode)
        decision = self._decide(path, is_folder)
        if decision is True:
            decision = "special file" if is_reserved(name) else _reason_to_leave_out(path, status) or True
        if isinstance(decision, str):
            self.listing.left_out[path + b"/" if is_folder else path] = decision
            if decision == "too large" and status.st_size > MAX_FILE_BYTES:
                self.listing.oversized[path] = status.st_size
        elif decision and not is_folder:
            self.listing.files[path] = status.st_size
        return decision is True

    def _trusted_stamp(self, status: os.stat_result) -> _Stamp | None:
        return _stamp(status) if is_stable(status.st_ctime_ns, self._scan_time) else None

    def _forget_entries(self, folder: _Folder) -> None:
        for name in (*folder.names, *folder.inner):
            self.listing.forget(folder.prefix + name)
            self.listing.left_out.pop(folder.prefix + name + b"/", None)

    def _forget_subtree(self, folder: _Folder) -> None:
        self._forget_entries(folder)
        self._changed.update(folder.prefix + name for name in folder.names)
        for inner in folder.inner.values():
            self._forget_subtree(inner)
        folder.stamp, folder.names, folder.stamps, folder.inner = None, (), [], {}


def walk(root: Path, decide: PathFilter) -> FileListing:
    scanner = TreeScanner(root, decide)
    scanner.scan()
    return scanner.listing


def left_out_records(left_out: dict[bytes, Reason]) -> tuple[LeftOut, ...]:
    """Converts raw paths and reasons to the sorted records that a snapshot reports."""
    return tuple(LeftOut(path=decode_escaped(path), why=why) for path, why in sorted(left_out.items()))


def is_stable(changed: int, now: int) -> bool:
    """Tells whether a change is old enough for its stamp to be trusted. Both times are in nanoseconds.

    A file that changed within one tick of the file system's clock may change again and keep its stamp.
    """
    return changed < now - (20_000_000 if changed % 1_000_000_000 else 2_000_000_000)


def is_reserved(name: bytes) -> bool:
    """Tells whether some file system would take a name for `.git`."""
    return bool(_GIT.search(name if name.isascii() else _UNSEEN_BY_HFS.sub(b"", name)))


def _reason_to_leave_out(path: bytes, status: os.stat_result) -> Reason | None:
    if status.st_size > MAX_FILE_BYTES or len(path) > MAX_PATH_BYTES or path.count(b"/") > MAX_DEPTH:
        return "too large"
    if stat.S_ISLNK(status.st_mode):
        return "special file" if _GITMODULES.search(_UNSEEN_BY_HFS.sub(b"", path)) else None
    return None if stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode) else "special file"


def refuse_oversized(listing: FileListing) -> None:
    """Raises a `UsageError` if one file, or the whole listing, is over its size limit."""
    oversized = sorted(listing.oversized.items(), key=lambda item: -item[1])
    if oversized:
        named = join_names([f"{decode_escaped(path)} ({format_size(size)})" for path, size in oversized])
        raise UsageError(f"A file may have {format_size(MAX_FILE_BYTES)}, and these have more: {named}", _REMEDY)
    sizes = listing.files
    if _share(REPOSITORY_QUOTA, sizes) > 1:
        parts = _largest_first(REPOSITORY_QUOTA, sizes, ())[:5]
        named = ", ".join(f"{decode_escaped(name)} ({_describe_size(files)})" for name, files in parts)
        raise UsageError(
            f"A repository may have {REPOSITORY_QUOTA}, and this has {_describe_size(sizes)}. "
            f"The largest parts: {named}",
            _REMEDY,
        )


def excess_files(added: Mapping[bytes, int], stored: GitTree) -> dict[bytes, Collection[bytes]]:
    """Returns the largest new folders and files that must be left out for `added` to fit, each with its files.

    Files that are already in `stored` are never left out.
    """
    count, size = len(added), sum(added.values())
    parts: dict[bytes, Collection[bytes]] = {}
    if PATCH_QUOTA.share(count, size) <= 1:
        return parts
    new_files = {path: added[path] for path in added if not stored.get(path)}
    for name, files in _largest_first(PATCH_QUOTA, new_files, stored.folders):
        parts[name] = files
        count -= len(files)
        size -= sum(files.values())
        if PATCH_QUOTA.share(count, size) <= 1:
            break
    return parts


def _largest_first(
    quota: Quota, sizes: Mapping[bytes, int], existing_folders: Collection[bytes]
) -> list[tuple[bytes, dict[bytes, int]]]:
    """Groups files by their outermost folder that is not in `existing_folders`, and sorts the groups by size."""
    parts: dict[bytes, dict[bytes, int]] = defaultdict(dict)
    for path, size in sizes.items():
        end = path.find(b"/")
        while end >= 0 and path[:end] in existing_folders:
            end = path.find(b"/", end + 1)
        parts[path[: end + 1] or path][path] = size
    return sorted(parts.items(), key=lambda part: (-_share(quota, part[1]), part[0]))


def _share(quota: Quota, sizes: Mapping[bytes, int]) -> float:
    return quota.share(len(sizes), sum(sizes.values()))


def _describe_size(sizes: Mapping[bytes, int]) -> str:
    return f"{pluralize(len(sizes), 'file')}, {format_size(sum(sizes.values()))}"
