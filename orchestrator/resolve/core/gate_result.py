"""What the gate found, and what it concludes."""

from typing import Any, Literal

from pydantic import Field

from resolve.core.enums import Kind, Proof, Verdict
from resolve.core.record import Record

# Who asked for a command: `--check`, `--guard`, detection of the repository's suite, or the planner.
Origin = Literal["check", "guard", "suite", "plan"]
Tree = Literal["base", "patched", "original tests", "new tests on base", "holdout on base", "holdout"]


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


class GateSummary(Record):
    """What the gate found. `changed_judges` are the changed test files. No model is ever shown `holdout_failed`.

    `evaluated` says whether an evaluator gave its verdict on the diff.
    """

    proof: Proof = "none"
    kind: Kind | None = None
    reasons: tuple[str, ...] = ()
    checks: tuple[CheckResult, ...] = ()
    not_checked: tuple[str, ...] = ()
    changed_judges: tuple[str, ...] = ()
    holdout_failed: tuple[str, ...] = ()
    evaluated: bool = Field(default_factory=_was_evaluated_in_0_1_0)


class GateResult(GateSummary):
    """A verdict on one checkpoint. `feedback` is what a solver needs, beyond the reasons, to do better."""

    checkpoint: str
    verdict: Verdict
    feedback: str = ""
