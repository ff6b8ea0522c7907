"""What the gate found, and what it concludes."""

from typing import Literal

from resolve.core.record import Record

Verdict = Literal["pass", "answered", "unverified", "partial", "fail", "blocked"]
Proof = Literal["red_to_green", "no_regression", "none"]


class CheckOutcome(Record):
    """One command on one tree. `exit_code` is null when it ran out of time."""

    exit_code: int | None


class CheckResult(Record):
    command: str
    before: CheckOutcome
    after: CheckOutcome
    fixed: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()
    flaky: tuple[str, ...] = ()


class Judgement(Record):
    """A verdict on one checkpoint. `feedback` is what a solver needs, beyond the reasons, to do better."""

    checkpoint: str
    verdict: Verdict
    proof: Proof = "none"
    reasons: tuple[str, ...] = ()
    checks: tuple[CheckResult, ...] = ()
    feedback: str = ""
