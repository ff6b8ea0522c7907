"""Finds a repository's Cargo projects. A workspace is one project, since Cargo locks and builds it as one."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from resolve.languages.locations import folders_above
from resolve.languages.manifests import read_toml, strings_in, table_at
from resolve.languages.project import Location, Project
from resolve.languages.project_folders import folders_with, path_from

if TYPE_CHECKING:
    from resolve.core.files import Files

_DEPENDENCY_TABLES = (
    "dependencies",
    "dev-dependencies",
    "build-dependencies",
    "dev_dependencies",
    "build_dependencies",
)

Manifests = dict[str, dict[str, Any]]
"""Each parsed `Cargo.toml`, by its folder."""


def find_crates(files: Files) -> list[Project]:
    projects = _manifests_by_project(files)
    project_of = {folder: root for root, manifests in projects.items() for folder in manifests}
    return [
        Project(
            root,
            "rust",
            name=str(table_at(manifests[root], "package").get("name", "")),
            location=Location(posixpath.join(root, "Cargo.toml")),
            depends_on=tuple(sorted({project_of.get(path, root) for path in _path_dependencies(manifests)} - {root})),
        )
        for root, manifests in projects.items()
        if not _only_serves_tests(root, manifests[root], files)
    ]


def manifests_of(files: Files, root: str) -> Manifests:
    """Returns the manifests of one project: its own, and those of its members."""
    found = _manifests_by_project(files.within(root)).get("", {"": {}})
    return {path_from(root, folder): manifest for folder, manifest in found.items()}


def dependencies_in(manifest: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yields the name and the entry of each dependency, of every kind and for every platform."""
    owners = [manifest, table_at(manifest, "workspace"), *table_at(manifest, "target").values()]
    tables = [table_at(owner, name) for owner in owners for name in _DEPENDENCY_TABLES]
    for table in (*tables, *table_at(manifest, "patch").values(), table_at(manifest, "replace")):
        yield from table_at(table).items()


def _only_serves_tests(root: str, manifest: dict[str, Any], files: Files) -> bool:
    """Tells whether the crate is a fuzzer's target, or one that tests build. A plain `cargo test` may fail on it."""
    if table_at(manifest, "package", "metadata").get("cargo-fuzz"):
        return True
    return "tests" in root.split("/")[:-1] and not files.within(root).files_mentioning("test]")


def _manifests_by_project(files: Files) -> dict[str, Manifests]:
    manifests = {
        folder: read_toml(files, posixpath.join(folder, "Cargo.toml"))
        for folder in folders_with(files, "Cargo.toml")
        if posixpath.join(folder, ".cargo-checksum.json") not in files.paths  # as `cargo vendor` leaves it
    }
    projects: dict[str, Manifests] = {}
    for folder, manifest in manifests.items():
        projects.setdefault(_workspace_of(folder, manifests), {})[folder] = manifest
    return projects


def _workspace_of(crate: str, manifests: Manifests) -> str:
    """Returns the nearest workspace that does not exclude the crate, as Cargo finds it, or else the crate itself."""
    if "workspace" in manifests[crate]:
        return crate
    for root in folders_above(crate):
        if "workspace" not in manifests.get(root, {}):
            continue
        workspace = table_at(manifests[root], "workspace")
        if _lists(workspace, "members", root, crate) or not _lists(workspace, "exclude", root, crate):
            return root
    return crate


def _lists(workspace: dict[str, Any], key: str, root: str, crate: str) -> bool:
    return any(f"{crate}/".startswith(f"{path_from(root, entry)}/") for entry in strings_in(workspace.get(key)))


def _path_dependencies(manifests: Manifests) -> Iterator[str]:
    for folder, manifest in manifests.items():
        paths = [table_at(entry).get("path") for _, entry in dependencies_in(manifest)]
        paths += strings_in(table_at(manifest, "workspace").get("members"))
        yield from (path_from(folder, path) for path in strings_in(paths))
