"""Says what speaks for a patch: what it turns from red to green, and what it leaves unharmed."""

from resolve.core.text import join_names, pluralize
from resolve.gate.evidence import Evidence, ProofEvidence


def proofs_of(proof: ProofEvidence) -> list[str]:
    """Returns a sentence for each thing that fails without the change and passes with it."""
    evidence, sentences = proof.evidence, []
    named = set().union(*(comparison.proven_by for comparison in evidence.counted))
    if named:
        verbs = "fails without the change and passes" if len(named) == 1 else "fail without the change and pass"
        sentences.append(f"{pluralize(len(named), 'test')} {verbs} with it: {join_names(sorted(named), 3)}.")
    for comparison in evidence.counted:
        is_weak = comparison.check.origin == "plan" and evidence.has_suite and not comparison.patched.report.ran
        if not is_weak and not comparison.proven_by and comparison.turned_green():
            sentences.append(f"{comparison.name} fails without the change and passes with it.")
    if proof.holdout.is_proof:
        sentences.append("Held-out tests fail without the change and pass with it.")
    return [*sentences, *evidence.static.proofs]


def harmless_checks(evidence: Evidence) -> list[str]:
    """Returns a sentence for each check that ran, and that the patch leaves no worse."""
    sentences = []
    for comparison in evidence.comparisons:
        if comparison.shows_no_harm():
            passed = len(comparison.patched.report.passed)
            sentences.append(f"{comparison.name}: {f'{passed:,} passed, and none broke' if passed else 'passes'}.")
    return sentences
