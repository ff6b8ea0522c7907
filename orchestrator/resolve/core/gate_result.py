"""What the gate found, and what it concludes."""

from collections.abc import Collection, Iterable
from typing import Any, Literal, Self

from pydantic import Field

from resolve.core.enums import Kind, Proof, Verdict
from resolve.core.findings import Finding, verdict_of, worst_first
from resolve.core.record import Record
from resolve.core.text import limit_sentences

# Who asked for a command: `--check`, `--guard`, detection of the repository's suite, or the planner.
Origin = Literal["check", "guard", "suite", "plan"]
Tree = Literal[
    "base",
    "patched",
    "original tests",
    "new tests on base",
    "new tests on earlier work",
    "holdout on base",
    "holdout",
    "evaluator's tests on base",
    "evaluator's tests",
]


class CheckOutcome(Record):
    """One command on one tree, with its tests counted. `exit_code` is null when it ran out of time."""

    exit_code: int | None
    passed: int = 0
    failed: int = 0
    skipped: int = 0


class CheckResult(Record):
    """One check before and after the patch.

    With no `runners`, it was judged by its exit code alone. `fixed` holds new tests too, if they were red.
    """

    command: str
    origin: Origin
    runners: tuple[str, ...]
    before: CheckOutcome
    after: CheckOutcome
    fixed: tuple[str, ...]
    broken: tuple[str, ...]
    flaky: tuple[str, ...]
    vanished: tuple[str, ...]
    newly_skipped: tuple[str, ...]
    already_failing: tuple[str, ...]


def _was_evaluated_in_0_1_0(fields: dict[str, Any]) -> bool:
    """Fills in `evaluated` for what 0.1.0 stored, whose only trace of an evaluator is this fixed prefix."""
    return any(reason.startswith("Evaluator: ") for reason in fields.get("reasons", ()))


class ChangedFunction(Record):
    """A function that the patch adds or changes, with the first few of the passing `tests` that run it.

    `test_count` counts them all. It is null where the test runner cannot say what ran. `lines_run` are the lines of
    the statements that a passing test or check was seen to run, and `lines_not_run` those that none was found to
    run. A line that is in neither was not measured. It `is_tested` if a passing test or check was shown to depend on
    it, which can be known without tracing lines.
    """

    path: str
    name: str
    line: int
    tests: tuple[str, ...] = ()
    test_count: int | None = None
    lines_run: tuple[int, ...] = ()
    lines_not_run: tuple[int, ...] = ()
    is_tested: bool = False


class GateSummary(Record):
    """What the gate found. `changed_judges` are the changed test files. No model is ever shown `holdout_failed`.

    `confirmed` says what speaks for the patch. `reasons` puts the open `findings` and that into sentences. `evaluated`
    says whether an evaluator gave its verdict on the diff.
    """

    proof: Proof = "none"
    kind: Kind | None = None
    reasons: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    confirmed: tuple[str, ...] = ()
    functions: tuple[ChangedFunction, ...] = ()
    checks: tuple[CheckResult, ...] = ()
    not_checked: tuple[str, ...] = ()
    changed_judges: tuple[str, ...] = ()
    holdout_failed: tuple[str, ...] = ()
    evaluated: bool = Field(default_factory=_was_evaluated_in_0_1_0)

    @property
    def open_sign_offs(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "sign_off"]


class GateResult(GateSummary):
    """A verdict on one checkpoint. `feedback` is what a solver needs, beyond the reasons, to do better."""

    checkpoint: str
    verdict: Verdict
    feedback: str = ""

    def with_findings(self, findings: Iterable[Finding]) -> Self:
        """Returns the result with these findings in place of its own, and the verdict and reasons that follow."""
        ordered = worst_first(findings)
        verdict = verdict_of(ordered)
        reasons = [finding.sentence for finding in ordered if finding.is_open or finding.accepted_by]
        return self.model_copy(
            update={
                "findings": ordered,
                "verdict": verdict,
                "proof": "none" if verdict == "fail" else self.proof,
                "reasons": limit_sentences(reasons if verdict == "fail" else [*reasons, *self.confirmed]),
            }
        )

    def accepting(self, ids: Collection[str], by: str) -> Self:
        """Returns the result with those of its open sign-offs accepted. Work that is `blocked` stays so."""
        accepted = {finding.id for finding in self.open_sign_offs if finding.id in ids}
        if not accepted or self.verdict == "blocked":
            return self
        return self.with_findings(each.accepted(by) if each.id in accepted else each for each in self.findings)
