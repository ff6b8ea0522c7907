"""Reads a commit of the user's repository as it would lie on disk."""

import os
from collections.abc import Callable, Collection, Iterator
from io import BytesIO
from pathlib import Path

from resolve.adapters.git.command import Git, fields
from resolve.adapters.git.objects import LINK, SUBMODULE, BaseWriter, Entries, Entry, LooseWriter
from resolve.adapters.git.reading import entry_at, open_beneath
from resolve.adapters.git.source import is_ignored
from resolve.core.errors import UsageError
from resolve.core.sizes import MAX_FILE_BYTES
from resolve.core.text import readable


def commit_named(folder: Path, ref: str) -> str:
    git = Git.users(folder)
    if git.ask("rev-parse", "--git-dir") is None:
        raise UsageError(f"{folder} is in no git repository, so there is nothing to compare with", "Run in a checkout.")
    commit = git.ask("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if commit is None:
        raise UsageError(f"There is no commit {ref!r}", "Give --base a branch, tag or commit that has been fetched.")
    return commit


def base_branch(folder: Path, ref: str | None) -> tuple[str, str]:
    """`ref`, or else the branch that is checked out; and its commit."""
    git = Git.users(folder)
    if git.ask("rev-parse", "--git-dir") is None or (git.ask("rev-parse", "--show-prefix") and is_ignored(git)):
        raise UsageError(f"{folder} is in no git repository", "Commit its files first, or use a session.")
    commit = commit_named(folder, ref or "HEAD")
    return ref or git.ask("symbolic-ref", "--short", "HEAD") or commit, commit


def committed_file(folder: Path, commit: str, name: str) -> bytes | None:
    git = Git.users(folder)
    return git("cat-file", "blob", blob) if (blob := git.ask("rev-parse", "--verify", f"{commit}:./{name}")) else None


def put_commit(
    writer: BaseWriter | LooseWriter,
    root: Path,
    commit: str,
    outside: Collection[Path],
    is_excluded: Callable[[str], object],
) -> Entries:
    """Content is compared, never the index's word for it, which whoever made the change could have set."""
    written = {}
    for git, prefix, path, entry in _files(root, commit, b""):
        if any((root / os.fsdecode(prefix + path)).is_relative_to(each) for each in outside if root in each.parents):
            continue
        if is_excluded(readable(prefix + path)):
            continue
        on_disk = entry_at(root, prefix + path)
        if on_disk and on_disk.blob == entry.blob:
            _, size, content = open_beneath(root, prefix + path)
        else:
            where = os.fsencode(git.ask("rev-parse", "--show-prefix") or "") + path
            as_checked_out = ["blob"] if entry.mode == LINK else ["--filters", b"--path=" + where]
            data = git("cat-file", *as_checked_out, entry.blob)
            size, content = len(data), BytesIO(data)
        with content:
            if size <= MAX_FILE_BYTES:
                written[prefix + path] = writer.put(prefix + path, entry.mode, size, content)
    return written


def _files(folder: Path, commit: str, prefix: bytes) -> Iterator[tuple[Git, bytes, bytes, Entry]]:
    """What a sparse checkout leaves off the disk is left out here too, and so is a submodule that is not there."""
    git = Git.users(folder)
    is_sparse = git.ask("config", "--bool", "core.sparseCheckout") == "true"
    hidden = {line[2:] for line in fields(git("ls-files", "-zt")) if line.startswith(b"S")} if is_sparse else set()
    for line in fields(git("ls-tree", "-rz", commit)):
        about, _, path = line.partition(b"\t")
        mode, _, blob = about.split()
        inner = folder / os.fsdecode(path)
        if mode == SUBMODULE and (inner / ".git").exists():
            yield from _files(inner, commit_named(inner, blob.decode()), prefix + path + b"/")
        elif mode != SUBMODULE and (path not in hidden or os.path.lexists(inner)):
            yield git, prefix, path, Entry(mode, blob)
