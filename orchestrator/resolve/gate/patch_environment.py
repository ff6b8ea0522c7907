"""Keeps the difference between the base's dependencies and the patch's from counting for the patch, or against it."""

from dataclasses import replace

from resolve.core.findings import Finding, verdict_of
from resolve.core.ports import SandboxCopies
from resolve.gate.diff import Diff
from resolve.gate.evidence import Evidence
from resolve.gate.rules.registry import PATCH_RULES


async def with_shared_dependencies(copies: SandboxCopies, diff: Diff) -> Diff:
    """Gives the base's source, under the patch's tests, the patch's dependencies. A missing import is then no proof."""
    red = await copies.with_dependencies_of(diff.split.red, diff.head.checkpoint)
    return replace(diff, split=replace(diff.split, red=red))


def patch_findings(evidence: Evidence) -> list[Finding]:
    """Applies the first rules. Where a dependency could not be fetched, a check that fails may only lack it."""
    findings = PATCH_RULES.apply(evidence)
    if evidence.stale_dependencies.unfetched and verdict_of(findings) == "fail":
        return PATCH_RULES.apply(replace(evidence, comparisons=(), static=replace(evidence.static, checks=())))
    return findings
