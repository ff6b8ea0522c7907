"""Compares the dependencies that two trees declare."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from resolve.changes.manifests import is_fixture
from resolve.core.files import Files
from resolve.languages.dependencies import Dependency, DependencyChange, Ecosystem
from resolve.languages.paths import is_source
from resolve.languages.project import Project
from resolve.languages.registry import LANGUAGES, manifest_of

_HOST = re.compile(r"://([^/\s\"']+)")


def dependency_changes(projects: Sequence[Project], base: Files, head: Files) -> Iterator[DependencyChange]:
    """Yields what each of the base's projects declares, changed or not. A workspace stands for its members."""
    for language in LANGUAGES:
        own = sorted((each for each in projects if each.language == language.name), key=lambda each: each.root)
        if not (own and (ecosystem := language.ecosystem())):
            continue
        owners: dict[str, list[str]] = {each.root: [] for each in own if each.workspace is None}
        for path in sorted(path for path in base.paths | head.paths if _can_read(ecosystem, path)):
            project = next((each for each in reversed(own) if each.contains(path)), None)
            if project and ecosystem.belongs_to(project, path) and not is_fixture(path):
                owners.get(project.root if project.workspace is None else project.workspace, []).append(path)
        for project in (each for each in own if each.root in owners):
            old, new = (_declared(ecosystem, files, owners[project.root]) for files in (base, head))
            yield DependencyChange(ecosystem, project, base, head, old, new)


def holds_only_versions(change: DependencyChange, path: str) -> bool:
    """Tells whether an edit to a manifest only asks for other packages, or sets the project's version."""
    ecosystem, manifest = change.ecosystem, manifest_of(path)
    if not (manifest and _can_read(ecosystem, path) and ecosystem.belongs_to(change.project, path)):
        return False
    # What was dropped is still installed, so no test could miss it.
    if change.dropped or path not in change.head.paths or not all(each.is_plain for each in change.changed):
        return False
    old, new = change.base.text(path), change.head.text(path)
    if not manifest.is_mixed:
        return not is_source(path) and set(_HOST.findall(new)) <= set(_HOST.findall(old))
    if manifest.syntax_error(old) or manifest.syntax_error(new):
        return False
    keys = re.compile(f"version|{ecosystem.dependency_keys}")
    return bool(_without(manifest.parse(old), keys) == _without(manifest.parse(new), keys))


def _declared(ecosystem: Ecosystem, files: Files, paths: Sequence[str]) -> list[Dependency]:
    return [each for path in paths if path in files.paths for each in ecosystem.declared(files, path)]


def _can_read(ecosystem: Ecosystem, path: str) -> bool:
    return bool(re.search(f"(?:^|/)(?:{ecosystem.manifests})$", path))


def _without(value: Any, keys: re.Pattern[str]) -> Any:
    if not isinstance(value, dict):
        return value
    kept = {key: _without(each, keys) for key, each in value.items() if not keys.fullmatch(key)}
    return {key: each for key, each in kept.items() if each != {}}
