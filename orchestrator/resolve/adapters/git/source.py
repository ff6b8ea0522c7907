"""Lists the user's tree as it is: tracked and untracked files, nested repositories, nothing ignored."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from resolve.adapters.git.command import Git, fields
from resolve.adapters.git.credentials import leave_out_credentials
from resolve.adapters.git.ignore import CACHE_MARKERS, IgnoreRules, is_cache
from resolve.adapters.git.objects import LINK, Entries, read_blobs
from resolve.adapters.git.trees import folders_of
from resolve.adapters.git.walk import Listing, walk
from resolve.core.changes import Reason
from resolve.core.credential_files import is_credential
from resolve.core.errors import UsageError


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
        is_tracked = {path: tracked for path, tracked, _ in names if not path.startswith(kept_out)}
        folders = folders_of(is_tracked)
        vouched_for = folders_of(path for path, tracked, by_top in names if tracked and by_top)

        def wanted(path: bytes, is_folder: bool) -> bool | Reason:
            if path not in (folders if is_folder else is_tracked):
                return False
            if path in vouched_for if is_folder else is_tracked[path]:
                return True
            if is_cache(path, is_folder) or any(is_tracked.get(path + b"/" + each) is False for each in CACHE_MARKERS):
                return "cache"
            return "credential" if is_credential(os.fsdecode(path), is_folder) else True

        listing = walk(self._root, wanted)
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

    def _names(self, folder: Path, git: Git | None, skipped: list[Path]) -> Iterator[tuple[bytes, bool, bool]]:
        """Each path, whether a repository tracks it, and whether it lies outside any untracked nested repository.

        Git itself is kept out of `skipped`, which may hold trees that a model wrote.
        """
        top = top_of(folder, self._prefix) if git and folder == self._root else folder
        inside = (os.fsencode(each.relative_to(top)) for each in skipped if folder in each.parents)
        excludes = [b"--exclude=/" + re.escape(path) for path in inside]
        lister = git or self._spare.on_tree(folder)
        for line in fields(lister("ls-files", "-zt", "--stage", "--others", "--exclude-standard", *excludes)):
            tracked = not line.startswith(b"?")
            path = (line.partition(b"\t")[2] if tracked else line[2:]).rstrip(b"/")
            yield path, tracked, True
            if line[2:].startswith(b"160000 ") if tracked else line.endswith(b"/"):
                for name, tracked_inside, by_top in self._nested(folder / os.fsdecode(path), skipped):
                    yield (path + b"/" + name).removeprefix(b"./"), tracked_inside, tracked and by_top

    def _nested(self, folder: Path, skipped: list[Path]) -> Iterator[tuple[bytes, bool, bool]]:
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
