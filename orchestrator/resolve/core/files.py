"""Reads the files of checkpoints."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from functools import cached_property

from resolve.core.encoding import decode
from resolve.core.ports import CheckpointReader

_MAX_PARSED_BYTES = 1 << 20


class Files:
    """The files of one checkpoint. Each is read at most once."""

    def __init__(self, checkpoints: CheckpointReader, checkpoint: str) -> None:
        self.checkpoint, self._checkpoints = checkpoint, checkpoints
        self._read: dict[str, bytes] = {}
        self._mentions: dict[str, list[str]] = {}

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(self._checkpoints.paths(self.checkpoint))

    @cached_property
    def _sorted_paths(self) -> list[str]:
        return sorted(self.paths)

    def paths_under(self, folder: str) -> list[str]:
        """Returns the paths inside a folder, in order, without a look at any other. The top is the empty string."""
        paths = self._sorted_paths
        # In the order of characters, "0" follows the slash.
        return paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")] if folder else paths[:]

    def data(self, path: str) -> bytes:
        """Returns a file's bytes, which are empty if it is not there."""
        if path in self.paths and path not in self._read:
            self._read[path] = self._checkpoints.read(self.checkpoint, path) or b""
        return self._read.get(path, b"")

    def digest(self, paths: Collection[str]) -> str:
        return self._checkpoints.digest(self.checkpoint, paths)

    def files_mentioning(self, word: str) -> list[str]:
        if word not in self._mentions:
            self._mentions[word] = self._checkpoints.files_mentioning(self.checkpoint, word)
        return self._mentions[word][:]

    def text(self, path: str) -> str:
        """Returns a file's text with line feeds, which is empty if it is binary or not there."""
        decoded = decode(self.data(path))
        return decoded.text.replace("\r\n", "\n") if decoded else ""

    def within(self, folder: str) -> "Files":
        """Returns the files of one folder, with paths that are relative to it. The top is the empty string."""
        return _FilesOfFolder(self, f"{folder}/") if folder else self


class _FilesOfFolder(Files):
    def __init__(self, whole: Files, prefix: str) -> None:
        self.checkpoint, self._whole, self._prefix = whole.checkpoint, whole, prefix

    @cached_property
    def paths(self) -> frozenset[str]:
        return frozenset(self._relative(self._whole.paths_under(self._prefix[:-1])))

    def data(self, path: str) -> bytes:
        return self._whole.data(self._prefix + path)

    def digest(self, paths: Collection[str]) -> str:
        return self._whole.digest([self._prefix + path for path in paths])

    def files_mentioning(self, word: str) -> list[str]:
        return self._relative(self._whole.files_mentioning(word))

    def _relative(self, paths: Collection[str]) -> list[str]:
        return [path.removeprefix(self._prefix) for path in paths if path.startswith(self._prefix)]


def read_texts(checkpoints: CheckpointReader, files: Sequence[tuple[str, str]]) -> list[str | None]:
    """Reads many files at once, each given as a checkpoint and a path.

    Gives None for one that is not there, or too large to be worth parsing.
    """
    return [
        None if data is None else data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        for data in checkpoints.read_small(files, _MAX_PARSED_BYTES)
    ]
