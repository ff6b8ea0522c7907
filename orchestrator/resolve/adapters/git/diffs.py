"""Reads git's account of how two trees differ."""

import re

from resolve.adapters.git.command import Git
from resolve.core.changes import Change, FileChange, risk_of
from resolve.core.text import readable, shortened

DIFF_LIMIT = 64_000
_CHANGES: dict[bytes, Change] = {b"A": "added", b"D": "deleted", b"R": "renamed"}
_SECTION = re.compile(rb"(?m)^(?=diff --git )")


def changes(git: Git, old: str, new: str) -> list[tuple[FileChange, str]]:
    if old == new:
        return []
    summary, _, patch = git("diff-tree", "-r", "-z", "-M", "--raw", "--numstat", "-p", old, new).partition(b"\0\0")
    items = iter(summary.split(b"\0"))
    named: list[tuple[bytes, bytes | None, bytes]] = []
    while (item := next(items)).startswith(b":"):
        status = item.split()[-1][:1]
        named.append((status, next(items) if status == b"R" else None, next(items)))
    sections = iter(_SECTION.split(patch)[1:])
    found = []
    for status, old_path, path in named:
        added, removed, _ = item.split(b"\t", 2)
        for _ in range(3 if old_path else 1):
            item = next(items, b"")
        diff = next(sections) + (next(sections) if status == b"T" else b"")  # a changed type is shown as two
        found.append((_change(status, old_path, path, added, removed), shortened(readable(diff), DIFF_LIMIT)))
    return found


def _change(status: bytes, old_path: bytes | None, path: bytes, added: bytes, removed: bytes) -> FileChange:
    binary = added == b"-"
    plus, minus = (0, 0) if binary else (int(added), int(removed))
    change = _CHANGES.get(status, "modified")
    return FileChange(
        path=readable(path),
        added=plus,
        removed=minus,
        risk=risk_of(change, plus + minus),
        change=change,
        old_path=readable(old_path) if old_path else None,
        binary=binary,
    )
