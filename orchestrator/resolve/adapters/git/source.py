"""Lists the user's tree as it is: tracked and untracked files, nested repositories, nothing ignored."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from resolve.adapters.git.command import Git, fields
from resolve.adapters.git.ignore import CACHE_MARKERS, IgnoreRules, is_cache, is_credential
from resolve.adapters.git.walk import Listing, walk
from resolve.core.changes import Reason


class Source:
    """`spare` is an empty repository of ours, through which git reads a plain folder's `.gitignore` files."""

    def __init__(self, root: Path, spare: Git) -> None:
        self._root, self._spare = root, spare
        git = Git.users(root)
        self.prefix = git.ask("rev-parse", "--show-prefix")
        hidden = bool(self.prefix) and git.ask("check-ignore", "--quiet", ".") is not None
        self._git = None if self.prefix is None or hidden else git

    def listing(self, outside: Collection[Path]) -> Listing:
        is_tracked = dict(self._names(self._root, self._git))
        tracked_folders = folders_of(path for path, tracked in is_tracked.items() if tracked)
        folders = folders_of(is_tracked)
        inside = [each.relative_to(self._root) for each in outside if each.is_relative_to(self._root)]
        skipped = set(map(os.fsencode, inside))

        def wanted(path: bytes, is_folder: bool) -> bool | Reason:
            if path in skipped or path not in (folders if is_folder else is_tracked):
                return False
            if path in tracked_folders if is_folder else is_tracked[path]:
                return True
            if is_cache(path, is_folder) or any(path + b"/" + marker in is_tracked for marker in CACHE_MARKERS):
                return "cache"
            return "credential" if not is_folder and is_credential(path) else True

        return walk(self._root, wanted)

    def ignore_rules(self, paths: Iterable[bytes]) -> IgnoreRules:
        prefix = self.prefix or ""
        own = sorted((os.fsdecode(path) for path in paths if os.path.basename(path) == b".gitignore"), key=len)
        files = [*self._outer_rules(), *((prefix + path.removesuffix(".gitignore"), self._root / path) for path in own)]
        texts = []
        for folder, file in files:
            with suppress(OSError):
                if file.is_file():
                    texts.append((folder, os.fsdecode(file.read_bytes())))
        return IgnoreRules(prefix, texts)

    def _outer_rules(self) -> Iterator[tuple[str, Path]]:
        if not self._git:
            return
        default = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")
        yield "", self._root / (self._git.ask("config", "--path", "core.excludesFile") or default)
        yield "", self._root / (self._git.ask("rev-parse", "--git-path", "info/exclude") or os.devnull)
        parts = Path(self.prefix or "").parts
        for depth in range(len(parts)):
            yield (
                "".join(f"{part}/" for part in parts[:depth]),
                self._root.parents[len(parts) - depth - 1] / ".gitignore",
            )

    def _names(self, folder: Path, git: Git | None) -> Iterator[tuple[bytes, bool]]:
        """Each path, and whether git tracks it."""
        lister = git or self._spare.on_tree(folder)
        for line in fields(lister("ls-files", "-zt", "--stage", "--cached", "--others", "--exclude-standard")):
            tracked = not line.startswith(b"?")
            path = line.partition(b"\t")[2] if tracked else line[2:]
            if line[2:].startswith(b"160000 ") if tracked else path.endswith(b"/"):
                yield from self._nested(folder, path.rstrip(b"/"))
            else:
                yield path, tracked

    def _nested(self, folder: Path, path: bytes) -> Iterator[tuple[bytes, bool]]:
        inner = folder / os.fsdecode(path)
        if inner.is_dir() and not inner.is_symlink():
            git = Git.users(inner)
            is_own_top = git.ask("rev-parse", "--show-prefix") == ""
            for name, tracked in self._names(inner, git if is_own_top else None):
                yield path + b"/" + name, tracked


def folders_of(paths: Iterable[bytes]) -> set[bytes]:
    folders: set[bytes] = set()
    for path in paths:
        while (path := path.rpartition(b"/")[0]) and path not in folders:
            folders.add(path)
    return folders
