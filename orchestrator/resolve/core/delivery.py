"""Defines the values and ports through which a change reaches the user's files or a branch. All methods block."""

import json
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from io import BytesIO
from pathlib import Path
from typing import Any, Literal, Protocol

from resolve.core.changes import FileChange

FileKind = Literal["file", "executable", "link", "folder"]
# Given a file's path, a way to read it and some other paths, this returns those of them that the file imports.
FindImports = Callable[[str, Callable[[], bytes], Collection[str]], list[str]]
TREE_TRAILER = "Resolve-Tree"
"""A proposed commit names its own tree under this key, which shows whether someone has amended it since."""


@dataclass(frozen=True)
class FileVersion:
    """The file, link or folder at a path. The content of a link is its target.

    Two versions are equal if git would store them alike. Only one that was read from the user's disk has
    `permissions`, an `owner`, and the path that it was `read_from`.
    """

    kind: FileKind
    content: bytes = b""
    permissions: int | None = field(default=None, compare=False)
    owner: tuple[int, int] | None = field(default=None, compare=False)
    read_from: bytes | None = field(default=None, compare=False)


@dataclass(frozen=True)
class FileUpdate:
    """A change from `before` at `old_path` to `after` at `path`. The paths differ in a rename, and None means no file.

    Once the update has been made, `folders` holds those parent folders of its paths that existed before it.
    """

    old_path: bytes
    path: bytes
    before: FileVersion | None
    after: FileVersion | None
    folders: Mapping[bytes, FileVersion] = field(default_factory=dict)

    @property
    def paths(self) -> set[bytes]:
        return {self.old_path, self.path}

    def reversed(self) -> "FileUpdate":
        return replace(self, old_path=self.path, path=self.old_path, before=self.after, after=self.before)


@dataclass(frozen=True)
class NewCommit:
    """The commit of a patch, with the files whose uncommitted work it `included`, and those that it `left_out`."""

    id: str
    included: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()


@dataclass(frozen=True)
class StoredPatch:
    """A patch, and where the versions that it was made from are kept.

    Its paths begin with `prefix`. `store` is a folder of checkpoints, and `originals` is the file that takes their
    place once they have been cleaned away. Either may be missing.
    """

    patch: bytes
    prefix: str
    store: Path
    originals: Path | None = None


@dataclass(frozen=True)
class JobLabel:
    """Names one write to the user's files. `action` begins a message about it, as "Applying run 1a2b" does."""

    id: str
    source: str
    action: str
    is_undo: bool


@dataclass(frozen=True)
class Recovery:
    """The outcome of recovering an interrupted job, which either `was_finished` or was reverted."""

    label: JobLabel
    was_finished: bool
    message: str

    @property
    def removed_a_change(self) -> bool:
        """Tells whether a change is now off the user's files, because an undo was finished or an apply was reverted."""
        return self.was_finished == self.label.is_undo


class MergePlan(Protocol):
    """Works out in memory what the files of one folder become. Each step builds on those before it."""

    folder: Path

    def updates_in(self, patch: StoredPatch) -> list[FileUpdate]:
        """Returns the patch as whole versions of files. A file whose original cannot be found becomes a conflict."""

    def updates_placed_by_context(self, patch: StoredPatch) -> list[FileUpdate]:
        """Does the same as `updates_in`, for a patch that `git apply` put on the files, as release 0.1.0 did."""

    def apply(self, updates: Sequence[FileUpdate], skip_conflicts: bool = False) -> list[FileUpdate]:
        """Merges each update three ways, and returns those that changed something, as they were made."""

    def revert(self, updates: Sequence[FileUpdate]) -> None:
        """Reverts updates by the same merge, the last one first."""

    def conflicts(self) -> list[str]:
        """Describes each file that cannot be merged or written, with its lines or the reason."""

    def changed_paths(self) -> set[bytes]: ...

    def summary(self) -> tuple[FileChange, ...]:
        """Returns how the planned files differ from those on the disk."""

    def writes(self) -> list[FileUpdate]:
        """Returns the steps that execute the plan, in order. No step is a rename, and some make or remove a folder."""


class UserFiles(Protocol):
    """Changes the user's own files, all or nothing."""

    def plan(self, folder: Path) -> MergePlan: ...

    def locked(self) -> AbstractContextManager[None]:
        """Takes the lock that `write` and `recover` require. The thread that holds it may take it again."""

    def write(self, label: JobLabel, plans: Sequence[MergePlan], commit: Callable[[], None]) -> None:
        """Executes the plans and then calls `commit`. If that is interrupted, a journal remains for `recover`."""

    def has_journals(self) -> bool: ...

    def recover(
        self, is_wanted: Callable[[JobLabel, list[Path]], bool], is_committed: Callable[[JobLabel], bool]
    ) -> list[Recovery]:
        """Finishes the interrupted jobs that were committed, and reverts the others.

        `is_wanted` is given each job's label and folders, and chooses which to look at.
        """

    def keep_originals(self, patch: StoredPatch) -> None:
        """Copies the versions that the patch was made from out of its `store`, into its `originals`."""

    def checkpoint_of(self, folder: Path, store: Path, exclude: Iterable[str], outside: Collection[Path]) -> str:
        """Returns the id of the folder's files as a run would read them. The checkpoints in `store` may be gone."""


def pack_updates(updates: Sequence[FileUpdate], about: object = None) -> bytes:
    """Returns a zip archive of the updates and of a JSON value `about` them. Later releases must still read it."""
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def store(version: FileVersion | None) -> dict[str, object] | None:
            if version is None:
                return None
            member = str(len(archive.filelist)) if version.content else None
            if member:
                archive.writestr(member, version.content)
            return {"kind": version.kind, "member": member, "permissions": version.permissions, "owner": version.owner}

        rows = [
            {
                "old_path": update.old_path.hex(),
                "path": update.path.hex(),
                "before": store(update.before),
                "after": store(update.after),
                "folders": {path.hex(): store(folder) for path, folder in update.folders.items()},
            }
            for update in updates
        ]
        archive.writestr("index.json", json.dumps({"updates": rows, "about": about}))
    return buffer.getvalue()


def unpack_updates(data: bytes) -> tuple[list[FileUpdate], Any]:
    """Reads an archive that `pack_updates` wrote. Raises a `ValueError` if it is damaged."""

    def load(row: dict[str, Any]) -> FileVersion:
        content = archive.read(row["member"]) if row["member"] else b""
        return FileVersion(row["kind"], content, row["permissions"], row["owner"] and tuple(row["owner"]))

    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            index = json.loads(archive.read("index.json"))
            updates = [
                FileUpdate(
                    old_path=bytes.fromhex(row["old_path"]),
                    path=bytes.fromhex(row["path"]),
                    before=row["before"] and load(row["before"]),
                    after=row["after"] and load(row["after"]),
                    folders={bytes.fromhex(path): load(folder) for path, folder in row["folders"].items()},
                )
                for row in index["updates"]
            ]
    except (zipfile.BadZipFile, zlib.error, KeyError) as error:
        raise ValueError(str(error)) from error
    return updates, index["about"]
