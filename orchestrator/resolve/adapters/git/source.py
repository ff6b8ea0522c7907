"""Lists the user's tree as it is: tracked and untracked files, nested repositories, nothing ignored."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from resolve.adapters.git.command import Git
from resolve.adapters.git.credentials import leave_out_credentials
from resolve.adapters.git.ignore import CACHE_MARKERS, IgnoreRules, is_cache
from resolve.adapters.git.index import Index
from resolve.adapters.git.objects import LINK, SUBMODULE, Entries, read_blobs
from resolve.adapters.git.trees import folders_of
from resolve.adapters.git.walk import Listing, walk
from resolve.core.changes import Reason
from resolve.core.credentials import is_credential
from resolve.core.errors import UsageError


class _Name(NamedTuple):
    """A path as the disk spells it and as git does, and the mode that overrides the disk's.

    It `is_vouched_for` if it lies outside any untracked nested repository.
    """

    path: bytes
    git_path: bytes
    mode: bytes | None
    is_tracked: bool
    is_vouched_for: bool


class Source:
    """`root` is a real path. Through `spare`, an empty repository of ours, git reads a plain folder's ignore files."""

    def __init__(self, root: Path, spare: Git) -> None:
        self._root, self._spare = root, spare
        git = Git.users(self._root)
        place = git.ask("rev-parse", "--is-inside-git-dir", "--show-prefix") or ""
        in_git_dir, _, self._prefix = place.partition("\n")
        if in_git_dir == "true":
            raise UsageError(f"{root} is git's own folder, not a working tree", "Run in a checkout.")
        self._git = git if place and not (self._prefix and is_ignored(git)) else None
        self._git_dirs = git_dirs(git)

    def listing(self, outside: Collection[Path], scan: bool = True) -> Listing:
        """Lists the files. With `scan`, untracked ones are left out as credentials for their content too."""
        skipped = [*(each.resolve() for each in outside), *self._git_dirs]
        names = list(self._names(self._root, self._git, skipped))
        kept_out = tuple(bytes(each.relative_to(self._root)) + b"/" for each in skipped if self._root in each.parents)
        is_tracked = {name.path: name.is_tracked for name in names if not name.path.startswith(kept_out)}
        folders = folders_of(is_tracked)
        vouched_for = folders_of(name.path for name in names if name.is_tracked and name.is_vouched_for)

        def wanted(path: bytes, is_folder: bool) -> bool | Reason:
            if path not in (folders if is_folder else is_tracked):
                return False
            if path in vouched_for if is_folder else is_tracked[path]:
                return True
            if is_cache(path, is_folder) or any(is_tracked.get(path + b"/" + each) is False for each in CACHE_MARKERS):
                return "cache"
            return "credential" if is_credential(os.fsdecode(path), is_folder) else True

        listing = walk(self._root, wanted)
        listing.modes = {name.path: name.mode for name in names if name.mode}
        listing.git_paths = {name.path: name.git_path for name in names if name.path != name.git_path}
        if scan:
            leave_out_credentials(listing, self._root, (path for path, tracked in is_tracked.items() if not tracked))
        return listing

    def ignore_rules(self, paths: Iterable[bytes]) -> IgnoreRules:
        """The rules in force at `paths`, also those of a `.gitignore` that ignores itself."""
        above = [self._prefix[:end] for end in (0, *(slash.end() for slash in re.finditer("/", self._prefix)))]
        folders = (above if self._git else above[-1:]) + sorted(
            f"{self._prefix}{os.fsdecode(folder)}/" for folder in folders_of(paths)
        )
        top = top_of(self._root, self._prefix)
        in_tree = ((folder, top / folder / ".gitignore") for folder in folders)
        files = [*self._outer_rules(), *(each for each in in_tree if not os.path.islink(each[1]))]
        texts = []
        for folder, file in files:
            with suppress(OSError):
                if file.is_file():
                    texts.append((folder, os.fsdecode(file.read_bytes())))
        return IgnoreRules(self._prefix, texts)

    def _outer_rules(self) -> Iterator[tuple[str, Path]]:
        if self._git:
            default = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")
            configured = self._git.ask("config", "--path", "core.excludesFile")
            yield "", top_of(self._root, self._prefix) / (configured or default)
            yield "", self._root / (self._git.ask("rev-parse", "--git-path", "info/exclude") or os.devnull)

    def _names(self, folder: Path, git: Git | None, skipped: list[Path]) -> Iterator[_Name]:
        """List what git names in `folder` and its nested repositories, less what lies in `skipped`.

        Git itself is kept out of `skipped`, which may hold trees that a model wrote.
        """
        top = top_of(folder, self._prefix) if git and folder == self._root else folder
        inside = [path for path in skipped if folder in path.parents]
        excludes = [b"--exclude=/" + re.escape(bytes(path.relative_to(top))) for path in inside]
        index = Index(git or self._spare.on_tree(folder), "--others", "--exclude-standard", *excludes)
        kept_out = tuple(index.disk_path(bytes(path.relative_to(folder))) + b"/" for path in inside)
        for listed in (*index.untracked, *index.tracked):
            entry, git_path = index.tracked.get(listed), listed.rstrip(b"/")
            if (path := index.disk_path(git_path)).startswith(kept_out):
                continue
            yield _Name(path, git_path, index.mode_of(git_path), is_tracked=entry is not None, is_vouched_for=True)
            if entry.mode == SUBMODULE if entry else listed.endswith(b"/"):
                for inner in self._nested(folder / os.fsdecode(path), skipped):
                    yield inner._replace(
                        path=(path + b"/" + inner.path).removeprefix(b"./"),
                        git_path=(git_path + b"/" + inner.git_path).removeprefix(b"./"),
                        is_vouched_for=entry is not None and inner.is_vouched_for,
                    )

    def _nested(self, folder: Path, skipped: list[Path]) -> Iterator[_Name]:
        if folder.is_dir() and folder.resolve() == folder:
            git = Git.users(folder)
            is_own_top = git.ask("rev-parse", "--is-inside-work-tree", "--show-prefix") == "true\n"
            yield from self._names(folder, git if is_own_top else None, skipped)


def rules_within(git: Git, entries: Entries) -> IgnoreRules:
    """For a tree that has no source: those of its own files."""
    name = b".gitignore"
    found = {
        path.removesuffix(name): entry.blob
        for path, entry in entries.items()
        if path.rpartition(b"/")[2] == name and entry.mode != LINK
    }
    folders = sorted(found)
    texts = read_blobs(git, [found[each] for each in folders], 1 << 20)
    return IgnoreRules("", [(os.fsdecode(a), os.fsdecode(b or b"")) for a, b in zip(folders, texts, strict=True)])


def is_ignored(git: Git) -> bool:
    """Whether the repository around `git.folder` ignores it."""
    return git.ask("check-ignore", "--quiet", ".") is not None


def git_dirs(git: Git) -> list[Path]:
    """Where the repository keeps its own files, which need not be called `.git`."""
    found = git.ask("rev-parse", "--git-common-dir")
    return [(git.folder / found).resolve()] if found else []


def top_of(folder: Path, prefix: str) -> Path:
    return folder.parents[prefix.count("/") - 1] if prefix else folder
