"""One run's checkpoints. Each is a git tree, kept in a folder that no sandbox can reach.

base.git holds the base alone, and is copied into each workspace as its throwaway `.git`.
checkpoints.git holds the rest, and borrows from it.
"""

import hashlib
import os
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from resolve.adapters.git import checkout, diffs, mixing, packs, patching
from resolve.adapters.git.base import Base
from resolve.adapters.git.command import Git, GitError
from resolve.adapters.git.history import put_commit
from resolve.adapters.git.objects import BaseWriter, Entries, LooseWriter, read_blobs, stream_blobs
from resolve.adapters.git.quotas import refuse_oversized
from resolve.adapters.git.reading import entry_at, put_files
from resolve.adapters.git.repository import create_repository
from resolve.adapters.git.source import Source, rules_within
from resolve.adapters.git.trees import Tree, changes_between, differing
from resolve.adapters.git.walk import Listing, shown
from resolve.adapters.git.worktree import GitWorkTree
from resolve.core.changes import FileChange, LeftOut, Snapshot
from resolve.core.globs import Glob, excluded_part
from resolve.core.text import decode_escaped, encode_escaped


class GitCheckpoints:
    """What matches a pattern of `exclude` is never taken from the user's tree."""

    def __init__(self, folder: Path, exclude: Iterable[str] = ()) -> None:
        self._exclude = [Glob(pattern.rstrip("/")) for pattern in exclude]
        self._excluded = partial(excluded_part, self._exclude)
        self.git, self.base = Git.private(folder.absolute() / "checkpoints.git"), Base(folder.absolute())
        self._writer, self._differ = LooseWriter(self.git.folder), diffs.Differ(self.git)

    # From the user's disk

    def take_base(self, source: Path, outside: Collection[Path], commit: str | None = None) -> tuple[Snapshot, str]:
        self._create()
        source = source.resolve()
        tree = Source(source, spare=self.git)
        refuse_oversized(listing := self._without_excluded(tree.listing(outside, scan=not commit)))
        writer, left_out = BaseWriter(self.base.git), {} if commit else listing.left_out
        entries = (
            put_commit(writer, source, commit, outside, self._excluded, left_out)
            if commit
            else put_files(writer, source, listing.files, left_out, listing.modes)
        )
        self.base.save(writer.finish(), tree.ignore_rules(entries))
        return Snapshot(self.base.id, shown(left_out)), self.base.prefix

    def take_folder(self, folder: Path, outside: Collection[Path], whole: bool = False) -> Snapshot:
        folder, known = folder.resolve(), self.base.tree.entries
        listing = Source(folder, spare=self.git).listing(outside, scan=not whole)
        listing = listing if whole else self._without_excluded(listing)
        on_disk = {path: entry_at(folder, path, listing.modes.get(path)) for path in listing.files if path in known}
        same = {path: known[path] for path in on_disk if known[path] == on_disk[path]}
        fresh = put_files(self._writer, folder, listing.files.keys() - same.keys(), listing.left_out, listing.modes)
        return Snapshot(self._stored(same | fresh), shown(listing.left_out))

    def take_commit(self, folder: Path, commit: str) -> tuple[str, str]:
        entries = put_commit(self._writer, folder, commit, (), self._excluded, {})
        return self._stored(entries), decode_escaped(
            os.fsencode(Git.users(folder).ask("rev-parse", "--show-prefix") or "")
        )

    def _create(self) -> None:
        create_repository(self.base.git.folder)
        create_repository(self.git.folder)
        (self.git.folder / "objects/info/alternates").write_text("../../base.git/objects\n")
        self.base = Base(self.git.folder.parent)

    def _without_excluded(self, listing: Listing) -> Listing:
        credentials = (path for path, why in listing.left_out.items() if why == "credential" and path[-1:] != b"/")
        for path in [*listing.files, *listing.oversized, *credentials] if self._exclude else ():
            git_path = listing.git_paths.get(path)
            if part := self._excluded(decode_escaped(path)) or (git_path and self._excluded(decode_escaped(git_path))):
                listing.forget(path)
                listing.left_out[part.encode()] = "excluded"
        return listing

    # To and from another machine

    def pack_base(self) -> bytes:
        return packs.wrapped(self.git, self.base.id, (), self.base.rules)

    def parcel_as_base(self, checkpoint: str, source: Path | None = None, less: Sequence[str] = ()) -> bytes:
        entries = self.entries(checkpoint)
        rules = Source(source.resolve(), self.git).ignore_rules(entries) if source else rules_within(self.git, entries)
        return packs.wrapped(self.git, checkpoint, less, rules)

    def pack(self, checkpoint: str, known: Sequence[str] = ()) -> bytes:
        return packs.wrapped(self.git, checkpoint, [self.base.id, *known])

    def unpack_base(self, pack: bytes, is_foreign: bool = False) -> tuple[str, str]:
        tree, rules, objects = packs.opened(pack)
        self._create()
        packs.take_in(self.base.git, tree, objects, is_foreign)
        packs.commit_as_base(self.base.git, tree)
        self.base.save(tree, rules)
        return tree, self.base.prefix

    def unpack(self, pack: bytes, is_foreign: bool = False) -> str:
        tree, _, objects = packs.opened(pack)
        if is_foreign:
            packs.take_in(self.git, tree, objects, is_foreign)
        else:  # a long run has thousands, and each pack would slow every later lookup
            self.git("unpack-objects", "-q", stdin=objects)
        return tree

    # From other checkpoints

    def part(self, checkpoint: str, folder: str) -> str:
        top, entries = folder.encode(), self.entries(checkpoint).items()
        return self._stored({path.removeprefix(top): entry for path, entry in entries if path.startswith(top)})

    def joined(self, parts: Mapping[str, str]) -> str:
        placed = ((folder.encode(), self.entries(part)) for folder, part in parts.items())
        return self._stored({top + path: entry for top, entries in placed for path, entry in entries.items()})

    def compose(self, start: str, other: str, paths: Collection[str], contents: Mapping[str, bytes]) -> str:
        return self._stored(mixing.composed(self.git, self.entries(start), self.entries(other), paths, contents))

    def merge(self, base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
        entries, conflicts = mixing.merged(self.git, *map(self.entries, (base, ours, theirs)))
        return self._stored(entries), [decode_escaped(path) for path in conflicts]

    def _stored(self, entries: Entries) -> str:
        base = self.base.tree
        return base.changed(self._writer, {path: entries.get(path) for path in differing(base.entries, entries)}).id

    # Into a folder

    def check_out(
        self,
        checkpoint: str,
        folder: Path,
        owner: tuple[int, int],
        built: Collection[str] = (),
        added: Mapping[str, bytes] | None = None,
        withheld: Collection[LeftOut] = (),
    ) -> GitWorkTree:
        checkout.lay_out(self.git, self.base, checkpoint, folder)
        built = [*built, *checkout.add_files(folder, added or {})]
        if owner[0] != os.getuid():
            checkout.give(folder, owner)
        start = self.base.tree.changed(self._writer, changes_between(self.git, self.base.id, checkpoint))
        return GitWorkTree(self._writer, folder, Tree(checkpoint, start.folders), self.base, built, withheld)

    def check_out_alone(self, checkpoint: str, folder: Path, owner: tuple[int, int]) -> None:
        if checkpoint == self.base.id:
            self.check_out(checkpoint, folder, owner)
            return
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            alone = GitCheckpoints(Path(scratch))
            alone.unpack_base(packs.wrapped(self.git, checkpoint, (), self.base.rules))
            alone.check_out(checkpoint, folder, owner)

    # Reading

    def entries(self, checkpoint: str) -> Entries:
        entries, changes = self.base.tree.entries, changes_between(self.git, self.base.id, checkpoint)
        return {path: entry for path, entry in {**entries, **changes}.items() if entry} if changes else entries

    def paths(self, checkpoint: str) -> list[str]:
        return [decode_escaped(path) for path in sorted(self.entries(checkpoint))]

    def digest(self, checkpoint: str, paths: Collection[str]) -> str:
        chosen = sorted(each for each in self.entries(checkpoint).items() if decode_escaped(each[0]) in paths)
        return hashlib.sha256(repr(chosen).encode()).hexdigest()

    def read(self, checkpoint: str, path: str) -> bytes | None:
        for name in dict.fromkeys([path.encode(), encode_escaped(path)]) if "\0" not in path else ():
            try:
                return self.git("cat-file", "blob", b"%s:%s" % (checkpoint.encode(), name))
            except GitError:
                continue
        return None

    def read_small(self, files: Sequence[tuple[str, str]], most_bytes: int) -> list[bytes | None]:
        return read_blobs(
            self.git, [b"%s:%s" % (tree.encode(), encode_escaped(path)) for tree, path in files], most_bytes
        )

    def contents(self, checkpoint: str, paths: Collection[str], max_bytes: int) -> Iterator[tuple[str, bytes]]:
        wanted, paths_of = set(paths), defaultdict[bytes, list[str]](list)
        for raw_path, entry in sorted(self.entries(checkpoint).items()) if wanted else ():
            if (path := decode_escaped(raw_path)) in wanted:
                paths_of[entry.blob].append(path)
        # Git finds a blob by its id many times faster than by its path.
        return ((path, data) for blob, data in stream_blobs(self.git, paths_of, max_bytes) for path in paths_of[blob])

    def mentioning(self, checkpoint: str, *words: str, endings: Sequence[str] = ()) -> list[str]:
        sought, among = [f"-e{word}" for word in words if word], [f"*{ending}" for ending in endings]
        found = (self.git.ask("grep", "-lzIwF", *sought, checkpoint, "--", *among) or "") if sought else ""
        return [decode_escaped(os.fsencode(each.partition(":")[2])) for each in found.split("\0")[:-1]]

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
        return patching.between(self.git, old, new, self.base.raw_prefix(prefix)) if old != new else b""

    def with_patch(self, tree: str, patch: bytes) -> str | None:
        """None if it does not apply."""
        return patching.applied(self.git, tree, patch)

    def patched(self, patch: bytes, prefix: str) -> str | None:
        base = self.base
        return patching.applied_beneath(self.git, base.id, patch, base.raw_prefix(prefix)) if patch else base.id
