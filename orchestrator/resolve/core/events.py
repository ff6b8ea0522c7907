"""Defines the events that make up a run's log. They are stored for good: add fields, but never rename one."""

from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from resolve.core.approvals import ApprovalRequest, Decision
from resolve.core.changes import FileChange, LeftOut
from resolve.core.check_report import Report
from resolve.core.enums import Job, Kind, Phase, Verdict
from resolve.core.gate_result import GateResult, Tree
from resolve.core.learning import ProjectIdentity
from resolve.core.listing import upload_place
from resolve.core.messages import Call, Picture, ProviderState, Tokens
from resolve.core.options import Options, Provenance
from resolve.core.people import Person
from resolve.core.record import Record
from resolve.core.result import Citation, Result
from resolve.core.role import JudgeRuling, Plan


class BaseEvent(Record):
    """The fields that every event has.

    The journal fills in `seq`, `run_id` and `time`. A role may have several conversations in one run.
    """

    seq: int = 0
    run_id: str = ""
    time: datetime = datetime.fromtimestamp(0, UTC)
    role: str | None = None
    conversation: str | None = None


class Exchange(Record):
    """An earlier message of a session, with its outcome. One that `is_foreign` was imported from a file."""

    task: str
    summary: str
    outcome: str
    is_foreign: bool = False
    run_id: str | None = None


class EarlierRun(Record):
    """The run of an earlier message, as of its first `events` events. With none, only its `Exchange` may be told."""

    run_id: str
    events: int


class ChangedFiles(Record):
    """The first `paths` of the `count` files that others have changed since a session's solver last worked.

    If the files `were_replaced` after `resolve clean --all`, nobody knows which differ.
    """

    paths: tuple[str, ...] = ()
    count: int = 0
    were_replaced: bool = False


class UserCommand(Record):
    """A command that the user ran between two messages of a session. `exit_code` is null if it timed out.

    `exclude` and `holdout` are the options that it ran with, which tell what its output may show.
    """

    command: str
    exit_code: int | None
    output: str
    exclude: tuple[str, ...] = ()
    holdout: str | None = None


COMMAND_PREFIX = "!"


class EarlierProof(Record):
    """The `tests` that proved a session's work, and the checkpoint of the held-out tests that it passed.

    It `has_open_request` if a fix or a feature has been asked for since, and has not passed.
    """

    tests: tuple[str, ...] = ()
    holdout: str | None = None
    has_open_request: bool = False


class CarriedWork(Record):
    """The unaccepted work of a session's last `messages`, which a follow-up starts from and is judged together with.

    It needs the proof of its `kind`. If it `is_proven`, leaving it as it is does not do what the follow-up asks.
    If some of it has passed, `proof` is that of the last such message.
    """

    kind: Kind = "fix"
    is_proven: bool = False
    proof: EarlierProof | None = None
    messages: int = Field(0, ge=0)


class Trigger(Record):
    """The schedule that started a run, with the preconditions that must hold before the run calls a model."""

    schedule: str
    gate: str | None = None
    needs_approval: bool = False


class RunStarted(BaseEvent):
    """A run has started. This is always the first event.

    With `verify_against`, the run begins with the change that the user's tree has made since that commit. Its `job` is
    to verify that with no model, to have the evaluator review it too, or to have the solver revise it. The base is
    known to the user as `base_name`, and the task is other people's text unless it `has_users_task`.
    `forge_url` is the issue or pull request that the run is for, and `threads` are the ids of the review threads that
    the task numbers from 1. `seen_comments` are the ids of all the comments that there were then. The verdict on a pull
    request is posted there if the run `comments`. `holdout_in_project` is the holdout's path in a pull request's files,
    if it lies in a clone of that project.
    If `origin` is `upload` or `git`, `repo` is only a name. `ref` is what was fetched from a git URL, if not its HEAD.
    `request` is a digest of the submission that started the run.
    In a `session`, the base holds the `earlier` work without the diff `set_aside`, which conflicted with the user's own
    edits. `workspace` is the name of the session's workspace, if it has one. The solver is sent the messages of the
    `earlier_runs`, which stay in their own logs.
    If the run has `carried` work, its base lacks that work, so its patch and its verdict are about the whole change.
    A follow-up `has_only_kept_checks` if its checks and its `require_proof` all come from earlier messages.
    A run `by_hand` is the work of a person at a terminal, with no model.
    `commands` are those that the user has run since the session's last message.
    With `whole_repository`, the run may read the git repository around `repo`: its other folders, and its history.
    `provenance` says where the options came from. If it is missing, any of them may be an untrusted repository's.
    `pictures` came with the task.
    A run `is_clients_message` if its session is on the machine that uploaded it. One with a `server` is only a copy of
    the run at that address.
    A run that came through a server was `started_by` a person. If it `is_limited`, their own daily budget applies.
    """

    type: Literal["run_started"] = "run_started"
    task: str
    repo: str
    options: Options
    verify_against: str | None = None
    job: Job = "verify"
    base_name: str = ""
    has_users_task: bool = False
    forge_url: str | None = None
    threads: tuple[str, ...] = ()
    seen_comments: tuple[str, ...] = ()
    comments: bool = True
    holdout_in_project: str | None = None
    origin: Literal["folder", "upload", "git", "session"] = "folder"
    ref: str | None = None
    session: str | None = None
    earlier: tuple[Exchange, ...] = ()
    earlier_runs: tuple[EarlierRun, ...] = ()
    changed_meanwhile: ChangedFiles | None = None
    set_aside: str = ""
    carried: CarriedWork | None = None
    has_only_kept_checks: bool = False
    workspace: str | None = None
    issue: str = ""
    by_hand: bool = False
    commands: tuple[UserCommand, ...] = ()
    whole_repository: bool = False
    request: str | None = None
    trigger: Trigger | None = None
    pictures: tuple[Picture, ...] = ()
    is_clients_message: bool = False
    server: str | None = None
    started_by: str | None = None
    is_limited: bool = False
    provenance: Provenance | None = Field(
        default_factory=lambda fields: fields["options"].provenance if "options" in fields else None
    )

    def by(self, person: Person | None) -> "RunStarted":
        """Returns the event of the same run, as started by that person through a server."""
        if not person:
            return self
        return self.model_copy(update={"started_by": person.name, "is_limited": not person.is_admin})

    @property
    def place(self) -> str:
        """Says whose files the run has, which decides who may see it. An upload's `repo` is only its sender's claim."""
        return upload_place(self.started_by or "") if self.origin == "upload" else self.repo

    @property
    def is_message(self) -> bool:
        """Tells whether the run is a message of a session, so that a person is there to answer."""
        return bool(self.session) or self.is_clients_message

    @property
    def is_terminal(self) -> bool:
        """Tells whether the run is a person's terminal, as opposed to a single command of theirs or a model's work."""
        return self.by_hand and not self.task.startswith(COMMAND_PREFIX)

    @property
    def has_solver(self) -> bool:
        return not self.verify_against or self.job == "revise"

    @property
    def is_review(self) -> bool:
        return bool(self.verify_against) and self.job == "review"

    def roles(self, options: Options) -> tuple[str, ...]:
        """Returns the names of the roles that take part in the run with these options."""
        if self.has_solver:
            return options.roles
        return ("evaluator",) if self.is_review else ()


class Resumed(BaseEvent):
    """Another process has resumed the run, perhaps with another budget or model."""

    type: Literal["resumed"] = "resumed"
    options: Options


class Queued(BaseEvent):
    """The run was queued. From now until it finishes, the workers execute it."""

    type: Literal["queued"] = "queued"


class Claimed(BaseEvent):
    """A worker has taken the run from the queue."""

    type: Literal["claimed"] = "claimed"
    worker: str


class InboxEvent(BaseEvent):
    """An event that comes from outside the process that owns the run. `post` is its number in the inbox.

    If it came through a server, `by` is the name of the person who sent it.
    """

    post: int = 0
    by: str | None = None


class CancelRequested(InboxEvent):
    """Someone has asked for the run to be cancelled."""

    type: Literal["cancel"] = "cancel"


class UserMessage(InboxEvent):
    """The user has sent a message to the run."""

    type: Literal["said"] = "said"
    text: str


class ReviewRequest(BaseEvent, ApprovalRequest):
    """The run asks for a person's approval.

    For an edit, `checkpoint` is the state after it and `diff` is the whole change. For a command, `call_id` names its
    tool call.
    """

    type: Literal["review_request"] = "review_request"
    checkpoint: str | None = None
    diff: str = ""
    call_id: str | None = None


class ReviewDecision(InboxEvent, Decision):
    """A person has approved or denied a request. Only the first decision on a request counts."""

    type: Literal["review_decision"] = "review_decision"
    review: str


class RolledBack(BaseEvent):
    """The run was rolled back to the event `to`. What it has spent still counts."""

    type: Literal["rolled_back"] = "rolled_back"
    to: int
    by: str | None = None


class Prepared(BaseEvent):
    """The run has its base checkpoint and its environment.

    `prefix` is the path of the base in its git repository, with which `git apply` needs paths to begin. `workdir` is
    the folder within the base where the user started, with no final slash. The top is "".
    The fields from `image` to `hosts` are those of the base's `Environment`.
    The event is recorded again if a resumed run must rebuild that.
    It is also recorded twice for a submitted run, which has its base at once but no image until a worker claims it.
    In a session, `users_files` is the base without the session's earlier work. Online set-up reads that checkpoint.
    A follow-up starts from the checkpoint `carried`, which is the base with the session's unaccepted work.
    If that work has changed since it last passed, `proven` is how it was then.
    `included` holds the ignored files that the user lets in. Each sandbox has them, and no other checkpoint does.
    `ignored_guidance` holds the files such as `CLAUDE.md` that git ignores. Only prompts have them.
    """

    type: Literal["prepared"] = "prepared"
    base: str
    prefix: str
    commit: str | None
    image: str
    built: tuple[str, ...] = ()
    failed_setups: dict[str, str] = Field(default_factory=dict)
    has_services: bool = False
    hosts: dict[str, str] = Field(default_factory=dict)
    holdout: str | None = None
    left_out: tuple[LeftOut, ...]
    project: ProjectIdentity | None = None
    users_files: str | None = None
    carried: str | None = None
    proven: str | None = None
    workdir: str = ""
    included: str | None = None
    ignored_guidance: str | None = None


class Note(BaseEvent):
    """A remark for the user that decides nothing. If it `is_warning`, it also appears in the result.

    If it `follows_pause`, nothing was working on the run since the event before it.
    """

    type: Literal["note"] = "note"
    follows_pause: bool = False
    text: str
    is_warning: bool = False


class PhaseChanged(BaseEvent):
    """The run has entered another phase."""

    type: Literal["phase"] = "phase"
    phase: Phase


class TurnStarted(BaseEvent):
    """A role has started a turn on the files of `checkpoint`. `job` identifies the turn in its conversation."""

    type: Literal["turn_started"] = "turn_started"
    job: str
    checkpoint: str


class Message(BaseEvent):
    """A message was added to a conversation.

    `cut` means that the output limit ended it. `relays` is the `seq` of the last user message that it passes on.
    """

    type: Literal["message"] = "message"
    speaker: Literal["system", "user", "assistant"]
    text: str
    calls: tuple[Call, ...] = ()
    reasoning: str = ""
    cut: bool = False
    carried: ProviderState | None = None
    relays: int = 0
    pictures: tuple[Picture, ...] = ()


class Usage(BaseEvent, Tokens):
    """A model call has used these tokens.

    `request_bytes` is the size of the request that `input_tokens` counts, or 0 for a call outside the conversation.
    `refused` means that the model declined to answer. `server` is a digest of the address that served the model.
    """

    type: Literal["usage"] = "usage"
    model: str
    server: str = ""
    cost_usd: float | None = None
    request_bytes: int = 0
    window: int | None = None
    refused: bool = False


class Compacted(BaseEvent):
    """The context was compacted, so from now on the model sees less of the earlier messages.

    Long results before the index `masked_before` are masked. `summary` replaces the steps before `dropped_before`.
    Of a session's earlier runs, those up to `masked_through` have their long results masked, and those up to
    `summarised_through` are replaced by their summaries.
    """

    type: Literal["compacted"] = "compacted"
    masked_before: int = 0
    dropped_before: int = 0
    summary: str = ""
    masked_through: str | None = None
    summarised_through: str | None = None


class ToolCall(BaseEvent):
    """A tool call has started. Its arguments are in the message that asked for it."""

    type: Literal["tool_call"] = "tool_call"
    call_id: str
    tool: str
    subject: str


class Answer(BaseEvent):
    """The base of the events that hold what a model was told in answer to one tool call."""

    call_id: str = ""
    output: str
    is_error: bool = False
    pictures: tuple[Picture, ...] = ()


class ToolResult(Answer):
    """A tool call has returned, or has been refused."""

    type: Literal["tool_result"] = "tool_result"


class FileRead(Answer):
    """A model has read a file."""

    type: Literal["file_read"] = "file_read"
    path: str


class CommandRun(Answer):
    """A model has run a shell command. `exit_code` is null if the command timed out."""

    type: Literal["command_run"] = "command_run"
    command: str
    exit_code: int | None


BY_HAND = "by hand"
"""The stored label of a checkpoint that a person made at a terminal."""


class Checkpoint(BaseEvent):
    """The files that a conversation works on have reached a new state."""

    type: Literal["checkpoint"] = "checkpoint"
    checkpoint: str
    label: str = ""


class FileEdit(BaseEvent):
    """A step has changed one file. `checkpoint` is the state after that step."""

    type: Literal["file_edit"] = "file_edit"
    path: str
    diff: str
    checkpoint: str
    added: int
    removed: int


class FilesLeftOut(BaseEvent):
    """Some files could not be put in a checkpoint.

    `cleared` holds paths that were left out before, and have since been removed or made to fit.
    """

    type: Literal["left_out"] = "left_out"
    files: tuple[LeftOut, ...]
    cleared: tuple[str, ...] = ()


class TurnEnded(BaseEvent):
    """A role's turn has ended.

    `ending` is the name of the tool that ended it, whose arguments are in `result`. Otherwise it is `reply` or `stuck`.
    """

    type: Literal["turn_ended"] = "turn_ended"
    ending: str
    result: dict[str, Any]

    @classmethod
    def stuck(cls, reason: str, *, is_forbidden: bool = False) -> "TurnEnded":
        """Returns the ending of a turn that cannot go on. `is_forbidden` says that an approval rule stopped it."""
        result = {"reason": reason, "is_forbidden": True} if is_forbidden else {"reason": reason}
        return cls(ending="stuck", result=result)

    @property
    def is_forbidden(self) -> bool:
        """Tells whether an approval rule stopped the turn."""
        return bool(self.result.get("is_forbidden"))


class Planned(BaseEvent, Plan):
    """The planner's plan was adopted."""

    type: Literal["plan"] = "plan"


class TaskClassified(BaseEvent):
    """A model has named the kind of the task, as it stood after `message_count` further messages from the user."""

    type: Literal["kind"] = "kind"
    kind: Kind
    message_count: int = 0


class StageEnded(BaseEvent):
    """The turns of one stage of an attempt have ended, and their work is merged.

    `obstacle` says why the attempt is blocked, in which case it ends here.
    """

    type: Literal["stage_ended"] = "stage_ended"
    attempt: int
    stage: int
    checkpoint: str
    conflicts: tuple[str, ...]
    summary: str
    title: str = ""
    is_reply: bool
    obstacle: str | None
    left_out: tuple[LeftOut, ...]


class PatchProposed(BaseEvent):
    """This checkpoint has become the run's patch."""

    type: Literal["patch"] = "patch"
    checkpoint: str
    files: tuple[FileChange, ...]
    summary: str = ""
    title: str = ""
    left_out: tuple[LeftOut, ...] = ()
    citations: tuple[Citation, ...] = ()


class CheckRun(BaseEvent):
    """The gate has run one command on one tree.

    `again` counts the reruns on that tree. `rewrote` holds the files of the tree that the command changed.
    `out_of_memory` and `service_failure` are as in `Output`. With a `selection`, only those test files were run, and
    the other results are those of a tree with the same source. It was `cached_from` the run with that id, if any.
    """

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
    out_of_memory: bool = False
    service_failure: str = ""
    selection: tuple[str, ...] = ()
    cached_from: str | None = None


class GateFinished(BaseEvent):
    """The gate has given its verdict on one attempt. The one that `is_second` takes in the evaluator's tests."""

    type: Literal["gate"] = "gate"
    attempt: int
    judgement: GateResult
    is_second: bool = False


class RoundEnded(BaseEvent):
    """A round has ended, and another follows.

    `judgement` is the best attempt's result, with the evaluator's verdict applied. It goes back to that attempt's
    solver, or with `replan` first to the planner.
    """

    type: Literal["round_ended"] = "round_ended"
    attempt: int
    replan: bool
    is_continued: bool = False
    judgement: GateResult


class Precondition(BaseEvent):
    """A scheduled run's preconditions were checked. `refusal` says why the run must not go ahead."""

    type: Literal["precondition"] = "precondition"
    refusal: str | None = None
    output: str = ""


class Continuation(BaseEvent, JudgeRuling):
    """It was decided whether the run continues after the `round` that would have been its last.

    With no `checkpoint`, this is a retry after an error instead.
    `failing`, `fixed` and `steps_done` measure the progress. `failing` is null if no check was run.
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

    @property
    def is_retry(self) -> bool:
        """Tells whether this is a retry after an error, and not a decision about more rounds."""
        return not self.checkpoint


class VerdictGiven(BaseEvent, GateResult):
    """The run has its verdict. A verdict that is only due to running `out_of_budget` is lifted on resuming."""

    type: Literal["verdict"] = "verdict"
    out_of_budget: bool = False


ACCEPTED_BY_PERSON = "a person"
"""The `accepted_by` of a sign-off that was accepted after its run."""


class SignOffsAccepted(BaseEvent):
    """A person has accepted sign-offs, for the verdict on `checkpoint` alone. `verdict` is what that has become."""

    type: Literal["accepted"] = "accepted"
    checkpoint: str
    ids: tuple[str, ...]
    verdict: Verdict
    by: str = ACCEPTED_BY_PERSON


class Applied(BaseEvent):
    """An apply or an undo has changed `files` in `repo`. `applied` says whether the whole patch is now applied."""

    type: Literal["applied"] = "applied"
    repo: str
    files: tuple[str, ...]
    applied: bool
    by: str | None = None


class Published(BaseEvent):
    """The patch of a finished run was committed to a branch, and perhaps pushed to a pull request with that address."""

    type: Literal["published"] = "published"
    branch: str
    pull_request: str | None = None
    by: str | None = None


class Failed(BaseEvent):
    """An error has stopped the run."""

    type: Literal["error"] = "error"
    message: str


class RunFinished(BaseEvent):
    """The run has stopped, with this result. It may still be resumed or rolled back."""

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
    | TaskClassified
    | StageEnded
    | PatchProposed
    | CheckRun
    | GateFinished
    | RoundEnded
    | Precondition
    | Continuation
    | VerdictGiven
    | SignOffsAccepted
    | Applied
    | Published
    | Failed
    | RunFinished
)
AnswerEvent = ToolResult | FileRead | CommandRun


@cache
def _adapter() -> TypeAdapter[Event]:
    return TypeAdapter(Annotated[Event, Field(discriminator="type")])


def parse_event(data: str | bytes) -> Event:
    return _adapter().validate_json(data)
