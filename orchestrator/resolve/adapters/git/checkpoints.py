"""Stores one run's checkpoints. Each is a git tree, in a folder that no sandbox can reach.

base.git holds the base alone, and is copied into each sandbox as its throwaway `.git`. checkpoints.git holds the rest,
and borrows objects from base.git. The history behind the base is kept apart from both, by `Ancestry`.
"""

import hashlib
import os
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from resolve.adapters.git import packs
from resolve.adapters.git.ancestry import Ancestry
from resolve.adapters.git.base_tree import BaseCheckpoint
from resolve.adapters.git.command import Git, GitError, create_repository
from resolve.adapters.git.diffs import Differ, apply_patch, apply_patch_under, make_patch
from resolve.adapters.git.history import store_commit
from resolve.adapters.git.ignored_files import list_ignored
from resolve.adapters.git.index import sparse_paths
from resolve.adapters.git.merge import compose_entries, merge_entries
from resolve.adapters.git.objects import (
    BaseWriter,
    Entries,
    GitTree,
    LooseWriter,
    changes_between,
    differing_paths,
    read_blobs,
    stream_blobs,
)
from resolve.adapters.git.old_files import Withheld
from resolve.adapters.git.untrusted_tree import FileListing, entry_at, left_out_records, refuse_oversized, store_files
from resolve.adapters.git.user_tree import SourceTree, prefixes_within, rules_within
from resolve.adapters.git.worktree import GitWorkTree, add_files, change_owner, hide_from_git, restore_checkpoint
from resolve.core.changes import FileChange, LeftOut, Snapshot
from resolve.core.globs import Glob, excluded_part, from_top
from resolve.core.text import decode_escaped, encode_escaped

_MAX_SEARCHED_ENTRIES = 100_000


class GitCheckpoints:
    """Implements `Checkpoints` with git. Paths that match `exclude` are never taken from the user's tree."""

    def __init__(self, folder: Path, exclude: Iterable[str] = ()) -> None:
        self._patterns = tuple(exclude)
        self._exclude = [Glob(pattern.rstrip("/")) for pattern in self._patterns]
        self._excluded_part = partial(excluded_part, self._exclude)
        self.git, self.base = Git.private(folder.absolute() / "checkpoints.git"), BaseCheckpoint(folder.absolute())
        self._writer, self._differ = LooseWriter(self.git.folder), Differ(self.git)

    # From the user's disk

    def started_in(self, workdir: str) -> "GitCheckpoints":
        return GitCheckpoints(self.git.folder.parent, from_top(self._patterns, workdir)) if workdir else self

    def store_base(self, source: Path, outside: Collection[Path], commit: str | None = None) -> tuple[Snapshot, str]:
        self._create_repositories()
        source = source.resolve()
        tree = SourceTree(source, scratch=self.git)
        listing = self._without_excluded(tree.listing(outside, scan=not commit))
        refuse_oversized(listing)
        writer = BaseWriter(self.base.git)
        left_out = {} if commit else listing.left_out
        if commit:
            entries = store_commit(writer, source, commit, outside, self._excluded_part, left_out)
        else:
            entries = store_files(writer, source, listing.files, left_out, listing.modes)
        self.base.save(writer.finish(), tree.ignore_rules(entries))
        return Snapshot(self.base.id, left_out_records(left_out)), self.base.prefix

    def store_folder(self, folder: Path, outside: Collection[Path], whole: bool = False) -> Snapshot:
        folder, known = folder.resolve(), self.base.tree.entries
        listing = SourceTree(folder, scratch=self.git).listing(outside, scan=not whole)
        listing = listing if whole else self._without_excluded(listing)
        on_disk = {path: entry_at(folder, path, listing.modes.get(path)) for path in listing.files if path in known}
        unchanged = {path: known[path] for path in on_disk if known[path] == on_disk[path]}
        changed = store_files(
            self._writer, folder, listing.files.keys() - unchanged.keys(), listing.left_out, listing.modes
        )
        return Snapshot(self._store_tree(unchanged | changed), left_out_records(listing.left_out))

    def store_commit(self, folder: Path, commit: str) -> tuple[str, str]:
        entries = store_commit(self._writer, folder, commit, (), self._excluded_part, {})
        prefix = Git.users(folder).ask("rev-parse", "--show-prefix") or ""
        return self._store_tree(entries), decode_escaped(os.fsencode(prefix))

    def store_ignored(self, folder: Path, outside: Collection[Path], patterns: Sequence[str]) -> str:
        folder, globs = folder.resolve(), [Glob(pattern.rstrip("/")) for pattern in patterns]
        listing = self._without_excluded(list_ignored(folder, self.git, outside, partial(excluded_part, globs), None))
        refuse_oversized(listing)
        return self._store_tree(store_files(self._writer, folder, listing.files, {}))

    def ignored_paths(self, folder: Path, outside: Collection[Path]) -> list[str]:
        listing = list_ignored(folder.resolve(), self.git, outside, lambda _: True, _MAX_SEARCHED_ENTRIES)
        return sorted(map(decode_escaped, self._without_excluded(listing).files))

    def store_history(self, top: Path, commit: str, outside: Collection[Path], holdout: str | None) -> None:
        is_sha1 = len(commit) == len(self.base.id)
        if self._ancestry.is_stored or not is_sha1:
            return
        top = top.resolve()
        held_out = self.entries(holdout) if holdout else {}
        folders = prefixes_within(top, (folder.resolve() for folder in outside))
        with suppress(GitError):  # A run can do without the history of a repository that is damaged or gone.
            paths = [*held_out, *sorted(sparse_paths(Git.users(top)))]
            blobs = [entry.blob for entry in held_out.values()]
            self._ancestry.store(top, commit, Withheld(self._patterns, folders, paths, blobs))

    def tags(self) -> list[str]:
        return self._ancestry.tags()

    @property
    def _ancestry(self) -> Ancestry:
        return Ancestry(self.git.folder.parent, self.base)

    def _create_repositories(self) -> None:
        create_repository(self.base.git.folder)
        create_repository(self.git.folder)
        (self.git.folder / "objects/info/alternates").write_text("../../base.git/objects\n")
        self.base = BaseCheckpoint(self.git.folder.parent)
        self._ancestry.forget()

    def _without_excluded(self, listing: FileListing) -> FileListing:
        if not self._exclude:
            return listing
        credentials = (path for path, why in listing.left_out.items() if why == "credential" and path[-1:] != b"/")
        for path in [*listing.files, *listing.oversized, *credentials]:
            part = self._excluded_part(decode_escaped(path))
            if not part and path in listing.git_paths:
                part = self._excluded_part(decode_escaped(listing.git_paths[path]))
            if part:
                listing.forget(path)
                listing.left_out[part.encode()] = "excluded"
        return listing

    # To and from another machine

    def pack_base(self) -> bytes:
        return packs.make_pack(self.git, self.base.id, (), self.base.rules)

    def pack_as_base(self, checkpoint: str, source: Path | None = None, less: Sequence[str] = ()) -> bytes:
        entries = self.entries(checkpoint)
        rules = (
            SourceTree(source.resolve(), self.git).ignore_rules(entries) if source else rules_within(self.git, entries)
        )
        return packs.make_pack(self.git, checkpoint, less, rules)

    def pack(self, checkpoint: str, known: Sequence[str] = ()) -> bytes:
        return packs.make_pack(self.git, checkpoint, [self.base.id, *known])

    def unpack_base(self, pack: bytes, is_foreign: bool = False) -> tuple[str, str]:
        tree, rules, objects = packs.parse_pack(pack)
        self._create_repositories()
        packs.store_pack(self.base.git, tree, objects, is_foreign)
        packs.commit_as_base(self.base.git, tree)
        self.base.save(tree, rules)
        return tree, self.base.prefix

    def unpack(self, pack: bytes, is_foreign: bool = False) -> str:
        tree, _, objects = packs.parse_pack(pack)
        if is_foreign:
            packs.store_pack(self.git, tree, objects, is_foreign)
        else:  # a long run has thousands of checkpoints, and a pack for each would slow every lookup
            self.git("unpack-objects", "-q", stdin=objects)
        return tree

    # From other checkpoints

    def part(self, checkpoint: str, folder: str) -> str:
        top, entries = folder.encode(), self.entries(checkpoint).items()
        return self._store_tree({path.removeprefix(top): entry for path, entry in entries if path.startswith(top)})

    def joined(self, parts: Mapping[str, str]) -> str:
        placed = ((folder.encode(), self.entries(part)) for folder, part in parts.items())
        return self._store_tree({top + path: entry for top, entries in placed for path, entry in entries.items()})

    def compose(self, start: str, other: str, paths: Collection[str], contents: Mapping[str, bytes]) -> str:
        return self._store_tree(compose_entries(self.git, self.entries(start), self.entries(other), paths, contents))

    def merge(self, base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
        entries, conflicts = merge_entries(self.git, self.entries(base), self.entries(ours), self.entries(theirs))
        return self._store_tree(entries), [decode_escaped(path) for path in conflicts]

    def _store_tree(self, entries: Entries) -> str:
        base = self.base.tree
        return base.with_changes(
            self._writer, {path: entries.get(path) for path in differing_paths(base.entries, entries)}
        ).id

    # Into a folder

    def check_out(
        self,
        checkpoint: str,
        folder: Path,
        owner: tuple[int, int],
        built: Collection[str] = (),
        added: Mapping[str, bytes] | None = None,
        withheld: Collection[LeftOut] = (),
        included: str | None = None,
    ) -> GitWorkTree:
        start = self.base.tree.with_changes(self._writer, changes_between(self.git, self.base.id, checkpoint))
        offered = self.entries(included) if included else {}
        extra = {
            path: entry for path, entry in offered.items() if start.has_room(path) and not self.base.tree.get(path)
        }
        restore_checkpoint(
            self.git, self.base, start.with_changes(self._writer, extra).id if extra else checkpoint, folder
        )
        self._ancestry.add_to(folder / ".git", self.base.id)
        hide_from_git(folder, extra)
        built = [*built, *add_files(folder, added or {})]
        change_owner(folder, owner)
        return GitWorkTree(
            self._writer, folder, GitTree(checkpoint, start.folders), self.base, built, withheld, offered
        )

    def check_out_alone(self, checkpoint: str, folder: Path, owner: tuple[int, int]) -> None:
        if checkpoint == self.base.id:
            self.check_out(checkpoint, folder, owner)
            return
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            alone = GitCheckpoints(Path(scratch))
            alone.unpack_base(packs.make_pack(self.git, checkpoint, (), self.base.rules))
            restore_checkpoint(alone.git, alone.base, checkpoint, folder)
        self._ancestry.add_to(folder / ".git", checkpoint)
        change_owner(folder, owner)

    # Reading

    def entries(self, checkpoint: str) -> Entries:
        """Returns the mode and blob of every file in a checkpoint, by path."""
        entries, changes = self.base.tree.entries, changes_between(self.git, self.base.id, checkpoint)
        return {path: entry for path, entry in {**entries, **changes}.items() if entry} if changes else entries

    def paths(self, checkpoint: str) -> list[str]:
        return [decode_escaped(path) for path in sorted(self.entries(checkpoint))]

    def digest(self, checkpoint: str, paths: Collection[str]) -> str:
        entries = self.entries(checkpoint).items()
        chosen = sorted((path, entry) for path, entry in entries if decode_escaped(path) in paths)
        # Digests are stored, so the hashed text must not follow the name of a class.
        text = ", ".join(f"({path!r}, Entry(mode={entry.mode!r}, blob={entry.blob!r}))" for path, entry in chosen)
        return hashlib.sha256(f"[{text}]".encode()).hexdigest()

    def read(self, checkpoint: str, path: str) -> bytes | None:
        if "\0" in path:
            return None
        for name in dict.fromkeys([path.encode(), encode_escaped(path)]):
            try:
                return self.git("cat-file", "blob", b"%s:%s" % (checkpoint.encode(), name))
            except GitError:
                continue
        return None

    def read_small(self, files: Sequence[tuple[str, str]], max_bytes: int) -> list[bytes | None]:
        return read_blobs(
            self.git, [b"%s:%s" % (tree.encode(), encode_escaped(path)) for tree, path in files], max_bytes
        )

    def contents(self, checkpoint: str, paths: Collection[str], max_bytes: int) -> Iterator[tuple[str, bytes]]:
        wanted, paths_of = set(paths), defaultdict[bytes, list[str]](list)
        if not wanted:
            return iter(())
        for raw_path, entry in sorted(self.entries(checkpoint).items()):
            path = decode_escaped(raw_path)
            if path in wanted:
                paths_of[entry.blob].append(path)
        # Git finds a blob by its id many times faster than by its path.
        return ((path, data) for blob, data in stream_blobs(self.git, paths_of, max_bytes) for path in paths_of[blob])

    def files_mentioning(self, checkpoint: str, *words: str, endings: Sequence[str] = ()) -> list[str]:
        patterns = [f"-e{word}" for word in words if word]
        if not patterns:
            return []
        pathspecs = [f"*{ending}" for ending in endings]
        found = self.git.ask("grep", "-lzIwF", *patterns, checkpoint, "--", *pathspecs) or ""
        return [decode_escaped(os.fsencode(match.partition(":")[2])) for match in found.split("\0")[:-1]]

    # Comparing

    def differing(self, old: str, new: str) -> list[str]:
        return [decode_escaped(path) for path in sorted(changes_between(self.git, old, new))]

    def diff(self, old: str, new: str) -> str:
        return decode_escaped(self.git("diff-tree", "-r", "-M", "-p", old, new))

    def changed_files(self, old: str, new: str) -> tuple[FileChange, ...]:
        return tuple(file for file, _ in self.changes(old, new))

    def changes(self, old: str, new: str) -> list[tuple[FileChange, str]]:
        return self._differ.changes(old, new)

    def patch(self, old: str, new: str, prefix: str = "") -> bytes:
        return make_patch(self.git, old, new, self.base.raw_prefix(prefix)) if old != new else b""

    def with_patch(self, tree: str, patch: bytes) -> str | None:
        """Applies a patch to any checkpoint. Returns None if it does not apply."""
        return apply_patch(self.git, tree, patch)

    def apply_to_base(self, patch: bytes, prefix: str) -> str | None:
        base = self.base
        return apply_patch_under(self.git, base.id, patch, base.raw_prefix(prefix)) if patch else base.id
