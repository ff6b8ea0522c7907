"""A sandbox whose workspace is a volume, for engines that cannot mount our folders."""

import asyncio
import secrets
import stat
import tarfile
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import IO

from resolve.adapters.docker import mirror
from resolve.adapters.docker.listing import PRELUDE, PROGRAMS, SECONDS, Listing, Status, quoted
from resolve.adapters.git.ignore import CACHE_MARKERS, is_cache
from resolve.core.errors import SandboxError, SandboxLostError
from resolve.core.output import Output
from resolve.core.ports import KEEP_BYTES, Sandbox, Terminal
from resolve.core.sizes import MAX_FILE_BYTES

MAX_BYTES_AT_ONCE = 2 << 30
_BATCH_BYTES, _BATCH_NAME_BYTES = 16 << 20, 64 << 10
_TRIES = 4
# Passing over a cache costs `find` one more test of every path, which only large ones repay.
_LARGE_CACHE, _MAX_CACHES = 100, 50


def pack(folder: Path, owner: tuple[int, int], archive: IO[bytes]) -> None:
    """Write the archive that, unpacked at `/`, becomes a `/workspace` that all can read and `owner` can write."""

    def owned(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid = owner
        member.uname = member.gname = ""
        member.mode = 0o755 if member.mode & stat.S_IXUSR else 0o644
        return member

    with tarfile.open(fileobj=archive, mode="w", format=tarfile.GNU_FORMAT) as tar:
        tar.add(folder, "workspace", filter=owned)
    archive.seek(0)


class VolumeSandbox:
    """`folder` is what the volume was filled from. Call `begin` before any script can change either."""

    def __init__(self, sandbox: Sandbox, folder: Path, writable: bool) -> None:
        self._sandbox, self._folder, self._writable = sandbox, folder, writable
        self._listing = Listing(sandbox)
        self._original: set[bytes] = set()
        self._held: dict[bytes, Status] = {}  # what the folder has a copy of
        self._doubtful: set[bytes] = set()
        self._passed_over: set[bytes] = set()
        self._turn = asyncio.Lock()

    async def begin(self, image: str) -> None:
        if not self._writable:
            return
        try:
            if not await self._listing.refresh((), ()):
                lacking = f'for name in {" ".join(PROGRAMS)}; do command -v $name >/dev/null || echo "no $name"; done'
                said = (await self.run(PRELUDE + lacking, SECONDS, quick=True)).text() or "it cannot list its files"
                raise SandboxError(
                    f"The image {image} cannot work in a volume: {said}",
                    f"Use an image that has GNU's or BusyBox's {', '.join(PROGRAMS)}.",
                )
        except BaseException:
            await self.close()
            raise
        self._held = dict(self._listing.entries)
        self._original = set(self._held)
        self._doubtful = {path for path, status in self._held.items() if not self._listing.is_settled(status)}

    async def run(
        self, script: str, timeout: float, *, stdin: bytes = b"", keep: int = KEEP_BYTES, quick: bool = False
    ) -> Output:
        return await self._sandbox.run(script, timeout, stdin=stdin, keep=keep, quick=quick)

    async def terminal(self, term: str, columns: int, rows: int) -> Terminal:
        return await self._sandbox.terminal(term, columns, rows)

    async def close(self) -> None:
        await self._sandbox.close()

    async def write_back(self, caches: bool = False) -> None:
        """A background process can spoil a try. If none succeeds, the sandbox is given up rather than half believed."""
        async with self._turn:
            for _ in range(_TRIES):
                if not self._writable or await self._try_writing_back(caches):
                    return
        await self.close()
        raise SandboxLostError(command_had_begun=True)

    async def _try_writing_back(self, caches: bool) -> bool:
        if not await self._listing.refresh(self._passed_over, CACHE_MARKERS):
            return False
        wanted, cached = self._sort_out(caches)
        if not self._passed_over <= cached.keys():  # one is a cache no more, and was not listed
            self._passed_over &= cached.keys()
            return False
        room = _MAX_CACHES - len(self._passed_over)
        self._passed_over |= {folder for folder, count in cached.most_common(room) if count >= _LARGE_CACHE}
        changed = await asyncio.to_thread(self._reshape, wanted)
        for batch in _batches(changed):
            contents = await self._read(batch)
            if contents is None:
                return False
            await asyncio.to_thread(self._store, batch, contents)
        return True

    def _sort_out(self, caches: bool) -> tuple[dict[bytes, Status], Counter[bytes]]:
        """What belongs on the host, and how many entries each cache holds. A cache comes with its markers only."""
        entries, wanted, cached = self._listing.entries, {}, Counter[bytes]()
        cache_of = {b"": b""}
        for path, status in entries.items():
            parent, _, name = path.rpartition(b"/")
            if parent not in cache_of or not mirror.is_name(name) or path.startswith(b"/"):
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

    def _reshape(self, wanted: dict[bytes, Status]) -> dict[bytes, Status]:
        """Remove what is gone, and make new folders. Gives the files and links that have to be read."""
        for path in sorted(self._held, reverse=True):
            if path not in wanted or stat.S_ISDIR(wanted[path].mode) != stat.S_ISDIR(self._held[path].mode):
                mirror.remove(self._folder, path)
                del self._held[path]
        stale = [path for path, status in wanted.items() if status != self._held.get(path) or path in self._doubtful]
        for path in stale:
            if not _has_content(wanted[path]):
                if path not in self._held or not stat.S_ISDIR(wanted[path].mode):
                    mirror.put(self._folder, path, wanted[path].mode, b"")
                self._hold(path, wanted[path])
        return self._affordable({path: wanted[path] for path in stale if _has_content(wanted[path])})

    def _affordable(self, files: dict[bytes, Status]) -> dict[bytes, Status]:
        """The checkpoint's own files come first, and then the small ones. The rest are marked as too large."""
        chosen, room = {}, MAX_BYTES_AT_ONCE
        for path, status in sorted(files.items(), key=lambda file: (file[0] not in self._original, file[1].size)):
            if status.size <= min(room, MAX_FILE_BYTES):
                chosen[path], room = status, room - status.size
            else:
                mirror.put(self._folder, path, stat.S_IFREG, None)
                self._held[path] = status
                self._doubtful.add(path)
        return chosen

    async def _read(self, batch: dict[bytes, Status]) -> list[bytes] | None:
        """The content of each file and the target of each link, or None if one went or changed its kind meanwhile."""
        mark = secrets.token_hex(16)
        script = f"rm -f $at.mark && printf {mark} >$at.mark"
        for is_link, paths in groupby(batch, lambda path: stat.S_ISLNK(batch[path].mode)):
            names = [quoted(b"./" + path) for path in paths]
            if is_link:
                script += "".join(f" && readlink -n {name} && printf {mark}" for name in names)
            else:
                script += " && cat" + "".join(f" {name} $at.mark" for name in names)
        keep = sum(status.size + len(mark) for status in batch.values()) + _BATCH_BYTES
        output = await self.run(PRELUDE + script, SECONDS, keep=keep, quick=True)
        contents = output.data.split(mark.encode())[:-1]
        return contents if output.exit_code == 0 and not output.skipped and len(contents) == len(batch) else None

    def _store(self, batch: dict[bytes, Status], contents: list[bytes]) -> None:
        for (path, status), content in zip(batch.items(), contents, strict=True):
            mirror.put(self._folder, path, status.mode, content)
            self._hold(path, status)

    def _hold(self, path: bytes, status: Status) -> None:
        self._held[path] = status
        (self._doubtful.discard if self._listing.is_settled(status) else self._doubtful.add)(path)


def _has_content(status: Status) -> bool:
    return stat.S_ISREG(status.mode) or stat.S_ISLNK(status.mode)


def _batches(files: dict[bytes, Status]) -> Iterator[dict[bytes, Status]]:
    """Each fits in memory, and on one command line."""
    batch: dict[bytes, Status] = {}
    size = name_size = 0
    for path, status in files.items():
        if batch and (size + status.size > _BATCH_BYTES or name_size > _BATCH_NAME_BYTES):
            yield batch
            batch, size, name_size = {}, 0, 0
        batch[path], size, name_size = status, size + status.size, name_size + len(path) + 48
    if batch:
        yield batch
