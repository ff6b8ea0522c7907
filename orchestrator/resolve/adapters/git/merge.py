"""Merges three ways, both single texts and whole trees, and composes trees from the files of others."""

import re
import secrets
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from resolve.adapters.git.command import Git, GitError
from resolve.adapters.git.objects import (
    LINK,
    PLAIN,
    Changes,
    Entries,
    LooseWriter,
    TreeEntry,
    differing_paths,
    folders_of,
)
from resolve.core.text import decode_escaped, encode_escaped

_HUNK = re.compile(rb"(?m)^@@ -(\d+)(?:,(\d+))? .*\n")
_BINARY_PROBE_BYTES = 8000  # git calls a file binary if it has a NUL this early
_MAX_CONFLICT_COUNT = 127  # a higher exit code means that git failed
# Sessions search stored checkpoints for these labels, so they must not change.
_STEP_LABELS = ("one step", "base", "another step")


@dataclass(frozen=True)
class TextConflict:
    """A failed merge, with the first and last line in `ours` of each conflict. A binary file has no lines."""

    lines: tuple[tuple[int, int], ...] = ()


def merge_text(base: bytes, ours: bytes, theirs: bytes) -> bytes | TextConflict:
    """Returns the merged text, or the places where the two sides conflict."""
    if base == theirs or ours == theirs:
        return ours
    if base == ours:
        return theirs
    label = secrets.token_hex(8)
    with tempfile.TemporaryDirectory() as scratch:
        git = Git.private(Path(scratch))
        merged = _run_merge_file(git, base, ours, theirs, labels=(label, label, label))
        if merged is None:
            return TextConflict()
        text, is_clean = merged
        if is_clean:
            return text
        (git.folder / "merged").write_bytes(text)
        diff = git.start("diff", "--no-index", "--text", "--unified=0", "ours", "merged").communicate()[0]
    return TextConflict(_lines_between_markers(diff, label.encode()))


def _run_merge_file(
    git: Git, base: bytes, ours: bytes, theirs: bytes, labels: tuple[str, str, str]
) -> tuple[bytes, bool] | None:
    """Returns the merged text and whether it is free of conflicts, or None if a version is binary.

    The versions are written to `git.folder`, as `ours`, `base` and `theirs`. `labels` name them in that order.
    """
    versions = {"ours": ours, "base": base, "theirs": theirs}
    if any(b"\0" in content[:_BINARY_PROBE_BYTES] for content in versions.values()):
        return None
    for name, content in versions.items():
        (git.folder / name).write_bytes(content)
    process = git.start("merge-file", "--stdout", *(f"-L{label}" for label in labels), *versions)
    text, stderr = process.communicate()
    if not 0 <= process.returncode <= _MAX_CONFLICT_COUNT:
        raise GitError("merge-file", stderr)
    return text, process.returncode == 0


def _lines_between_markers(diff: bytes, label: bytes) -> tuple[tuple[int, int], ...]:
    """Returns the lines of our version that the conflict markers enclose. Other lines may have moved in the merge."""
    parts = _HUNK.split(diff)[1:]
    lines, first = [], 1
    for start, length, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        count = int(length or 1)
        after = int(start) + max(count, 1)  # our first line that follows the hunk
        if b"+<<<<<<< " + label in body:
            first = after - count
        if b"+>>>>>>> " + label in body:
            lines.append((first, max(first, after - 1)))
    return tuple(lines)


def compose_entries(
    git: Git, start: Entries, other: Entries, paths: Collection[str], contents: Mapping[str, bytes]
) -> Entries:
    """Returns `start` with `paths` taken from `other`, and then `contents` written."""
    raw_paths = {decode_escaped(path): path for path in (*start, *other)}
    changes: dict[bytes, TreeEntry | None] = {
        raw_paths[path]: other.get(raw_paths[path]) for path in paths if path in raw_paths
    }
    for name, data in contents.items():
        path = raw_paths.get(name) or encode_escaped(name)
        changes[path] = _store_blob(git, start[path].mode if path in start else PLAIN, data)
    return _apply_changes(start, changes)


def merge_entries(git: Git, base: Entries, ours: Entries, theirs: Entries) -> tuple[Entries, list[bytes]]:
    """Returns the merged entries and the paths in conflict.

    A conflicting text file holds both sides between markers. Any other conflicting file holds one side.
    """
    changes: dict[bytes, TreeEntry | None] = {}
    conflicts = []
    for path in sorted(differing_paths(base, theirs)):
        old, mine, other = base.get(path), ours.get(path), theirs.get(path)
        if mine in (old, other):
            changes[path] = other
            continue
        changes[path], is_clean = _merge_entry(git, old, mine, other)
        if not is_clean:
            conflicts.append(path)
    entries = _apply_changes(ours, changes)
    return entries, conflicts + sorted(ours.keys() - entries.keys() - changes.keys())


def _merge_entry(
    git: Git, old: TreeEntry | None, mine: TreeEntry | None, other: TreeEntry | None
) -> tuple[TreeEntry | None, bool]:
    """Returns the merged entry of a file that both sides changed, and whether the merge was clean."""
    if not (mine and other) or LINK in (mine.mode, other.mode):
        return mine or other, False
    base, ours, theirs = (git("cat-file", "blob", entry.blob) if entry else b"" for entry in (old, mine, other))
    with tempfile.TemporaryDirectory(dir=git.folder) as scratch:
        merged = _run_merge_file(git.on_tree(Path(scratch)), base, ours, theirs, _STEP_LABELS)
    if merged is None:
        return mine, False
    text, is_clean = merged
    mode = other.mode if old and mine.mode == old.mode else mine.mode
    return _store_blob(git, mode, text), is_clean


def _store_blob(git: Git, mode: bytes, data: bytes) -> TreeEntry:
    return LooseWriter(git.folder).put(b"", mode, len(data), BytesIO(data))


def _apply_changes(start: Entries, changes: Changes) -> Entries:
    """Returns `start` with the changes made. A new file replaces a folder of its name, and a new folder a file."""
    files = {path: entry for path, entry in changes.items() if entry}
    folders, prefixes = folders_of(files), tuple(path + b"/" for path in files.keys() & folders_of(start))
    kept = (path for path in start if path not in changes and path not in folders and not path.startswith(prefixes))
    return {path: start[path] for path in kept} | files
