"""Fetches from a forge and pushes to it, in a scratch repository. The token reaches git through its environment."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from resolve.adapters.git.command import Git, GitError, check_branch_name, create_repository, split_nul, with_identity
from resolve.adapters.git.transport import transport_variables
from resolve.core.delivery import TREE_TRAILER
from resolve.core.errors import ConflictError
from resolve.core.forge import ForgeError, GitAccess
from resolve.core.mirror import Remotes
from resolve.core.text import decode_escaped, one_line, without_logins

_MAX_SECONDS = 900
# A redirect would take the token to another address. A thin pack needs objects that a partial clone may lack.
_SETTINGS = ("http.followRedirects=false", "protocol.ext.allow=never", "credential.helper=", "fetch.unpackLimit=1")
_REFUSALS = (
    (r"stale info", "Someone has pushed to it meanwhile", "Their commits are kept."),
    (r"workflow.? (scope|permission)", "The token may not change workflows", "Use a token that has that permission."),
    (r"protected|GH006|GH013|rule violation", "The branch is protected", "Choose another, or change its protection."),
    (r"\b40[13]\b|denied|not allowed|could not read Username", "The token may not push", "Give it write access."),
)


def remotes_of(repo: Path) -> Remotes:
    git = Git.users(repo)
    branch = git.ask("symbolic-ref", "--quiet", "--short", "HEAD")
    tracked = [git.ask("config", f"branch.{branch}.remote")] if branch else []
    names = dict.fromkeys(filter(None, [*tracked, "origin", *(git.ask("remote") or "").split("\n")]))
    urls = (git.ask("remote", "get-url", "--", name) for name in names)
    upstream = branch and git.ask("config", f"branch.{branch}.merge")
    return Remotes(tuple(filter(None, urls)), upstream.removeprefix("refs/heads/") if upstream else branch)


class GitMirror:
    """Implements `Mirror`. It borrows the objects of `clone`, so that only what that lacks is fetched.

    One that `needs_history` borrows nothing from a shallow or a partial clone.
    """

    def __init__(self, folder: Path, access: GitAccess, clone: Path | None, needs_history: bool) -> None:
        self.folder, self._access, self._fetches = folder, access, 0
        create_repository(folder / ".git")
        self._local = Git.private(folder / ".git").on_tree(folder)
        self._local("config", "--remove-section", "user")
        self._users = Git.users(folder).on_tree(folder, *_SETTINGS).using(GIT_DIR=folder / ".git")
        if clone:
            self._borrow(clone, needs_history)

    def check_branch(self, name: str) -> None:
        check_branch_name(self._local, name)

    def fetch(self, ref: str) -> str | None:
        if self._local.ask("check-ref-format", ref) is None:
            return None
        self._fetches += 1
        kept = f"refs/fetched/{self._fetches}"
        if error := self._transfer("fetch", "--quiet", "--no-recurse-submodules", "--", f"+{ref}:{kept}"):
            if "couldn't find remote ref" in error:
                return None
            remedy = "Check the network, and that the token may read the repository."
            raise ForgeError(f"Cannot fetch {ref} from {self._access.url}: {one_line(error, 300)}", remedy)
        return self._local.ask("rev-parse", "--verify", f"{kept}^{{commit}}")

    def merge_base(self, one: str, other: str) -> str | None:
        return self._local.ask("merge-base", one, other)

    def changed_paths(self, old: str, new: str) -> list[str]:
        return list(map(decode_escaped, split_nul(self._local("diff-tree", "-r", "-z", "--name-only", old, new))))

    def is_replaceable(self, tip: str, base: str) -> bool:
        trees = f"--format=%T %(trailers:key={TREE_TRAILER},valueonly,separator=%x2C)"
        lines = (self._local("log", trees, "-1", tip) + self._local("log", trees, tip, f"^{base}")).splitlines()
        return all(tree == claimed for tree, _, claimed in (line.partition(b" ") for line in lines))

    def are_same_change(self, one: str, other: str) -> bool:
        return len({self._local("log", "-1", "--format=%T %P%n%B", commit) for commit in (one, other)}) == 1

    def check_out(self, commit: str) -> None:
        try:
            self._local("checkout", "--quiet", "--detach", commit)
        except GitError as error:
            raise ForgeError(f"Git cannot check out {commit[:12]}: {one_line(error.stderr, 300)}") from error

    def commit_patch(self, parent: str, patch: bytes, message: str, is_proposal: bool = False) -> str:
        git = self._local.using(GIT_INDEX_FILE=self.folder / ".git/patched")
        git("read-tree", parent)
        try:
            git("apply", "--cached", "--whitespace=nowarn", stdin=patch)
        except GitError as error:
            if error.errno:
                raise
            cause = f"The patch does not fit the commit {parent[:12]}: {one_line(error.stderr, 300)}"
            raise ConflictError(cause, "Apply the patch in a clone, and push it from there.") from error
        tree = git("write-tree").decode().strip()
        self._refuse_lfs(git, git("diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", parent, tree))
        message += f"{TREE_TRAILER}: {tree}\n" if is_proposal else ""
        return with_identity(self._users)("commit-tree", tree, "-p", parent, stdin=message.encode()).decode().strip()

    def push(self, commit: str, branch: str, expected: str | None) -> None:
        ref = f"refs/heads/{branch}"
        options = ("--quiet", "--no-thin", "--no-follow-tags", "--no-signed", "--recurse-submodules=no")
        error = self._transfer("push", *options, f"--force-with-lease={ref}:{expected or ''}", "--", f"{commit}:{ref}")
        if not error:
            return
        for pattern, cause, remedy in _REFUSALS:
            if re.search(pattern, error.replace(branch, "").replace(self._access.url, ""), re.IGNORECASE):
                raise ForgeError(f"Cannot push to {branch}. {cause}", remedy)
        raise ForgeError(f"Cannot push to {branch}: {one_line(error, 400)}")

    def _refuse_lfs(self, git: Git, paths: bytes) -> None:
        """Git LFS wants a pointer in such a file, and its content is pushed by a hook that never runs here."""
        overrides = self.folder / ".git/info/attributes"
        hidden = overrides.rename(overrides.with_suffix(".off"))
        try:
            fields = split_nul(git("check-attr", "-z", "--cached", "--stdin", "filter", stdin=paths))
        finally:
            hidden.rename(overrides)
        for path, value in zip(fields[::3], fields[2::3], strict=True):
            if value == b"lfs":
                cause = f"The patch changes {decode_escaped(path)}, which is kept in Git LFS"
                raise ConflictError(cause, "Apply the patch in a clone, and push it from there.")

    def _borrow(self, clone: Path, needs_history: bool) -> None:
        git = Git.users(clone)
        places = git.ask("rev-parse", "--git-path", "objects", "--git-path", "shallow")
        if not places:
            return
        objects, shallow = ((clone / place).resolve() for place in places.split("\n"))
        if needs_history and (shallow.exists() or git.ask("config", "--get-regexp", r"^remote\..*\.promisor$")):
            return
        (self.folder / ".git/objects/info/alternates").write_bytes(bytes(objects) + b"\n")
        if shallow.exists():
            shutil.copyfile(shallow, self.folder / ".git/shallow")

    def _transfer(self, *arguments: str) -> str:
        """Runs a fetch or a push, whose last argument is a refspec. Returns git's complaint, or "" if it worked."""
        *command, refspec = arguments
        git = self._users.using(GIT_ASKPASS="", **transport_variables(self._access))
        with git.start(*command, self._access.url, refspec) as process:
            try:
                stderr = process.communicate(timeout=_MAX_SECONDS)[1]
            except subprocess.TimeoutExpired:
                return f"it took over {_MAX_SECONDS} s"
            finally:
                if process.returncode is None:
                    os.killpg(process.pid, signal.SIGKILL)
        return (without_logins(decode_escaped(stderr)).strip() or "git failed") if process.returncode else ""
