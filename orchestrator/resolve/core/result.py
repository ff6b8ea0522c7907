"""The result object: what `--json`, `runs show` and the HTTP API give for a run."""

from datetime import datetime
from typing import Literal

from resolve.core.changes import FileChange, LeftOut
from resolve.core.errors import ResolveError
from resolve.core.evidence import CheckResult, Proof, Verdict
from resolve.core.record import Record

Status = Literal["queued", "running", "waiting", "done", "cancelled", "interrupted", "error"]
Phase = Literal["planning", "editing", "testing", "reviewing"]

_EXIT_CODES: dict[Verdict, int] = {"pass": 0, "answered": 0, "unverified": 1, "partial": 1, "fail": 1, "blocked": 3}


class Spend(Record):
    model_calls: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None


class Result(Record):
    """`run_id` is null only where the command was refused before a run began."""

    run_id: str | None
    status: Status
    phase: Phase | None = None
    verdict: Verdict | None = None
    proof: Proof = "none"
    summary: str = ""
    reasons: tuple[str, ...] = ()
    patch: str | None = None
    files: tuple[FileChange, ...] = ()
    checks: tuple[CheckResult, ...] = ()
    usage: Spend = Spend()
    error: str | None = None
    task: str = ""
    repo: str = ""
    applied: bool = False
    branch: str | None = None
    left_out: tuple[LeftOut, ...] = ()
    started: datetime | None = None
    seconds: float = 0


class RunList(Record):
    """Newest first. `next` is the cursor of the following page."""

    runs: list[Result]
    next: str | None


def exit_code(result: Result) -> int:
    """Of a run that no signal stopped."""
    return _EXIT_CODES[result.verdict] if result.status == "done" and result.verdict else ResolveError.exit_code
