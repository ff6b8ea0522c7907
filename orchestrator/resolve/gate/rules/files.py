"""Rules on what any reviewer would see in the changed files."""

from collections.abc import Iterator

from resolve.gate.diff import line_of
from resolve.gate.evidence import Evidence
from resolve.gate.rules.rule import PATCH_RULES, Problem


@PATCH_RULES.add("conflict-markers", "fail")
def conflict_markers(evidence: Evidence) -> Iterator[Problem]:
    """A source file holds the markers of a merge conflict."""
    diff = evidence.diff
    for path in diff.split.source:
        text = diff.head.text(path)
        if all(f"\n{mark * 7} " in f"\n{text}" for mark in "<>") and "<" * 7 not in diff.base.text(path):
            message = f"{path} holds the markers of an unsettled merge."
            yield Problem(message, "Settle the conflict.", path, line_of(text, "<" * 7))
