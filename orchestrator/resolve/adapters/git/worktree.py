"""Snapshots a folder that a model writes to. Host git never looks at it: only `walk` and `reading` do."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from resolve.adapters.git.base import Base
from resolve.adapters.git.ignore import CACHE_MARKERS
from resolve.adapters.git.objects import Entry, LooseWriter
from resolve.adapters.git.quotas import excess
from resolve.adapters.git.reading import entry_at, put_files
from resolve.adapters.git.trees import Tree
from resolve.adapters.git.walk import Survey, shown
from resolve.core.changes import LeftOut, Reason, Snapshot
from resolve.core.lost_work import LOST_REASONS
from resolve.core.text import decode_escaped, encode_escaped


class GitWorkTree:
    """Of a `folder` that holds `start`, and that nothing writes to yet.

    Paths of `start` and of the base are kept whatever the ignore rules say, as git keeps tracked files. `built` ones
    never are, and nor is anything in the place of a file of the user's that was `withheld` from the sandbox.
    """

    def __init__(
        self,
        writer: LooseWriter,
        folder: Path,
        start: Tree,
        base: Base,
        built: Iterable[str],
        withheld: Iterable[LeftOut],
    ) -> None:
        self._writer, self._folder, self._start, self._tree = writer, folder, start, start
        self._base, self._rules, self._built = base.tree, base.rules, {path.encode() for path in built}
        self._withheld = {encode_escaped(file.path).removesuffix(b"/"): file.why for file in withheld}
        self._reasons: dict[tuple[bytes, bool], Reason | None] = {}
        self._survey = Survey(folder, self._wanted)
        self._files = self._survey.listing.files
        self._added: dict[bytes, int] = {}  # the size of each file that the base lacks
        self._doubtful: set[bytes] = set()  # where the folder may differ from `_tree`
        self._shown: tuple[dict[bytes, Reason], tuple[LeftOut, ...]] = {}, ()
        self._look()
        # What git was asked for may not be what the disk made of it, as where names that differ in case are one.
        self._doubtful = self._files.keys() ^ {path for path, _ in start.files()}

    def snapshot(self, written: str | None = None) -> Snapshot:
        if not (written and self._is_all_that_changed(written.encode())):
            self._look()
        left_out, waiting = dict(self._survey.listing.left_out), set[bytes]()
        for name, files in excess(self._added, self._tree).items():
            left_out[name] = "too large"
            waiting.update(files)
        changed = {path for path in self._doubtful - waiting if self._differs(path)}
        changes: dict[bytes, Entry | None] = dict.fromkeys(self._gone(changed))
        changes |= put_files(self._writer, self._folder, changed & self._files.keys(), left_out)
        self._tree = self._tree.changed(self._writer, changes)
        self._doubtful = waiting | (changed - changes.keys())
        cleared: tuple[str, ...] = ()
        if left_out != self._shown[0]:  # there may be a cache in every folder
            earlier = self._shown[0].items()
            cleared = tuple(
                decode_escaped(path) for path, why in earlier if why in LOST_REASONS and path not in left_out
            )
            self._shown = left_out, shown(left_out)
        return Snapshot(self._tree.id, self._shown[1], cleared)

    def _look(self, along: bytes | None = None) -> None:
        self._doubtful |= (moved := self._survey.look(along))
        for path in moved:
            if path in self._files and not self._base.get(path):
                self._added[path] = self._files[path]
            else:
                self._added.pop(path, None)

    def _is_all_that_changed(self, path: bytes) -> bool:
        """As far as its own folders show. Writing to a link, or to a file with two names, changes another path."""
        self._look(along=path)
        if path not in self._files or any(map(self._differs, self._doubtful - {path})):
            return False
        try:
            status = os.lstat(os.path.join(os.fsencode(self._folder), path))
        except OSError:
            return False
        return stat.S_ISREG(status.st_mode) and status.st_nlink == 1

    def _differs(self, path: bytes) -> bool:
        entry, is_there = self._tree.get(path), path in self._files
        return entry != entry_at(self._folder, path) if entry and is_there else bool(entry) or is_there

    def _gone(self, paths: set[bytes]) -> list[bytes]:
        """A file that cannot be taken, or whose folder cannot be read, is not counted as deleted."""
        if not (missing := [path for path in paths if path not in self._files]):
            return []
        left_out = self._survey.listing.left_out
        unseen = tuple(path for path, why in left_out.items() if why == "unreadable" and path.endswith(b"/"))
        return [path for path in missing if path not in left_out and not path.startswith(unseen)]

    def _wanted(self, path: bytes, is_folder: bool) -> bool | Reason:
        start, base = self._start, self._base
        if (path in start.folders or path in base.folders) if is_folder else (start.get(path) or base.get(path)):
            return True
        if path in self._built:
            return False
        if path in self._withheld:
            return self._withheld[path]
        if is_folder and self._is_marked_as_cache(path):
            return "cache"
        return self._reason(path, is_folder) or True

    def _reason(self, path: bytes, is_folder: bool) -> Reason | None:
        if (path, is_folder) not in self._reasons:
            parent = path.rpartition(b"/")[0]
            inherited = self._reason(parent, True) if parent else None
            self._reasons[path, is_folder] = inherited or self._rules.reason(path, is_folder)
        return self._reasons[path, is_folder]

    def _is_marked_as_cache(self, folder: bytes) -> bool:
        return any(os.path.lexists(os.path.join(os.fsencode(self._folder), folder, each)) for each in CACHE_MARKERS)
