"""Turns a patch back into whole versions of its files, which is what a three-way merge needs."""

import os
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path

from resolve.adapters.delivery.disk import KINDS
from resolve.adapters.git import patching
from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.command import Git, GitError
from resolve.adapters.git.diffs import Differ
from resolve.adapters.git.objects import PLAIN, LooseWriter, blob_id, read_blobs
from resolve.adapters.git.repository import create_repository
from resolve.adapters.git.trees import Tree, list_tree
from resolve.core.changes import FileChange
from resolve.core.delivery import FileUpdate, FileVersion, StoredPatch
from resolve.core.errors import DeliveryError
from resolve.core.patches import FilePatch, split_patch
from resolve.core.sizes import MAX_FILE_BYTES
from resolve.core.text import decode_escaped

Versions = Mapping[bytes, FileVersion | None]
ReadFile = Callable[[bytes], FileVersion | None]
_MODES = {kind: mode for mode, kind in KINDS.items()}


class PatchReader:
    """For one patch and the folder that it is meant for. `current` gives that folder's files by their paths."""

    def __init__(self, stored: StoredPatch, folder: Path, current: ReadFile) -> None:
        self._stored, self._folder, self._current = stored, folder, current
        self.lost: list[bytes] = []  # the files whose originals could not be found

    def updates(self, pieces: Sequence[FilePatch]) -> list[FileUpdate]:
        originals = self._originals(pieces)
        known = []
        for piece in pieces:
            if not piece.old_blob or piece.old_blob in originals:
                known.append(piece)
            elif not self._is_applied_exactly(piece):
                self.lost.append(self._paths(piece)[0])
        # Where only the name or the mode changes, the patch names no content, and any will do for both sides.
        before = {
            piece.raw_paths[0]: FileVersion(KINDS[piece.old_mode or PLAIN], originals.get(piece.old_blob or b"", b""))
            for piece in known
            if not piece.is_addition
        }
        after = _patched(before, b"".join(piece.patch for piece in known))
        if after is None or not all(_has_id(after.get(p.raw_paths[-1]), p.new_blob) for p in known if p.new_blob):
            raise DeliveryError("The stored patch does not fit the files that it was made from, so none was changed")
        return [
            FileUpdate(*self._paths(piece), before.get(piece.raw_paths[0]), after.get(piece.raw_paths[-1]))
            for piece in known
        ]

    def update_placed_by_context(self, piece: FilePatch) -> FileUpdate | None:
        """Finds the change where `git apply` put it. None if it is not there, or could be in two places."""
        old_path, path = self._paths(piece)
        now = self._current(path)
        if not (now and piece.old_blob and piece.new_blob) or _has_id(now, piece.old_blob):
            return None
        old_name, name = piece.raw_paths[0], piece.raw_paths[-1]
        if not (before := _patched({name: now}, piece.patch, reverse=True)):
            return None
        fits_twice = _patched({name: before[old_name]}, piece.patch, reverse=True) is not None
        if fits_twice and not _has_id(now, piece.new_blob):
            return None
        return FileUpdate(old_path, path, before[old_name], now)

    def _paths(self, piece: FilePatch) -> tuple[bytes, bytes]:
        """Its old and new path within the folder."""
        depth = self._stored.prefix.count("/")
        old_path, path = (name.split(b"/", depth)[-1] for name in (piece.raw_paths[0], piece.raw_paths[-1]))
        return old_path, path

    def _is_applied_exactly(self, piece: FilePatch) -> bool:
        now = self._current(self._paths(piece)[1])
        return _has_id(now, piece.new_blob) if piece.new_blob else now is None

    def _originals(self, pieces: Sequence[FilePatch]) -> dict[bytes, bytes]:
        """The contents that the pieces were made from, by blob id. The user's own files and commits may have them."""
        found = {}
        for piece in pieces:
            if piece.old_blob and (now := self._current(self._paths(piece)[0])) and _has_id(now, piece.old_blob):
                found[piece.old_blob] = now.content
        wanted = {piece.old_blob for piece in pieces if piece.old_blob}
        found |= _from_archive(self._stored.originals, wanted - found.keys())
        users = Git.users(self._folder).using(GIT_NO_LAZY_FETCH="1")
        for git in (GitCheckpoints(self._stored.store).git, users):
            found |= _from_git(git, wanted - found.keys())
        return found


def keep_originals(stored: StoredPatch) -> None:
    wanted = {piece.old_blob for piece in split_patch(stored.patch) if piece.old_blob}
    if not stored.originals or not (found := _from_git(GitCheckpoints(stored.store).git, wanted)):
        return
    stored.originals.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(draft := stored.originals.with_suffix(".draft"), "w", zipfile.ZIP_DEFLATED) as archive:
        for blob, content in found.items():
            archive.writestr(blob.decode(), content)
    os.replace(draft, stored.originals)


def summarize(before: Versions, after: Versions) -> tuple[FileChange, ...]:
    with _scratch_repository() as git:
        return tuple(file for file, _ in Differ(git).changes(_tree_of(git, before), _tree_of(git, after)))


def _from_archive(file: Path | None, blobs: set[bytes]) -> dict[bytes, bytes]:
    if file and blobs:
        with suppress(FileNotFoundError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
            return {name.encode(): archive.read(name) for name in archive.namelist() if name.encode() in blobs}
    return {}


def _from_git(git: Git, blobs: set[bytes]) -> dict[bytes, bytes]:
    if blobs and git.folder.is_dir():
        with suppress(GitError):  # it need not be a repository
            contents = zip(blobs, read_blobs(git, list(blobs), MAX_FILE_BYTES), strict=True)
            return {blob: content for blob, content in contents if content is not None}
    return {}


def _has_id(version: FileVersion | None, short_id: bytes) -> bool:
    return version is not None and blob_id(len(version.content), BytesIO(version.content)).startswith(short_id)


def _patched(files: Versions, patch: bytes, reverse: bool = False) -> dict[bytes, FileVersion] | None:
    """Those files with the patch on them. None if it does not apply."""
    if not patch:
        return {}
    with _scratch_repository() as git:
        if not (tree := patching.applied(git, _tree_of(git, files), patch, reverse)):
            return None
        entries = list_tree(git, tree)
        if strange := [path for path, entry in entries.items() if entry.mode not in KINDS]:
            raise DeliveryError(f"{decode_escaped(strange[0])} is neither a file nor a link, so no file was changed")
        contents = read_blobs(git, [entry.blob for entry in entries.values()], MAX_FILE_BYTES)
    found = zip(entries.items(), contents, strict=True)
    return {path: FileVersion(KINDS[entry.mode], content or b"") for (path, entry), content in found}


@contextmanager
def _scratch_repository() -> Iterator[Git]:
    """An empty repository of ours, in which no filter or line-end rule alters a byte."""
    with tempfile.TemporaryDirectory() as scratch:
        create_repository(folder := Path(scratch, "git"))
        yield Git.private(folder)


def _tree_of(git: Git, files: Versions) -> str:
    writer = LooseWriter(git.folder)
    entries = {
        path: writer.put(path, _MODES[version.kind], len(version.content), BytesIO(version.content))
        for path, version in files.items()
        if version
    }
    return Tree(writer.tree({}).blob.decode(), {b"": {}}).changed(writer, entries).id
