"""Reads a commit of the user's repository as it would lie on disk."""

import os
import tempfile
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from resolve.adapters.git.command import Git, GitError, split_nul
from resolve.adapters.git.index import Index
from resolve.adapters.git.objects import (
    LINK,
    SUBMODULE,
    BaseWriter,
    Entries,
    LooseWriter,
    TreeEntry,
    folders_of,
    list_tree,
    quote_path,
)
from resolve.adapters.git.untrusted_tree import entry_at, open_beneath
from resolve.adapters.git.user_tree import is_ignored, prefixes_within
from resolve.core.changes import Reason
from resolve.core.errors import UsageError
from resolve.core.learning import ProjectIdentity, is_local, place_of
from resolve.core.sizes import MAX_FILE_BYTES
from resolve.core.text import decode_escaped, without_logins

_MAX_MESSAGES = 200


def resolve_commit(folder: Path, ref: str) -> str:
    """Returns the id of the commit that `ref` names, or raises a `UsageError`."""
    git = Git.users(folder)
    if git.ask("rev-parse", "--git-dir") is None:
        raise UsageError(
            f"{folder} is not in a git repository, so there is nothing to compare with", "Run in a checkout."
        )
    commit = git.ask("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if commit is None:
        raise UsageError(f"There is no commit {ref!r}", "Give --base a branch, tag or commit that has been fetched.")
    return commit


def merge_base(folder: Path, ref: str) -> str:
    """Returns the commit at which the checkout parted from `ref`, or raises a `UsageError` if the history lacks it.

    During a merge, the files already hold the work of both sides.
    """
    git, commit = Git.users(folder), resolve_commit(folder, ref)
    if found := git.ask("merge-base", commit, "HEAD", "MERGE_HEAD") or git.ask("merge-base", commit, "HEAD"):
        return found
    # In a shallow clone git hides the parents of the oldest commit, which still names them.
    headers = (git.ask("cat-file", "commit", "HEAD") or "").partition("\n\n")[0].split("\n")
    if f"parent {commit}" in headers:
        return commit
    cause = f"The history does not contain the merge base of this checkout and {ref!r}"
    if git.ask("rev-parse", "--is-shallow-repository") == "true":
        raise UsageError(cause, "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.")
    raise UsageError(cause, "Give --base a branch that shares a commit with it.")


def commit_messages(folder: Path, base: str) -> str:
    """Returns the messages of the commits since `base`, oldest first."""
    options = ("--reverse", "--no-merges", "--no-show-signature", "--encoding=UTF-8", "--format=%B")
    return decode_escaped(Git.users(folder)("log", *options, f"--max-count={_MAX_MESSAGES}", f"{base}..", "--")).strip()


def base_branch(folder: Path, ref: str | None) -> tuple[str, str]:
    """Returns `ref`, or else the branch that is checked out, together with its commit."""
    git = Git.users(folder)
    if git.ask("rev-parse", "--git-dir") is None or (git.ask("rev-parse", "--show-prefix") and is_ignored(git)):
        raise UsageError(
            f"{folder} is not in a git repository",
            "Commit its files first, or start a conversation without a workspace.",
        )
    commit = resolve_commit(folder, ref or "HEAD")
    return ref or git.ask("symbolic-ref", "--short", "HEAD") or commit, commit


def committed_file(folder: Path, commit: str, name: str) -> bytes | None:
    git = Git.users(folder)
    blob = git.ask("rev-parse", "--verify", f"{commit}:./{name}")
    return git("cat-file", "blob", blob) if blob else None


def files_named(top: Path, name: str, commit: str | None) -> list[str]:
    """Returns the paths of the files with that name, on disk or in `commit`. Ignored folders are not searched."""
    listed = ("--cached", "--others", "--exclude-standard", f"--exclude=!{name}")
    in_commit = [f"--with-tree={commit}"] if commit else []
    paths = Git.users(top)("ls-files", "-z", *listed, *in_commit, "--", f":(glob)**/{name}")
    return sorted({os.fsdecode(path) for path in split_nul(paths)})


def store_commit(
    writer: BaseWriter | LooseWriter,
    root: Path,
    commit: str,
    outside: Collection[Path],
    is_excluded: Callable[[str], object],
    left_out: dict[bytes, Reason],
) -> Entries:
    """Stores a commit's files so that they differ from those on disk only where git would see a change.

    Contents are compared, and the index is not trusted, since whoever made the change could have edited it. A file that
    differs from the commit's and cannot be compared with it is recorded in `left_out`.
    """
    skipped_prefixes = prefixes_within(root, outside)

    def is_wanted(path: bytes) -> bool:
        return not (path + b"/").startswith(skipped_prefixes) and not is_excluded(decode_escaped(path))

    written = {}
    for path, mode, size, content in _CommitReader(root, commit, b"", is_wanted, left_out).files():
        with content:
            if size <= MAX_FILE_BYTES:
                written[path] = writer.put(path, mode, size, content)
            else:
                left_out[path] = "too large"
    return written


class _CommitReader:
    """Reads a commit of the one repository in `folder`. `prefix` is that folder's path in the tree being written."""

    def __init__(
        self,
        folder: Path,
        commit: str,
        prefix: bytes,
        is_wanted: Callable[[bytes], bool],
        left_out: dict[bytes, Reason],
    ) -> None:
        self._folder, self._prefix, self._is_wanted, self._left_out = folder, prefix, is_wanted, left_out
        self._git = Git.users(folder)
        self._index = Index(self._git)
        self._indexed_folders = folders_of(self._index.tracked)
        self._repository_prefix = os.fsencode(self._git.ask("rev-parse", "--show-prefix") or "")
        scope = [self._index.prefix] if self._index.prefix else []
        listed = list_tree(self._git.using(GIT_LITERAL_PATHSPECS="1"), commit, *scope)
        self._entries = {path.removeprefix(self._index.prefix): entry for path, entry in listed.items()}

    def files(self) -> Iterator[tuple[bytes, bytes, int, BinaryIO]]:
        """Yields the path, mode, size and content of each file, including those of submodules."""
        differing, converted = {}, {}
        for path, entry in self._checked_out().items():
            if entry.mode == SUBMODULE:
                yield from self._submodule(path, entry).files()
                continue
            on_disk = entry_at(self._folder, path)
            if on_disk and on_disk.blob == entry.blob:
                yield self._from_disk(path, entry)
            elif on_disk and LINK not in (on_disk.mode, entry.mode):
                converted[path] = entry
            else:
                differing[path] = entry
        unchanged = self._unchanged_for_git(converted)
        for path, entry in (converted | differing).items():
            if path in unchanged:
                yield self._from_disk(path, entry)
                continue
            data = self._as_checked_out(path, entry)
            if path in converted:
                data = self._with_line_ends_of_disk(path, entry, data)
            yield self._prefix + path, entry.mode, len(data), BytesIO(data)

    def _checked_out(self) -> Entries:
        """Returns the commit's entries by their paths on disk, without those that git does not expect to find there."""
        entries: Entries = {}
        for path, entry in self._entries.items():
            disk_path = self._disk_path(path)
            is_hidden_by_a_twin = disk_path != path and disk_path in self._entries
            if self._is_wanted_as(path, disk_path) and not is_hidden_by_a_twin and not self._is_absent(path, entry):
                entries[disk_path] = entry
        for path, entry in self._index.tracked.items():
            if entry != self._entries.get(path) and self._is_absent(path, entry) and self._is_wanted_as(path):
                self._left_out[self._prefix + path] = "not checked out"
        return entries

    def _is_wanted_as(self, *spellings: bytes) -> bool:
        return all(self._is_wanted(self._prefix + path) for path in set(spellings))

    def _is_absent(self, path: bytes, entry: TreeEntry) -> bool:
        """Tells whether a sparse checkout keeps the path off the disk, or it is a submodule that is not checked out."""
        if entry.mode == SUBMODULE:
            return not os.path.exists(self._folder / os.fsdecode(self._disk_path(path)) / ".git")
        is_sparse = self._index.settings.sparsecheckout and path in self._index.skipped
        return is_sparse and not os.path.lexists(self._folder / os.fsdecode(self._disk_path(path)))

    def _disk_path(self, path: bytes) -> bytes:
        """Returns the disk's spelling of a path.

        Only names that are still in the index are respelled, so that a rename made with `git mv` stays a rename.
        """
        if path in self._index.tracked or path in self._indexed_folders:
            return self._index.disk_path(path)
        folder, slash, name = path.rpartition(b"/")
        return self._disk_path(folder) + slash + name if folder else name

    def _submodule(self, path: bytes, entry: TreeEntry) -> "_CommitReader":
        folder = self._folder / os.fsdecode(path)
        commit = resolve_commit(folder, entry.blob.decode())
        return _CommitReader(folder, commit, self._prefix + path + b"/", self._is_wanted, self._left_out)

    def _from_disk(self, path: bytes, entry: TreeEntry) -> tuple[bytes, bytes, int, BinaryIO]:
        _, size, content = open_beneath(self._folder, path)
        return self._prefix + path, entry.mode, size, content

    def _unchanged_for_git(self, entries: Entries) -> set[bytes]:
        """Returns the files that give the commit's blob once git has converted them, as `git add` would."""
        request = b"".join(quote_path(self._repository_prefix + path) + b"\n" for path in entries)
        blobs = self._hash("--stdin-paths", stdin=request) if entries else []
        return {path for path, blob in zip(entries, blobs, strict=False) if blob == entries[path].blob}

    def _as_checked_out(self, path: bytes, entry: TreeEntry) -> bytes:
        flags = ["blob"] if entry.mode == LINK else ["--filters", b"--path=" + self._repository_prefix + path]
        try:
            return self._git("cat-file", *flags, entry.blob)
        except GitError as error:
            cause = f"Git cannot check out the committed {decode_escaped(self._prefix + path)}: {error.stderr[-300:]}"
            remedy = "Fetch it, install the filter that it needs (such as Git LFS), or leave it out with --exclude."
            raise UsageError(without_logins(cause), remedy) from error

    def _with_line_ends_of_disk(self, path: bytes, entry: TreeEntry, data: bytes) -> bytes:
        """Gives the old text the line endings that an editor left on disk, if git treats both as the same text."""
        with open_beneath(self._folder, path)[2] as content:
            on_disk = content.read()
        is_crlf = on_disk.count(b"\r\n") * 2 > on_disk.count(b"\n")
        text = data.replace(b"\r\n", b"\n")
        text = text.replace(b"\n", b"\r\n") if is_crlf else text
        if text == data or self._hash(b"--path=" + path, "--stdin", stdin=text) != [entry.blob]:
            return data
        return text

    def _hash(self, *arguments: str | bytes, stdin: bytes) -> list[bytes]:
        """Returns the blob ids that `git hash-object` gives, or an empty list if a filter fails.

        Git LFS stores whatever it cleans, so it is given a scratch folder in place of the user's `.git`.
        """
        with tempfile.TemporaryDirectory() as scratch:
            git = replace(self._git, settings=(*self._git.settings, f"lfs.storage={scratch}"))
            return (git.ask("hash-object", *arguments, stdin=stdin) or "").encode().split()


MAX_CLONE_DEPTH = 10


def identify_project(folder: Path) -> ProjectIdentity:
    """Returns what identifies the project in a folder, also across clones and moves."""
    folder = folder.resolve()
    git = Git.users(folder)
    found = git.ask("rev-parse", "--is-shallow-repository", "--git-common-dir", "--show-prefix") or ""
    is_shallow, git_dir, prefix = [*found.split("\n", 2), "", ""][:3]
    if not found or (prefix and is_ignored(git)):
        return ProjectIdentity(place=_display_text(str(folder)))
    # First parents alone, so that merging in another history changes nothing.
    root = git.ask("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--") if is_shallow == "false" else None
    common_dir = (folder / git_dir).resolve()
    place = place_of(_display_text(_upstream(common_dir)))
    return ProjectIdentity(
        root=root or None, place=place, prefix=_display_text(prefix), checkout=_checkout_id(common_dir)
    )


def _upstream(git_dir: Path) -> str:
    """Returns the address of `origin`, or the git directory's own path if it has none.

    A clone of another checkout has that checkout's upstream. A bare repository is an upstream in its own right,
    although its `origin` may name the template that it was made from.
    """
    for _ in range(MAX_CLONE_DEPTH):
        origin = Git.users(git_dir.parent).using(GIT_DIR=git_dir).ask("config", "--local", "remote.origin.url")
        if not origin:
            break
        if not is_local(origin):
            return origin
        source = os.path.realpath(git_dir.parent / os.path.expanduser(origin.removeprefix("file://")))
        checkout = Path(source.removesuffix("/.git"))
        common_dir = os.path.exists(checkout / ".git") and Git.users(checkout).ask("rev-parse", "--git-common-dir")
        if not common_dir:
            return source
        git_dir = (checkout / common_dir).resolve()
    return str(git_dir)


def _checkout_id(git_dir: Path) -> str | None:
    """Identifies a git directory by a file that git writes only once. A move keeps the id, and a copy does not."""
    try:
        status = (git_dir / "description").stat()
    except OSError:
        return None
    return f"{status.st_ino:x}-{status.st_ctime_ns:x}"


def _display_text(name: str) -> str:
    return decode_escaped(os.fsencode(name))
