"""Rules on how the checks fare with the patch as it is."""

from collections.abc import Iterator

from resolve.gate.comparison import name_tests
from resolve.gate.evidence import Evidence, ProofEvidence
from resolve.gate.proofs import proofs_of
from resolve.gate.rules.rule import PATCH_RULES, PROOF_RULES, Problem

_MEND = "Change the patch so that it passes."


@PATCH_RULES.add("runner-cut-short", "fail")
def runner_cut_short(evidence: Evidence) -> Iterator[Problem]:
    """A check runs out of time, stops part-way or no longer starts its test runner."""
    for comparison in evidence.counted:
        if reason := comparison.why_incomparable(comparison.patched):
            yield Problem(reason, "Change the patch so that the tests finish.")


@PATCH_RULES.add("test-fails", "fail")
def test_fails(evidence: Evidence) -> Iterator[Problem]:
    """A test that passed on the base fails with the patch, or a new test fails."""
    for comparison in evidence.counted:
        if broken := comparison.regressions(comparison.patched).broken:
            message = f"{comparison.name}: {name_tests(broken)} now {'fails' if len(broken) == 1 else 'fail'}."
            yield Problem(message, _MEND, *evidence.diff.place_of_test(min(broken)))


@PATCH_RULES.add("test-skipped", "fail")
def test_skipped(evidence: Evidence) -> Iterator[Problem]:
    """The patch's source, and not a change to the tests, makes a test skip that ran on the base."""
    for comparison in evidence.counted:
        if skipped := comparison.skipped_by_source:
            message = f"{comparison.name}: now skipped: {name_tests(skipped)}."
            yield Problem(message, "Change the source so that it runs.", *evidence.diff.place_of_test(min(skipped)))


@PATCH_RULES.add("check-fails", "fail")
def check_fails(evidence: Evidence) -> Iterator[Problem]:
    """A `--check` fails, or a guard or suite newly fails outside its tests."""
    for comparison in evidence.counted:
        if cause := comparison.failure_of(comparison.patched):
            failed = comparison.patched.report.failed
            yield Problem(
                f"{comparison.name} fails: {cause}.", _MEND, *evidence.diff.place_of_test(min(failed or {""}))
            )


@PROOF_RULES.add("plan-unmet", "fail")
def plan_unmet(proof: ProofEvidence) -> Iterator[Problem]:
    """A check of the plan still fails, and nothing else shows progress."""
    if not proofs_of(proof):
        yield from _unmet_checks(proof)


@PROOF_RULES.add("plan-partly-met", "sign_off")
def plan_partly_met(proof: ProofEvidence) -> Iterator[Problem]:
    """A check of the plan still fails, though other work is proven."""
    if proofs_of(proof):
        yield from _unmet_checks(proof)


def _unmet_checks(proof: ProofEvidence) -> Iterator[Problem]:
    for comparison in proof.evidence.comparisons:
        if comparison.is_unmet():
            yield Problem(f"The plan's check {comparison.name} still fails.", _MEND, id=comparison.check.command)


@PROOF_RULES.add("holdout-fails", "fail")
def holdout_fails(proof: ProofEvidence) -> Iterator[Problem]:
    """A test of `--holdout` fails."""
    if proof.holdout.failed:
        yield Problem(
            "Held-out tests fail: the change does not do the task for inputs beyond those shown.",
            "Make the change right for all the inputs that the task covers.",
        )
