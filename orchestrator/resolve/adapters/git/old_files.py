"""Decides which versions of files a sandbox's history may hold, and makes the trees that have only those."""

import codecs
import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from resolve.adapters.git.base_tree import BaseCheckpoint
from resolve.adapters.git.object_streams import ObjectReader, PackBuilder
from resolve.adapters.git.objects import FOLDER, SUBMODULE
from resolve.core.credentials import is_credential, is_in_credential_folder
from resolve.core.globs import Glob, excluded_part
from resolve.core.text import decode_escaped
from resolve.secret_scan import MAX_SCANNED_BYTES, may_hold_private_key, secrets_in_file

MAX_HISTORY_BYTES = 16 << 20
EMPTY_TREE = hashlib.sha1(b"tree 0\0", usedforsecurity=False).hexdigest().encode()
_TREE_ENTRY = re.compile(rb"(?s)0*(\d+) ([^\0]+)\0(.{20})")
_PICTURE_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"\0\0\1\0")

Parents = Mapping[bytes, list[bytes]]
"""The parents of each commit. A commit comes after at least one of its children."""


class _ShownTree(NamedTuple):
    """A folder as the sandbox gets it, with the tree or the blob of each name. One that `is_whole` lacks none."""

    id: bytes
    children: dict[bytes, "_ShownTree | bytes"]
    is_whole: bool = True


_NO_FILES = _ShownTree(EMPTY_TREE, {})


class Withheld(NamedTuple):
    """What the user keeps from the sandbox: paths by their patterns, whole folders, and files wherever they lie."""

    patterns: Sequence[str] = ()
    folders: tuple[bytes, ...] = ()
    paths: Sequence[bytes] = ()
    blobs: Sequence[bytes] = ()


class _EndOfFilesError(Exception):
    """No older files can be had: the limit is reached, or a partial clone lacks an object."""


class OldFiles:
    """Filters the trees of commits, and adds what is shown of them to a pack.

    A version that is `known` at the same path is always shown, and is not added. Any other is left out if its path is
    withheld, is a credential's or is now ignored, if it equals a withheld file, or if it holds a secret or cannot be
    searched for one.

    A withheld file may have had any other name, and no detection of renames finds them all. So if there is one, a file
    is shown only if the commit after it shows a file at that path too. That leaves no deleted or renamed file.
    """

    def __init__(
        self, reader: ObjectReader, base: BaseCheckpoint, withheld: Withheld, known: _ShownTree | None = None
    ) -> None:
        self.pack, self.known = PackBuilder(), known or _tree_of(base, b"", base.id.encode())
        self._reader, self._base, self._withheld = reader, base, withheld
        self._is_withheld = cache(self._is_withheld_path)
        self._globs = [Glob(pattern.rstrip("/")) for pattern in withheld.patterns]
        self._withheld_paths, self._withheld_blobs = set(withheld.paths), set(withheld.blobs)
        self._known_trees: dict[bytes, _ShownTree] = {}
        self._known_files: dict[bytes, bytes] = {}
        self._index(b"", self.known)
        self._known_blobs = set(self._known_files.values())
        self._trees: dict[tuple[bytes, bytes, bytes | None], _ShownTree] = {}
        self._files: dict[tuple[bytes, bytes], bool] = {}
        self._clean_lines = defaultdict[bytes, set[bytes]](set)
        self._bytes_left = MAX_HISTORY_BYTES

    def behind(self, newest_tree: bytes) -> "OldFiles":
        """Returns a filter that knows the base's files as the newest commit has them, so that no edit changes its work.

        This one's pack gets the versions that the base lacks.
        """
        try:
            known = self._filter_folder(b"", newest_tree, self.known)
        except _EndOfFilesError:
            known = _NO_FILES
        older = OldFiles(self._reader, self._base, self._withheld, known)
        self.pack.keep_only(older._known_blobs | {tree.id for tree in older._known_trees.values()})
        return older

    def filter(self, trees: Mapping[bytes, bytes], parents: Parents) -> dict[bytes, bytes]:
        """Returns the id of the tree to show for each commit, given the id of its own. The newest commit comes first.

        The commits that lie beyond the limit get no files.
        """
        shown = dict.fromkeys(trees, _NO_FILES.id)
        newer = {next(iter(trees)): self.known}
        has_withheld = any(self._withheld)
        for commit, tree in trees.items():
            count = len(self.pack)
            try:
                filtered = self._filter_folder(b"", tree, newer.get(commit, _NO_FILES) if has_withheld else None)
            except _EndOfFilesError:
                self.pack.truncate(count)
                break
            if self._withheld_blobs and not has_withheld:  # It has met a credential file.
                again = OldFiles(self._reader, self._base, Withheld(blobs=list(self._withheld_blobs)), self.known)
                self.pack = again.pack
                return again.filter(trees, parents)
            shown[commit] = filtered.id
            for parent in parents[commit]:
                newer.setdefault(parent, filtered)
        if _NO_FILES.id in shown.values():
            self.pack.add(b"tree", b"")
        return shown

    def _index(self, prefix: bytes, tree: _ShownTree) -> None:
        if tree.is_whole:
            self._known_trees[prefix] = tree
        for name, child in tree.children.items():
            if isinstance(child, bytes):
                self._known_files[prefix + name] = child
            else:
                self._index(prefix + name + b"/", child)

    def _filter_folder(self, prefix: bytes, tree: bytes, newer: _ShownTree | None) -> _ShownTree:
        known = self._known_trees.get(prefix)
        if known and known.id == tree:
            return known
        key = (prefix, tree, newer.id if newer else None)
        if key not in self._trees:
            self._trees[key] = self._build_folder(prefix, tree, newer)
        return self._trees[key]

    def _build_folder(self, prefix: bytes, tree: bytes, newer: _ShownTree | None) -> _ShownTree:
        children: dict[bytes, _ShownTree | bytes] = {}
        lines = []
        for mode, name, raw_id in _TREE_ENTRY.findall(self._read(tree)):
            if mode == FOLDER:
                child = newer and newer.children.get(name)
                newer_folder = newer and (child if isinstance(child, _ShownTree) else _NO_FILES)
                folder = self._filter_folder(prefix + name + b"/", raw_id.hex().encode(), newer_folder)
                if folder.children:
                    children[name] = folder
                    lines.append(b"%s %s\0%s" % (mode, name, bytes.fromhex(folder.id.decode())))
            elif self._is_shown(prefix + name, mode, raw_id, is_followed=not newer or name in newer.children):
                children[name] = raw_id.hex().encode()
                lines.append(b"%s %s\0%s" % (mode, name, raw_id))
        shown = self.pack.add(b"tree", b"".join(lines)) if children else EMPTY_TREE
        return _ShownTree(shown, children, is_whole=shown == tree)

    def _is_shown(self, path: bytes, mode: bytes, raw_id: bytes, is_followed: bool) -> bool:
        if is_followed and (path, raw_id) in self._files:
            return self._files[path, raw_id]
        blob, known = raw_id.hex().encode(), self._known_files.get(path)
        if known == blob:
            is_shown = True
        elif self._is_withheld(path):
            self._withheld_blobs.add(blob)
            is_shown = False
        elif not is_followed:
            return False
        else:
            is_ignored = not known and self._base.rules.ignores_file(path)
            is_shown = not is_ignored and (mode == SUBMODULE or self._add_blob(path, blob))
        self._files[path, raw_id] = is_shown
        return is_shown

    def _add_blob(self, path: bytes, blob: bytes) -> bool:
        """Adds a file's content to the pack, if it may be shown. Returns whether it may."""
        if blob in self._known_blobs:
            return True
        if blob in self._withheld_blobs or (self._reader.size(blob) or 0) > MAX_SCANNED_BYTES:
            return False
        content = self._read(blob)
        if self._may_hold_secret(path, content):
            return False
        self.pack.add(b"blob", content)
        return True

    def _may_hold_secret(self, path: bytes, content: bytes) -> bool:
        """Searches a version. Most of its lines are those of a newer one, and are not searched again."""
        name = decode_escaped(path)
        if b"\0" in content and not content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return not content.startswith(_PICTURE_STARTS)  # Any other may be a key store or an archive with one.
        if b"\0" in content or may_hold_private_key(content):
            return any(secrets_in_file(name, content))
        lines = content.split(b"\n")
        new_lines = set(lines[1:]) - self._clean_lines[path]
        if any(secrets_in_file(name, b"\n".join([lines[0], *new_lines]))):  # The first line can decide the file's kind.
            return True
        self._clean_lines[path] |= new_lines
        return False

    def _read(self, name: bytes) -> bytes:
        content = self._reader.read(name) if self._bytes_left > 0 else None
        if content is None:
            raise _EndOfFilesError
        self._bytes_left -= len(content)
        return content

    def _is_withheld_path(self, path: bytes) -> bool:
        name = decode_escaped(path)
        if path in self._withheld_paths or path.startswith(self._withheld.folders):
            return True
        return bool(excluded_part(self._globs, name)) or is_credential(name) or is_in_credential_folder(name)


def _tree_of(base: BaseCheckpoint, prefix: bytes, tree: bytes) -> _ShownTree:
    children: dict[bytes, _ShownTree | bytes] = {
        name.rstrip(b"/"): _tree_of(base, prefix + name, entry.blob) if entry.mode == FOLDER else entry.blob
        for name, entry in base.tree.folders[prefix[:-1]].items()
    }
    return _ShownTree(tree, children)
