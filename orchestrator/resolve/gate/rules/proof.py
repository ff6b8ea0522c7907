"""Rules on whether there is proof enough for the task's kind."""

from collections.abc import Iterator

from resolve.core.enums import KINDS_WITHOUT_PROOF
from resolve.core.text import join_names
from resolve.gate.changed_code import only_removes
from resolve.gate.comparison import name_tests
from resolve.gate.evidence import Evidence, ProofEvidence
from resolve.gate.proofs import harmless_checks, proofs_of
from resolve.gate.rules.names import public_name
from resolve.gate.rules.rule import PROOF_RULES, Problem
from resolve.gate.rules.unrun_tests import sandbox_fault, tests_did_not_run


@PROOF_RULES.add("no-proof", "unverified")
def no_proof(proof: ProofEvidence) -> Iterator[Problem]:
    """The patch lacks the proof that its kind of task needs, such as a test that fails without it."""
    evidence = proof.evidence
    is_explained = any(finding.rule in (sandbox_fault.name, tests_did_not_run.name) for finding in proof.findings)
    if is_explained or proofs_of(proof) or (_needs_no_test(proof) and not proof.require_proof):
        return
    if evidence.kind in KINDS_WITHOUT_PROOF and not proof.require_proof:
        yield from _lacking_for_kind(evidence)
    elif skipped := _skipped_new_tests(evidence):
        message = f"No test fails without the change. These new tests were skipped: {name_tests(skipped)}."
        yield Problem(message, "Give them what they need to run, as with --setup or --include.")
    elif harmless_checks(evidence):
        remedy = "Add a regression test, or a --check, that fails without the change."
        if not proof.require_proof:
            remedy += " If behaviour is meant to stay as it is, pass --kind refactor."
        yield Problem("No test fails without the change.", remedy)
    else:
        yield Problem(
            "No test ran that could show that the change is correct.", "Give a --check that fails without the change."
        )


def _skipped_new_tests(evidence: Evidence) -> set[str]:
    reports = [(each.base.report, each.patched.report) for each in evidence.counted]
    return {test for base, patched in reports for test in patched.having("skipped") - base.tests.keys()}


def _needs_no_test(proof: ProofEvidence) -> bool:
    """Tells whether the patch holds only sign-offs and upgrades, beside any new tests and documents."""
    evidence, diff = proof.evidence, proof.evidence.diff
    signed = {finding.path for finding in proof.findings if finding.severity == "sign_off"}
    upgrades = set(evidence.dependencies.settled_files)
    if not (signed or (upgrades and harmless_checks(evidence))):
        return False
    settled = upgrades | {path for path in signed if path in diff.split.source and not diff.is_code(path)}
    removals = [finding for finding in proof.findings if finding.rule == public_name.name]
    for path in set(diff.source_beyond_prose) - settled:
        names = {finding.id.removeprefix(f"{path}::") for finding in removals if finding.path == path}
        if not (names and harmless_checks(evidence) and only_removes(diff, path, names)):
            return False
    return True


def _lacking_for_kind(evidence: Evidence) -> Iterator[Problem]:
    if beyond := evidence.beyond_kind:
        message = f"The task's kind is `{evidence.kind}`, yet code changed in {join_names(beyond)}."
        yield Problem(message, "Add a test that fails without that change.", beyond[0])
    elif evidence.kind != "docs" and not harmless_checks(evidence):
        message = "No test ran that could show that the change breaks nothing."
        yield Problem(message, "Give a --guard or --check that runs the tests.")
    elif evidence.kind == "tests" and not _ran_changed_tests(evidence):
        yield Problem("No new test ran.", "Give a --check that runs the new tests.")


def _ran_changed_tests(evidence: Evidence) -> bool:
    """Tells whether a new test passes, a changed test file ran, or a check ran that does not name its tests."""
    changed = set(evidence.diff.split.test_files)
    return any(
        not each.patched.report.runners
        or each.patched.report.passed - each.base.report.passed
        or changed.intersection(each.patched.report.test_files)
        for each in evidence.comparisons
    )
