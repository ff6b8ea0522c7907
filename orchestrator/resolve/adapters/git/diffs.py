"""Reads git's account of how two trees differ."""

import os
import re
import secrets
import subprocess
import threading
import weakref
from contextlib import suppress

from resolve.adapters.git.command import Git, GitError
from resolve.core.changes import Change, FileChange
from resolve.core.text import decode_escaped, shorten

DIFF_LIMIT = 64_000
_CHANGES: dict[bytes, Change] = {b"A": "added", b"D": "deleted", b"R": "renamed"}
_SECTION = re.compile(rb"(?m)^(?=diff --git )")


class Differ:
    """Keeps one `git diff-tree` waiting, because starting git would be a quarter of a step that edits a file."""

    def __init__(self, git: Git) -> None:
        self._git, self._lock = git, threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def changes(self, old: str, new: str) -> list[tuple[FileChange, str]]:
        with self._lock:
            return [] if old == new else _parsed(self._ask(old, new))

    def _ask(self, old: str, new: str) -> bytes:
        """Git repeats the question before its answer, and any line that it cannot read after it."""
        if not self._process:
            self._process = self._git.start("diff-tree", "--stdin", "-r", "-z", "-M", "--raw", "--numstat", "-p")
            weakref.finalize(self, self._process.__exit__, None, None, None)
        process, end = self._process, b"end %s\n" % secrets.token_hex(12).encode()
        assert process.stdin
        assert process.stdout
        with suppress(BrokenPipeError):
            os.write(process.stdin.fileno(), b"%s %s\n%s" % (old.encode(), new.encode(), end))
        answer = bytearray()
        while not answer.endswith(end) and (piece := os.read(process.stdout.fileno(), 1 << 20)):
            answer += piece
        if not (answer.startswith(old.encode()) and answer.endswith(end)):
            self._process = None
            raise GitError("diff-tree", process.communicate()[1])
        return bytes(answer[answer.index(b"\n") + 1 : -len(end)])


def _parsed(answer: bytes) -> list[tuple[FileChange, str]]:
    summary, _, patch = answer.partition(b"\0\0")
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
        found.append((_change(status, old_path, path, added, removed), shorten(decode_escaped(diff), DIFF_LIMIT)))
    return found


def _change(status: bytes, old_path: bytes | None, path: bytes, added: bytes, removed: bytes) -> FileChange:
    binary = added == b"-"
    plus, minus = (0, 0) if binary else (int(added), int(removed))
    change = _CHANGES.get(status, "modified")
    return FileChange(
        path=decode_escaped(path),
        added=plus,
        removed=minus,
        risk="medium",
        concerns=("not analysed",),
        change=change,
        old_path=decode_escaped(old_path) if old_path else None,
        binary=binary,
    )
