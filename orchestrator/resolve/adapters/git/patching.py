"""Makes patches from trees, and trees from patches. A `prefix` is the tree's folder in the patch."""

import tempfile
from pathlib import Path

from resolve.adapters.git.command import Git
from resolve.core.errors import StorageError

_EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"


def between(git: Git, old: str, new: str, prefix: bytes) -> bytes:
    old, new = _beneath(git, prefix, old), _beneath(git, prefix, new)
    for renames in ("-M", "--no-renames"):  # git cannot apply the rename of a link whose place a folder takes
        patch = git("diff-tree", "-r", renames, "--binary", old, new)
        if applied(git, old, patch) == new:
            return patch
    raise StorageError("The patch does not rebuild the checked files", "Please report this as a bug.")


def applied(git: Git, tree: str, patch: bytes, reverse: bool = False) -> str | None:
    """None if it does not apply."""
    with tempfile.TemporaryDirectory(dir=git.folder) as scratch:
        git = git.using(GIT_INDEX_FILE=Path(scratch, "index"))
        git("read-tree", tree)
        direction = "--reverse" if reverse else "--no-reverse"
        fits = git.ask("apply", "--cached", "--whitespace=nowarn", direction, stdin=patch) is not None
        return git.ask("write-tree") if fits else None


def applied_beneath(git: Git, tree: str, patch: bytes, prefix: bytes) -> str | None:
    """None if it does not apply, or reaches outside `prefix`."""
    if not (whole := applied(git, _beneath(git, prefix, tree), patch)):
        return None
    part = git.ask("rev-parse", "--verify", b"%s:%s" % (whole.encode(), prefix)) or _EMPTY_TREE
    return part if git.ask("cat-file", "-t", part) == "tree" and _beneath(git, prefix, part) == whole else None


def _beneath(git: Git, prefix: bytes, tree: str) -> str:
    if tree == _EMPTY_TREE:  # git has no empty folders
        return tree
    for name in reversed(prefix.split(b"/")[:-1]):
        tree = git("mktree", "-z", stdin=b"040000 tree %s\t%s\0" % (tree.encode(), name)).decode().strip()
    return tree
