"""Merges two versions of a text three ways, with `git merge-file`."""

import re
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path

from resolve.adapters.git.command import Git, GitError

_HUNK = re.compile(rb"(?m)^@@ -(\d+)(?:,(\d+))? .*\n")
_MAX_CONFLICT_COUNT = 127  # a higher exit code means that git failed


@dataclass(frozen=True)
class TextConflict:
    """The first and last line of each conflict, counted in `ours`. There are none for a binary file."""

    lines: tuple[tuple[int, int], ...] = ()


def merge_text(base: bytes, ours: bytes, theirs: bytes) -> bytes | TextConflict:
    if base == theirs or ours == theirs:
        return ours
    if base == ours:
        return theirs
    with tempfile.TemporaryDirectory() as scratch:
        folder, label = Path(scratch), secrets.token_hex(8)
        git = Git.private(folder)
        for name, content in {"merged": ours, "ours": ours, "base": base, "theirs": theirs}.items():
            (folder / name).write_bytes(content)
        process = git.start("merge-file", *["-L", label] * 3, "merged", "base", "theirs")
        complaint = process.communicate()[1]
        if process.returncode == 0:
            return (folder / "merged").read_bytes()
        if b"Cannot merge binary" in complaint:
            return TextConflict()
        if not 0 < process.returncode <= _MAX_CONFLICT_COUNT:
            raise GitError("merge-file", complaint)
        diff = git.start("diff", "--no-index", "--text", "--unified=0", "ours", "merged").communicate()[0]
    return TextConflict(_lines_between_markers(diff, label.encode()))


def _lines_between_markers(diff: bytes, label: bytes) -> tuple[tuple[int, int], ...]:
    """Reads where the conflict markers were put into our version. Its other lines may have moved in the merge."""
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
