"""Finds the packages of a repository, their workspaces, and which of them use which."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache, wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

from resolve.languages.locations import folders_above
from resolve.languages.manifests import read_json, strings_in, table_at
from resolve.languages.node.syntax import JavaScriptSyntax
from resolve.languages.project_folders import path_from
from resolve.languages.yaml_files import UnreadableFile, read_yaml

if TYPE_CHECKING:
    from resolve.core.files import Files

DEPENDENCY_TABLES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
PNPM_WORKSPACE = "pnpm-workspace.yaml"
_FOREIGN_FOLDERS = {"node_modules", "bower_components", ".yarn"}
_FOLDER_PROTOCOLS = ("file", "link", "portal", "workspace")
_MAX_ALTERNATIVES = 100

T = TypeVar("T")


@dataclass(frozen=True)
class Package:
    """A folder with a `package.json`, which is its `manifest`."""

    root: str
    manifest: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def name(self) -> str:
        name = self.manifest.get("name")
        return name if isinstance(name, str) else ""

    @cached_property
    def scripts(self) -> dict[str, str]:
        """Its scripts, without the test script that `npm init` writes."""
        scripts = table_at(self.manifest, "scripts").items()
        return {name: text for name, text in scripts if isinstance(text, str) and "no test specified" not in text}

    @cached_property
    def dependencies(self) -> list[tuple[str, str]]:
        """The name and the range or the source of each dependency."""
        return [(name, str(spec)) for key in DEPENDENCY_TABLES for name, spec in table_at(self.manifest, key).items()]

    def path(self, name: str) -> str:
        """Returns the path from the top of the repository, for one from the package's folder."""
        return path_from(self.root, name)

    def folder_of(self, spec: str) -> str | None:
        """Returns the path that a dependency such as `file:../lib` names, or None if it names none."""
        protocol, colon, rest = spec.partition(":")
        if not colon:
            return self.path(spec) if spec.startswith(("./", "../")) else None
        is_folder = protocol in _FOLDER_PROTOCOLS and (protocol != "workspace" or rest.startswith("."))
        return self.path(rest) if is_folder else None


class Packages:
    """All packages of a repository, by their folders. Use `packages_of` to get them."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.answers: dict[tuple[object, Package], object] = {}
        self._used: dict[Package, list[Package]] = {}
        self._paths = sorted(path for path in files.paths if _FOREIGN_FOLDERS.isdisjoint(path.split("/")))
        roots = [posixpath.dirname(path) for path in self._paths if _marks_a_package(path)]
        self.by_root = {root: Package(root, read_json(files, posixpath.join(root, "package.json"))) for root in roots}
        self._patterns = {root: self._member_patterns(package) for root, package in self.by_root.items()}
        self._workspaces = {root: self._find_workspace(package) for root, package in self.by_root.items()}
        self._by_name = {(self.installer_of(package), package.name): package for package in self.by_root.values()}

    def at(self, root: str) -> Package:
        """Returns the package in a folder, which is empty if the folder has no manifest."""
        return self.by_root.get(root, Package(root))

    def workspace_of(self, package: Package) -> Package | None:
        """Returns the root of the workspace that the package is a member of."""
        return self._workspaces.get(package.root)

    def installer_of(self, package: Package) -> Package:
        """Returns the package whose install serves this one."""
        return self.workspace_of(package) or package

    def members_of(self, workspace: Package) -> list[Package]:
        return self._members.get(workspace, [])

    def used_by(self, package: Package) -> list[Package]:
        """Returns the packages of the repository that this one names as its dependencies."""
        if package not in self._used:
            found = (self._resolve(package, name, spec) for name, spec in package.dependencies)
            self._used[package] = list(dict.fromkeys(other for other in found if other and other != package))
        return self._used[package]

    def needed_by(self, packages: Sequence[Package]) -> list[Package]:
        """Returns the packages and all that they use at any depth, each after those that it uses."""
        ordered: list[Package] = []
        seen: set[Package] = set()
        pending = [(package, False) for package in reversed(packages)]
        while pending:
            package, is_ready = pending.pop()
            if is_ready:
                ordered.append(package)
            elif package not in seen:
                seen.add(package)
                pending += [(package, True), *((other, False) for other in reversed(self.used_by(package)))]
        return ordered

    def sources_of(self, package: Package) -> list[str]:
        """Returns its JavaScript and TypeScript files, tests included, without those of the packages inside it."""
        return self._sources.get(package.root, [])

    @cached_property
    def _members(self) -> dict[Package | None, list[Package]]:
        members = defaultdict(list)
        for root, workspace in self._workspaces.items():
            members[workspace].append(self.by_root[root])
        return members

    @cached_property
    def _sources(self) -> dict[str, list[str]]:
        sources = defaultdict(list)
        for path in self._paths:
            if path.endswith(JavaScriptSyntax.endings):
                folders = folders_above(posixpath.dirname(path))
                sources[next((folder for folder in folders if folder in self.by_root), "")].append(path)
        return sources

    def _resolve(self, package: Package, name: str, spec: str) -> Package | None:
        if (folder := package.folder_of(spec)) is not None:
            return self.by_root.get(folder)
        protocol, _, alias = spec.partition(":")
        if protocol in ("workspace", "npm") and "@" in alias[1:]:
            name = alias.rpartition("@")[0]
        return self._by_name.get((self.installer_of(package), name)) if name else None

    def _member_patterns(self, package: Package) -> list[str]:
        if package.path(PNPM_WORKSPACE) in self.files.paths:
            try:
                return strings_in(read_yaml(self.files, package.path(PNPM_WORKSPACE)).get("packages"))
            except UnreadableFile:
                return []  # pnpm words the error best.
        listed = package.manifest.get("workspaces")
        return strings_in(listed) or strings_in(table_at(listed).get("packages"))

    def _find_workspace(self, package: Package) -> Package | None:
        """Finds the outermost root, since Yarn lets a member list members of its own."""
        outermost = package
        for folder in list(folders_above(package.root))[1:]:
            if is_listed(outermost.root.removeprefix(folder).lstrip("/"), self._patterns.get(folder, [])):
                outermost = self.by_root[folder]
        return None if outermost == package else outermost


@lru_cache(maxsize=2)
def packages_of(files: Files) -> Packages:
    return Packages(files)


def once_per_package(function: Callable[[Package, Packages], T]) -> Callable[[Package, Packages], T]:
    """Keeps a function's answers, since each member of a workspace asks about many of the others."""

    @wraps(function)
    def remembering(package: Package, packages: Packages) -> T:
        if (function, package) not in packages.answers:
            packages.answers[function, package] = function(package, packages)
        return cast(T, packages.answers[function, package])

    return remembering


def is_listed(folder: str, patterns: Sequence[str]) -> bool:
    """Tells whether one of the globs matches the folder, and none of those that begin with `!` does."""
    matching = [
        pattern
        for pattern in patterns
        if any(_matches(folder, glob) for glob in _alternatives(pattern.removeprefix("!")))
    ]
    return bool(matching) and not any(pattern.startswith("!") for pattern in matching)


def _marks_a_package(path: str) -> bool:
    return posixpath.basename(path) in ("package.json", PNPM_WORKSPACE)


def _alternatives(pattern: str) -> Iterator[str]:
    """Yields the globs that one with braces, such as `{apps,libs}/*`, stands for."""
    pending = [pattern]
    for _ in range(_MAX_ALTERNATIVES):
        if not pending:
            return
        glob = pending.pop()
        opened, brace, after = glob.partition("}")
        before, _, choices = opened.rpartition("{")
        if brace:
            pending += [before + choice + after for choice in choices.split(",")[:_MAX_ALTERNATIVES]]
        else:
            yield glob


def _matches(folder: str, glob: str) -> bool:
    names = folder.split("/")
    matched = {0}  # each number of leading names that the parts so far can stand for
    for part in posixpath.normpath(glob).split("/"):
        if part == "**":
            matched = set(range(min(matched, default=len(names) + 1), len(names) + 1))
        else:
            matched = {count + 1 for count in matched if count < len(names) and fnmatchcase(names[count], part)}
    return len(names) in matched
