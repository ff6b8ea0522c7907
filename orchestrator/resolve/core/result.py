"""The result object: what `--json`, `runs show` and the HTTP API give for a run."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, Self, TypedDict, Unpack

from pydantic import Field, ValidationError

from resolve.core.approvals import ApprovalRequest
from resolve.core.changes import FileChange, LeftOut
from resolve.core.enums import Phase, Proof, Status, Verdict
from resolve.core.findings import Finding, verdict_of
from resolve.core.gate_result import GateSummary
from resolve.core.options import Options
from resolve.core.record import Record

EXIT_CODES: dict[Verdict | None, int] = {
    "pass": 0,
    "answered": 0,
    "unverified": 1,
    "partial": 1,
    "fail": 1,
    "blocked": 3,
}
WAITING_EXIT_CODE = 3
CANCELLED_EXIT_CODE = 130
# A result that release 0.1.0 stored has no `by_hand`. This task is all that marks a terminal's run there.
_TERMINAL_TASK_OF_FIRST_RELEASE = "(No message: the user changed files by hand, in a terminal.)"


class Spend(Record):
    """What model calls used. `cost_usd` is null if the price of any of them is unknown."""

    model_calls: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None

    @property
    def has_unpriced_calls(self) -> bool:
        return self.model_calls > 0 and self.cost_usd is None


class StepProgress(Record):
    """A step of the plan. It is `edited` once a file that it names has changed, and `done` once the gate has it."""

    goal: str
    state: Literal["todo", "edited", "done"]


class Citation(Record):
    """A reference to lines of a file. `text` is as the answer has it. One with a `fault` points nowhere."""

    text: str
    path: str
    start: int = 0
    end: int = 0
    fault: str | None = None


class ContextSize(Record):
    """The tokens in the solver's last request, and its model's context window if that is known."""

    tokens: int
    window: int | None = None


class _ResultChanges(TypedDict, total=False):
    status: Status
    exit_code: int | None
    error: str | None
    resumable: bool
    verdict: Verdict | None
    proof: Proof
    patch: str | None
    files: tuple[FileChange, ...]
    applied: bool
    branch: str | None
    pull_request: str | None
    warnings: tuple[str, ...]
    worker: str | None
    run_id: str
    repo: str
    workdir: str


class Result(GateSummary):
    """The state of a run so far, or its outcome.

    `run_id` is null if the command was refused before a run began. `exit_code` is null unless the run ended itself.
    `repo` is the folder that the run was started in. Paths count from the top, in which `workdir` is that folder.
    `checkpoint` is the state of the files that the verdict is about. `forge_url` is the issue or pull request that the
    run was given, and `pull_request` is the one that its patch was pushed to. A run that came through a server
    has the name of the person who started it in `started_by`. `citations` are those in the answer to a question.
    """

    run_id: str | None
    status: Status
    phase: Phase | None = None
    verdict: Verdict | None = None
    checkpoint: str | None = None
    title: str = ""
    summary: str = ""
    patch: str | None = None
    files: tuple[FileChange, ...] = ()
    usage: Spend = Spend()
    error: str | None = None
    exit_code: int | None = None
    resumable: bool = False
    task: str = ""
    repo: str = ""
    workdir: str = ""
    applied: bool = False
    branch: str | None = None
    forge_url: str | None = None
    pull_request: str | None = None
    left_out: tuple[LeftOut, ...] = ()
    warnings: tuple[str, ...] = ()
    started: datetime | None = None
    started_by: str | None = None
    seconds: float = 0
    worker: str | None = None
    session: str | None = None
    workspace: str | None = None
    by_hand: bool = Field(default_factory=lambda fields: fields.get("task") == _TERMINAL_TASK_OF_FIRST_RELEASE)
    plan: tuple[StepProgress, ...] = ()
    working_set: tuple[str, ...] = ()
    checkpoints: int = 0
    reviews: tuple[ApprovalRequest, ...] = ()
    citations: tuple[Citation, ...] = ()
    context: ContextSize | None = None

    @property
    def is_under_way(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def outcome(self) -> str:
        """The verdict of a run that is done, and otherwise its status."""
        return self.verdict if self.status == "done" and self.verdict else self.status

    @property
    def sign_off_ids(self) -> set[str]:
        """The ids of the sign-offs, whether open or accepted."""
        return {finding.id for finding in self.findings if finding.severity == "sign_off" or finding.accepted_by}

    @property
    def acceptable_sign_offs(self) -> list[Finding]:
        """The sign-offs that a person can accept now. Accepting lifts no verdict that the findings did not give."""
        return self.open_sign_offs if self.status == "done" and self.verdict == verdict_of(self.findings) else []

    def replace(self, **changes: Unpack[_ResultChanges]) -> Self:
        """Returns a copy with some fields changed. Unlike `model_copy`, mypy checks their names and types."""
        return self.model_copy(update=changes)


class RunList(Record):
    """A page of runs, newest first. `next` is the cursor of the following page."""

    runs: list[Result]
    next: str | None


def exit_code_of(verdict: Verdict | None, options: Options) -> int | None:
    if verdict in ("unverified", "partial") and options.fail_on == "fail" and not options.require_proof:
        return 0
    return EXIT_CODES.get(verdict)


def cached_result(run_id: str, stored: bytes | str) -> Result:
    """Parses a stored result. A damaged one gives a result with the status `error`."""
    try:
        return Result.model_validate_json(stored)
    except ValidationError:
        return Result(run_id=run_id, status="error", error=f"The stored result of run {run_id} is damaged.")


def total_spend(spends: Iterable[Spend]) -> Spend:
    """Adds spends up. The total cost is known only if that of every call is."""
    used = [spend for spend in spends if spend.model_calls]
    is_priced = used and not any(spend.has_unpriced_calls for spend in used)
    return Spend(
        model_calls=sum(spend.model_calls for spend in used),
        input_tokens=sum(spend.input_tokens for spend in used),
        cached_tokens=sum(spend.cached_tokens for spend in used),
        output_tokens=sum(spend.output_tokens for spend in used),
        cost_usd=round(sum(spend.cost_usd or 0 for spend in used), 10) if is_priced else None,
    )
