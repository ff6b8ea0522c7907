"""Lists the user's tree as it is: tracked and untracked files, nested repositories, nothing ignored."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from resolve.adapters.git.command import Git
from resolve.adapters.git.ignore import CACHE_MARKERS, IgnoreRules, is_cache
from resolve.adapters.git.index import Index
from resolve.adapters.git.objects import LINK, SUBMODULE, Entries, folders_of, read_blobs
from resolve.adapters.git.untrusted_tree import FileListing, open_beneath, walk
from resolve.core.changes import Reason
from resolve.core.credentials import is_credential
from resolve.core.errors import UsageError
from resolve.core.text import decode_escaped
from resolve.secret_scan import MAX_SCANNED_BYTES, holds_credential


class _ListedPath(NamedTuple):
    """A path as the disk spells it and as git does, and the mode that overrides the disk's.

    `is_in_own_repository` is false for a path inside an untracked nested repository.
    """

    path: bytes
    git_path: bytes
    mode: bytes | None
    is_tracked: bool
    is_in_own_repository: bool


class SourceTree:
    """The user's working tree. `root` must have no links in its path.

    `scratch` is an empty repository of ours, through which git reads the ignore files of a plain folder.
    """

    def __init__(self, root: Path, scratch: Git) -> None:
        self._root, self._scratch = root, scratch
        git = Git.users(self._root)
        answer = git.ask("rev-parse", "--is-inside-git-dir", "--show-prefix") or ""
        in_git_dir, _, self._prefix = answer.partition("\n")
        if in_git_dir == "true":
            raise UsageError(f"{root} is git's own folder, not a working tree", "Run in a checkout.")
        self._git = git if answer and not (self._prefix and is_ignored(git)) else None
        self._git_dirs = git_dirs(git)

    def listing(self, outside: Collection[Path], scan: bool = True) -> FileListing:
        """Lists the files. With `scan`, untracked files whose content is a credential are left out too."""
        skipped = [*(folder.resolve() for folder in outside), *self._git_dirs]
        names = list(self._list_paths(self._root, self._git, skipped))
        skipped_prefixes = prefixes_within(self._root, skipped)
        is_tracked = {name.path: name.is_tracked for name in names if not name.path.startswith(skipped_prefixes)}
        folders = folders_of(is_tracked)
        tracked_folders = folders_of(name.path for name in names if name.is_tracked and name.is_in_own_repository)

        def decide(path: bytes, is_folder: bool) -> bool | Reason:
            if path not in (folders if is_folder else is_tracked):
                return False
            is_known_to_git = path in tracked_folders if is_folder else is_tracked[path]
            if is_known_to_git:
                return True
            has_untracked_marker = any(is_tracked.get(path + b"/" + marker) is False for marker in CACHE_MARKERS)
            if has_untracked_marker or is_cache(path, is_folder):
                return "cache"
            return "credential" if is_credential(os.fsdecode(path), is_folder) else True

        listing = walk(self._root, decide)
        listing.modes = {name.path: name.mode for name in names if name.mode}
        listing.git_paths = {name.path: name.git_path for name in names if name.path != name.git_path}
        if scan:
            _leave_out_credentials(listing, self._root, (path for path, tracked in is_tracked.items() if not tracked))
        return listing

    def ignore_rules(self, paths: Iterable[bytes]) -> IgnoreRules:
        """Returns the rules in force at `paths`, including those of a `.gitignore` that ignores itself."""
        above = [self._prefix[:end] for end in (0, *(slash.end() for slash in re.finditer("/", self._prefix)))]
        folders = (above if self._git else above[-1:]) + sorted(
            f"{self._prefix}{os.fsdecode(folder)}/" for folder in folders_of(paths)
        )
        top = top_of(self._root, self._prefix)
        in_tree = ((folder, top / folder / ".gitignore") for folder in folders)
        files = [*self._outer_rules(), *((folder, file) for folder, file in in_tree if not os.path.islink(file))]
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

    def _list_paths(self, folder: Path, git: Git | None, skipped: list[Path]) -> Iterator[_ListedPath]:
        """Yields what git lists in `folder` and its nested repositories, without what lies in `skipped`.

        Git itself is kept out of `skipped`, which may hold trees that a model wrote.
        """
        top = top_of(folder, self._prefix) if git and folder == self._root else folder
        inside = [path for path in skipped if folder in path.parents]
        excludes = [b"--exclude=/" + re.escape(bytes(path.relative_to(top))) for path in inside]
        index = Index(git or self._scratch.on_tree(folder), "--others", "--exclude-standard", *excludes)
        skipped_prefixes = tuple(index.disk_path(prefix[:-1]) + b"/" for prefix in prefixes_within(folder, inside))
        for listed in (*index.untracked, *index.tracked):
            entry, git_path = index.tracked.get(listed), listed.rstrip(b"/")
            path = index.disk_path(git_path)
            if path.startswith(skipped_prefixes):
                continue
            yield _ListedPath(
                path, git_path, index.mode_of(git_path), is_tracked=entry is not None, is_in_own_repository=True
            )
            is_repository = entry.mode == SUBMODULE if entry else listed.endswith(b"/")
            if is_repository:
                for inner in self._list_nested(folder / os.fsdecode(path), skipped):
                    yield inner._replace(
                        path=(path + b"/" + inner.path).removeprefix(b"./"),
                        git_path=(git_path + b"/" + inner.git_path).removeprefix(b"./"),
                        is_in_own_repository=entry is not None and inner.is_in_own_repository,
                    )

    def _list_nested(self, folder: Path, skipped: list[Path]) -> Iterator[_ListedPath]:
        if folder.is_dir() and folder.resolve() == folder:
            git = Git.users(folder)
            is_own_top = git.ask("rev-parse", "--is-inside-work-tree", "--show-prefix") == "true\n"
            yield from self._list_paths(folder, git if is_own_top else None, skipped)


def prefixes_within(root: Path, folders: Iterable[Path]) -> tuple[bytes, ...]:
    """Returns those of `folders` that lie inside `root`, relative to it and with a final slash."""
    return tuple(bytes(folder.relative_to(root)) + b"/" for folder in folders if root in folder.parents)


def rules_within(git: Git, entries: Entries) -> IgnoreRules:
    """Returns the ignore rules of a stored tree's own files, for a tree that has no source folder."""
    name = b".gitignore"
    found = {
        path.removesuffix(name): entry.blob
        for path, entry in entries.items()
        if path.rpartition(b"/")[2] == name and entry.mode != LINK
    }
    folders = sorted(found)
    texts = read_blobs(git, [found[folder] for folder in folders], 1 << 20)
    files = [(os.fsdecode(folder), os.fsdecode(text or b"")) for folder, text in zip(folders, texts, strict=True)]
    return IgnoreRules("", files)


def is_ignored(git: Git) -> bool:
    """Tells whether the repository around `git.folder` ignores that folder."""
    return git.ask("check-ignore", "--quiet", ".") is not None


def git_dirs(git: Git) -> list[Path]:
    """Returns the folder, if any, where the repository keeps its own files. It need not be called `.git`."""
    found = git.ask("rev-parse", "--git-common-dir")
    return [(git.folder / found).resolve()] if found else []


def top_of(folder: Path, prefix: str) -> Path:
    """Returns the top of the repository in which `folder` has that prefix."""
    return folder.parents[prefix.count("/") - 1] if prefix else folder


def _leave_out_credentials(listing: FileListing, root: Path, untracked: Iterable[bytes]) -> None:
    """Moves the untracked files whose content is a credential to the listing's `left_out`."""
    for path in untracked:
        if listing.files.get(path) and _holds_credential(root, path):
            listing.forget(path)
            listing.left_out[path] = "credential"


def _holds_credential(root: Path, path: bytes) -> bool:
    with suppress(OSError):  # A file that cannot be read is listed as such when it is copied.
        mode, size, content = open_beneath(root, path)
        with content:
            return mode != LINK and holds_credential(decode_escaped(path), content.read(min(size, MAX_SCANNED_BYTES)))
    return False
