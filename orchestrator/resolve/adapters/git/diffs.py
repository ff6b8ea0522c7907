"""Compares trees, and makes and applies patches. A `prefix` is the tree's folder in a patch's paths."""

import os
import re
import secrets
import subprocess
import tempfile
import threading
import weakref
from contextlib import suppress
from pathlib import Path

from resolve.adapters.git.command import Git, GitError
from resolve.core.changes import Change, FileChange
from resolve.core.errors import StorageError
from resolve.core.text import decode_escaped, shorten

MAX_DIFF_CHARS = 64_000
_CHANGES: dict[bytes, Change] = {b"A": "added", b"D": "deleted", b"R": "renamed"}
_SECTION = re.compile(rb"(?m)^(?=diff --git )")

_EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"


class Differ:
    """Lists the changes between trees.

    It keeps one `git diff-tree` running, because starting git would take a quarter of a step that edits a file.
    """

    def __init__(self, git: Git) -> None:
        self._git, self._lock = git, threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def changes(self, old: str, new: str) -> list[tuple[FileChange, str]]:
        with self._lock:
            return [] if old == new else _parse_changes(self._request_diff(old, new))

    def _request_diff(self, old: str, new: str) -> bytes:
        """Returns git's raw diff.

        Git echoes the request first, and echoes our end marker because it cannot parse it.
        """
        if not self._process:
            self._process = self._git.start("diff-tree", "--stdin", "-r", "-z", "-M", "--raw", "--numstat", "-p")
            weakref.finalize(self, self._process.__exit__, None, None, None)
        process, end = self._process, b"end %s\n" % secrets.token_hex(12).encode()
        assert process.stdin
        assert process.stdout
        with suppress(BrokenPipeError):
            os.write(process.stdin.fileno(), b"%s %s\n%s" % (old.encode(), new.encode(), end))
        output = bytearray()
        while not output.endswith(end):
            chunk = os.read(process.stdout.fileno(), 1 << 20)
            if not chunk:
                break
            output += chunk
        if not (output.startswith(old.encode()) and output.endswith(end)):
            self._process = None
            raise GitError("diff-tree", process.communicate()[1])
        return bytes(output[output.index(b"\n") + 1 : -len(end)])


def _parse_changes(output: bytes) -> list[tuple[FileChange, str]]:
    """Parses the output of `diff-tree -z --raw --numstat -p`, which has those three parts in that order."""
    summary, _, patch = output.partition(b"\0\0")
    items = iter(summary.split(b"\0"))
    headers: list[tuple[bytes, bytes | None, bytes]] = []
    item = next(items)
    while item.startswith(b":"):
        status = item.split()[-1][:1]
        old_path = next(items) if status == b"R" else None
        headers.append((status, old_path, next(items)))
        item = next(items)
    sections = iter(_SECTION.split(patch)[1:])
    found = []
    for status, old_path, path in headers:
        added, removed, _ = item.split(b"\t", 2)
        for _ in range(3 if old_path else 1):
            item = next(items, b"")
        diff = next(sections) + (next(sections) if status == b"T" else b"")  # a change of type has two sections
        found.append(
            (_file_change(status, old_path, path, added, removed), shorten(decode_escaped(diff), MAX_DIFF_CHARS))
        )
    return found


def _file_change(status: bytes, old_path: bytes | None, path: bytes, added: bytes, removed: bytes) -> FileChange:
    binary = added == b"-"
    lines_added, lines_removed = (0, 0) if binary else (int(added), int(removed))
    change = _CHANGES.get(status, "modified")
    return FileChange(
        path=decode_escaped(path),
        added=lines_added,
        removed=lines_removed,
        risk="medium",
        concerns=("not analysed",),
        change=change,
        old_path=decode_escaped(old_path) if old_path else None,
        binary=binary,
    )


def make_patch(git: Git, old: str, new: str, prefix: bytes) -> bytes:
    """Returns a patch from `old` to `new`, after checking that applying it gives `new`."""
    old, new = _nest_under(git, prefix, old), _nest_under(git, prefix, new)
    for renames in ("-M", "--no-renames"):  # git cannot apply the rename of a link whose place a folder takes
        patch = git("diff-tree", "-r", renames, "--binary", old, new)
        if apply_patch(git, old, patch) == new:
            return patch
    raise StorageError(
        "Applying the patch does not reproduce the files that were checked", "Please report this as a bug."
    )


def apply_patch(git: Git, tree: str, patch: bytes, reverse: bool = False) -> str | None:
    """Returns the patched tree, or None if the patch does not apply."""
    with tempfile.TemporaryDirectory(dir=git.folder) as scratch:
        git = git.using(GIT_INDEX_FILE=Path(scratch, "index"))
        git("read-tree", tree)
        direction = "--reverse" if reverse else "--no-reverse"
        fits = git.ask("apply", "--cached", "--whitespace=nowarn", direction, stdin=patch) is not None
        return git.ask("write-tree") if fits else None


def apply_patch_under(git: Git, tree: str, patch: bytes, prefix: bytes) -> str | None:
    """Returns the patched tree, or None if the patch does not apply or reaches outside `prefix`."""
    whole = apply_patch(git, _nest_under(git, prefix, tree), patch)
    if not whole:
        return None
    part = git.ask("rev-parse", "--verify", b"%s:%s" % (whole.encode(), prefix)) or _EMPTY_TREE
    return part if git.ask("cat-file", "-t", part) == "tree" and _nest_under(git, prefix, part) == whole else None


def _nest_under(git: Git, prefix: bytes, tree: str) -> str:
    """Returns a tree that holds only `tree`, in the folder `prefix`."""
    if tree == _EMPTY_TREE:  # git has no empty folders
        return tree
    for name in reversed(prefix.split(b"/")[:-1]):
        tree = git("mktree", "-z", stdin=b"040000 tree %s\t%s\0" % (tree.encode(), name)).decode().strip()
    return tree
