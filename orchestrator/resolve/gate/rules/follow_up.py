"""Rules on a follow-up to work that has passed, which the rules on the whole patch would let it borrow or undo."""

from collections.abc import Iterator

from resolve.gate.comparison import own_name
from resolve.gate.evidence import Evidence, ProofEvidence
from resolve.gate.rules.rule import PATCH_RULES, PROOF_RULES, Problem


@PROOF_RULES.add("follow-up-not-proven", "unverified")
def follow_up_not_proven(proof: ProofEvidence) -> Iterator[Problem]:
    """A follow-up asks for a fix or a feature, and the only proof is that of the earlier work."""
    follow_up = proof.follow_up
    if not follow_up or follow_up.is_proven:
        return
    signed = {finding.path for finding in proof.findings if finding.severity == "sign_off"}
    settled = {*signed, *proof.evidence.dependencies.settled_files}
    if settled.isdisjoint(follow_up.diff.paths) or not settled.issuperset(follow_up.diff.source_beyond_prose):
        yield Problem(
            "No test fails without the follow-up's own change. The tests prove only the earlier work.",
            "Add a test that fails without this change. If behaviour is meant to stay as it is, pass --kind refactor.",
        )


@PATCH_RULES.add("earlier-proof-lost", "sign_off", is_about_tests=True)
def earlier_proof_lost(evidence: Evidence) -> Iterator[Problem]:
    """A test that proved the earlier work of a conversation no longer passes, or no longer runs."""
    passing = {own_name(test) for comparison in evidence.counted for test in comparison.patched.report.passed}
    for test in evidence.earlier_proof:
        if evidence.counted and own_name(test) not in passing:
            path, line = evidence.diff.place_of_test(test)
            yield Problem(f"{test} proved the earlier work, and no longer passes.", path=path, line=line, id=test)
