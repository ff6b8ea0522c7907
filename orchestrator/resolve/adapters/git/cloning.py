"""Fetches one commit of a remote repository, with the credentials that this machine's git has."""

import os
import signal
import subprocess
from pathlib import Path

from resolve.adapters.git.command import Git, create_repository
from resolve.core.errors import UsageError
from resolve.core.text import decode_escaped, without_logins

_MAX_FETCH_SECONDS = 300
# A redirect would lead away from the address that was allowed.
_SETTINGS = ("http.followRedirects=false", "protocol.ext.allow=never", "fetch.unpackLimit=1")


def clone(url: str, ref: str | None, folder: Path) -> None:
    """Fetches `ref` and checks it out in `folder`. The checkout uses no configuration, so it can start no filter."""
    create_repository(folder / ".git")
    isolated = Git.private(folder / ".git").on_tree(folder)
    if ref and (ref.startswith(("-", "+")) or isolated.ask("check-ref-format", "--allow-onelevel", ref) is None):
        raise UsageError(f"`ref` is no branch, tag or commit: {ref[:100]!r}")
    transport = {
        name: os.environ[name] for name in ("GIT_SSH", "GIT_SSH_COMMAND", "GIT_SSL_CAINFO") if name in os.environ
    }
    git = Git.users(folder).on_tree(folder, *_SETTINGS).using(GIT_TERMINAL_PROMPT="0", **transport)
    with git.start(
        "fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", url, ref or "HEAD"
    ) as fetch:
        try:
            stderr = fetch.communicate(timeout=_MAX_FETCH_SECONDS)[1]
        except subprocess.TimeoutExpired:
            os.killpg(fetch.pid, signal.SIGKILL)
            raise UsageError(f"Fetching {url} took over {_MAX_FETCH_SECONDS} s") from None
    if fetch.returncode or isolated.ask("reset", "--quiet", "--hard", "FETCH_HEAD") is None:
        raise UsageError(
            f"Cannot fetch {url}: {without_logins(decode_escaped(stderr))[:300] or 'it cannot be checked out'}"
        )
