"""What a submitted run may read."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from resolve.config.paths import config_folder, state_folder
from resolve.core.errors import ForbiddenError, UsageError
from resolve.core.globs import Glob

# Nothing with which a URL could match a pattern and lead elsewhere: no login, query, escape or way upwards.
_PLAIN_URL = re.compile(
    r"(?!-)(?!.*(/\.\.?(/|$)|::))((https?|git|file)://|(ssh://)?(\w[\w.-]*@)?)[\w./:~+-]+", re.ASCII
)


@dataclass(frozen=True)
class AllowedRoots:
    """`roots` are real paths, the first of which relative ones start from. Our own folders are never allowed."""

    roots: Sequence[Path]
    urls: Sequence[str] = ()
    command: str = "resolve serve"

    def holds(self, folder: Path) -> bool:
        closed = (state_folder(), config_folder().resolve())
        return any(map(folder.is_relative_to, self.roots)) and not any(map(folder.is_relative_to, closed))

    def folder(self, given: str, key: str = "repo") -> Path:
        """Says nothing of what exists outside the roots."""
        folder = Path(os.path.realpath(self.roots[0] / given.replace("\0", "\ufffd")))
        if not self.holds(folder):
            raise ForbiddenError(f"`{key}` lies under none of the server's roots", f"See `{self.command} --root`.")
        if not os.path.isdir(folder):
            raise UsageError(f"`{key}` names no folder: {given[:200]}")
        return folder

    def url(self, given: str) -> str:
        if not (_PLAIN_URL.fullmatch(given) and any(Glob(f"/{each}").matches(_parts(given)) for each in self.urls)):
            raise ForbiddenError("`repo` is no git URL that the server allows", "See `resolve serve --git-url`.")
        return given


def _parts(url: str) -> str:
    return re.sub("/+", "/", url)
