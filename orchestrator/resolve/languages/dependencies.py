"""The interface through which a language's declared dependencies are read, fetched and checked."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from resolve.languages.project import Location, Project

if TYPE_CHECKING:
    from resolve.core.files import Files

UNRESOLVABLE = 65
"""The exit code of a download that reached the index, and found that the versions do not exist or do not fit."""

RunOffline = Callable[["Files", str], Awaitable[str | None]]
"""Runs shell text on a tree in a sandbox, and returns its output, or None if it failed."""


@dataclass(frozen=True)
class Dependency:
    """One entry of the manifest or lock file at `path`. `group` is empty for what the project always needs.

    `wanted` is what the installer is asked for. It holds only a validated name and version if the entry `is_plain`, and
    no other is ever fetched. One that `is_indirect` was chosen by the package manager. A setting has no `name`.
    """

    name: str
    wanted: str
    path: str
    group: str = ""
    is_plain: bool = True
    is_indirect: bool = False

    def location(self, files: Files) -> Location:
        lines = files.text(self.path).lower().replace("_", "-").split("\n")
        name = self.name.lower().replace("_", "-")
        return Location(self.path, next((number for number, line in enumerate(lines, 1) if name in line), 1))


@dataclass(frozen=True)
class DependencyChange:
    """What a project's files declare before and after a patch. The project is as the `base` has it."""

    ecosystem: Ecosystem
    project: Project
    base: Files
    head: Files
    old: Sequence[Dependency]
    new: Sequence[Dependency]

    @property
    def changed(self) -> list[Dependency]:
        """The entries that are new, or ask for something else."""
        old = set(self.old)
        return [each for each in self.new if each not in old]

    @property
    def added(self) -> list[Dependency]:
        return _direct_beyond(self.new, self.old)

    @property
    def dropped(self) -> list[Dependency]:
        return _direct_beyond(self.old, self.new)


@dataclass(frozen=True)
class Fetch:
    """Shell text that adds dependencies to the base's environment, and the `variables` that the project then needs.

    `download` has a network and the base's files, and must run no code that it fetches. `install` has no network.
    """

    download: str
    install: str = ""
    variables: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Fault:
    message: str
    remedy: str
    location: Location


@dataclass(frozen=True)
class Usage:
    """The imports that no manifest covers, and the new dependencies that the test runner loads by itself."""

    undeclared: Sequence[Fault] = ()
    plugins: Sequence[Dependency] = ()


class Ecosystem:
    """Knows one language's package manager. Only `declared` and `fetch` have no useful default."""

    manifests: ClassVar[str]
    """A regular expression for the paths, at any depth, that `declared` can read."""
    dependency_keys: ClassVar[str] = ""
    """A regular expression for the keys under which a manifest that holds other settings too lists dependencies."""
    builds_from_manifests: ClassVar[bool] = False
    """Whether a tree can use only those installed packages that its own manifests name."""

    def belongs_to(self, project: Project, path: str) -> bool:
        return posixpath.dirname(path) == project.root

    def declared(self, files: Files, path: str) -> Iterable[Dependency]:
        """Yields the entries of a file, except those that name a project of the repository."""
        raise NotImplementedError

    def fetch(self, change: DependencyChange, wanted: Sequence[Dependency]) -> Fetch | str:
        """Returns how to get these plain entries from the base's indexes, or else why that is not safe."""
        raise NotImplementedError

    def stale_locks(self, change: DependencyChange) -> Iterable[Fault]:
        return ()

    async def usage(self, change: DependencyChange, paths: Sequence[str], run: RunOffline) -> Usage:
        """Compares the imports of a patch that changes `paths` with what the project declares."""
        return Usage()

    def build_tools(self, change: DependencyChange) -> list[Dependency]:
        """Returns what has to be fetched before `package_faults` can build the package."""
        return []

    async def package_faults(self, change: DependencyChange, paths: Sequence[str], run: RunOffline) -> list[Fault]:
        """Returns what the built package lacks because of the patch. `run` has the `build_tools`."""
        return []


def stale_lock(lock: str, entry: Dependency, files: Files, command: str) -> Fault:
    remedy = (
        f"Run `{command}` on the patched files, and then `resolve verify`. That needs a network, so it is a step for "
        "the user: never write a lock file by hand."
    )
    return Fault(f"{lock} was not updated for `{entry.wanted}`.", remedy, entry.location(files))


def may_fit(version: str, spec: str) -> bool:
    """Tells whether a semantic version is not plainly outside a range. Only the simple forms are understood."""
    asked, locked = re.fullmatch(r"(\^|~|>=|=|) *(\d+(?:\.\d+){0,2})", spec), re.match(r"\d+\.\d+\.\d+", version)
    if not (asked and locked):
        return True
    least, actual = ([int(number) for number in text.split(".")] for text in (asked[2], locked[0]))
    to_first_nonzero = next((place for place, number in enumerate(least, 1) if number), 3)
    fixed = min(len(least), {"~": 2, "^": to_first_nonzero, ">=": 0}.get(asked[1], 3))
    return actual >= least and actual[:fixed] == least[:fixed]


def _direct_beyond(entries: Sequence[Dependency], others: Sequence[Dependency]) -> list[Dependency]:
    known = {"", *(each.name for each in others if not each.is_indirect)}
    return list(
        {each.name: each for each in reversed(entries) if not each.is_indirect and each.name not in known}.values()
    )
