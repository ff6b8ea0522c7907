"""Tells which project a folder holds."""

import os
from pathlib import Path

from resolve.adapters.git.command import Git
from resolve.adapters.git.source import is_ignored
from resolve.core.learning import ProjectIdentity, is_local, place_of
from resolve.core.text import decode_escaped

MAX_CLONE_DEPTH = 10


def project_in(folder: Path) -> ProjectIdentity:
    """Returns what identifies the project in a folder, also across clones and moves."""
    folder = folder.resolve()
    git = Git.users(folder)
    found = git.ask("rev-parse", "--is-shallow-repository", "--git-common-dir", "--show-prefix") or ""
    is_shallow, git_dir, prefix = [*found.split("\n", 2), "", ""][:3]
    if not found or (prefix and is_ignored(git)):
        return ProjectIdentity(place=_display_text(str(folder)))
    # First parents alone, so that merging in another history changes nothing.
    root = git.ask("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--") if is_shallow == "false" else None
    common_dir = (folder / git_dir).resolve()
    place = place_of(_display_text(_upstream(common_dir)))
    return ProjectIdentity(
        root=root or None, place=place, prefix=_display_text(prefix), checkout=_checkout_id(common_dir)
    )


def _upstream(git_dir: Path) -> str:
    """Returns the address of `origin`, or the git directory's own path if it has none.

    A clone of another checkout has that checkout's upstream. A bare repository is an upstream in its own right,
    although its `origin` may name the template that it was made from.
    """
    for _ in range(MAX_CLONE_DEPTH):
        origin = Git.users(git_dir.parent).using(GIT_DIR=git_dir).ask("config", "--local", "remote.origin.url")
        if not origin:
            break
        if not is_local(origin):
            return origin
        source = os.path.realpath(git_dir.parent / os.path.expanduser(origin.removeprefix("file://")))
        checkout = Path(source.removesuffix("/.git"))
        common_dir = os.path.exists(checkout / ".git") and Git.users(checkout).ask("rev-parse", "--git-common-dir")
        if not common_dir:
            return source
        git_dir = (checkout / common_dir).resolve()
    return str(git_dir)


def _checkout_id(git_dir: Path) -> str | None:
    """Identifies a git directory by a file that git writes only once. A move keeps the id, and a copy does not."""
    try:
        status = (git_dir / "description").stat()
    except OSError:
        return None
    return f"{status.st_ino:x}-{status.st_ctime_ns:x}"


def _display_text(name: str) -> str:
    return decode_escaped(os.fsencode(name))
