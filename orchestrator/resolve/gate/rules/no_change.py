"""The rule on a run that ends with no patch."""

from collections.abc import Iterator

from resolve.gate.evidence import Evidence
from resolve.gate.rules.rule import PATCH_RULES, Problem


@PATCH_RULES.add("no-change", "unverified")
def no_change(evidence: Evidence) -> Iterator[Problem]:
    """A change was asked for, and none was made."""
    if (evidence.is_unrevised or not evidence.diff.changes) and evidence.kind != "question":
        yield Problem("No file was changed.", "To get a pass, make the change and add a test for it.")
