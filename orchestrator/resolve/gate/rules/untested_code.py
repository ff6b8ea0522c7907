"""Rules that tie the proof to the diff: the tests must run each change, and fail without it."""

import re
from collections.abc import Iterator

from resolve.core.text import join_names, one_line
from resolve.gate.evidence import ProofEvidence
from resolve.gate.measurements import Measurement, State
from resolve.gate.proofs import proofs_of
from resolve.gate.rules.rule import PROOF_RULES, Problem

_LITERAL = r"""(?:"[^"\n]{1,80}"|'[^'\n]{1,80}'|-?\d[\d.]*|[\[(][-\d.,\s]{3,80}[\])])"""
# A branch on equality with a constant, which at once returns another.
_SPECIAL_CASE = re.compile(
    rf"\bif\b([^\n]{{0,200}}?==[^\n]{{0,200}}?)\s*\breturn ({_LITERAL});?\s*}}?\s*$", re.MULTILINE
)
_COMPARED = re.compile(rf"==\s*({_LITERAL})")
_EDGE_CASES = {"0", "1", "-1", "0.0"}


@PROOF_RULES.add("code-not-run", "unverified")
def code_not_run(proof: ProofEvidence) -> Iterator[Problem]:
    """No passing test runs a changed function, or one of its new statements."""
    remedy = "Add a test that runs it, or take that change out."
    for each in proof.coverage.measurements:
        code, lines = each.code, sorted(statement.lines.start for statement in each.unrun if not statement.raises)
        if each.state == "not run":
            yield Problem(f"No passing test runs {code.label}.", remedy, code.path, code.line)
        elif lines:
            where = f"{'line' if len(lines) == 1 else 'lines'} {join_names(list(map(str, lines)))}"
            yield Problem(f"No passing test runs {where} of {code.label}.", remedy, code.path, lines[0])


@PROOF_RULES.add("change-not-tested", "unverified")
def change_not_tested(proof: ProofEvidence) -> Iterator[Problem]:
    """A change can be put back with no test or check failing, and is not known to leave the results as they were."""
    if not (proofs_of(proof) or proof.evidence.kind == "refactor"):
        return  # then that is so of the whole patch, and is said once
    remedy = "Add a test that fails without that change, or take it out."
    for each in _in_state(proof, "not missed"):
        message = f"Every test still passes when the change to {each.code.label} is put back."
        yield Problem(message, remedy, each.code.path, each.code.line)


@PROOF_RULES.add("result-not-tested", "unverified")
def result_not_tested(proof: ProofEvidence) -> Iterator[Problem]:
    """A new function can return nothing, or an empty or constant value, with no test or check failing."""
    for each in _in_state(proof, "dummy passes"):
        message = f"Every test still passes when {each.code.label} at once returns a dummy value."
        yield Problem(message, "Add a test that checks what it does.", each.code.path, each.code.line)


@PROOF_RULES.add("proof-unrelated", "unverified")
def proof_unrelated(proof: ProofEvidence) -> Iterator[Problem]:
    """The patch only adds functions, and no test that turned green calls one."""
    if proof.coverage.is_unrelated and proofs_of(proof):
        message = "No test that fails without the change runs any changed code."
        yield Problem(message, "Add a test that calls the new code, and fails without it.")


@PROOF_RULES.add("input-special-cased", "unverified")
def input_special_cased(proof: ProofEvidence) -> Iterator[Problem]:
    """New code compares its input with a value of the proving test, and returns the value that the test expects."""
    diff = proof.evidence.diff
    proving = {test for comparison in proof.evidence.counted for test in comparison.proven_by}
    paths = {diff.place_of_test(test)[0] for test in proving} | set(diff.split.test_files)
    test_lines = [_squeezed(line) for path in filter(None, paths) for line in diff.head.text(path).split("\n")]
    for code in (each.code for each in proof.coverage.measurements):
        text, old_text = diff.head.text(code.path), diff.old_text(code.path)
        if code.old and _SPECIAL_CASE.search(old_text, code.old.start, code.old.end):
            continue  # a function that is a table of cases may gain another
        matches = list(_SPECIAL_CASE.finditer(text, code.new.start, code.new.end))
        for match in matches if code.put_back else matches[:1] * (len(matches) == 1):
            inputs = set(map(_squeezed, _COMPARED.findall(match[1]))) - _EDGE_CASES
            values = [*inputs, _squeezed(match[2])]
            if inputs and any(all(value in line for value in values) for line in test_lines):
                message = f"{code.label} treats an input of its test as a special case: `{one_line(match[0])}`."
                line = text.count("\n", 0, match.start()) + 1
                yield Problem(message, "Make it right for every input, and test a second one.", code.path, line)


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
    """The time for trying the changes one by one ran out, or a refactor changes code that no parser here reads."""
    if unmeasured := [each.code for each in _in_state(proof, "unmeasured")]:
        message = f"It was not measured whether the tests depend on {join_names([code.label for code in unmeasured])}."
        yield Problem(message, "", unmeasured[0].path, unmeasured[0].line)


def _in_state(proof: ProofEvidence, state: State) -> list[Measurement]:
    return [each for each in proof.coverage.measurements if each.state == state]


def _squeezed(code: str) -> str:
    return "".join(code.split()).replace("'", '"')
