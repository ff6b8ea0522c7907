"""Git trees in memory."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from resolve.adapters.git.command import Git, fields
from resolve.adapters.git.objects import FOLDER, Entries, Entry, LooseWriter

Changes = Mapping[bytes, Entry | None]
"""What each path becomes. None removes it."""


@dataclass(frozen=True)
class Tree:
    """A stored tree, with the entries of each of its `folders`. There, a folder's name ends in a slash."""

    id: str
    folders: Mapping[bytes, Entries]

    @classmethod
    def read(cls, git: Git, tree: str) -> "Tree":
        folders: dict[bytes, Entries] = {b"": {}}
        for path, entry in _listed(git, "-t", tree):
            folder, _, name = path.rpartition(b"/")
            if entry.mode == FOLDER:
                folders[path], name = {}, name + b"/"
            folders[folder][name] = entry
        return cls(tree, folders)

    def get(self, path: bytes) -> Entry | None:
        """Of a file or a link."""
        folder, _, name = path.rpartition(b"/")
        return self.folders[folder].get(name) if folder in self.folders else None

    @cached_property
    def entries(self) -> Entries:
        return dict(self.files())

    def files(self) -> Iterator[tuple[bytes, Entry]]:
        for folder, children in self.folders.items():
            prefix = folder and folder + b"/"
            yield from ((prefix + name, entry) for name, entry in children.items() if entry.mode != FOLDER)

    def changed(self, writer: LooseWriter, changes: Changes) -> "Tree":
        """Stores the new tree. Only the folders above a change are copied and written; the rest are shared."""
        if not changes:
            return self
        touched = folders_of(changes)
        folders = {**self.folders, **{folder: dict(self.folders.get(folder, {})) for folder in (b"", *touched)}}

        def place(path: bytes, ending: bytes, entry: Entry | None) -> None:
            folder, _, name = path.rpartition(b"/")
            if entry:
                folders[folder][name + ending] = entry
            else:
                folders[folder].pop(name + ending, None)

        for path, entry in changes.items():
            place(path, b"", entry)
        for folder in sorted(touched, reverse=True):  # each comes before its parent
            place(folder, b"/", writer.tree(folders[folder]) if folders[folder] else None)
            if not folders[folder]:
                del folders[folder]
        return Tree(writer.tree(folders[b""]).blob.decode(), folders)


def list_tree(git: Git, tree: str, *folders: bytes) -> Entries:
    return dict(_listed(git, tree, "--", *folders))


def _listed(git: Git, *arguments: str | bytes) -> Iterator[tuple[bytes, Entry]]:
    modes = {b"040000": FOLDER}  # one object for each, and not one for each file
    for line in fields(git("ls-tree", "-rz", "--full-tree", *arguments)):
        about, _, path = line.partition(b"\t")
        mode, _, blob = about.split()
        yield path, Entry(modes.setdefault(mode, mode), blob)


def changes_between(git: Git, old: str, new: str) -> Changes:
    """Git passes over the folders that are equal, so this costs what the change does."""
    items = fields(git("diff-tree", "-r", "-z", "--no-renames", old, new)) if old != new else []
    changes = {}
    for about, path in zip(items[::2], items[1::2], strict=True):
        _, mode, _, blob, status = about.split()
        changes[path] = None if status == b"D" else Entry(mode, blob)
    return changes


def differing(old: Entries, new: Entries) -> set[bytes]:
    return {path for path, entry in new.items() if old.get(path) != entry} | (old.keys() - new.keys())


def folders_of(paths: Iterable[bytes]) -> set[bytes]:
    folders: set[bytes] = set()
    for path in paths:
        while (path := path.rpartition(b"/")[0]) and path not in folders:
            folders.add(path)
    return folders
