"""Reads the HEAD and branches of the user's repository, and puts a run's work on a new branch."""

import os
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.command import Git, GitError, check_branch_name, split_nul, with_identity
from resolve.adapters.git.history import identify_project
from resolve.adapters.git.index import Index
from resolve.adapters.git.merge import merge_text
from resolve.adapters.git.objects import (
    LINK,
    SUBMODULE,
    Changes,
    Entries,
    TreeEntry,
    differing_paths,
    folders_of,
    list_tree,
)
from resolve.adapters.git.untrusted_tree import entry_at
from resolve.adapters.git.user_tree import is_ignored, top_of
from resolve.core.delivery import TREE_TRAILER, FindImports, NewCommit
from resolve.core.errors import DeliveryError, UsageError
from resolve.core.learning import ProjectIdentity
from resolve.core.ports import BranchStart
from resolve.core.run import top_above
from resolve.core.text import decode_escaped, encode_escaped, fix_surrogates
from resolve.delivery.job import is_read_only, read_only_error

_UNCOMMITTED_WORK_MESSAGE = "Add the uncommitted work that the next commit depends on\n"
# Our scratch index must be a single complete file, and must accept files whatever their line endings.
_SETTINGS = ("core.splitIndex=false", "core.sparseCheckout=false", "core.ignoreStat=false", "core.safecrlf=false")


class GitUserRepository:
    """Implements `UserRepository` with git."""

    def __init__(self, folder: Path, checkpoints: GitCheckpoints) -> None:
        self.folder, self._checkpoints, self._git = folder, checkpoints, Git.users(folder.resolve())

    def check_branch(self, name: str, may_exist: bool = False) -> None:
        prefix = self._git.ask("rev-parse", "--show-prefix")
        if prefix is None or (prefix and is_ignored(self._git)):
            raise UsageError(f"--branch needs a git repository, and there is none at {self.folder}", "Use --apply.")
        check_branch_name(self._git, name)
        for other in self._branches():
            if other == name and not may_exist:
                raise UsageError(f"The branch {name} already exists", "Choose another name.")
            if other.startswith(f"{name}/") or name.startswith(f"{other}/"):
                raise UsageError(f"Git cannot have a branch {name} beside {other}", "Choose another name.")

    def head(self) -> str | None:
        return self._git.ask("rev-parse", "--verify", "HEAD^{commit}")

    def workdir(self) -> str:
        if (self.folder / ".git").exists():
            return ""
        workdir = (self._git.ask("rev-parse", "--show-prefix") or "").removesuffix("/")
        is_plain_text = workdir == fix_surrogates(workdir)  # Commands and patterns must be able to name it.
        is_tracked = workdir and not is_ignored(self._git) and Index(self._git).tracked
        return workdir if is_plain_text and is_tracked else ""

    def project(self) -> ProjectIdentity:
        return identify_project(self.folder)

    def commit(
        self,
        branch: str | None,
        start: BranchStart,
        checkpoint: str,
        message: str,
        find_imports: FindImports,
        into: Path | None = None,
    ) -> NewCommit:
        top = top_of(top_above(self._git.folder, start.workdir), start.prefix)
        try:
            writer = BranchWriter(top, start.prefix, start.commit, self._checkpoints, into)
            return writer.write(branch, start.base, checkpoint, message, find_imports, start.is_tip)
        except GitError as error:
            if not into and is_read_only(top):
                raise read_only_error(top, "Download the patch, and commit it in a checkout of your own.") from error
            what = f"the branch {branch}" if branch else "the commit"
            raise DeliveryError(f"Cannot make {what}: {error.stderr}", "Apply the patch instead.") from error

    def newest_commit_with(self, name: str, trailer: str) -> str | None:
        return (
            self._git.ask("rev-list", "-1", "--fixed-strings", f"--grep={trailer}", f"refs/heads/{name}", "--") or None
        )

    def tip_to_extend(self, name: str, earlier: str) -> str | None:
        tip = self._git.ask("rev-parse", "--verify", f"refs/heads/{name}^{{commit}}")
        if not tip:
            return None
        if self._git.ask("merge-base", earlier, tip) != earlier:
            cause = f"The branch {name} no longer holds the commit {earlier[:12]} that resolve put on it"
            raise UsageError(cause, "Choose another name.")
        if f"branch refs/heads/{name}" in (self._git.ask("worktree", "list", "--porcelain") or "").split("\n"):
            cause = f"The branch {name} is checked out, so a commit on it would not match your files"
            raise UsageError(cause, "Switch to another branch first.")
        return tip

    def follow_branch(self, name: str, commit: str, previous: str | None) -> None:
        if self._git.ask("rev-parse", "--verify", f"refs/heads/{name}") in (None, previous):
            self._git.ask("branch", "--force", "--no-track", "--", name, commit)  # Git refuses a checked-out branch.

    def _branches(self) -> list[str]:
        """Returns all branches, including checked-out ones that have no commit yet: creating one would move a HEAD."""
        made = self._git.ask("for-each-ref", "--format=branch %(refname)", "refs/heads")
        lines = f"{made}\n{self._git.ask('worktree', 'list', '--porcelain')}".split("\n")
        return [line.removeprefix("branch refs/heads/") for line in lines if line.startswith("branch ")]


class BranchWriter:
    """Commits a patch on `parent`, leaving the user's files, index and HEAD as they are.

    The patch was made from the user's files, which may hold uncommitted work. That work stays off the branch, unless
    the patch cannot do without it. It then gets a commit of its own first.
    """

    def __init__(
        self, top: Path, prefix: str, parent: str | None, checkpoints: GitCheckpoints, into: Path | None = None
    ) -> None:
        self._top, self._parent, self._checkpoints = top, parent, checkpoints
        self._prefix = checkpoints.base.raw_prefix(prefix)
        self._git = with_identity(Git.users(top).on_tree(top, *_SETTINGS))
        if into:
            self._git = self._git.using(GIT_OBJECT_DIRECTORY=into / ".git/objects")
        self._committed = list_tree(self._git, parent) if parent else {}

    def write(
        self, name: str | None, base: str, head: str, message: str, find_imports: FindImports, exists: bool = False
    ) -> NewCommit:
        """Commits the change from `base` to `head` as a proposal, or on the branch `name`, which perhaps `exists`."""
        before, after = self._entries(base), self._entries(head)
        edited, hidden = differing_paths(before, after), self._hidden_files()
        nested = self._nested_repositories([*before, *after])
        _refuse_if_any([path for path in edited if (path + b"/").startswith(nested)], "is in a nested repository")
        maybe_uncommitted = {
            path for path in differing_paths(self._committed, before) if not (path + b"/").startswith(nested)
        }
        unseen = {path for path in maybe_uncommitted - before.keys() if not self._was_deleted(path)}
        _refuse_if_any(edited & unseen, "the run was not shown")
        users_entries = self._git_entries(maybe_uncommitted - unseen, before, write=False)
        uncommitted = {path for path, entry in users_entries.items() if entry != self._committed.get(path)}

        patched, needed = self._merge_edits(edited, uncommitted, before, after)
        renamed = (file.old_path for file in self._checkpoints.changed_files(base, head) if file.old_path)
        needed |= uncommitted & {self._prefix + encode_escaped(path) for path in renamed}
        needed |= self._imported_files(patched, uncommitted - self._committed.keys() - edited, after, find_imports)
        displaced = self._displaced_files({path for path, entry in patched.items() if entry} | (needed & before.keys()))
        needed |= (displaced & uncommitted) - before.keys()  # the user has deleted them
        _refuse_if_any(needed & hidden, "git is told to overlook")
        _refuse_if_any(displaced - edited - needed, "the run was not shown")

        if not name:  # Their content is pushed by a hook, which we never run.
            _refuse_if_any(self._kept_in_lfs(path for path, entry in patched.items() if entry), "is kept in Git LFS")

        work = self._git_entries(needed, before)
        tip = self._commit([(work, _UNCOMMITTED_WORK_MESSAGE), (patched, message)], names_tree=not name)
        if name:
            self._git("update-ref", f"refs/heads/{name}", tip, (self._parent or "") if exists else "")
        not_checked_out = hidden - before.keys()
        left_out = uncommitted - needed - not_checked_out - {path for path in edited if not patched[path]}
        return NewCommit(id=tip, included=self._display_names(needed), left_out=self._display_names(left_out))

    def _merge_edits(
        self, edited: set[bytes], uncommitted: set[bytes], before: Entries, after: Entries
    ) -> tuple[Changes, set[bytes]]:
        """Returns each edited file's new entry, and the files whose uncommitted work the patch cannot be split from."""
        patched, needed = self._git_entries(edited, after), set()
        for path in sorted(edited & uncommitted):
            new = patched[path]
            if not new:
                continue
            committed, old = self._committed.get(path), self._git_entries({path}, before)[path]
            if committed and old and LINK not in (committed.mode, old.mode, new.mode):
                text = merge_text(*(self._git("cat-file", "blob", entry.blob) for entry in (old, committed, new)))
                if isinstance(text, bytes):
                    blob = self._git("hash-object", "-w", "--stdin", "--no-filters", stdin=text).strip()
                    patched[path] = TreeEntry(committed.mode if new.mode == old.mode else new.mode, blob)
                    continue
            needed.add(path)
        return patched, needed

    def _imported_files(self, patched: Changes, untracked: set[bytes], after: Entries, find: FindImports) -> set[bytes]:
        """Returns the untracked files that the patched files import, directly or through each other."""
        candidates = {self._display_name(path): path for path in untracked}
        pending = [(path, self._git, entry) for path, entry in patched.items() if entry]
        while pending and candidates:
            path, git, entry = pending.pop()
            for name in find(self._display_name(path), partial(git, "cat-file", "blob", entry.blob), candidates.keys()):
                found = candidates.pop(name)
                pending.append((found, self._checkpoints.git, after[found]))
        return untracked - set(candidates.values())

    def _displaced_files(self, paths: set[bytes]) -> set[bytes]:
        """Returns the committed files that block those paths, as a file blocks a folder of the same name."""
        replaced_folders = tuple(path + b"/" for path in paths & folders_of(self._committed))
        inside = {path for path in self._committed if path.startswith(replaced_folders)}
        return inside | (folders_of(paths) & self._committed.keys())

    def _kept_in_lfs(self, paths: Iterable[bytes]) -> list[bytes]:
        fields = split_nul(self._git("check-attr", "-z", "--stdin", "filter", stdin=_nul_terminated(paths)))
        return [path for path, value in zip(fields[::3], fields[2::3], strict=True) if value == b"lfs"]

    def _commit(self, commits: Sequence[tuple[Changes, str]], names_tree: bool) -> str:
        tip = self._parent
        with self._scratch_index() as git:
            for changes, message in commits:
                previous_tree = git.ask("write-tree")
                _put_in_index(git, changes)
                staged = git("write-tree").decode().strip()
                if staged != previous_tree or (changes and not tip):
                    parent = ("-p", tip) if tip else ()
                    text = f"{message}{TREE_TRAILER}: {staged}\n" if names_tree else message
                    tip = git("commit-tree", staged, *parent, stdin=text.encode()).decode().strip()
        return tip or ""

    @contextmanager
    def _scratch_index(self) -> Iterator[Git]:
        """Yields a `Git` that uses a temporary index, which starts out as the parent commit."""
        with tempfile.TemporaryDirectory() as scratch:
            git = self._git.using(GIT_INDEX_FILE=Path(scratch, "index"))
            git("read-tree", self._parent or "--empty")
            yield git

    def _display_name(self, path: bytes) -> str:
        return decode_escaped(path.removeprefix(self._prefix))

    def _display_names(self, paths: Iterable[bytes]) -> tuple[str, ...]:
        return tuple(map(self._display_name, sorted(paths)))

    def _entries(self, checkpoint: str) -> Entries:
        entries = self._checkpoints.entries(checkpoint).items()
        return {self._git_spelling(self._prefix + path): entry for path, entry in entries}

    def _git_spelling(self, path: bytes) -> bytes:
        """Converts a path from the disk's spelling to git's, which may differ in case or in Unicode form."""
        if not self._spellings or path in self._spellings:
            return self._spellings.get(path, path)
        folder, slash, name = path.rpartition(b"/")
        return self._git_spelling(folder) + slash + name if folder else name

    @cached_property
    def _users_index(self) -> Index:
        return Index(Git.users(self._top))

    @cached_property
    def _spellings(self) -> dict[bytes, bytes]:
        """Maps the disk's spelling of each tracked path to git's. It is empty where the two cannot differ."""
        index = self._users_index
        if not index.settings.folds_names:
            return {}
        known = sorted({*index.tracked, *folders_of(index.tracked)})
        spellings = {index.disk_path(path): path for path in known}
        return spellings | {path: path for path in known if path in spellings}

    def _nested_repositories(self, paths: Iterable[bytes]) -> tuple[bytes, ...]:
        top = os.fsencode(self._top)
        found = {folder for folder in folders_of(paths) if os.path.lexists(os.path.join(top, folder, b".git"))}
        submodules = {path for path, entry in self._committed.items() if entry.mode == SUBMODULE}
        return tuple(path + b"/" for path in found | submodules)

    def _hidden_files(self) -> set[bytes]:
        """Returns the files outside a sparse checkout, and those marked to keep local changes, often secrets, local."""
        return self._users_index.skipped | self._users_index.assumed_unchanged

    def _was_deleted(self, path: bytes) -> bool:
        """Tells whether the user deleted a file that the base lacks.

        The run's folder or a limit may have kept it out instead.
        """
        location = self._top / os.fsdecode(path)
        return path.startswith(self._prefix) and not (os.path.isfile(location) or os.path.islink(location))

    def _git_entries(self, paths: set[bytes], entries: Entries, write: bool = True) -> dict[bytes, TreeEntry | None]:
        """Returns the entries that `git add` would make. Without `write`, no content enters the user's repository."""
        present, blobs = paths & entries.keys(), {}
        on_disk = sorted(path for path in present if self._is_plain_file_on_disk(path, entries[path]))
        if on_disk:
            with self._scratch_index() as git:  # one call for all of them is much quicker
                flags = () if write else ("--info-only",)
                git("update-index", "-z", "--add", "--replace", *flags, "--stdin", stdin=_nul_terminated(on_disk))
                lines = (line.partition(b"\t") for line in split_nul(git("ls-files", "-z", "--stage")))
                staged = {path: metadata.split()[1] for metadata, _, path in lines}
            blobs = {path: staged[path] for path in on_disk if path in staged}
        blobs |= {path: self._hash_blob(path, entries[path], write) for path in present - blobs.keys()}
        return dict.fromkeys(paths) | {path: TreeEntry(entries[path].mode, blobs[path]) for path in present}

    def _is_plain_file_on_disk(self, path: bytes, entry: TreeEntry) -> bool:
        found = entry_at(self._top, path)
        return found is not None and found.blob == entry.blob and LINK not in (found.mode, entry.mode)

    def _hash_blob(self, path: bytes, entry: TreeEntry, write: bool) -> bytes:
        """Returns a file's blob id in the user's repository.

        Filters run in the user's tree and by its attributes, so that nothing a model wrote is run.
        """
        git, old = self._git, self._committed.get(path)
        content = self._checkpoints.git("cat-file", "blob", entry.blob)
        keeps_crlf = (  # git does not normalise a file that was committed with CRLF
            old
            and b"\r\n" in content
            and b"\r\n" in git("cat-file", "blob", old.blob)
            and git("check-attr", "filter", "--", path).endswith(b": unspecified\n")
        )
        flags = b"--no-filters" if entry.mode == LINK or keeps_crlf else b"--path=" + path
        return git("hash-object", *(("-w",) if write else ()), "--stdin", flags, stdin=content).strip()


def _put_in_index(git: Git, changes: Changes) -> None:
    removed = [path for path, entry in changes.items() if not entry]
    git("update-index", "-z", "--force-remove", "--stdin", stdin=_nul_terminated(removed))
    lines = [b"%s %s\t%s" % (entry.mode, entry.blob, path) for path, entry in changes.items() if entry]
    git("update-index", "-z", "--index-info", stdin=_nul_terminated(lines))


def _refuse_if_any(paths: Collection[bytes], reason: str) -> None:
    if paths:
        cause = f"A branch cannot hold the change to {decode_escaped(min(paths))}, which {reason}"
        raise DeliveryError(cause, "Apply the patch instead.")


def _nul_terminated(items: Iterable[bytes]) -> bytes:
    return b"".join(item + b"\0" for item in sorted(items))
