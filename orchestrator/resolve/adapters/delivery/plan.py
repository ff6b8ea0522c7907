"""Works out in memory what a delivery does to one folder of the user's. Nothing here writes."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from resolve.adapters.delivery.disk import full_path, parents_of, read_version, status_of
from resolve.adapters.delivery.merge import Conflict, merge_versions
from resolve.adapters.delivery.patches import PatchReader, summarize
from resolve.adapters.git.command import Git
from resolve.adapters.git.index import GitSettings
from resolve.adapters.git.objects import folders_of
from resolve.adapters.git.untrusted_tree import is_reserved
from resolve.adapters.git.user_tree import git_dirs
from resolve.core.changes import FileChange
from resolve.core.delivery import FileUpdate, FileVersion, StoredPatch
from resolve.core.errors import DeliveryError
from resolve.core.patches import FilePatch, split_patch
from resolve.core.text import decode_escaped


class FolderPlan:
    """Implements `MergePlan` for one folder, whose path must have no links in it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._on_disk: dict[bytes, FileVersion | None] = {}
        self._planned: dict[bytes, FileVersion | None] = {}
        self._conflicts: dict[bytes, str] = {}
        self._removable_folders: set[bytes] = set()  # each is removed if the plan leaves it empty
        self._restored_folders: dict[bytes, FileVersion] = {}  # as they were before a reverted update

    def updates_in(self, patch: StoredPatch) -> list[FileUpdate]:
        return self._read_updates(PatchReader(patch, self.folder, self._planned_file), split_patch(patch.patch))

    def updates_placed_by_context(self, patch: StoredPatch) -> list[FileUpdate]:
        reader = PatchReader(patch, self.folder, self._planned_file)
        placed = {file_patch: reader.update_placed_by_context(file_patch) for file_patch in split_patch(patch.patch)}
        others = [file_patch for file_patch, update in placed.items() if not update]
        return [*filter(None, placed.values()), *self._read_updates(reader, others)]

    def apply(self, updates: Sequence[FileUpdate], skip_conflicts: bool = False) -> list[FileUpdate]:
        made = self._merge_all(updates, skip_conflicts)
        made = [replace(update, folders=self._existing_folders(update)) for update in made]
        vacated = (update.old_path for update in made if not self._planned_file(update.old_path))
        self._removable_folders |= folders_of(vacated)
        return made

    def revert(self, updates: Sequence[FileUpdate]) -> None:
        self._merge_all([update.reversed() for update in reversed(updates)], skip_conflicts=False)
        for update in updates:
            self._restored_folders |= update.folders
            self._removable_folders |= folders_of(update.paths) - update.folders.keys()

    def conflicts(self) -> list[str]:
        reasons = {path: self._blocked_reason(path) for path in self._new_files()}
        found = {path: reason for path, reason in reasons.items() if reason} | self._conflicts
        return [f"{decode_escaped(path)} ({reason})" for path, reason in sorted(found.items())]

    def changed_paths(self) -> set[bytes]:
        return {path for path, version in self._planned.items() if version != self._file_on_disk(path)}

    def summary(self) -> tuple[FileChange, ...]:
        paths = self.changed_paths()
        return summarize(
            {path: self._file_on_disk(path) for path in paths}, {path: self._planned_file(path) for path in paths}
        )

    def writes(self) -> list[FileUpdate]:
        """Returns the updates in order.

        Removals come first, because a file may replace a folder, or a folder a file.
        """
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

    def _read_updates(self, reader: PatchReader, file_patches: Sequence[FilePatch]) -> list[FileUpdate]:
        updates = reader.updates(file_patches)
        self._conflicts |= dict.fromkeys(
            reader.lost, "you changed it, and the version that the run started from is no longer stored"
        )
        return list(map(self._as_checked_out, updates))

    def _as_checked_out(self, update: FileUpdate) -> FileUpdate:
        """Turns links into plain files that hold their targets, as git does where `core.symlinks` is off."""
        if not any(version and version.kind == "link" for version in (update.before, update.after)):
            return update
        if self._has_links:
            return update
        users = self._planned_file(update.old_path)
        if users and users.kind == "link":
            return update
        before, after = (
            replace(version, kind="file") if version and version.kind == "link" else version
            for version in (update.before, update.after)
        )
        return replace(update, before=before, after=after)

    def _merge_all(self, updates: Sequence[FileUpdate], skip_conflicts: bool) -> list[FileUpdate]:
        self._allow_case_renames(updates)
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
        if source != update.path and self._planned_file(update.path):
            if self._planned_file(source):
                return Conflict(
                    f"it would be renamed to {decode_escaped(update.path)}, and you have a file of that name"
                )
            source = update.path  # the user has made the same rename
        users = self._planned_file(source)
        merged = merge_versions(update.before, users, update.after)
        return merged if isinstance(merged, Conflict) else FileUpdate(source, update.path, users, merged)

    def _allow_case_renames(self, updates: Sequence[FileUpdate]) -> None:
        """Marks a new name as free if it only seems taken because the disk ignores case and it is the old file's."""
        leaving = {
            _fold_case(update.old_path): update.old_path
            for update in updates
            if not update.after or update.old_path != update.path
        }
        for update in updates:
            old_path = leaving.get(_fold_case(update.path), update.path)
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
        """Returns the folders that the plan leaves empty and removes, the innermost first."""
        displaced = {inner for path in written for inner in self._subtree(path)}
        gone: dict[bytes, None] = {}
        for path in sorted((self._removable_folders - needed) | displaced, reverse=True):
            if self._folder_on_disk(path) and all(inner in deleted or inner in gone for inner in self._children(path)):
                gone[path] = None
        return list(gone)

    def _new_files(self) -> list[bytes]:
        return [path for path, version in self._planned.items() if version and not self._file_on_disk(path)]

    def _blocked_reason(self, path: bytes) -> str | None:
        for parent in parents_of(path):
            if self._planned_file(parent):
                return f"{decode_escaped(parent)} is no folder"
        if any(self._planned_file(inner) for inner in self._subtree(path)[1:]):
            return "you have a folder of that name"
        return None

    def _subtree(self, path: bytes) -> list[bytes]:
        """Returns a folder on disk followed by everything in it, or nothing if the path is no folder."""
        found = [path] if self._folder_on_disk(path) else []
        for inner in found:
            found += self._children(inner) if self._folder_on_disk(inner) else []
        return found

    def _children(self, path: bytes) -> list[bytes]:
        return [path + b"/" + os.fsencode(name) for name in os.listdir(full_path(self.folder, path))]

    # Reading

    def _planned_file(self, path: bytes) -> FileVersion | None:
        """Returns a file as the updates so far have left it."""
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
        if has_bad_name or any(full_path(self.folder, path).is_relative_to(git_dir) for git_dir in self._git_dirs):
            raise DeliveryError(f"{decode_escaped(path)} is not a file of the working tree, so no file was changed")

    @cached_property
    def _has_links(self) -> bool:
        return GitSettings.read(Git.users(self.folder)).symlinks

    @cached_property
    def _git_dirs(self) -> list[Path]:
        return git_dirs(Git.users(self.folder))


def _fold_case(path: bytes) -> str:
    return os.fsdecode(path).casefold()
