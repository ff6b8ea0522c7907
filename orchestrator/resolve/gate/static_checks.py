"""Runs a project's own lint, type and format checks, and other analysers that need a sandbox."""

from collections.abc import Sequence
from dataclasses import dataclass

from resolve.gate.diff import Diff
from resolve.gate.services import GateServices
from resolve.languages.project import Project


@dataclass(frozen=True)
class StaticResults:
    """Each sentence of `proofs` names a check that the patch turns green, where that is all that the patch does."""

    proofs: Sequence[str] = ()


async def run_static_checks(services: GateServices, diff: Diff, touched: Sequence[Project]) -> StaticResults:
    return StaticResults()
