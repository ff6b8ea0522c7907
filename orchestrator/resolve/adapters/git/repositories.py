"""Makes repositories for runs to work on: clones of remote ones, and exports of an evaluation's tasks."""

import os
import re
import signal
import subprocess
from pathlib import Path

from resolve.adapters.git.checkpoints import GitCheckpoints
from resolve.adapters.git.command import Git, create_repository
from resolve.adapters.git.transport import transport_variables
from resolve.core.errors import UsageError
from resolve.core.forge import GitAccess
from resolve.core.text import decode_escaped, without_logins


class GitRepositories:
    """Creates repositories that have an index and no commit, since a run asks git only which files are tracked."""

    def export(self, clone: Path, commit: str, folder: Path) -> bool:
        """Writes a commit's files into `folder`. Returns False if `clone` lacks the commit."""
        tree = self.tree_of(clone, commit)
        objects = _git_in(clone).ask("rev-parse", "--git-path", "objects")
        if not (tree and objects):
            return False
        git, alternates = _new_repository(folder), folder / ".git/objects/info/alternates"
        alternates.write_bytes(bytes((clone / objects).resolve()) + b"\n")
        git("read-tree", "--reset", "-u", tree)
        alternates.unlink()
        return True

    def tree_of(self, clone: Path, commit: str) -> str | None:
        return _git_in(clone).ask("rev-parse", "--verify", "--end-of-options", f"{commit}^{{tree}}")

    def track_all(self, folder: Path) -> None:
        _new_repository(folder)("add", "--all", "--force", "--intent-to-add")

    def checkpoints(self, folder: Path) -> GitCheckpoints:
        return GitCheckpoints(folder)


def _git_in(clone: Path) -> Git:
    return Git.users(clone).using(GIT_NO_LAZY_FETCH="1", GIT_CEILING_DIRECTORIES=clone.resolve().parent)


def _new_repository(folder: Path) -> Git:
    create_repository(folder / ".git")
    return Git.private(folder / ".git").on_tree(folder)


_MAX_FETCH_SECONDS = 300
_LOGIN_REFUSED = r"could not read Username|Authentication failed|error: 40[13]|not found"
# A redirect would lead away from the address that was allowed.
_SETTINGS = ("http.followRedirects=false", "protocol.ext.allow=never", "fetch.unpackLimit=1")


def clone(access: GitAccess, ref: str | None, folder: Path) -> None:
    """Fetches `ref` and checks it out in `folder`. The checkout uses no configuration, so it can start no filter."""
    create_repository(folder / ".git")
    isolated = Git.private(folder / ".git").on_tree(folder)
    if ref and (ref.startswith(("-", "+")) or isolated.ask("check-ref-format", "--allow-onelevel", ref) is None):
        raise UsageError(f"`ref` is not a branch, tag or commit: {ref[:100]!r}")
    url, git = access.url, Git.users(folder).on_tree(folder, *_SETTINGS).using(**transport_variables(access))
    with git.start(
        "fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", url, ref or "HEAD"
    ) as fetch:
        try:
            stderr = fetch.communicate(timeout=_MAX_FETCH_SECONDS)[1]
        except subprocess.TimeoutExpired:
            os.killpg(fetch.pid, signal.SIGKILL)
            raise UsageError(f"Fetching {url} took over {_MAX_FETCH_SECONDS} s") from None
    if fetch.returncode or isolated.ask("reset", "--quiet", "--hard", "FETCH_HEAD") is None:
        complaint = without_logins(decode_escaped(stderr))[:300] or "it cannot be checked out"
        raise UsageError(f"Cannot fetch {url}: {complaint}", _remedy_for(complaint, access))


def _remedy_for(complaint: str, access: GitAccess) -> str:
    if not (access.url.startswith("http") and re.search(_LOGIN_REFUSED, complaint)):
        return ""
    if access.authorization:
        return "Check the address, and that the server's token for that forge may read the repository."
    return "If the repository is private, the server needs a token for that forge."
