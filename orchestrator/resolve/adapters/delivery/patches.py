"""Turns a patch back into whole versions of its files, which is what a three-way merge needs."""

import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path

from resolve.adapters.delivery.disk import KINDS
from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.command import Git, GitError, create_repository
from resolve.adapters.git.diffs import Differ, apply_patch
from resolve.adapters.git.objects import PLAIN, GitTree, LooseWriter, blob_id, list_tree, read_blobs
from resolve.core.changes import FileChange
from resolve.core.delivery import FileUpdate, FileVersion, StoredPatch
from resolve.core.errors import DeliveryError
from resolve.core.patches import FilePatch, split_patch
from resolve.core.sizes import MAX_FILE_BYTES
from resolve.core.text import decode_escaped
from resolve.filesystem import atomic_write

Versions = Mapping[bytes, FileVersion | None]
ReadFile = Callable[[bytes], FileVersion | None]
_MODES = {kind: mode for mode, kind in KINDS.items()}


class PatchReader:
    """Reads one patch against the folder that it is meant for. `current` reads that folder's files by path."""

    def __init__(self, stored: StoredPatch, folder: Path, current: ReadFile) -> None:
        self._stored, self._folder, self._current = stored, folder, current
        self.lost: list[bytes] = []  # the files whose originals could not be found

    def updates(self, file_patches: Sequence[FilePatch]) -> list[FileUpdate]:
        """Returns each file's version before and after. A file whose original is missing is added to `lost` instead."""
        originals = self._find_originals(file_patches)
        known = []
        for file_patch in file_patches:
            if not file_patch.old_blob or file_patch.old_blob in originals:
                known.append(file_patch)
            elif not self._is_applied_exactly(file_patch):
                self.lost.append(self._paths(file_patch)[0])
        # Where only the name or the mode changes, the patch names no content, and any will do for both sides.
        before = {
            file_patch.raw_paths[0]: FileVersion(
                KINDS[file_patch.old_mode or PLAIN], originals.get(file_patch.old_blob or b"", b"")
            )
            for file_patch in known
            if not file_patch.is_addition
        }
        after = _apply_to_versions(before, b"".join(file_patch.patch for file_patch in known))
        if after is None or not all(
            _has_id(after.get(file_patch.raw_paths[-1]), file_patch.new_blob)
            for file_patch in known
            if file_patch.new_blob
        ):
            raise DeliveryError(
                "The stored patch does not apply to the files that it was made from, so no file was changed"
            )
        return [
            FileUpdate(
                *self._paths(file_patch), before.get(file_patch.raw_paths[0]), after.get(file_patch.raw_paths[-1])
            )
            for file_patch in known
        ]

    def update_placed_by_context(self, file_patch: FilePatch) -> FileUpdate | None:
        """Finds the change where `git apply` put it. Returns None if it is not there, or could be in two places."""
        old_path, path = self._paths(file_patch)
        current = self._current(path)
        if not (current and file_patch.old_blob and file_patch.new_blob) or _has_id(current, file_patch.old_blob):
            return None
        old_name, name = file_patch.raw_paths[0], file_patch.raw_paths[-1]
        before = _apply_to_versions({name: current}, file_patch.patch, reverse=True)
        if not before:
            return None
        fits_twice = _apply_to_versions({name: before[old_name]}, file_patch.patch, reverse=True) is not None
        if fits_twice and not _has_id(current, file_patch.new_blob):
            return None
        return FileUpdate(old_path, path, before[old_name], current)

    def _paths(self, file_patch: FilePatch) -> tuple[bytes, bytes]:
        """Returns the file's old and new path within the folder."""
        depth = self._stored.prefix.count("/")
        old_path, path = (name.split(b"/", depth)[-1] for name in (file_patch.raw_paths[0], file_patch.raw_paths[-1]))
        return old_path, path

    def _is_applied_exactly(self, file_patch: FilePatch) -> bool:
        current = self._current(self._paths(file_patch)[1])
        return _has_id(current, file_patch.new_blob) if file_patch.new_blob else current is None

    def _find_originals(self, file_patches: Sequence[FilePatch]) -> dict[bytes, bytes]:
        """Returns the contents that the patches were made from, by blob id.

        The user's files and commits may have them.
        """
        found = {}
        for file_patch in file_patches:
            if not file_patch.old_blob:
                continue
            current = self._current(self._paths(file_patch)[0])
            if current and _has_id(current, file_patch.old_blob):
                found[file_patch.old_blob] = current.content
        wanted = {file_patch.old_blob for file_patch in file_patches if file_patch.old_blob}
        found |= _read_from_archive(self._stored.originals, wanted - found.keys())
        users = Git.users(self._folder).using(GIT_NO_LAZY_FETCH="1")
        for git in (GitCheckpoints(self._stored.store).git, users):
            found |= _read_from_git(git, wanted - found.keys())
        return found


def keep_originals(stored: StoredPatch) -> None:
    """Archives the files that a patch was made from, so that it can be merged after its checkpoints are removed."""
    wanted = {file_patch.old_blob for file_patch in split_patch(stored.patch) if file_patch.old_blob}
    if not stored.originals:
        return
    found = _read_from_git(GitCheckpoints(stored.store).git, wanted)
    if not found:
        return
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for blob, content in found.items():
            archive.writestr(blob.decode(), content)
    stored.originals.parent.mkdir(exist_ok=True)
    atomic_write(stored.originals, buffer.getvalue())


def summarize(before: Versions, after: Versions) -> tuple[FileChange, ...]:
    with _scratch_repository() as git:
        return tuple(file for file, _ in Differ(git).changes(_store_tree(git, before), _store_tree(git, after)))


def _read_from_archive(file: Path | None, blobs: set[bytes]) -> dict[bytes, bytes]:
    if file and blobs:
        with suppress(FileNotFoundError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
            return {name.encode(): archive.read(name) for name in archive.namelist() if name.encode() in blobs}
    return {}


def _read_from_git(git: Git, blobs: set[bytes]) -> dict[bytes, bytes]:
    if blobs and git.folder.is_dir():
        with suppress(GitError):  # it need not be a repository
            contents = zip(blobs, read_blobs(git, list(blobs), MAX_FILE_BYTES), strict=True)
            return {blob: content for blob, content in contents if content is not None}
    return {}


def _has_id(version: FileVersion | None, short_id: bytes) -> bool:
    return version is not None and blob_id(len(version.content), BytesIO(version.content)).startswith(short_id)


def _apply_to_versions(files: Versions, patch: bytes, reverse: bool = False) -> dict[bytes, FileVersion] | None:
    """Returns those files with the patch applied, or None if it does not apply."""
    if not patch:
        return {}
    with _scratch_repository() as git:
        tree = apply_patch(git, _store_tree(git, files), patch, reverse)
        if not tree:
            return None
        entries = list_tree(git, tree)
        for path, entry in entries.items():
            if entry.mode not in KINDS:
                raise DeliveryError(f"{decode_escaped(path)} is neither a file nor a link, so no file was changed")
        contents = read_blobs(git, [entry.blob for entry in entries.values()], MAX_FILE_BYTES)
    found = zip(entries.items(), contents, strict=True)
    return {path: FileVersion(KINDS[entry.mode], content or b"") for (path, entry), content in found}


@contextmanager
def _scratch_repository() -> Iterator[Git]:
    """Yields an empty repository of ours, in which no filter or line-ending rule alters a byte."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "git")
        create_repository(folder)
        yield Git.private(folder)


def _store_tree(git: Git, files: Versions) -> str:
    writer = LooseWriter(git.folder)
    entries = {
        path: writer.put(path, _MODES[version.kind], len(version.content), BytesIO(version.content))
        for path, version in files.items()
        if version
    }
    return GitTree(writer.tree({}).blob.decode(), {b"": {}}).with_changes(writer, entries).id
