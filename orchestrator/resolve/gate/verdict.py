"""Builds the gate's result from the evidence and the findings. It runs nothing."""

from collections.abc import Iterator, Sequence

from resolve.core.command_output import OUT_OF_MEMORY
from resolve.core.enums import KINDS_WITHOUT_PROOF, Proof
from resolve.core.findings import Finding
from resolve.core.gate_result import GateResult
from resolve.core.text import join_names, limit_sentences, shorten
from resolve.gate.comparison import CheckComparison, is_green, ran_no_tests
from resolve.gate.evidence import Evidence, ProofEvidence
from resolve.gate.left_out import credential_paths, withheld_for_content
from resolve.gate.missed_tests import explain_no_tests, explain_unfinished
from resolve.gate.proofs import harmless_checks, proofs_of
from resolve.gate.suites import commands_without_setup


def build_result(proof: ProofEvidence, findings: Sequence[Finding]) -> GateResult:
    evidence = proof.evidence
    proofs, harmless = proofs_of(proof), harmless_checks(evidence)
    level: Proof = "red_to_green" if proofs else "no_regression" if harmless else "none"
    if not (proofs or any(finding.is_open for finding in findings)) and evidence.kind in KINDS_WITHOUT_PROOF:
        proofs = [f"A task of the kind `{evidence.kind}` needs no failing test."]
    result = GateResult(
        checkpoint=evidence.diff.head.checkpoint,
        verdict="pass",
        proof=level,
        kind=evidence.kind,
        confirmed=limit_sentences([*proofs, *harmless]),
        functions=tuple(each.as_function() for each in proof.coverage.measurements if each.code.is_function),
        checks=tuple(comparison.result() for comparison in evidence.comparisons),
        not_checked=limit_sentences(_not_checked(evidence)),
        changed_judges=evidence.diff.split.test_files,
        holdout_failed=tuple(proof.holdout.failed),
        feedback=shorten("\n\n".join(dict.fromkeys(_failure_details(evidence))), 6000),
    )
    return result.with_findings(findings)


def _not_checked(evidence: Evidence) -> Iterator[str]:
    stale = evidence.stale_dependencies
    if stale.failure:
        yield "No check was run."
    elif evidence.diff.changes and not any(comparison.check.origin != "plan" for comparison in evidence.comparisons):
        yield "No test suite was run: none was given or detected."
    if changed := join_names(list(stale.manifests)):
        yield f"Nothing was installed from the changed {changed}; --install-changes would do that."
    without_setup = commands_without_setup(evidence.suites.touched, stale.failed_setups)
    for comparison in evidence.comparisons:
        if limit := _limit_of(comparison, lacks_setup=comparison.patched.command in without_setup):
            yield limit
        yield from _remarks_on(comparison)
    if evidence.uncollected:
        yield f"The project's test commands run no test of {join_names(list(evidence.uncollected))}."
    if paths := credential_paths(evidence.left_out) if evidence.diff.changes else []:
        yield f"Left out as credentials, so not judged: {join_names(paths)}."
    if paths := withheld_for_content(evidence.left_out_of_base):
        yield f"The checks ran without untracked files that hold a secret: {join_names(paths)}. `git add` lets one in."


def _limit_of(comparison: CheckComparison, lacks_setup: bool) -> str | None:
    """Returns why a check shows less than a run of tests would."""
    name = comparison.name
    if comparison.service_failure or comparison.lacks_setup:
        cause = "a service was missing" if comparison.service_failure else "the set-up failed"
        return f"{name} was set aside, since {cause}."
    if not comparison.counts:
        return f"The plan's check {name} was set aside: it passes without the change, or cannot run."
    if ran_no_tests(comparison.base) and ran_no_tests(comparison.patched):
        if lacks_setup:
            return f"{name} ran no test, since the set-up failed."
        return str(explain_no_tests(comparison.patched))
    if not (comparison.patched.report.runners or comparison.base.report.runners):
        return f"{name} reports no tests, so it was judged by its exit code alone."
    return explain_unfinished(comparison.patched) if comparison.patched.report.unfinished else None


def _remarks_on(comparison: CheckComparison) -> Iterator[str]:
    if comparison.base.out_of_memory or comparison.red.out_of_memory:
        yield f"{comparison.name}, without the change: {OUT_OF_MEMORY}"
    if comparison.patched.out_of_memory and is_green(comparison.patched):
        yield f"{comparison.name} passes, but: {OUT_OF_MEMORY}"
    difference = comparison.difference
    for tests, label in (
        (difference.still_failing, "Failing before the change and after it"),
        (comparison.flaky, "Flaky, so not counted as passed or failed"),
        (difference.gone | difference.skipped, "No longer run"),
    ):
        if tests and comparison.counts:
            yield f"{label}: {join_names(sorted(tests))}."


def _failure_details(evidence: Evidence) -> Iterator[str]:
    """Yields the part of each failure that helps the solver."""
    for comparison in evidence.counted:
        if comparison.has_failed or comparison.is_unmet():
            run, where = comparison.patched, ""
        elif comparison.needs_changed_tests:
            run, where = comparison.original, " (with the original tests and settings)"
        else:
            continue
        shows_all = comparison.check.origin in ("check", "plan") or where
        excused = set() if shows_all else comparison.difference.still_failing
        details = [f"{test}{where}:\n{text}" for test, text in run.report.details.items() if test not in excused]
        yield from details[:4] or [f"$ {run.command}{where}\n{run.output[-2000:]}"]
