"""Checkpoints on their way to another machine: a line of JSON, then a git pack."""

import errno
import json
import os
import re
from collections.abc import Sequence

from resolve.adapters.git.command import Git, GitError
from resolve.adapters.git.ignore import IgnoreRules
from resolve.adapters.git.walk import MAX_PATH_BYTES
from resolve.core.errors import UsageError
from resolve.core.sizes import MAX_FILE_BYTES, REPOSITORY, in_units

_BASE_COMMIT_TIME = "946684800 +0000"


def wrapped(git: Git, tree: str, known: Sequence[str], rules: IgnoreRules | None = None) -> bytes:
    """Only a base has `rules`."""
    about = {"prefix": rules.prefix, "ignore": rules.files} if rules else {}
    wanted = "".join(f"{line}\n" for line in [tree, *(f"^{each}" for each in known)])
    pack = git("pack-objects", "--revs", "--stdout", "--quiet", "--window=0", stdin=wanted.encode())
    return json.dumps(about | {"tree": tree}).encode() + b"\n" + pack


def opened(pack: bytes) -> tuple[str, IgnoreRules, bytes]:
    """Its tree, its rules and its pack."""
    line, _, pack = pack.partition(b"\n")
    try:
        about = json.loads(line)
        prefix, rules = about.get("prefix", ""), about.get("ignore", [])
        is_sound = (
            re.fullmatch("[0-9a-f]{40}", about["tree"])
            and len(os.fsencode(prefix)) <= MAX_PATH_BYTES
            and re.fullmatch(r"((?!(\.\.?|\.git)/)[^/\0]+/)*", prefix)
            and all(os.fsencode(folder + text) is not None for folder, text in rules)
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        is_sound = False
    if not is_sound:
        raise _refusal("its first line does not describe one")
    return about["tree"], IgnoreRules(prefix, rules), pack


def take_in(git: Git, tree: str, pack: bytes, is_foreign: bool) -> None:
    """What a client sent is checked as a git server would, and then for its size when checked out."""
    try:
        git("index-pack", "--stdin", *["--strict"] * is_foreign, stdin=pack)
        if is_foreign:
            _measure(git, tree)
    except GitError as error:
        if not is_foreign or os.strerror(errno.ENOSPC) in error.said:
            raise
        raise _refusal(error.said[-200:]) from error


def commit_as_base(git: Git, tree: str) -> None:
    dated = git.using(GIT_AUTHOR_DATE=_BASE_COMMIT_TIME, GIT_COMMITTER_DATE=_BASE_COMMIT_TIME)
    git("update-ref", "refs/heads/main", dated("commit-tree", "-m", "base", tree).strip())


def _measure(git: Git, tree: str) -> None:
    """Line by line, because a few small trees can name each other into billions of files."""
    if git.ask("cat-file", "-t", tree) != "tree":
        raise _refusal("it lacks the tree that it names")
    with git.start("ls-tree", "-rtl", tree) as listing:
        assert listing.stdout
        total = 0
        for count, line in enumerate(listing.stdout):
            _, kind, _, size = line.split()[:4]
            total += (own := int(size) if size.isdigit() else 0)
            if kind == b"commit" or own > MAX_FILE_BYTES or REPOSITORY.share(count, total) > 1:
                listing.kill()
                raise _refusal(f"it holds a submodule, a file over {in_units(MAX_FILE_BYTES)}, or over {REPOSITORY}")
    if listing.returncode:
        raise _refusal("git cannot list it")


def _refusal(why: str) -> UsageError:
    return UsageError(f"The tree that was sent cannot be used: {why}", "Send it with `resolve --server URL`.")
