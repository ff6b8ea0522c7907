"""Works out in memory what a delivery does to one folder of the user's. Nothing here writes."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from resolve.adapters.delivery.disk import parents_of, place_of, read_version, status_of
from resolve.adapters.delivery.merge import Conflict, merge_versions
from resolve.adapters.delivery.patches import PatchReader, summarize
from resolve.adapters.git.command import Git
from resolve.adapters.git.index import Settings
from resolve.adapters.git.source import git_dirs
from resolve.adapters.git.trees import folders_of
from resolve.adapters.git.walk import is_reserved
from resolve.core.changes import FileChange
from resolve.core.delivery import FileUpdate, FileVersion, StoredPatch
from resolve.core.errors import DeliveryError
from resolve.core.patches import FilePatch, split_patch
from resolve.core.text import decode_escaped


class FolderPlan:
    """A `MergePlan`. `folder` is a real path."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._on_disk: dict[bytes, FileVersion | None] = {}
        self._planned: dict[bytes, FileVersion | None] = {}
        self._conflicts: dict[bytes, str] = {}
        self._removable_folders: set[bytes] = set()  # each goes if the plan leaves it empty
        self._restored_folders: dict[bytes, FileVersion] = {}  # as they were before a reverted update

    def updates_in(self, patch: StoredPatch) -> list[FileUpdate]:
        return self._updates(PatchReader(patch, self.folder, self._file), split_patch(patch.patch))

    def updates_placed_by_context(self, patch: StoredPatch) -> list[FileUpdate]:
        reader = PatchReader(patch, self.folder, self._file)
        placed = {piece: reader.update_placed_by_context(piece) for piece in split_patch(patch.patch)}
        others = [piece for piece, update in placed.items() if not update]
        return [*filter(None, placed.values()), *self._updates(reader, others)]

    def apply(self, updates: Sequence[FileUpdate], skip_conflicts: bool = False) -> list[FileUpdate]:
        made = self._merge_all(updates, skip_conflicts)
        made = [replace(update, folders=self._existing_folders(update)) for update in made]
        vacated = (update.old_path for update in made if not self._file(update.old_path))
        self._removable_folders |= folders_of(vacated)
        return made

    def revert(self, updates: Sequence[FileUpdate]) -> None:
        self._merge_all([update.reversed() for update in reversed(updates)], skip_conflicts=False)
        for update in updates:
            self._restored_folders |= update.folders
            self._removable_folders |= folders_of(update.paths) - update.folders.keys()

    def conflicts(self) -> list[str]:
        found = {path: reason for path in self._new_files() if (reason := self._obstacle(path))} | self._conflicts
        return [f"{decode_escaped(path)} ({reason})" for path, reason in sorted(found.items())]

    def changed_paths(self) -> set[bytes]:
        return {path for path, version in self._planned.items() if version != self._file_on_disk(path)}

    def summary(self) -> tuple[FileChange, ...]:
        paths = self.changed_paths()
        return summarize({path: self._file_on_disk(path) for path in paths}, {path: self._file(path) for path in paths})

    def writes(self) -> list[FileUpdate]:
        """What goes comes first, because a file may take the place of a folder, or a folder that of a file."""
        changed = sorted(self.changed_paths())
        deleted = [path for path in changed if not self._planned[path]]
        written = [path for path in changed if self._planned[path]]
        needed = folders_of(written)
        gone = self._emptied_folders(set(deleted), needed, written)
        missing = [path for path in sorted(needed) if not self._folder_on_disk(path)]
        new_folder = FileVersion("folder")
        return [
            *(FileUpdate(path, path, self._read(path), None) for path in [*deleted, *gone]),
            *(FileUpdate(path, path, None, self._restored_folders.get(path, new_folder)) for path in missing),
            *(FileUpdate(path, path, self._file_on_disk(path), self._planned[path]) for path in written),
        ]

    # Merging

    def _updates(self, reader: PatchReader, pieces: Sequence[FilePatch]) -> list[FileUpdate]:
        updates = reader.updates(pieces)
        self._conflicts |= dict.fromkeys(reader.lost, "you changed it, and the version that the run saw is gone")
        return list(map(self._as_checked_out, updates))

    def _as_checked_out(self, update: FileUpdate) -> FileUpdate:
        """Where `core.symlinks` is off, git writes a link as a plain file that holds its target."""
        if not any(version and version.kind == "link" for version in (update.before, update.after)):
            return update
        if self._has_links or ((users := self._file(update.old_path)) and users.kind == "link"):
            return update
        before, after = (
            replace(version, kind="file") if version and version.kind == "link" else version
            for version in (update.before, update.after)
        )
        return replace(update, before=before, after=after)

    def _merge_all(self, updates: Sequence[FileUpdate], skip_conflicts: bool) -> list[FileUpdate]:
        self._see_through_respellings(updates)
        made = []
        for update in updates:
            outcome = self._merge(update)
            if isinstance(outcome, Conflict):
                if not skip_conflicts:
                    self._conflicts.setdefault(update.old_path, outcome.reason)
            elif outcome.before != outcome.after or outcome.old_path != outcome.path:
                self._planned |= {outcome.old_path: None} | {outcome.path: outcome.after}
                made.append(outcome)
        return made

    def _merge(self, update: FileUpdate) -> FileUpdate | Conflict:
        source = update.old_path
        if source != update.path and self._file(update.path):
            if self._file(source):
                return Conflict(
                    f"it would be renamed to {decode_escaped(update.path)}, and you have a file of that name"
                )
            source = update.path  # the user has made the same rename
        users = self._file(source)
        merged = merge_versions(update.before, users, update.after)
        return merged if isinstance(merged, Conflict) else FileUpdate(source, update.path, users, merged)

    def _see_through_respellings(self, updates: Sequence[FileUpdate]) -> None:
        """Where a disk ignores case, the new name of a file that is only spelled anew seems to be taken already."""
        leaving = {_folded(u.old_path): u.old_path for u in updates if not u.after or u.old_path != u.path}
        for update in updates:
            old_path = leaving.get(_folded(update.path), update.path)
            if old_path != update.path:
                old, new = status_of(self.folder, old_path), status_of(self.folder, update.path)
                if old and new and os.path.samestat(old, new):
                    self._on_disk.setdefault(update.path, None)

    # Folders

    def _existing_folders(self, update: FileUpdate) -> dict[bytes, FileVersion]:
        found = {
            path: self._restored_folders.get(path) or self._folder_on_disk(path)
            for path in folders_of(update.paths) - self._removable_folders
        }
        return {path: folder for path, folder in found.items() if folder}

    def _emptied_folders(self, deleted: set[bytes], needed: set[bytes], written: list[bytes]) -> list[bytes]:
        """The innermost comes first."""
        displaced = {inner for path in written for inner in self._beneath(path)}
        gone: dict[bytes, None] = {}
        for path in sorted((self._removable_folders - needed) | displaced, reverse=True):
            if self._folder_on_disk(path) and all(inner in deleted or inner in gone for inner in self._entries(path)):
                gone[path] = None
        return list(gone)

    def _new_files(self) -> list[bytes]:
        return [path for path, version in self._planned.items() if version and not self._file_on_disk(path)]

    def _obstacle(self, path: bytes) -> str | None:
        for parent in parents_of(path):
            if self._file(parent):
                return f"{decode_escaped(parent)} is no folder"
        if any(self._file(inner) for inner in self._beneath(path)[1:]):
            return "you have a folder of that name"
        return None

    def _beneath(self, path: bytes) -> list[bytes]:
        """A folder on the disk, followed by all that is in it. Empty if it is no folder."""
        found = [path] if self._folder_on_disk(path) else []
        for inner in found:
            found += self._entries(inner) if self._folder_on_disk(inner) else []
        return found

    def _entries(self, path: bytes) -> list[bytes]:
        return [path + b"/" + os.fsencode(name) for name in os.listdir(place_of(self.folder, path))]

    # Reading

    def _file(self, path: bytes) -> FileVersion | None:
        """As the steps so far have left it."""
        return self._planned[path] if path in self._planned else self._file_on_disk(path)

    def _file_on_disk(self, path: bytes) -> FileVersion | None:
        version = self._read(path)
        return version if version and version.kind != "folder" else None

    def _folder_on_disk(self, path: bytes) -> FileVersion | None:
        version = self._read(path)
        return version if version and version.kind == "folder" else None

    def _read(self, path: bytes) -> FileVersion | None:
        if path not in self._on_disk:
            self._require_inside(path)
            self._on_disk[path] = read_version(self.folder, path)
        return self._on_disk[path]

    def _require_inside(self, path: bytes) -> None:
        has_bad_name = any(name in (b"", b".", b"..") or is_reserved(name) for name in path.split(b"/"))
        if has_bad_name or any(place_of(self.folder, path).is_relative_to(git_dir) for git_dir in self._git_dirs):
            raise DeliveryError(f"{decode_escaped(path)} is not a file of the working tree, so no file was changed")

    @cached_property
    def _has_links(self) -> bool:
        return Settings.read(Git.users(self.folder)).symlinks

    @cached_property
    def _git_dirs(self) -> list[Path]:
        return git_dirs(Git.users(self.folder))


def _folded(path: bytes) -> str:
    return os.fsdecode(path).casefold()
