"""Finds out how a patch changes its projects' dependencies and packages."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from resolve.changes.dependencies import dependency_changes, holds_only_versions
from resolve.core.files import Files
from resolve.gate.diff import Diff
from resolve.gate.services import GateServices
from resolve.languages.dependencies import Dependency, Fault
from resolve.languages.paths import is_manifest
from resolve.languages.project import Project

_SECONDS = 180
_MAX_OUTPUT_BYTES = 16 << 20


@dataclass(frozen=True)
class DependencyResults:
    """`settled_files` are the manifests and lock files whose changes need no test of their own.

    `plugins` are those of the `added` dependencies that the test runner loads by itself.
    """

    settled_files: Collection[str] = ()
    added: list[Dependency] = field(default_factory=list)
    plugins: list[Dependency] = field(default_factory=list)
    undeclared: list[Fault] = field(default_factory=list)
    stale_locks: list[Fault] = field(default_factory=list)
    package_faults: list[Fault] = field(default_factory=list)


async def check_dependencies(services: GateServices, diff: Diff, touched: Sequence[Project]) -> DependencyResults:
    """Starts a sandbox only for an import or a dependency that is new or dropped, or for a package that may differ."""
    results, settled = DependencyResults(), []
    projects = services.readings.of(diff.base).projects
    for change in await asyncio.to_thread(list, dependency_changes(projects, diff.base, diff.head)):
        ecosystem, paths = change.ecosystem, list(filter(change.project.contains, diff.paths))
        if not paths:
            continue
        usage = await ecosystem.usage(change, paths, partial(_run, services, None))
        results.added.extend(change.added)
        results.plugins.extend(usage.plugins)
        results.undeclared.extend(usage.undeclared)
        results.stale_locks.extend(ecosystem.stale_locks(change) if change.changed else ())
        results.package_faults.extend(await ecosystem.package_faults(change, paths, partial(_run, services, diff.head)))
        settled += [path for path in paths if is_manifest(path) and holds_only_versions(change, path)]
    return replace(results, settled_files=settled)


async def _run(services: GateServices, tools_of: Files | None, files: Files, script: str) -> str | None:
    """Runs a script on a tree, with the build tools that another tree declares, if one is given."""
    checkpoint: str | None = files.checkpoint
    if tools_of:
        checkpoint = await services.copies.with_build_tools(files.checkpoint, tools_of.checkpoint)
    if not checkpoint:
        return None
    async with services.copies.open("gate", checkpoint, "scratch") as copy:
        output = await copy.run(script, _SECONDS, keep=_MAX_OUTPUT_BYTES)
    return output.data.decode(errors="replace") if output.exit_code == 0 else None
