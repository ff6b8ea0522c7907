"""Relates a repository's index to the files on disk.

Some file systems cannot hold all that git records: the executable bit, links, or a name's exact spelling. Git's
settings say which, and git then trusts its index over the disk. This module does the same.
"""

import os
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from resolve.adapters.git.command import Git, split_nul
from resolve.adapters.git.objects import EXECUTABLE, LINK, PLAIN, Entries, TreeEntry
from resolve.adapters.git.untrusted_tree import open_beneath

_SETTINGS = r"^core\.(filemode|symlinks|ignorecase|precomposeunicode|sparsecheckout)$"
_MAX_LINK_BYTES = 1023
_PROGRAM_STARTS = (b"#!", b"\x7fELF")


@dataclass(frozen=True)
class GitSettings:
    """The values of git's `core.*` settings of these names."""

    filemode: bool = True
    symlinks: bool = True
    ignorecase: bool = False
    precomposeunicode: bool = False
    sparsecheckout: bool = False

    @classmethod
    def read(cls, git: Git) -> "GitSettings":
        found = re.findall(r"core\.(\w+) (\w+)", git.ask("config", "--bool", "--get-regexp", _SETTINGS) or "")
        return cls(**{name: value == "true" for name, value in found})

    @property
    def folds_names(self) -> bool:
        return self.ignorecase or self.precomposeunicode

    def fold(self, name: bytes) -> str:
        """Returns a key that is equal for all spellings of one name."""
        text = unicodedata.normalize("NFD", os.fsdecode(name))
        return text.casefold() if self.ignorecase else text


class Index:
    """The files that git lists in `git.folder`, under git's own spelling and relative to that folder.

    `tracked` are the index's entries. Of those, git does not expect the `skipped` ones on disk, and ignores changes to
    the `assumed_unchanged` ones. `untracked` is filled only if `arguments` ask `git ls-files` for such files; a nested
    repository there ends in a slash.
    """

    def __init__(self, git: Git, *arguments: str | bytes) -> None:
        self._git, self.settings = git, GitSettings.read(git)
        self.tracked: Entries = {}
        self.skipped: set[bytes] = set()
        self.assumed_unchanged: set[bytes] = set()
        self.untracked: list[bytes] = []
        self._disk_folders: dict[bytes, bytes] = {b"": b""}
        self._disk_names: dict[bytes, dict[bytes | str, bytes]] = {}
        self._read(*arguments)
        if self.settings.folds_names and not self.tracked and self.prefix:
            self._read_respelled_folder()

    @cached_property
    def prefix(self) -> bytes:
        """Returns the path of the folder from the repository's top, as git spells it."""
        return os.fsencode(self._git.ask("rev-parse", "--show-prefix") or "")

    def disk_path(self, path: bytes) -> bytes:
        """Converts a path from git's spelling to the disk's. Any part that is not on disk stays as it is."""
        if not self.settings.folds_names:
            return path
        folder, _, name = path.rpartition(b"/")
        if folder not in self._disk_folders:
            self._disk_folders[folder] = self.disk_path(folder) + b"/"
        parent = self._disk_folders[folder]
        names = self._names_in(parent)
        return parent + (names.get(name) or names.get(self.settings.fold(name), name))

    def mode_of(self, path: bytes) -> bytes | None:
        """Returns the mode of a regular file whose own bits cannot be trusted, or None if they can.

        A new file has no recorded mode, so it keeps its executable bit only if it begins as a program does.
        """
        recorded = self.tracked[path].mode if path in self.tracked else None
        if recorded == LINK and not self.settings.symlinks:
            target = _first_bytes(self._git.folder, self.disk_path(path))
            if 0 < len(target) <= _MAX_LINK_BYTES and b"\0" not in target:
                return LINK
        if self.settings.filemode:
            return None
        if recorded in (PLAIN, EXECUTABLE):
            return recorded
        return None if _first_bytes(self._git.folder, self.disk_path(path)).startswith(_PROGRAM_STARTS) else PLAIN

    def _read(self, *arguments: str | bytes) -> None:
        for line in split_nul(self._git("ls-files", "-zv", "--stage", *arguments)):
            if line.startswith(b"?"):
                self.untracked.append(line[2:])
                continue
            metadata, _, path = line.partition(b"\t")
            tag, mode, blob, _ = metadata.split()
            self.tracked[path] = TreeEntry(mode, blob)
            if tag.upper() == b"S":
                self.skipped.add(path)
            if tag.islower():
                self.assumed_unchanged.add(path)

    def _read_respelled_folder(self) -> None:
        """Reads the index from the top.

        Git lists no tracked file when it starts in a folder whose spelling on disk differs from the index's.
        """
        prefix = self.prefix
        if self.settings.precomposeunicode:
            prefix = os.fsencode(unicodedata.normalize("NFC", os.fsdecode(prefix)))
        magic = b":(top,literal,icase)" if self.settings.ignorecase else b":(top,literal)"
        self._read("--full-name", "--", magic + prefix)
        length = len(prefix)
        if self.tracked:
            self.prefix = next(iter(self.tracked))[:length]
        self.tracked = {path[length:]: entry for path, entry in self.tracked.items()}
        self.skipped = {path[length:] for path in self.skipped}
        self.assumed_unchanged = {path[length:] for path in self.assumed_unchanged}

    def _names_in(self, folder: bytes) -> dict[bytes | str, bytes]:
        """Returns the names in a folder on disk, each keyed both by itself and by its folded form."""
        if folder not in self._disk_names:
            try:
                names = sorted(os.listdir(os.path.join(os.fsencode(self._git.folder), folder)))
            except OSError:
                names = []
            self._disk_names[folder] = {key: name for name in names for key in (name, self.settings.fold(name))}
        return self._disk_names[folder]


def sparse_paths(git: Git) -> set[bytes]:
    """Returns the files that a sparse checkout keeps off the disk."""
    return Index(git).skipped if GitSettings.read(git).sparsecheckout else set()


def _first_bytes(root: Path, path: bytes) -> bytes:
    try:
        with open_beneath(root, path)[2] as content:
            return content.read(_MAX_LINK_BYTES + 1)
    except OSError:
        return b""
