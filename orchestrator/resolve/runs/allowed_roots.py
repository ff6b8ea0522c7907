"""Decides which folders and git URLs a submitted run may read."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from resolve.config.paths import config_folder, state_folder
from resolve.core.errors import ForbiddenError, UsageError
from resolve.core.globs import Glob

# A URL with a login, a query, an escape or `..` could match an allowed pattern and still lead elsewhere.
_PLAIN_URL = re.compile(
    r"(?!-)(?!.*(/\.\.?(/|$)|::))((https?|git|file)://|(ssh://)?(\w[\w.-]*@)?)[\w./:~+-]+", re.ASCII
)


@dataclass(frozen=True)
class AllowedRoots:
    """The folders under `roots`, and the git URLs that match a glob of `urls`.

    `roots` are real paths, and a relative path counts from the first. The program's own folders are never allowed.
    `command` is the one whose `--root` a refusal points to.
    """

    roots: Sequence[Path]
    urls: Sequence[str] = ()
    command: str = "resolve serve"

    def holds(self, folder: Path) -> bool:
        forbidden = (state_folder(), config_folder().resolve())
        return any(map(folder.is_relative_to, self.roots)) and not any(map(folder.is_relative_to, forbidden))

    def folder(self, given: str, key: str = "repo") -> Path:
        """Returns the real path of an allowed folder. A refusal reveals nothing of what exists outside the roots."""
        folder = Path(os.path.realpath(self.roots[0] / given.replace("\0", "\ufffd")))
        if not self.holds(folder):
            raise ForbiddenError(f"`{key}` lies under none of the server's roots", f"See `{self.command} --root`.")
        if not os.path.isdir(folder):
            raise UsageError(f"`{key}` names no folder: {given[:200]}")
        return folder

    def url(self, given: str) -> str:
        """Returns the URL if it is allowed, and otherwise raises `ForbiddenError`."""
        as_path = re.sub("/+", "/", given)
        if not (_PLAIN_URL.fullmatch(given) and any(Glob(f"/{pattern}").matches(as_path) for pattern in self.urls)):
            raise ForbiddenError("`repo` is no git URL that the server allows", "See `resolve serve --git-url`.")
        return given
