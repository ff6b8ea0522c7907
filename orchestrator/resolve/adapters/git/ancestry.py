"""Keeps the commits and tags behind a run's base, and gives them to the `.git` of each sandbox.

Objects are copied one by one into a new store, so nothing else of the user's repository can come along. A commit keeps
its id unless something had to be left out of it or of a commit before it.
"""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from graphlib import TopologicalSorter
from pathlib import Path

from resolve.adapters.git.base_tree import BaseCheckpoint
from resolve.adapters.git.command import Git, create_repository
from resolve.adapters.git.object_streams import ObjectReader, PackBuilder
from resolve.adapters.git.objects import LooseWriter
from resolve.adapters.git.old_files import EMPTY_TREE, OldFiles, Parents, Withheld
from resolve.core.text import decode_escaped
from resolve.filesystem import atomic_write
from resolve.secret_scan import secrets_in_file

MAX_COMMITS = 5000
_MAX_MESSAGE_BYTES = 1 << 16
_KEPT_HEADER = re.compile(rb"(?m)^(?:author|committer|encoding|tag|tagger) .*\n")
_TAG_SIGNATURE = re.compile(rb"(?ms)^-----BEGIN [A-Z]+ (?:SIGNATURE|MESSAGE)-----$.*")
_WITHHELD_MESSAGE = b"This message is left out, because it holds a secret\n"
_END_OF_FILES = b"\n\nThis copy of the history lacks the files before this commit, so it seems to add them all."
_BASE_COMMIT = """\
tree {tree}
parent {parent}
author resolve <resolve@localhost> {time} +0000
committer resolve <resolve@localhost> {time} +0000

The files as the run found them
"""


class Ancestry:
    """The history behind a base, stored in `folder` as history.git and history.json. A run may have none."""

    def __init__(self, folder: Path, base: BaseCheckpoint) -> None:
        self._git, self._file, self._base = Git.private(folder / "history.git"), folder / "history.json", base

    @property
    def is_stored(self) -> bool:
        return self._file.exists()

    def forget(self) -> None:
        """Drops the history, which fits only the base that it was stored for."""
        self._file.unlink(missing_ok=True)

    def tags(self) -> list[str]:
        names = json.loads(self._file.read_text())["tags"] if self.is_stored else ()
        return sorted(decode_escaped(os.fsencode(name)).removeprefix("refs/tags/") for name in names)

    def store(self, top: Path, commit: str, withheld: Withheld) -> None:
        """Stores `commit` of the repository in `top`, with its ancestors and their tags.

        The work folders of earlier runs serve as the cache, so erasing a run leaves no copy of the history behind.
        """
        users = Git.users(top).using(GIT_NO_LAZY_FETCH="1", GIT_NO_REPLACE_OBJECTS="1", GIT_ALLOW_PROTOCOL="none")
        commits = users("rev-list", "--parents", f"--max-count={MAX_COMMITS}", commit, "--")
        tags = users("for-each-ref", "--format=%(refname) %(objectname) %(*objectname)", "refs/tags")
        objects = top / os.fsdecode(users("rev-parse", "--git-path", "objects").removesuffix(b"\n"))
        create_repository(self._git.folder)
        (self._git.folder / "objects/info/alternates").write_text("../../checkpoints.git/objects\n")
        # With our configuration in place of the user's, git knows of no remote to fetch a missing object from.
        with ObjectReader(self._git.using(GIT_OBJECT_DIRECTORY=objects)) as reader:
            edited = OldFiles(reader, self._base, withheld)
            older = edited.behind(_own_tree(reader.read(commits[:40]) or b""))
            if len(edited.pack):
                edited.pack.store(self._git)
            installed_at = Path(__file__).stat().st_mtime  # Another release may leave out other things.
            inputs = (installed_at, commits, tags, withheld, older.known.id, self._base.rules.files)
            marker = self._git.folder / hashlib.sha256(repr(inputs).encode()).hexdigest()
            about = self._take_from_earlier_run(marker.name) or self._build(reader, commits, tags, older)
        atomic_write(self._file, about)
        marker.touch()

    def _take_from_earlier_run(self, marker: str) -> bytes | None:
        """Links the pack of a run that had the same inputs, and returns its history.json."""
        for found in self._file.parent.parent.glob(f"*/{self._git.folder.name}/{marker}"):
            with suppress(OSError):  # That run may be removed at any moment.
                about = (found.parent.parent / self._file.name).read_bytes()
                for ending in ("pack", "idx"):
                    file = f"objects/pack/{json.loads(about)['pack']}.{ending}"
                    os.link(found.parent / file, self._git.folder / file)
                return about
        return None

    def _build(self, reader: ObjectReader, listed_commits: bytes, listed_tags: bytes, files: OldFiles) -> bytes:
        """Stores the pack, and returns the content of history.json."""
        parents = {name: others for name, *others in map(bytes.split, listed_commits.splitlines())}
        commits = {name: reader.read(name) or b"" for name in parents}
        trees = files.filter({name: _own_tree(content) for name, content in commits.items()}, parents)
        copies = _copy_commits(files.pack, commits, parents, trees)
        tags = dict(_copy_tags(listed_tags, reader, files.pack, copies))
        tip = next(iter(commits))
        committed = re.search(rb"(?m)^committer .*> (\d+)", commits[tip])
        time = int(committed[1]) if committed else 0
        about = {"tip": copies[tip].decode(), "tree": trees[tip].decode(), "time": time, "tags": tags}
        return json.dumps(about | {"pack": files.pack.store(self._git)}).encode()

    def add_to(self, git_dir: Path, tree: str) -> None:
        """Puts the history behind the HEAD of a new repository, which holds `tree` and no model has written to yet."""
        if not self.is_stored:
            return
        about = json.loads(self._file.read_text())
        if tree == self._base.id:
            # A link would let one sandbox change the history of the others.
            for file in (self._git.folder / "objects/pack").iterdir():
                shutil.copyfile(file, git_dir / "objects/pack" / file.name)
        else:  # Our packs leave out what the base holds, and this repository must not get the base.
            wanted = "".join(f"{name}\n" for name in [about["tip"], *about["tags"].values()])
            pack = self._git("pack-objects", "--revs", "--stdout", "--quiet", "--window=0", stdin=wanted.encode())
            Git.private(git_dir)("index-pack", "--stdin", stdin=pack)
        head = about["tip"]
        if tree != about["tree"]:
            head = LooseWriter(git_dir).commit(_BASE_COMMIT.format(tree=tree, parent=head, time=about["time"]).encode())
        (git_dir / "refs/heads/main").write_text(f"{head}\n")
        lines = (f"{target} {name}\n" for name, target in about["tags"].items())
        (git_dir / "packed-refs").write_bytes(os.fsencode("".join(lines)))


def _own_tree(commit: bytes) -> bytes:
    return commit.removeprefix(b"tree ")[:40]


def _copy_commits(
    pack: PackBuilder, commits: Mapping[bytes, bytes], parents: Parents, trees: Mapping[bytes, bytes]
) -> dict[bytes, bytes]:
    """Adds the commits to the pack, and returns the id that each has there."""
    known_parents = {name: [parent for parent in parents[name] if parent in commits] for name in commits}
    copies: dict[bytes, bytes] = {}

    def lacks_files(name: bytes) -> bool:
        return trees.get(name, EMPTY_TREE) == EMPTY_TREE

    for name in TopologicalSorter(known_parents).static_order():
        links = b"tree %s\n" % trees[name]
        links += b"".join(b"parent %s\n" % copies[parent] for parent in known_parents[name])
        content = commits[name]
        headers, message = _split_object(content)
        if not content.startswith(links + b"author ") or not content.endswith(message):
            is_first_with_files = trees[name] != EMPTY_TREE and any(map(lacks_files, parents[name]))
            message = message.rstrip() + (_END_OF_FILES if is_first_with_files else b"")
            content = b"%s%s\n%s\n\nOriginal-commit: %s\n" % (links, headers, message, name[:12])
        copies[name] = pack.add(b"commit", content)
    return copies


def _copy_tags(
    listed: bytes, reader: ObjectReader, pack: PackBuilder, copies: Mapping[bytes, bytes]
) -> Iterator[tuple[str, str]]:
    """Yields the ref and the id of each tag on one of the commits. An annotated tag is added to the pack."""
    for ref, name, *peeled in map(bytes.split, listed.splitlines()):
        if name in copies:
            yield os.fsdecode(ref), copies[name].decode()
        elif peeled and peeled[0] in copies:
            headers, message = _split_object(_TAG_SIGNATURE.sub(b"", reader.read(name) or b""))
            tag = pack.add(b"tag", b"object %s\ntype commit\n%s\n%s" % (copies[peeled[0]], headers, message))
            yield os.fsdecode(ref), tag.decode()


def _split_object(content: bytes) -> tuple[bytes, bytes]:
    """Returns the headers of a commit or a tag that still hold once it is changed, and the message to show."""
    headers, _, message = content.partition(b"\n\n")
    message = message[:_MAX_MESSAGE_BYTES]
    has_secret = any(secrets_in_file("message.txt", message))
    return b"".join(_KEPT_HEADER.findall(headers + b"\n")), _WITHHELD_MESSAGE if has_secret else message
