"""Runs a sandbox in a volume, for engines that cannot mount our folders, and copies its changes back.

When the copies are written on the host, no link is followed and nothing lands outside the sandbox's folder.
"""

import asyncio
import os
import secrets
import shutil
import stat
import tarfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import IO

from resolve.adapters.docker.volume_listing import (
    PRELUDE,
    REQUIRED_PROGRAMS,
    SCRIPT_TIMEOUT,
    FileStatus,
    VolumeListing,
    shell_quote,
)
from resolve.adapters.git.ignore import CACHE_MARKERS, is_cache
from resolve.adapters.git.untrusted_tree import REAL_FOLDER
from resolve.core.command_output import OnBytes, Output
from resolve.core.errors import SandboxError, SandboxLostError, StorageError
from resolve.core.ports import KEEP_BYTES, Sandbox, Terminal
from resolve.core.sizes import MAX_FILE_BYTES
from resolve.core.text import decode_escaped

MAX_BYTES_AT_ONCE = 2 << 30
_BATCH_BYTES, _BATCH_NAME_BYTES = 16 << 20, 64 << 10
_MAX_TRIES = 4
# Skipping a cache costs `find` one more test of every path, which pays off only for large ones.
_MIN_SKIPPED_CACHE_ENTRIES, _MAX_SKIPPED_CACHES = 100, 50


def pack_workspace(folder: Path, owner: tuple[int, int], archive: IO[bytes]) -> None:
    """Writes an archive that, unpacked at `/`, becomes a `/workspace` that all can read and `owner` can write."""

    def set_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid = owner
        member.uname = member.gname = ""
        member.mode = 0o755 if member.mode & stat.S_IXUSR else 0o644
        return member

    with tarfile.open(fileobj=archive, mode="w", format=tarfile.GNU_FORMAT) as tar:
        tar.add(folder, "workspace", filter=set_owner)
    archive.seek(0)


class VolumeSandbox:
    """A sandbox whose volume was filled from `folder`. Call `start` before any script can change either."""

    def __init__(self, sandbox: Sandbox, folder: Path, writable: bool) -> None:
        self._sandbox, self._folder, self._writable = sandbox, folder, writable
        self._listing = VolumeListing(sandbox)
        self._original: set[bytes] = set()
        self._copied: dict[bytes, FileStatus] = {}  # what the host folder has a copy of
        self._unstable: set[bytes] = set()
        self._skipped: set[bytes] = set()
        self._lock = asyncio.Lock()

    async def start(self, image: str) -> None:
        """Takes the first listing, or closes the sandbox and raises if the image lacks the programs for that."""
        if not self._writable:
            return
        try:
            if not await self._listing.refresh((), ()):
                programs = " ".join(REQUIRED_PROGRAMS)
                find_missing = f'for name in {programs}; do command -v $name >/dev/null || echo "no $name"; done'
                output = (
                    await self.run(PRELUDE + find_missing, SCRIPT_TIMEOUT, quick=True)
                ).text() or "it cannot list its files"
                raise SandboxError(
                    f"The image {image} cannot work in a volume: {output}",
                    f"Use an image that has GNU's or BusyBox's {', '.join(REQUIRED_PROGRAMS)}.",
                )
        except BaseException:
            await self.close()
            raise
        self._copied = dict(self._listing.entries)
        self._original = set(self._copied)
        self._unstable = {path for path, status in self._copied.items() if not self._listing.is_stable(status)}

    async def run(
        self,
        script: str,
        timeout: float,
        *,
        stdin: bytes = b"",
        keep: int = KEEP_BYTES,
        quick: bool = False,
        on_bytes: OnBytes | None = None,
    ) -> Output:
        return await self._sandbox.run(script, timeout, stdin=stdin, keep=keep, quick=quick, on_bytes=on_bytes)

    async def terminal(self, term: str, columns: int, rows: int) -> Terminal:
        return await self._sandbox.terminal(term, columns, rows)

    async def close(self) -> None:
        await self._sandbox.close()

    async def write_back(self, caches: bool = False) -> None:
        """Copies the volume's changes to the host folder.

        A background process can spoil a try. If no try succeeds, the sandbox is closed rather than trusted in part.
        """
        async with self._lock:
            for _ in range(_MAX_TRIES):
                if not self._writable or await self._try_writing_back(caches):
                    return
        await self.close()
        raise SandboxLostError(command_had_begun=True)

    async def _try_writing_back(self, caches: bool) -> bool:
        if not await self._listing.refresh(self._skipped, CACHE_MARKERS):
            return False
        wanted, cached = self._split_caches(caches)
        if not self._skipped <= cached.keys():  # a skipped folder is no longer a cache, and must be listed
            self._skipped &= cached.keys()
            return False
        room = _MAX_SKIPPED_CACHES - len(self._skipped)
        self._skipped |= {folder for folder, count in cached.most_common(room) if count >= _MIN_SKIPPED_CACHE_ENTRIES}
        changed = await asyncio.to_thread(self._sync_structure, wanted)
        for batch in _batches(changed):
            contents = await self._read_contents(batch)
            if contents is None:
                return False
            await asyncio.to_thread(self._write_contents, batch, contents)
        return True

    def _split_caches(self, caches: bool) -> tuple[dict[bytes, FileStatus], Counter[bytes]]:
        """Returns the entries to copy to the host, and the number in each cache.

        Of a cache, only its markers are copied.
        """
        entries, wanted, cached = self._listing.entries, {}, Counter[bytes]()
        cache_of = {b"": b""}
        for path, status in entries.items():
            parent, _, name = path.rpartition(b"/")
            if parent not in cache_of or not is_valid_name(name) or path.startswith(b"/"):
                continue
            cache, is_folder = cache_of[parent], stat.S_ISDIR(status.mode)
            if cache and not (parent == cache and name in CACHE_MARKERS):
                cached[cache] += 1
            else:
                wanted[path] = status
            if is_folder and not (cache or caches) and self._is_cache(path):
                cache, cached[path] = path, 0
            if is_folder:
                cache_of[path] = cache
        return wanted, cached

    def _is_cache(self, folder: bytes) -> bool:
        marked = any(folder + b"/" + marker in self._listing.entries for marker in CACHE_MARKERS)
        return folder not in self._original and (marked or is_cache(folder, True))

    def _sync_structure(self, wanted: dict[bytes, FileStatus]) -> dict[bytes, FileStatus]:
        """Removes what is gone and makes new folders. Returns the files and links whose content must be read."""
        for path in sorted(self._copied, reverse=True):
            if path not in wanted or stat.S_ISDIR(wanted[path].mode) != stat.S_ISDIR(self._copied[path].mode):
                remove_copy(self._folder, path)
                del self._copied[path]
        stale = [path for path, status in wanted.items() if status != self._copied.get(path) or path in self._unstable]
        for path in stale:
            if not _has_content(wanted[path]):
                if path not in self._copied or not stat.S_ISDIR(wanted[path].mode):
                    write_copy(self._folder, path, wanted[path].mode, b"")
                self._mark_copied(path, wanted[path])
        return self._within_budget({path: wanted[path] for path in stale if _has_content(wanted[path])})

    def _within_budget(self, files: dict[bytes, FileStatus]) -> dict[bytes, FileStatus]:
        """Returns the files that fit one copy: the checkpoint's own first, then the smallest.

        Marks the rest as too large.
        """
        chosen, room = {}, MAX_BYTES_AT_ONCE
        for path, status in sorted(files.items(), key=lambda file: (file[0] not in self._original, file[1].size)):
            if status.size <= min(room, MAX_FILE_BYTES):
                chosen[path], room = status, room - status.size
            else:
                write_copy(self._folder, path, stat.S_IFREG, None)
                self._copied[path] = status
                self._unstable.add(path)
        return chosen

    async def _read_contents(self, batch: dict[bytes, FileStatus]) -> list[bytes] | None:
        """Returns each file's content or link's target, or None if one has since gone or changed its kind."""
        mark = secrets.token_hex(16)
        script = f"rm -f $at.mark && printf {mark} >$at.mark"
        for is_link, paths in groupby(batch, lambda path: stat.S_ISLNK(batch[path].mode)):
            names = [shell_quote(b"./" + path) for path in paths]
            if is_link:
                script += "".join(f" && readlink -n {name} && printf {mark}" for name in names)
            else:
                script += " && cat" + "".join(f" {name} $at.mark" for name in names)
        keep = sum(status.size + len(mark) for status in batch.values()) + _BATCH_BYTES
        output = await self.run(PRELUDE + script, SCRIPT_TIMEOUT, keep=keep, quick=True)
        contents = output.data.split(mark.encode())[:-1]
        return contents if output.exit_code == 0 and not output.skipped and len(contents) == len(batch) else None

    def _write_contents(self, batch: dict[bytes, FileStatus], contents: list[bytes]) -> None:
        for (path, status), content in zip(batch.items(), contents, strict=True):
            write_copy(self._folder, path, status.mode, content)
            self._mark_copied(path, status)

    def _mark_copied(self, path: bytes, status: FileStatus) -> None:
        self._copied[path] = status
        if self._listing.is_stable(status):
            self._unstable.discard(path)
        else:
            self._unstable.add(path)


def _has_content(status: FileStatus) -> bool:
    return stat.S_ISREG(status.mode) or stat.S_ISLNK(status.mode)


def _batches(files: dict[bytes, FileStatus]) -> Iterator[dict[bytes, FileStatus]]:
    """Splits files into batches that each fit in memory and on one command line."""
    batch: dict[bytes, FileStatus] = {}
    size = name_size = 0
    for path, status in files.items():
        if batch and (size + status.size > _BATCH_BYTES or name_size > _BATCH_NAME_BYTES):
            yield batch
            batch, size, name_size = {}, 0, 0
        batch[path] = status
        size += status.size
        name_size += len(path) + 48
    if batch:
        yield batch


def is_valid_name(name: bytes) -> bool:
    return name not in (b"", b".", b"..") and b"\0" not in name


def remove_copy(root: Path, path: bytes) -> None:
    with _open_parent(root, path) as (parent, name):
        _remove_entry(parent, name)


def write_copy(root: Path, path: bytes, mode: int, content: bytes | None) -> None:
    """Replaces whatever is at a path. With no `content`, it writes a sparse file that a snapshot finds too large.

    Any special file becomes a pipe, so that a snapshot reports it.
    """
    with _open_parent(root, path) as (parent, name):
        _remove_entry(parent, name)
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


def _remove_entry(parent: int, name: bytes) -> None:
    with suppress(FileNotFoundError):
        if stat.S_ISDIR(os.lstat(name, dir_fd=parent).st_mode):
            shutil.rmtree(os.fsdecode(name), dir_fd=parent)
        else:
            os.unlink(name, dir_fd=parent)


@contextmanager
def _open_parent(root: Path, path: bytes) -> Iterator[tuple[int, bytes]]:
    """Yields a descriptor of the path's folder, opened without following links, and the path's last name."""
    names = path.split(b"/")
    *folders, name = names
    try:
        if not all(map(is_valid_name, names)):
            raise OSError("it is not a path inside the workspace")
        parent = os.open(root, REAL_FOLDER)
        try:
            for folder in folders:
                outer, parent = parent, os.open(folder, REAL_FOLDER, dir_fd=parent)
                os.close(outer)
            yield parent, name
        finally:
            os.close(parent)
    except OSError as error:
        cause = f"Cannot copy {decode_escaped(path[:200])} out of the sandbox: {error.strerror or error}"
        raise StorageError(cause, f"Check that {root.parent} has room, and can hold that name.") from error
