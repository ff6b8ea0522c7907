"""Rules that tie the proof to the diff: the tests must run each change, and fail without it."""

from collections.abc import Iterator

from resolve.core.text import join_names
from resolve.gate.evidence import ProofEvidence
from resolve.gate.measurements import Measurement, State
from resolve.gate.proofs import proofs_of
from resolve.gate.rules.rule import PROOF_RULES, Problem


@PROOF_RULES.add("code-not-run", "unverified")
def code_not_run(proof: ProofEvidence) -> Iterator[Problem]:
    """No passing test runs a changed function, or one of its new statements."""
    remedy = "Add a test that runs it, or remove that change."
    for each in proof.coverage.measurements:
        code, lines = each.code, sorted(statement.lines.start for statement in each.unrun if not statement.raises)
        if each.state == "not run":
            yield Problem(f"No passing test runs {code.label}.", remedy, code.path, code.line)
        elif lines:
            where = f"{'line' if len(lines) == 1 else 'lines'} {join_names(list(map(str, lines)))}"
            yield Problem(f"No passing test runs {where} of {code.label}.", remedy, code.path, lines[0])


@PROOF_RULES.add("change-not-tested", "unverified")
def change_not_tested(proof: ProofEvidence) -> Iterator[Problem]:
    """A change can be reverted with no test or check failing, and is not known to leave the results as they were."""
    if not (proofs_of(proof) or proof.evidence.kind == "refactor"):
        return  # then that is so of the whole patch, and is said once
    remedy = "Add a test that fails without that change, or remove it. Make a pure rewrite a separate refactor."
    for each in _in_state(proof, "not missed"):
        message = f"Every test still passes when the change to {each.code.label} is reverted."
        yield Problem(message, remedy, each.code.path, each.code.line)


@PROOF_RULES.add("result-not-tested", "unverified")
def result_not_tested(proof: ProofEvidence) -> Iterator[Problem]:
    """A new function can return nothing, or an empty or constant value, with no test or check failing."""
    for each in _in_state(proof, "dummy passes"):
        message = f"Every test still passes when {each.code.label} only returns a dummy value, such as an empty one."
        yield Problem(message, "Add a test that checks what it does.", each.code.path, each.code.line)


@PROOF_RULES.add("proof-unrelated", "unverified")
def proof_unrelated(proof: ProofEvidence) -> Iterator[Problem]:
    """The patch only adds functions, and no test that turned green calls one."""
    if proof.coverage.is_unrelated and proofs_of(proof):
        message = "No test that fails without the change runs any changed code."
        yield Problem(message, "Add a test that calls the new code, and fails without it.")


@PROOF_RULES.add("error-path-not-run", "note")
def error_path_not_run(proof: ProofEvidence) -> Iterator[Problem]:
    """No test reaches a new statement that raises an error."""
    for each in proof.coverage.measurements:
        if lines := [statement.lines.start for statement in each.unrun if statement.raises]:
            yield Problem(f"No test reaches a new error of {each.code.label}.", "", each.code.path, min(lines))


@PROOF_RULES.add("rewrite", "note")
def rewrite(proof: ProofEvidence) -> Iterator[Problem]:
    """A function is rewritten beside a fix, and gives the same results as before on the calls that the tests make."""
    for each in _in_state(proof, "same results") if proof.evidence.kind != "refactor" else ():
        message = (
            f"The old and the new {each.code.label} agree on the calls that the tests make. Others were not tried."
        )
        yield Problem(message, "", each.code.path, each.code.line)


@PROOF_RULES.add("change-not-measured", "note")
def change_not_measured(proof: ProofEvidence) -> Iterator[Problem]:
    """A change could not be tried alone: the time ran out, the code then does not build, or no parser reads it."""
    if unmeasured := [each.code for each in _in_state(proof, "unmeasured")]:
        message = f"It was not measured whether the tests depend on {join_names([code.label for code in unmeasured])}."
        yield Problem(message, "", unmeasured[0].path, unmeasured[0].line)


def _in_state(proof: ProofEvidence, state: State) -> list[Measurement]:
    return [each for each in proof.coverage.measurements if each.state == state]
