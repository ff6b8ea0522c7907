"""Fetches one commit of a remote repository, with the credentials that this machine's git has."""

import os
import signal
import subprocess
from pathlib import Path

from resolve.adapters.git.command import Git
from resolve.adapters.git.repository import create_repository
from resolve.core.errors import UsageError
from resolve.core.text import decode_escaped, without_logins

_SECONDS = 300
# A redirect would lead away from the address that was allowed.
_SETTINGS = ("http.followRedirects=false", "protocol.ext.allow=never", "fetch.unpackLimit=1")


def clone(url: str, ref: str | None, folder: Path) -> None:
    """It is checked out with no configuration, so that nothing in it can start a filter."""
    create_repository(folder / ".git")
    ours = Git.private(folder / ".git").on_tree(folder)
    if ref and (ref.startswith(("-", "+")) or ours.ask("check-ref-format", "--allow-onelevel", ref) is None):
        raise UsageError(f"`ref` is no branch, tag or commit: {ref[:100]!r}")
    ssh = {name: os.environ[name] for name in ("GIT_SSH", "GIT_SSH_COMMAND", "GIT_SSL_CAINFO") if name in os.environ}
    git = Git.users(folder).on_tree(folder, *_SETTINGS).using(GIT_TERMINAL_PROMPT="0", **ssh)
    with git.start(
        "fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", url, ref or "HEAD"
    ) as fetch:
        try:
            said = fetch.communicate(timeout=_SECONDS)[1]
        except subprocess.TimeoutExpired:
            os.killpg(fetch.pid, signal.SIGKILL)
            raise UsageError(f"Fetching {url} took over {_SECONDS} s") from None
    if fetch.returncode or ours.ask("reset", "--quiet", "--hard", "FETCH_HEAD") is None:
        raise UsageError(
            f"Cannot fetch {url}: {without_logins(decode_escaped(said))[:300] or 'it cannot be checked out'}"
        )
