"""Rules on files that the gate never saw: credentials, and work that a checkpoint cannot hold."""

from collections.abc import Iterator

from resolve.core.changes import describe_lost, lost_among
from resolve.core.text import join_names
from resolve.gate.evidence import Evidence
from resolve.gate.left_out import REMEDY, withheld_for_content
from resolve.gate.rules.rule import PATCH_RULES, Problem
from resolve.languages.paths import is_source


@PATCH_RULES.add("work-lost", "unverified")
def work_lost(evidence: Evidence) -> Iterator[Problem]:
    """Part of the work could not be kept, such as a file that is too large."""
    if lost := lost_among(evidence.left_out):
        message = f"The patch lacks part of the work, and the checks ran without it: {describe_lost(lost)}."
        yield Problem(message, "Make the change without that file, or remove the file.", lost[0].path)


@PATCH_RULES.add("withheld-file", "unverified")
def withheld_file(evidence: Evidence) -> Iterator[Problem]:
    """An untracked file of the change, or untracked code of the base, stayed out because it holds a secret."""
    if of_patch := withheld_for_content(evidence.left_out):
        message = f"The checks ran without untracked files that hold a secret: {join_names(of_patch)}."
        yield Problem(message, REMEDY, of_patch[0])
    code = [path for path in withheld_for_content(evidence.left_out_of_base) if is_source(path)]
    if code and evidence.kind != "docs":
        remedy = "Let it in with `git add` or --include, or --exclude it if it is not part of the project."
        yield Problem(
            f"The checks ran without untracked code that holds a secret: {join_names(code)}.", remedy, code[0]
        )
