"""One simple command of a script, and the paths that it names."""

import posixpath
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field

from resolve.languages.project import Location

WORKSPACE = "/workspace"
INSTALL_ROOT = "/tmp/resolve-installed"
"""Where a job's install of the project's own programs puts them in a sandbox, in `bin`."""
UNKNOWN = "\0"
"""Stands for text that is known only at run time. No argument of a real command can hold it."""
UNKNOWN_IN_SHELL = "${UNKNOWN}"
"""Stands for the same in shell text, where it expands to nothing."""


@dataclass(frozen=True)
class Command:
    """One simple command, which runs in `folder` with `variables` set. The shell expands the words in `patterns`.

    One that `may_fail` runs in the background, or has its failure ignored.
    """

    words: tuple[str, ...]
    folder: str
    variables: Mapping[str, str] = field(default_factory=dict)
    location: Location | None = None
    patterns: frozenset[str] = frozenset()
    may_fail: bool = False

    @property
    def program(self) -> str:
        return posixpath.basename(self.words[0]) if self.words else ""

    def shell_text(self) -> str:
        return " ".join(word if word in self.patterns else _quote(word) for word in self.words)


def in_sandbox(path: str) -> str:
    """Returns the absolute path that a path of the repository has in a sandbox."""
    return posixpath.normpath(posixpath.join(WORKSPACE, path))


def in_repository(folder: str, path: str) -> str | None:
    """Returns what a command in `folder` means by `path`, from the top of the repository, unless it lies outside."""
    absolute = posixpath.normpath(posixpath.join(WORKSPACE, folder, path))
    if UNKNOWN in absolute or UNKNOWN in path or not is_within(absolute, WORKSPACE):
        return None
    return absolute[len(WORKSPACE) + 1 :]


def is_within(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def _quote(word: str) -> str:
    return UNKNOWN_IN_SHELL.join(part and shlex.quote(part) for part in word.split(UNKNOWN)) or "''"
