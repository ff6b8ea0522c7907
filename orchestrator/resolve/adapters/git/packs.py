"""Packs and unpacks checkpoints for another machine. A pack is one line of JSON, followed by a git pack file."""

import json
import os
import re
from collections.abc import Sequence

from resolve.adapters.git.command import Git, GitError
from resolve.adapters.git.ignore import IgnoreRules
from resolve.adapters.git.untrusted_tree import MAX_PATH_BYTES
from resolve.core.errors import UsageError
from resolve.core.sizes import MAX_FILE_BYTES, REPOSITORY_QUOTA, format_size
from resolve.filesystem import is_disk_full

_BASE_COMMIT_TIME = "946684800 +0000"


def make_pack(git: Git, tree: str, known: Sequence[str], rules: IgnoreRules | None = None) -> bytes:
    """Packs `tree` without the objects that the `known` trees hold. Only a base has `rules`."""
    header = {"prefix": rules.prefix, "ignore": rules.files} if rules else {}
    wanted = "".join(f"{line}\n" for line in [tree, *(f"^{checkpoint}" for checkpoint in known)])
    pack = git("pack-objects", "--revs", "--stdout", "--quiet", "--window=0", stdin=wanted.encode())
    return json.dumps(header | {"tree": tree}).encode() + b"\n" + pack


def parse_pack(pack: bytes) -> tuple[str, IgnoreRules, bytes]:
    """Returns a pack's tree id, its ignore rules and its git pack file."""
    line, _, pack = pack.partition(b"\n")
    try:
        header = json.loads(line)
        prefix, rules = header.get("prefix", ""), header.get("ignore", [])
        is_sound = (
            re.fullmatch("[0-9a-f]{40}", header["tree"])
            and len(os.fsencode(prefix)) <= MAX_PATH_BYTES
            and re.fullmatch(r"((?!(\.\.?|\.git)/)[^/\0]+/)*", prefix)
            and all(os.fsencode(folder + text) is not None for folder, text in rules)
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        is_sound = False
    if not is_sound:
        raise _invalid_pack_error("its first line does not describe one")
    return header["tree"], IgnoreRules(prefix, rules), pack


def store_pack(git: Git, tree: str, pack: bytes, is_foreign: bool) -> None:
    """Stores a git pack file. One from a client is checked as a git server would, and then for its checked-out size."""
    try:
        strict = ["--strict"] if is_foreign else []
        git("index-pack", "--stdin", *strict, stdin=pack)
        if is_foreign:
            _check_size(git, tree)
    except GitError as error:
        if not is_foreign or is_disk_full(error):
            raise
        raise _invalid_pack_error(error.stderr[-200:]) from error


def commit_as_base(git: Git, tree: str) -> None:
    """Commits `tree` to `main` with a fixed date, so that the commit is the same on every machine."""
    dated = git.using(GIT_AUTHOR_DATE=_BASE_COMMIT_TIME, GIT_COMMITTER_DATE=_BASE_COMMIT_TIME)
    git("update-ref", "refs/heads/main", dated("commit-tree", "-m", "base", tree).strip())


def _check_size(git: Git, tree: str) -> None:
    """Refuses a tree that is too large.

    It reads line by line, because a few small trees can name each other into billions of files.
    """
    if git.ask("cat-file", "-t", tree) != "tree":
        raise _invalid_pack_error("it lacks the tree that it names")
    with git.start("ls-tree", "-rtl", tree) as listing:
        assert listing.stdout
        total = 0
        for count, line in enumerate(listing.stdout):
            _, kind, _, size = line.split()[:4]
            file_bytes = int(size) if size.isdigit() else 0
            total += file_bytes
            if kind == b"commit" or file_bytes > MAX_FILE_BYTES or REPOSITORY_QUOTA.share(count, total) > 1:
                listing.kill()
                raise _invalid_pack_error(
                    f"it holds a submodule, a file over {format_size(MAX_FILE_BYTES)}, or over {REPOSITORY_QUOTA}"
                )
    if listing.returncode:
        raise _invalid_pack_error("git cannot list it")


def _invalid_pack_error(reason: str) -> UsageError:
    return UsageError(f"The tree that was sent cannot be used: {reason}", "Send it with `resolve --server URL`.")
