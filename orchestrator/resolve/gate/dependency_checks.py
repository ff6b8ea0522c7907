"""Finds out how a patch changes its projects' dependencies and packages."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from resolve.gate.diff import Diff
from resolve.gate.services import GateServices
from resolve.languages.project import Project


@dataclass(frozen=True)
class DependencyResults:
    """`settled_files` are the manifests and lock files whose changes need no test of their own."""

    settled_files: Collection[str] = ()


async def check_dependencies(services: GateServices, diff: Diff, touched: Sequence[Project]) -> DependencyResults:
    return DependencyResults()
