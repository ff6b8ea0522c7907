"""Decides which folders and git URLs a submitted run may read."""

import glob
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from resolve.config.paths import config_folder, repository_around, state_folder
from resolve.core.errors import ForbiddenError, UsageError
from resolve.core.globs import Glob
from resolve.core.submission import is_url
from resolve.core.text import fix_surrogates, join_names

# A URL with a login, a query, an escape or `..` could match an allowed pattern and still lead elsewhere.
_PLAIN_URL = re.compile(
    r"(?!-)(?!.*(/\.\.?(/|$)|::))((https?|git|file)://|(ssh://)?(\w[\w.-]*@)?)[\w./:~+-]+", re.ASCII
)
_ASK_FOR_ACCESS = "Ask an admin for access."


@dataclass(frozen=True)
class AllowedRoots:
    """The folders under `roots`, and the git URLs that match a glob of `urls`.

    `roots` are real paths, and a relative path counts from the first. The program's own folders are never allowed.
    `command` is the one whose `--root` a refusal points to. If there are any folders or globs in `confined_to`, only
    what also lies in one of them is allowed.
    """

    roots: Sequence[Path]
    urls: Sequence[str] = ()
    command: str = "resolve serve"
    confined_to: Sequence[str] = ()

    def holds(self, folder: Path) -> bool:
        forbidden = (state_folder(), config_folder().resolve())
        is_served = any(map(folder.is_relative_to, self.roots)) and not any(map(folder.is_relative_to, forbidden))
        return is_served and self.is_granted(str(folder))

    def is_granted(self, repo: str) -> bool:
        """Tells whether a real path or a git URL lies within `confined_to`, whatever the server itself allows."""
        if not self.confined_to:
            return True
        if is_url(repo):
            return _matches_url(repo, [pattern for pattern in self.confined_to if is_url(pattern)])
        return any(Path(repo).is_relative_to(folder) for folder in self.confined_to if os.path.isabs(folder))

    def repositories(self) -> list[Path]:
        """Lists the allowed folders that a client can choose from. A root that holds repositories stands for those."""
        roots = [root for root in self.roots if not self._is_placeholder(root)]
        found = [repository for root in roots for repository in _repositories_in(root) or [root]]
        granted = [Path(folder) for folder in self.confined_to if os.path.isdir(folder) and os.path.isabs(folder)]
        found += [folder for folder in granted if not _repositories_in(folder)]
        return [folder for folder in dict.fromkeys(found) if self.holds(folder)]

    def repository(self, given: str) -> Path:
        """Returns the folder that a request's `repo` means. The default, `.`, never means several repositories."""
        if given != ".":
            return self.folder(given)
        choices = self.repositories()
        if not choices and self._is_placeholder(self.roots[0]):
            raise UsageError("This server has no repository in a folder", "Set `repo` to a git URL.")
        if self.roots[0] in choices or not choices:
            return self.folder(given)
        if len(choices) > 1:
            names = [self.name_of(folder) for folder in choices]
            raise UsageError("This server has several repositories", f"Set `repo` to one of {join_names(names, 20)}.")
        return choices[0]

    def _is_placeholder(self, root: Path) -> bool:
        """A server that takes only git URLs still needs a root, which is then empty."""
        return bool(self.urls) and not glob.glob("*", root_dir=root, include_hidden=True)

    def name_of(self, folder: Path) -> str:
        """Returns the shortest way to name an allowed folder in a request."""
        first = self.roots[0]
        is_below_first = folder != first and folder.is_relative_to(first) and ":" not in str(folder)
        return fix_surrogates(str(folder.relative_to(first) if is_below_first else folder))

    def folder(self, given: str, key: str = "repo") -> Path:
        """Returns the real path of an allowed folder. A refusal reveals nothing of what exists outside the roots."""
        folder = Path(os.path.realpath(self.roots[0] / given.replace("\0", "\ufffd")))
        if not self.is_granted(str(folder)):
            raise ForbiddenError(f"`{key}` is not among the repositories that you may use", _ASK_FOR_ACCESS)
        if not self.holds(folder):
            raise ForbiddenError(f"`{key}` is not under any of the server's roots", f"See `{self.command} --root`.")
        if not os.path.isdir(folder):
            raise UsageError(f"`{key}` names no folder: {given[:200]}")
        return folder

    def url(self, given: str) -> str:
        """Returns the URL if it is allowed, and otherwise raises `ForbiddenError`."""
        if not _matches_url(given, self.urls):
            raise ForbiddenError("`repo` is not a git URL that the server allows", "See `resolve serve --git-url`.")
        if not self.is_granted(given):
            raise ForbiddenError("`repo` is not among the repositories that you may use", _ASK_FOR_ACCESS)
        return given


def _matches_url(url: str, patterns: Sequence[str]) -> bool:
    """A repository's URL is the same with and without `.git` at its end."""
    path = re.sub("/+", "/", url).removesuffix(".git")
    globs = [Glob(f"/{pattern}") for pattern in patterns]
    return bool(_PLAIN_URL.fullmatch(url)) and any(each.matches(path) or each.matches(f"{path}.git") for each in globs)


def _repositories_in(folder: Path) -> list[Path]:
    """Lists the git repositories one or two levels below a folder that is not itself part of one."""
    if repository_around(folder):
        return []
    found = {(folder / name).parent for depth in ("*", "*/*") for name in glob.glob(f"{depth}/.git", root_dir=folder)}
    return sorted(place for place in found if place.parent not in found and os.path.realpath(place) == str(place))
