"""Defines the scratch repository through which all commits come from a forge and go to it."""

from pathlib import Path
from typing import NamedTuple, Protocol


class Remotes(NamedTuple):
    """The addresses of a repository's remotes, with that of the current branch first, and that branch's name there."""

    urls: tuple[str, ...]
    branch: str | None


class Mirror(Protocol):
    """A scratch repository for one project on a forge. It may read a clone's objects, and never writes to that."""

    folder: Path

    def check_branch(self, name: str) -> None:
        """Raises a `UsageError` unless a branch can have that name."""

    def fetch(self, ref: str) -> str | None:
        """Fetches a ref, given by its full name. Returns its commit, or None if the forge has no such ref."""

    def merge_base(self, one: str, other: str) -> str | None: ...

    def changed_paths(self, old: str, new: str) -> list[str]: ...

    def is_replaceable(self, tip: str, base: str) -> bool:
        """Tells whether `tip`, and all else that it has beyond `base`, are unedited commits that resolve proposed."""

    def are_same_change(self, one: str, other: str) -> bool:
        """Tells whether two commits have the same files, parents and message."""

    def check_out(self, commit: str) -> None:
        """Writes the commit's files into `folder` as git stores them, with no filter."""

    def commit_patch(self, parent: str, patch: bytes, message: str, is_proposal: bool = False) -> str:
        """Commits the patch on `parent`. A proposal has the `TREE_TRAILER`, so that a later one may replace it."""

    def push(self, commit: str, branch: str, expected: str | None) -> None:
        """Moves the forge's branch to `commit`, but only from the `expected` commit. None means that it is new."""
