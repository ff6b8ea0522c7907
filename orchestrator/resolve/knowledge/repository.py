"""A repository's own skills, read from a checkpoint: no link in it can lead to a file of the host."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import takewhile

from resolve.core.ports import Checkpoints
from resolve.core.text import decode_escaped
from resolve.knowledge.skills import MAX_DEPTH, MAX_FILE_BYTES, Place, is_head

FOLDERS = (".resolve/skills", ".agents/skills", ".claude/skills")
_MAX_LINK_BYTES = 1024


def places_in(checkpoints: Checkpoints, checkpoint: str) -> list[Place]:
    """With the folders of the repository that links there lead to."""
    paths = checkpoints.paths(checkpoint)
    links = [path for path in paths if path in FOLDERS or posixpath.dirname(path) in FOLDERS]
    targets = checkpoints.read_small([(checkpoint, path) for path in links], _MAX_LINK_BYTES)
    names = []
    for folder in FOLDERS:
        names.append(folder)
        for link, target in zip(links, targets, strict=True):  # a link reads as its target
            if target and f"{link}/".startswith(f"{folder}/"):
                names.append(posixpath.normpath(posixpath.join(posixpath.dirname(link), decode_escaped(target))))
    apart = [name for name in dict.fromkeys(names) if not name.startswith(tuple(f"{each}/" for each in FOLDERS))]
    return [_Folder(checkpoints, checkpoint, name, paths) for name in apart]


class _Folder:
    def __init__(self, checkpoints: Checkpoints, checkpoint: str, name: str, paths: Sequence[str]) -> None:
        self.name, self._checkpoints, self._checkpoint, start = name, checkpoints, checkpoint, f"{name}/"
        self._paths = sorted(path.removeprefix(start) for path in paths if path.startswith(start))

    def heads(self) -> list[str]:
        found = [path for path in self._paths if is_head(posixpath.basename(path)) and path.count("/") <= MAX_DEPTH]
        folders = {_folder_of(path) for path in found}
        return [path for path in found if folders.isdisjoint(_above(_folder_of(path)))]

    def beside(self, head: str) -> list[str]:
        folder = _folder_of(head)
        later = map(self._paths.__getitem__, range(bisect_left(self._paths, folder), len(self._paths)))
        return [path for path in takewhile(lambda path: path.startswith(folder), later) if path != head]

    def read(self, paths: Sequence[str]) -> list[bytes | None]:
        files = [(self._checkpoint, f"{self.name}/{path}") for path in paths]
        return self._checkpoints.read_small(files, MAX_FILE_BYTES)


def _folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def _above(folder: str) -> Iterator[str]:
    while folder:
        yield (folder := _folder_of(folder[:-1]))
