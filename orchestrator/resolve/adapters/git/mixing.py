"""Makes the files of a new tree from those of others."""

import tempfile
from collections.abc import Collection, Mapping
from io import BytesIO
from pathlib import Path

from resolve.adapters.git.command import Git
from resolve.adapters.git.objects import LINK, PLAIN, Entries, Entry, LooseWriter
from resolve.adapters.git.trees import Changes, differing, folders_of
from resolve.core.text import decode_escaped, encode_escaped


def composed(
    git: Git, start: Entries, other: Entries, paths: Collection[str], contents: Mapping[str, bytes]
) -> Entries:
    raw = {decode_escaped(path): path for path in (*start, *other)}
    laid: dict[bytes, Entry | None] = {raw[path]: other.get(raw[path]) for path in paths if path in raw}
    for name, data in contents.items():
        path = raw.get(name) or encode_escaped(name)
        laid[path] = _stored(git, start[path].mode if path in start else PLAIN, data)
    return _laid_over(start, laid)


def merged(git: Git, base: Entries, ours: Entries, theirs: Entries) -> tuple[Entries, list[bytes]]:
    """Also the paths in conflict. A text file among them holds both sides between markers; any other, one side."""
    laid: dict[bytes, Entry | None] = {}
    conflicts = []
    for path in sorted(differing(base, theirs)):
        old, mine, other = base.get(path), ours.get(path), theirs.get(path)
        if mine in (old, other):
            laid[path] = other
            continue
        laid[path], is_clean = _merged_file(git, old, mine, other)
        conflicts += [path] * (not is_clean)
    entries = _laid_over(ours, laid)
    return entries, conflicts + sorted(ours.keys() - entries.keys() - laid.keys())


def _merged_file(git: Git, old: Entry | None, mine: Entry | None, other: Entry | None) -> tuple[Entry | None, bool]:
    if not (mine and other) or LINK in (mine.mode, other.mode):
        return mine or other, False
    with tempfile.TemporaryDirectory(dir=git.folder) as scratch:
        sides = {"one step": mine, "base": old, "another step": other}
        for name, entry in sides.items():
            Path(scratch, name).write_bytes(git("cat-file", "blob", entry.blob) if entry else b"")
        process = git.on_tree(Path(scratch)).start("merge-file", "--stdout", *sides)
        text = process.communicate()[0]
    if process.returncode > 127:  # a binary file
        return mine, False
    return _stored(git, other.mode if old and mine.mode == old.mode else mine.mode, text), not process.returncode


def _stored(git: Git, mode: bytes, data: bytes) -> Entry:
    return LooseWriter(git.folder).put(b"", mode, len(data), BytesIO(data))


def _laid_over(start: Entries, laid: Changes) -> Entries:
    """A file displaces the folder of its name, and a folder the file."""
    files = {path: entry for path, entry in laid.items() if entry}
    folders, prefixes = folders_of(files), tuple(path + b"/" for path in files.keys() & folders_of(start))
    kept = (path for path in start if path not in laid and path not in folders and not path.startswith(prefixes))
    return {path: start[path] for path in kept} | files
