"""Puts a run's work on a new branch of the user's repository."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.command import Git, GitError, fields
from resolve.adapters.git.objects import Entries, list_tree
from resolve.adapters.git.source import folders_of
from resolve.core.errors import DeliveryError
from resolve.core.text import readable, unescaped

_SUBMODULE = b"160000"
_STAND_IN = {"NAME": "resolve", "EMAIL": "resolve@localhost"}


class BranchWriter:
    """Commits a run's work on `parent`, leaving the user's files, index and HEAD as they are.

    The branch holds the tree that was checked, so work that was uncommitted at the start gets a commit first.
    """

    def __init__(self, top: Path, prefix: str, parent: str | None, checkpoints: GitCheckpoints) -> None:
        self._top = top
        self._prefix, self._parent, self._checkpoints = unescaped(prefix), parent, checkpoints
        self._git = Git.users(self._top)
        if not self._git.ask("var", "GIT_COMMITTER_IDENT"):
            stand_in = {f"GIT_{who}_{what}": v for who in ("AUTHOR", "COMMITTER") for what, v in _STAND_IN.items()}
            self._git = self._git.using(**stand_in)

    def write(self, name: str, base: str, head: str, message: str) -> None:
        committed = list_tree(self._git, self._parent) if self._parent else {}
        before, after = self._entries(base), self._entries(head)
        nested = self._nested_repositories(committed, [*before, *after])
        edited = [path for path in before.keys() | after.keys() if before.get(path) != after.get(path)]
        if inner := next((path for path in edited if path.startswith(nested)), None):
            raise DeliveryError(
                f"One branch cannot hold the change to {readable(inner)}, which is in a nested repository",
                "Apply the patch instead.",
            )
        dirty = [path for path in before if before[path] != committed.get(path) and not path.startswith(nested)]
        try:
            with tempfile.TemporaryDirectory() as scratch:
                git = self._git.using(GIT_INDEX_FILE=Path(scratch, "index"))
                git("read-tree", self._parent or "--empty")
                dirty += self._deleted(committed, before)
                tip = self._commit(git, self._parent, before, dirty, "Keep the uncommitted work that a run began from")
                tip = self._commit(git, tip, after, edited, message)
                git("update-ref", f"refs/heads/{name}", tip or "", "")
        except GitError as error:
            raise DeliveryError(f"Cannot make the branch {name}: {error.said}", "Apply the patch instead.") from error

    def _entries(self, checkpoint: str) -> Entries:
        return {self._prefix + path: entry for path, entry in self._checkpoints.entries(checkpoint).items()}

    def _nested_repositories(self, committed: Entries, paths: Iterable[bytes]) -> tuple[bytes, ...]:
        top = os.fsencode(self._top)
        found = {folder for folder in folders_of(paths) if os.path.lexists(os.path.join(top, folder, b".git"))}
        return tuple(path + b"/" for path in found | {p for p, e in committed.items() if e.mode == _SUBMODULE})

    def _deleted(self, committed: Entries, base: Entries) -> list[bytes]:
        """Files that the user had deleted, as against those that a sparse checkout or a limit kept from the base."""
        sparse = {line[2:] for line in fields(self._git("ls-files", "-zt")) if line.startswith(b"S")}
        absent = (path for path in committed.keys() - base.keys() - sparse if path.startswith(self._prefix))
        files = (path for path in absent if committed[path].mode != _SUBMODULE)
        return [path for path in files if not (self._top / os.fsdecode(path)).is_file()]

    def _commit(self, git: Git, parent: str | None, entries: Entries, paths: list[bytes], message: str) -> str | None:
        """`parent` itself if nothing differs from it."""
        before = git.ask("write-tree")
        lines = []
        for path in sorted(paths, key=entries.__contains__):
            if entry := entries.get(path):
                content = self._checkpoints.git("cat-file", "blob", entry.blob)
                as_git_would = b"--no-filters" if entry.mode == b"120000" else b"--path=" + path
                blob = git("hash-object", "-w", "--stdin", as_git_would, stdin=content).strip()
                lines.append(b"%s %s\t%s\0" % (entry.mode, blob, path))
            else:
                git("update-index", "--force-remove", "--", path)
        git("update-index", "-z", "--index-info", stdin=b"".join(lines))
        tree = git("write-tree").decode().strip()
        if tree == before:
            return parent
        return git("commit-tree", tree, *(("-p", parent) if parent else ()), stdin=message.encode()).decode().strip()
