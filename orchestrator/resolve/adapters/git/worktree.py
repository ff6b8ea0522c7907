"""Checks a checkpoint out into a folder that a model writes to, and takes snapshots of that folder.

Once the model can write to it, the host's git never looks at it. Only the functions of `untrusted_tree` do.
"""

import os
import re
import shutil
import stat
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from resolve.adapters.git.base_tree import BaseCheckpoint
from resolve.adapters.git.command import Git
from resolve.adapters.git.ignore import CACHE_MARKERS
from resolve.adapters.git.objects import GitTree, LooseWriter, TreeEntry, folders_of
from resolve.adapters.git.untrusted_tree import TreeScanner, entry_at, excess_files, left_out_records, store_files
from resolve.core.changes import LOST_REASONS, LeftOut, Reason, Snapshot
from resolve.core.text import decode_escaped, encode_escaped


class GitWorkTree:
    """Takes snapshots of `folder`, which must hold `start` and must not be written to until this is constructed.

    Paths of `start` and of the base are stored whatever the ignore rules say, as git does with tracked files. `built`
    paths are never stored, nor is anything in the place of a user's file that was `withheld` from the sandbox. Nor
    are the user's `included` files, or a file in the place of a folder that holds them.
    """

    def __init__(
        self,
        writer: LooseWriter,
        folder: Path,
        start: GitTree,
        base: BaseCheckpoint,
        built: Iterable[str],
        withheld: Iterable[LeftOut],
        included: Collection[bytes],
    ) -> None:
        self._writer, self._folder, self._start, self._tree = writer, folder, start, start
        self._base, self._rules, self._built = base.tree, base.rules, {*map(encode_escaped, built), *included}
        self._folders_of_included = folders_of(included)
        self._withheld = {encode_escaped(file.path).removesuffix(b"/"): file.why for file in withheld}
        self._ignore_reasons: dict[tuple[bytes, bool], Reason | None] = {}
        self._scanner = TreeScanner(folder, self._decide)
        self._files = self._scanner.listing.files
        self._added: dict[bytes, int] = {}  # the size of each file that the base lacks
        self._maybe_changed: set[bytes] = set()  # where the folder may differ from `_tree`
        self._reported: tuple[dict[bytes, Reason], tuple[LeftOut, ...]] = {}, ()
        self._scan()
        # The disk may not hold what git was asked to write, as when two names differ only in case.
        self._maybe_changed = self._files.keys() ^ {path for path, _ in start.files()}

    def snapshot(self, written: str | None = None) -> Snapshot:
        if not (written and self._is_only_change(written.encode())):
            self._scan()
        left_out, postponed = dict(self._scanner.listing.left_out), set[bytes]()
        for name, files in excess_files(self._added, self._tree).items():
            left_out[name] = "too large"
            postponed.update(files)
        changed = {path for path in self._maybe_changed - postponed if self._differs(path)}
        changes: dict[bytes, TreeEntry | None] = dict.fromkeys(self._deleted_paths(changed))
        changes |= store_files(self._writer, self._folder, changed & self._files.keys(), left_out)
        self._tree = self._tree.with_changes(self._writer, changes)
        self._maybe_changed = postponed | (changed - changes.keys())
        cleared: tuple[str, ...] = ()
        if left_out != self._reported[0]:  # converting is slow, since there may be a cache in every folder
            earlier = self._reported[0].items()
            cleared = tuple(
                decode_escaped(path) for path, why in earlier if why in LOST_REASONS and path not in left_out
            )
            self._reported = left_out, left_out_records(left_out)
        return Snapshot(self._tree.id, self._reported[1], cleared)

    def _scan(self, along: bytes | None = None) -> None:
        changed = self._scanner.scan(along)
        self._maybe_changed |= changed
        for path in changed:
            if path in self._files and not self._base.get(path):
                self._added[path] = self._files[path]
            else:
                self._added.pop(path, None)

    def _is_only_change(self, path: bytes) -> bool:
        """Tells whether only `path` changed, as far as the folders above it show.

        Writing to a link, or to a file with two names, changes another path too.
        """
        self._scan(along=path)
        if path not in self._files or any(map(self._differs, self._maybe_changed - {path})):
            return False
        try:
            status = os.lstat(os.path.join(os.fsencode(self._folder), path))
        except OSError:
            return False
        return stat.S_ISREG(status.st_mode) and status.st_nlink == 1

    def _differs(self, path: bytes) -> bool:
        entry, is_there = self._tree.get(path), path in self._files
        return entry != entry_at(self._folder, path) if entry and is_there else bool(entry) or is_there

    def _deleted_paths(self, paths: set[bytes]) -> list[bytes]:
        """Returns those of `paths` that are gone. One that is left out, or in an unreadable folder, does not count."""
        missing = [path for path in paths if path not in self._files]
        if not missing:
            return []
        left_out = self._scanner.listing.left_out
        unseen = tuple(path for path, why in left_out.items() if why == "unreadable" and path.endswith(b"/"))
        return [path for path in missing if path not in left_out and not path.startswith(unseen)]

    def _decide(self, path: bytes, is_folder: bool) -> bool | Reason:
        if is_folder:
            is_stored = path in self._start.folders or path in self._base.folders
        else:
            is_stored = bool(self._start.get(path) or self._base.get(path))
        if is_stored:
            return True
        if path in self._built:
            return False
        if path in self._folders_of_included and not is_folder:
            return "ignored"
        if path in self._withheld:
            return self._withheld[path]
        if is_folder and self._is_marked_as_cache(path):
            return "cache"
        return self._ignore_reason(path, is_folder) or True

    def _ignore_reason(self, path: bytes, is_folder: bool) -> Reason | None:
        if (path, is_folder) not in self._ignore_reasons:
            parent = path.rpartition(b"/")[0]
            inherited = self._ignore_reason(parent, True) if parent else None
            self._ignore_reasons[path, is_folder] = inherited or self._rules.reason(path, is_folder)
        return self._ignore_reasons[path, is_folder]

    def _is_marked_as_cache(self, folder: bytes) -> bool:
        return any(os.path.lexists(os.path.join(os.fsencode(self._folder), folder, marker)) for marker in CACHE_MARKERS)


def restore_checkpoint(git: Git, base: BaseCheckpoint, checkpoint: str, folder: Path) -> None:
    """Writes a checkpoint into a new folder. Its `.git` is a copy, never a link, because a model may write to it."""
    _copy_folder(base.git.folder, folder / ".git")
    git = git.on_tree(folder).using(GIT_INDEX_FILE=folder / ".git/index")
    git("read-tree", "--reset", "-u", checkpoint)
    if checkpoint != base.id:
        git("read-tree", "--reset", base.id)


def _copy_folder(source: Path, target: Path) -> None:
    """Copies a folder. Unlike `shutil.copytree`, it stops at the first error and keeps that error's errno."""
    target.mkdir(parents=True)
    for child in source.iterdir():
        if child.is_dir():
            _copy_folder(child, target / child.name)
        else:
            shutil.copy2(child, target / child.name)


def add_files(folder: Path, files: Mapping[str, bytes]) -> set[str]:
    """Writes extra files into a checked-out folder, and returns the top-level names that this created.

    A top-level name that already exists may be a link, so nothing is written beneath it.
    """
    top_names = {path.partition("/")[0] for path in files}
    new_names = {name for name in top_names if not os.path.lexists(folder / name)}
    for path, data in files.items():
        if path.partition("/")[0] in new_names and ".." not in path.split("/"):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
            (folder / path).chmod(0o755 if data.startswith(b"#!") else 0o644)
    hide_from_git(folder, (name.encode() for name in new_names))
    return new_names


def hide_from_git(folder: Path, paths: Iterable[bytes]) -> None:
    """Keeps paths out of `git status` in a checked-out folder."""
    with (folder / ".git/info/exclude").open("ab") as excludes:
        excludes.writelines(b"/%s\n" % re.escape(path) for path in paths if b"\n" not in path)


def change_owner(folder: Path, owner: tuple[int, int]) -> None:
    if owner[0] == os.getuid():
        return
    os.chown(folder, *owner)
    for _, folders, files, descriptor in os.fwalk(folder):
        for name in folders + files:
            os.chown(name, *owner, dir_fd=descriptor, follow_symlinks=False)
