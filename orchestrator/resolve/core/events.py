"""The facts that a run is made of. They are stored for good: add fields, and never rename one."""

from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from resolve.core.approvals import ApprovalRequest, Decision
from resolve.core.changes import FileChange, LeftOut
from resolve.core.enums import Phase
from resolve.core.evidence import GateResult, Tree
from resolve.core.learning import ProjectIdentity
from resolve.core.messages import Call, ProviderState, Tokens
from resolve.core.options import Options, Provenance
from resolve.core.record import Record
from resolve.core.report import Report
from resolve.core.result import Result
from resolve.core.role import JudgeRuling, Plan


class BaseEvent(Record):
    """The journal fills in `seq`, `run_id` and `time`. A role may hold several conversations in one run."""

    seq: int = 0
    run_id: str = ""
    time: datetime = datetime.fromtimestamp(0, UTC)
    role: str | None = None
    conversation: str | None = None


class Exchange(Record):
    """An earlier message of a session, and what came of it."""

    task: str
    summary: str
    outcome: str


class Trigger(Record):
    """The schedule that began a run, and what must agree before it asks a model."""

    schedule: str
    gate: str | None = None
    needs_approval: bool = False


class RunStarted(BaseEvent):
    """With `verify_against`, no model works: the user's own tree is judged against that commit.

    For an `upload` or `git`, `repo` is only a name. `request` is a digest of the submission that began the run.
    In a `session`, the base holds `earlier` work, less the diff `set_aside`, which clashed with the user's own.
    `workspace` is the name of the session's, if it has one. A run `by_hand` is a person at a terminal, and no model.
    `provenance` comes with the options. Where it is missing, any of them may be an untrusted repository's.
    """

    type: Literal["run_started"] = "run_started"
    task: str
    repo: str
    options: Options
    verify_against: str | None = None
    origin: Literal["folder", "upload", "git", "session"] = "folder"
    session: str | None = None
    earlier: tuple[Exchange, ...] = ()
    set_aside: str = ""
    workspace: str | None = None
    issue: str = ""
    by_hand: bool = False
    request: str | None = None
    trigger: Trigger | None = None
    provenance: Provenance | None = Field(
        default_factory=lambda fields: fields["options"].provenance if "options" in fields else None
    )


class Resumed(BaseEvent):
    """Another process has taken up the run, perhaps with another budget or model."""

    type: Literal["resumed"] = "resumed"
    options: Options


class Queued(BaseEvent):
    """From now on, until it finishes, the run is the workers' to carry out."""

    type: Literal["queued"] = "queued"


class Claimed(BaseEvent):
    type: Literal["claimed"] = "claimed"
    worker: str


class InboxEvent(BaseEvent):
    """Comes from outside the process that owns the run. `post` is its number in the store."""

    post: int = 0


class CancelRequested(InboxEvent):
    type: Literal["cancel"] = "cancel"


class UserMessage(InboxEvent):
    """A person's message to the run."""

    type: Literal["said"] = "said"
    text: str


class ReviewRequest(BaseEvent, ApprovalRequest):
    """`checkpoint` is the state after an edit, and `diff` the whole of it. `call_id` is a command's."""

    type: Literal["review_request"] = "review_request"
    checkpoint: str | None = None
    diff: str = ""
    call_id: str | None = None


class ReviewDecision(InboxEvent, Decision):
    """Only the first for a review counts."""

    type: Literal["review_decision"] = "review_decision"
    review: str


class RolledBack(BaseEvent):
    """The work is again as it was at the event `to`. What was spent stays spent."""

    type: Literal["rolled_back"] = "rolled_back"
    to: int


class Prepared(BaseEvent):
    """`prefix` is where the run's folder lies in its git repository, which is how `git apply` wants paths.

    `image` and `built` are the base's environment. If a resumed run must make that anew, this is recorded again;
    so it is for a submitted run, which has its base at once and no image until a worker takes it.
    In a session, `users_files` is the base without the session's earlier work. Online set-up reads that checkpoint.
    """

    type: Literal["prepared"] = "prepared"
    base: str
    prefix: str
    commit: str | None
    image: str
    built: tuple[str, ...] = ()
    holdout: str | None = None
    left_out: tuple[LeftOut, ...]
    project: ProjectIdentity | None = None
    users_files: str | None = None


class Note(BaseEvent):
    """Something a person should know that decides nothing. One that `is_warning` is also in the result."""

    type: Literal["note"] = "note"
    text: str
    is_warning: bool = False


class PhaseChanged(BaseEvent):
    type: Literal["phase"] = "phase"
    phase: Phase


class TurnStarted(BaseEvent):
    type: Literal["turn_started"] = "turn_started"
    job: str
    checkpoint: str


class Message(BaseEvent):
    """`relays` is the `seq` of the last of a person's messages that this one passes on."""

    type: Literal["message"] = "message"
    speaker: Literal["system", "user", "assistant"]
    text: str
    calls: tuple[Call, ...] = ()
    reasoning: str = ""
    cut: bool = False
    carried: ProviderState | None = None
    relays: int = 0


class Usage(BaseEvent, Tokens):
    """`request_bytes` is the size of what `input_tokens` counts; 0 for a call outside the conversation."""

    type: Literal["usage"] = "usage"
    model: str
    cost_usd: float | None = None
    request_bytes: int = 0
    window: int | None = None


class Compacted(BaseEvent):
    """From now on the model sees less of the messages before those indexes: no long output, or just `summary`."""

    type: Literal["compacted"] = "compacted"
    masked_before: int = 0
    dropped_before: int = 0
    summary: str = ""


class ToolCall(BaseEvent):
    """A call has begun. Its arguments are in the message that asked for it."""

    type: Literal["tool_call"] = "tool_call"
    call_id: str
    tool: str
    subject: str


class Answer(BaseEvent):
    """What a model was told in answer to one call."""

    call_id: str = ""
    output: str
    is_error: bool = False


class ToolResult(Answer):
    type: Literal["tool_result"] = "tool_result"


class FileRead(Answer):
    type: Literal["file_read"] = "file_read"
    path: str


class CommandRun(Answer):
    """`exit_code` is null when the command ran out of time."""

    type: Literal["command_run"] = "command_run"
    command: str
    exit_code: int | None


class Checkpoint(BaseEvent):
    type: Literal["checkpoint"] = "checkpoint"
    checkpoint: str
    label: str = ""


class FileEdit(BaseEvent):
    type: Literal["file_edit"] = "file_edit"
    path: str
    diff: str
    checkpoint: str
    added: int
    removed: int


class FilesLeftOut(BaseEvent):
    """`cleared` are paths that could not be kept before, and have since been removed or made to fit."""

    type: Literal["left_out"] = "left_out"
    files: tuple[LeftOut, ...]
    cleared: tuple[str, ...] = ()


class TurnEnded(BaseEvent):
    """`ending` is the tool that ended it, with its arguments in `result`; or `reply`, or `stuck`."""

    type: Literal["turn_ended"] = "turn_ended"
    ending: str
    result: dict[str, Any]


class Planned(BaseEvent, Plan):
    type: Literal["plan"] = "plan"


class StageEnded(BaseEvent):
    """The turns of one stage of an attempt are over, and their work is merged. With an `obstacle`, it ends here."""

    type: Literal["stage_ended"] = "stage_ended"
    attempt: int
    stage: int
    checkpoint: str
    conflicts: tuple[str, ...]
    summary: str
    is_reply: bool
    obstacle: str | None
    left_out: tuple[LeftOut, ...]


class PatchProposed(BaseEvent):
    """This checkpoint is now the run's patch."""

    type: Literal["patch"] = "patch"
    checkpoint: str
    files: tuple[FileChange, ...]
    summary: str = ""
    left_out: tuple[LeftOut, ...] = ()


class CheckRun(BaseEvent):
    """`again` counts repeats on one tree. `rewrote` are the files of the tree that running it changed."""

    type: Literal["check_run"] = "check_run"
    command: str
    checkpoint: str
    tree: Tree
    again: int = 0
    exit_code: int | None
    output: str
    seconds: float
    report: Report = Field(default_factory=Report)
    rewrote: tuple[str, ...] = ()


class GateFinished(BaseEvent):
    type: Literal["gate"] = "gate"
    attempt: int
    judgement: GateResult


class RoundEnded(BaseEvent):
    """The best attempt's judgement, after the evaluator's say, goes back to its solver or first to the planner."""

    type: Literal["round_ended"] = "round_ended"
    attempt: int
    replan: bool
    is_continued: bool = False
    judgement: GateResult


class Precondition(BaseEvent):
    """A schedule's gate has spoken."""

    type: Literal["precondition"] = "precondition"
    refusal: str | None = None
    output: str = ""


class Continuation(BaseEvent, JudgeRuling):
    """What follows the `round` that would have been the last; or, with no `checkpoint`, an error.

    `failing`, `fixed` and `steps_done` are the measures of progress. The first is null if no check was run.
    """

    type: Literal["continuation"] = "continuation"
    by: Literal["rule", "judge"] = "rule"
    cost_usd: float | None = 0
    round: int
    checkpoint: str | None = None
    failing: int | None = None
    fixed: int = 0
    steps_done: int = 0
    has_progress: bool = False


class VerdictGiven(BaseEvent, GateResult):
    """One that came only of the budget's end is lifted when the run is resumed."""

    type: Literal["verdict"] = "verdict"
    out_of_budget: bool = False


class Applied(BaseEvent):
    """`files` of `repo` were changed by an apply or an undo. Now the whole patch is `applied`, or it is not."""

    type: Literal["applied"] = "applied"
    repo: str
    files: tuple[str, ...]
    applied: bool


class Failed(BaseEvent):
    type: Literal["error"] = "error"
    message: str


class RunFinished(BaseEvent):
    type: Literal["run_finished"] = "run_finished"
    result: Result


Event = (
    RunStarted
    | Resumed
    | Queued
    | Claimed
    | CancelRequested
    | UserMessage
    | ReviewRequest
    | ReviewDecision
    | RolledBack
    | Prepared
    | Note
    | PhaseChanged
    | TurnStarted
    | Message
    | Usage
    | Compacted
    | ToolCall
    | ToolResult
    | FileRead
    | CommandRun
    | Checkpoint
    | FileEdit
    | FilesLeftOut
    | TurnEnded
    | Planned
    | StageEnded
    | PatchProposed
    | CheckRun
    | GateFinished
    | RoundEnded
    | Precondition
    | Continuation
    | VerdictGiven
    | Applied
    | Failed
    | RunFinished
)
AnswerEvent = ToolResult | FileRead | CommandRun


@cache
def _adapter() -> TypeAdapter[Event]:
    return TypeAdapter(Annotated[Event, Field(discriminator="type")])


def parse_event(data: str | bytes) -> Event:
    return _adapter().validate_json(data)
