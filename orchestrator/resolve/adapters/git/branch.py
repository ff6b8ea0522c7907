"""Puts a run's work on a new branch of the user's repository."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.command import Git, fields
from resolve.adapters.git.objects import LINK, SUBMODULE, Entries, Entry
from resolve.adapters.git.reading import entry_at
from resolve.adapters.git.trees import differing, folders_of, list_tree
from resolve.core.errors import DeliveryError
from resolve.core.text import readable

_STAND_IN = {"NAME": "resolve", "EMAIL": "resolve@localhost"}
# Our index is one whole file that goes when we are done, and holds files whatever their line ends.
_SETTINGS = ("core.splitIndex=false", "core.sparseCheckout=false", "core.ignoreStat=false", "core.safecrlf=false")


class BranchWriter:
    """Commits a run's work on `parent`, leaving the user's files, index and HEAD as they are.

    The branch holds the tree that was checked, so work that was uncommitted at the start gets a commit first.
    """

    def __init__(self, top: Path, prefix: str, parent: str | None, checkpoints: GitCheckpoints) -> None:
        self._top, self._parent, self._checkpoints = top, parent, checkpoints
        self._prefix = checkpoints.base.raw_prefix(prefix)
        self._git = Git.users(top).on_tree(top, *_SETTINGS)
        for who in ("AUTHOR", "COMMITTER"):
            if not self._git.ask("var", f"GIT_{who}_IDENT"):
                self._git = self._git.using(**{f"GIT_{who}_{what}": value for what, value in _STAND_IN.items()})

    def write(self, name: str, base: str, head: str, message: str) -> None:
        committed = list_tree(self._git, self._parent) if self._parent else {}
        before, after = self._entries(base), self._entries(head)
        nested = self._nested_repositories(committed, [*before, *after])
        dirty = {path for path in differing(committed, before) if not (path + b"/").startswith(nested)}
        private, edited = dirty & self._hidden(), differing(before, after)
        for path in sorted(edited):
            if (path + b"/").startswith(nested) or path in private:
                why = "git is told to overlook" if path in private else "is in a nested repository"
                raise DeliveryError(
                    f"A branch cannot hold the change to {readable(path)}, which {why}", "Apply the patch instead."
                )
        uncommitted = {path for path in dirty - private if path in before or self._was_deleted(path)}
        with tempfile.TemporaryDirectory() as scratch:
            git = self._git.using(GIT_INDEX_FILE=Path(scratch, "index"))
            git("read-tree", self._parent or "--empty")
            tip = self._parent
            for paths, entries, text in (
                (uncommitted, before, "Keep the uncommitted work that a run began from\n"),
                (edited, after, message),
            ):
                tree = git.ask("write-tree")
                self._stage(git, paths, entries, before)
                if (staged := git("write-tree").decode().strip()) != tree:
                    tip = (
                        git("commit-tree", staged, *(("-p", tip) if tip else ()), stdin=text.encode()).decode().strip()
                    )
            git("update-ref", f"refs/heads/{name}", tip or "", "")

    def _entries(self, checkpoint: str) -> Entries:
        return {self._prefix + path: entry for path, entry in self._checkpoints.entries(checkpoint).items()}

    def _nested_repositories(self, committed: Entries, paths: Iterable[bytes]) -> tuple[bytes, ...]:
        top = os.fsencode(self._top)
        found = {folder for folder in folders_of(paths) if os.path.lexists(os.path.join(top, folder, b".git"))}
        return tuple(path + b"/" for path in found | {p for p, e in committed.items() if e.mode == SUBMODULE})

    def _hidden(self) -> set[bytes]:
        """Files outside a sparse checkout, and those marked so that local changes, often secrets, stay local."""
        lines = fields(Git.users(self._top)("ls-files", "-zv"))
        return {line[2:] for line in lines if line[:1] == b"S" or line[:1].islower()}

    def _was_deleted(self, path: bytes) -> bool:
        """As against a file that the run's folder or a limit kept from the base."""
        return path.startswith(self._prefix) and not os.path.isfile(self._top / os.fsdecode(path))

    def _stage(self, git: Git, paths: set[bytes], entries: Entries, base: Entries) -> None:
        """As `git add` would. Files that are the same in the user's tree are taken from there, all at once."""
        present = paths & entries.keys()
        on_disk = {path for path in present if entry_at(self._top, path) == entries[path]}
        git("update-index", "-z", "--force-remove", "--stdin", stdin=_joined(paths - present))
        git("update-index", "-z", "--add", "--replace", "--stdin", stdin=_joined(on_disk))
        staged = list_tree(git, git("write-tree").decode().strip()) if present - on_disk else {}
        lines = []
        for path in present - on_disk:
            mode, old = entries[path].mode, staged.get(path)
            if old and old.mode != LINK != mode and path in base and base[path].mode == mode and entries is not base:
                mode = old.mode  # the disk's modes mean nothing where `core.fileMode` is off
            lines.append(b"%s %s\t%s" % (mode, self._store(git, path, entries[path], old), path))
        git("update-index", "-z", "--index-info", stdin=_joined(lines))

    def _store(self, git: Git, path: bytes, entry: Entry, old: Entry | None) -> bytes:
        """Filters run in the user's tree and by its attributes, so that nothing a model wrote is run."""
        content = self._checkpoints.git("cat-file", "blob", entry.blob)
        keeps_crlf = (  # git does not normalise a file that was committed with CRLF
            old
            and b"\r\n" in content
            and b"\r\n" in git("cat-file", "blob", old.blob)
            and git("check-attr", "filter", "--", path).endswith(b": unspecified\n")
        )
        how = b"--no-filters" if entry.mode == LINK or keeps_crlf else b"--path=" + path
        return git("hash-object", "-w", "--stdin", how, stdin=content).strip()


def _joined(items: Iterable[bytes]) -> bytes:
    return b"".join(item + b"\0" for item in sorted(items))
