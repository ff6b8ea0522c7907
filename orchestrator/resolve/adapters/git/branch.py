"""Puts a run's work on a new branch of the user's repository."""

import os
import tempfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.command import Git, fields
from resolve.adapters.git.index import Index, Settings
from resolve.adapters.git.merging import merge_text
from resolve.adapters.git.objects import LINK, SUBMODULE, Entries, Entry
from resolve.adapters.git.reading import entry_at
from resolve.adapters.git.trees import Changes, differing, folders_of, list_tree
from resolve.core.delivery import FindImports, UncommittedWork
from resolve.core.errors import DeliveryError
from resolve.core.text import decode_escaped, encode_escaped

_UNCOMMITTED_WORK = "Add the uncommitted work that the next commit depends on\n"
_STAND_IN = {"NAME": "resolve", "EMAIL": "resolve@localhost"}
# Our index is one whole file that goes when we are done, and holds files whatever their line ends.
_SETTINGS = ("core.splitIndex=false", "core.sparseCheckout=false", "core.ignoreStat=false", "core.safecrlf=false")


class BranchWriter:
    """Commits a patch on `parent`, leaving the user's files, index and HEAD as they are.

    The patch was made from the user's files, which may hold uncommitted work. That work stays off the branch, unless
    the patch cannot do without it. It then gets a commit of its own first.
    """

    def __init__(self, top: Path, prefix: str, parent: str | None, checkpoints: GitCheckpoints) -> None:
        self._top, self._parent, self._checkpoints = top, parent, checkpoints
        self._prefix = checkpoints.base.raw_prefix(prefix)
        self._git = Git.users(top).on_tree(top, *_SETTINGS)
        for who in ("AUTHOR", "COMMITTER"):
            if not self._git.ask("var", f"GIT_{who}_IDENT"):
                self._git = self._git.using(**{f"GIT_{who}_{what}": value for what, value in _STAND_IN.items()})
        self._committed = list_tree(self._git, parent) if parent else {}

    def write(self, name: str, base: str, head: str, message: str, find_imports: FindImports) -> UncommittedWork:
        before, after = self._entries(base), self._entries(head)
        edited, hidden = differing(before, after), self._hidden()
        nested = self._nested_repositories([*before, *after])
        _refuse([path for path in edited if (path + b"/").startswith(nested)], "is in a nested repository")
        suspects = {path for path in differing(self._committed, before) if not (path + b"/").startswith(nested)}
        unseen = {path for path in suspects - before.keys() if not self._was_deleted(path)}
        _refuse(edited & unseen, "the run was not shown")
        users = self._as_git_stores(suspects - unseen, before, write=False)
        uncommitted = {path for path, entry in users.items() if entry != self._committed.get(path)}

        patched, needed = self._merged(edited, uncommitted, before, after)
        renamed = (file.old_path for file in self._checkpoints.changed_files(base, head) if file.old_path)
        needed |= uncommitted & {self._prefix + encode_escaped(path) for path in renamed}
        needed |= self._imported(patched, uncommitted - self._committed.keys() - edited, after, find_imports)
        displaced = self._displaced({path for path, entry in patched.items() if entry} | (needed & before.keys()))
        needed |= (displaced & uncommitted) - before.keys()  # the user has deleted them
        _refuse(needed & hidden, "git is told to overlook")
        _refuse(displaced - edited - needed, "the run was not shown")

        work = self._as_git_stores(needed, before)
        self._commit(name, [(work, _UNCOMMITTED_WORK), (patched, message)])
        not_checked_out = hidden - before.keys()
        left_out = uncommitted - needed - not_checked_out - {path for path in edited if not patched[path]}
        return UncommittedWork(included=self._names(needed), left_out=self._names(left_out))

    def _merged(
        self, edited: set[bytes], uncommitted: set[bytes], before: Entries, after: Entries
    ) -> tuple[Changes, set[bytes]]:
        """What each edited file becomes, and the files whose uncommitted work cannot be told apart from the patch."""
        patched, needed = self._as_git_stores(edited, after), set()
        for path in sorted(edited & uncommitted):
            if not (new := patched[path]):
                continue
            committed, old = self._committed.get(path), self._as_git_stores({path}, before)[path]
            if committed and old and LINK not in (committed.mode, old.mode, new.mode):
                text = merge_text(*(self._git("cat-file", "blob", entry.blob) for entry in (old, committed, new)))
                if isinstance(text, bytes):
                    blob = self._git("hash-object", "-w", "--stdin", "--no-filters", stdin=text).strip()
                    patched[path] = Entry(committed.mode if new.mode == old.mode else new.mode, blob)
                    continue
            needed.add(path)
        return patched, needed

    def _imported(self, patched: Changes, untracked: set[bytes], after: Entries, find: FindImports) -> set[bytes]:
        """The untracked files that the patched ones import, directly or through each other."""
        candidates = {self._name(path): path for path in untracked}
        waiting = [(path, self._git, entry) for path, entry in patched.items() if entry]
        while waiting and candidates:
            path, git, entry = waiting.pop()
            for name in find(self._name(path), partial(git, "cat-file", "blob", entry.blob), candidates.keys()):
                found = candidates.pop(name)
                waiting.append((found, self._checkpoints.git, after[found]))
        return untracked - set(candidates.values())

    def _displaced(self, paths: set[bytes]) -> set[bytes]:
        """The committed files that are in the way of those paths, as a file is in the way of a folder of its name."""
        replaced_folders = tuple(path + b"/" for path in paths & folders_of(self._committed))
        inside = {path for path in self._committed if path.startswith(replaced_folders)}
        return inside | (folders_of(paths) & self._committed.keys())

    def _commit(self, name: str, commits: Sequence[tuple[Changes, str]]) -> None:
        tip = self._parent
        with self._index() as git:
            for changes, message in commits:
                tree = git.ask("write-tree")
                _put_in_index(git, changes)
                if (staged := git("write-tree").decode().strip()) != tree or (changes and not tip):
                    parent = ("-p", tip) if tip else ()
                    tip = git("commit-tree", staged, *parent, stdin=message.encode()).decode().strip()
        self._git("update-ref", f"refs/heads/{name}", tip or "", "")

    @contextmanager
    def _index(self) -> Iterator[Git]:
        """Git with an index of our own, which holds the parent."""
        with tempfile.TemporaryDirectory() as scratch:
            git = self._git.using(GIT_INDEX_FILE=Path(scratch, "index"))
            git("read-tree", self._parent or "--empty")
            yield git

    def _name(self, path: bytes) -> str:
        return decode_escaped(path.removeprefix(self._prefix))

    def _names(self, paths: Iterable[bytes]) -> tuple[str, ...]:
        return tuple(map(self._name, sorted(paths)))

    def _entries(self, checkpoint: str) -> Entries:
        entries = self._checkpoints.entries(checkpoint).items()
        return {self._as_git_spells(self._prefix + path): entry for path, entry in entries}

    def _as_git_spells(self, path: bytes) -> bytes:
        """A checkpoint has the disk's spelling, which may differ from git's in case or in Unicode form."""
        if not self._spellings or path in self._spellings:
            return self._spellings.get(path, path)
        folder, slash, name = path.rpartition(b"/")
        return self._as_git_spells(folder) + slash + name if folder else name

    @cached_property
    def _spellings(self) -> dict[bytes, bytes]:
        if not Settings.read(users := Git.users(self._top)).folds_names:
            return {}
        index = Index(users)
        known = sorted({*index.tracked, *folders_of(index.tracked)})
        spellings = {index.disk_path(path): path for path in known}
        return spellings | {path: path for path in known if path in spellings}

    def _nested_repositories(self, paths: Iterable[bytes]) -> tuple[bytes, ...]:
        top = os.fsencode(self._top)
        found = {folder for folder in folders_of(paths) if os.path.lexists(os.path.join(top, folder, b".git"))}
        submodules = {path for path, entry in self._committed.items() if entry.mode == SUBMODULE}
        return tuple(path + b"/" for path in found | submodules)

    def _hidden(self) -> set[bytes]:
        """Files outside a sparse checkout, and those marked so that local changes, often secrets, stay local."""
        lines = fields(Git.users(self._top)("ls-files", "-zv"))
        return {line[2:] for line in lines if line[:1] == b"S" or line[:1].islower()}

    def _was_deleted(self, path: bytes) -> bool:
        """As against a file that the run's folder or a limit kept from the base."""
        place = self._top / os.fsdecode(path)
        return path.startswith(self._prefix) and not (os.path.isfile(place) or os.path.islink(place))

    def _as_git_stores(self, paths: set[bytes], entries: Entries, write: bool = True) -> dict[bytes, Entry | None]:
        """What `git add` would make of those `entries`. Without `write`, no content enters the user's repository."""
        present, blobs = paths & entries.keys(), {}
        if on_disk := sorted(path for path in present if self._is_plain_file_on_disk(path, entries[path])):
            with self._index() as git:  # all at once, which is much quicker
                how = () if write else ("--info-only",)
                git("update-index", "-z", "--add", "--replace", *how, "--stdin", stdin=_joined(on_disk))
                lines = (line.partition(b"\t") for line in fields(git("ls-files", "-z", "--stage")))
                staged = {path: about.split()[1] for about, _, path in lines}
            blobs = {path: staged[path] for path in on_disk if path in staged}
        blobs |= {path: self._blob(path, entries[path], write) for path in present - blobs.keys()}
        return dict.fromkeys(paths) | {path: Entry(entries[path].mode, blobs[path]) for path in present}

    def _is_plain_file_on_disk(self, path: bytes, entry: Entry) -> bool:
        found = entry_at(self._top, path)
        return found is not None and found.blob == entry.blob and LINK not in (found.mode, entry.mode)

    def _blob(self, path: bytes, entry: Entry, write: bool) -> bytes:
        """Filters run in the user's tree and by its attributes, so that nothing a model wrote is run."""
        git, old = self._git, self._committed.get(path)
        content = self._checkpoints.git("cat-file", "blob", entry.blob)
        keeps_crlf = (  # git does not normalise a file that was committed with CRLF
            old
            and b"\r\n" in content
            and b"\r\n" in git("cat-file", "blob", old.blob)
            and git("check-attr", "filter", "--", path).endswith(b": unspecified\n")
        )
        how = b"--no-filters" if entry.mode == LINK or keeps_crlf else b"--path=" + path
        return git("hash-object", *(("-w",) if write else ()), "--stdin", how, stdin=content).strip()


def _put_in_index(git: Git, changes: Changes) -> None:
    removed = [path for path, entry in changes.items() if not entry]
    git("update-index", "-z", "--force-remove", "--stdin", stdin=_joined(removed))
    lines = [b"%s %s\t%s" % (entry.mode, entry.blob, path) for path, entry in changes.items() if entry]
    git("update-index", "-z", "--index-info", stdin=_joined(lines))


def _refuse(paths: Collection[bytes], why: str) -> None:
    if paths:
        cause = f"A branch cannot hold the change to {decode_escaped(min(paths))}, which {why}"
        raise DeliveryError(cause, "Apply the patch instead.")


def _joined(items: Iterable[bytes]) -> bytes:
    return b"".join(item + b"\0" for item in sorted(items))
