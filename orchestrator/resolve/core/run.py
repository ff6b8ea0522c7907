"""Folds a run's events into its current state. The fold is pure."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, TypeVar

from resolve.core import events
from resolve.core.approvals import ApprovalRequest
from resolve.core.changes import LeftOut, lost_among
from resolve.core.conversation import Conversation
from resolve.core.enums import Kind, Phase
from resolve.core.errors import DamagedRunError
from resolve.core.gate_result import GateResult, GateSummary
from resolve.core.issue import TASK_PREFIX
from resolve.core.options import Options
from resolve.core.result import ContextSize, Result, Spend, StepProgress, exit_code_of
from resolve.core.task_words import plain_kind, strictest_kind
from resolve.core.text import join_names

_E = TypeVar("_E", bound=events.BaseEvent)
# A rollback reverts these entries of `latest`. The others tell what happened to the run, and not to its work.
_WORK_EVENTS = (
    events.PhaseChanged,
    events.TaskClassified,
    events.Checkpoint,
    events.StageEnded,
    events.PatchProposed,
    events.VerdictGiven,
)
_MAX_WORKING_SET = 12
# A run can lie stopped for any time before one of these, even if it was killed and so recorded no end.
_AFTER_A_PAUSE = (events.Resumed, events.Queued, events.Claimed, events.RolledBack, events.Applied, events.Published)
# Every new owner of a run may record these again, before it meets whatever killed the previous owner.
_NO_PROGRESS = (events.Claimed, events.Prepared, events.PhaseChanged, events.ToolCall, events.Note)


@dataclass
class Attempt:
    """The progress of one attempt in the current round."""

    stages: list[events.StageEnded] = field(default_factory=list)
    gate: GateResult | None = None
    has_second_gate: bool = False


@dataclass
class Run:
    """The state of a run, as its events give it.

    `latest` holds the newest event of each type, which is all that most questions need. `said` holds the user's
    messages, and `last_post` is the number of the last event taken from the inbox. `claims_without_progress` counts the
    workers that have claimed the run since it last made progress.
    """

    start: events.RunStarted
    last: events.Event
    latest: dict[type[events.BaseEvent], events.Event] = field(default_factory=dict)
    conversations: dict[str, Conversation] = field(default_factory=dict)
    check_runs: dict[tuple[str, str, int], events.CheckRun] = field(default_factory=dict)
    plans: list[events.Planned] = field(default_factory=list)
    attempts: dict[int, Attempt] = field(default_factory=dict)
    rounds: list[events.RoundEnded] = field(default_factory=list)
    spend: Spend = field(default_factory=Spend)
    last_post: int = 0
    claims_without_progress: int = 0
    history: list[events.Event] = field(default_factory=list)
    user_messages: list[events.UserMessage] = field(default_factory=list)
    requests: dict[str, events.ReviewRequest] = field(default_factory=dict)
    decisions: dict[str, events.ReviewDecision] = field(default_factory=dict)
    touched_files: dict[str, bool] = field(default_factory=dict)  # Whether each was edited. The latest is last.
    checkpoints: int = 0
    continuations: list[events.Continuation] = field(default_factory=list)
    had_another_owner: bool = False
    warnings: list[str] = field(default_factory=list)
    seconds: float = 0  # The time spent working, without the time in the queue or while stopped.

    @classmethod
    def fold(cls, history: Iterable[events.Event]) -> "Run":
        """Builds a run from all its events. Raises `DamagedRunError` if they do not fit together."""
        first, *rest = history
        if not isinstance(first, events.RunStarted):
            raise DamagedRunError(first.run_id, first.seq)
        run = cls(first, first, history=[first])
        if first.provenance and first.provenance.warning:
            run.warnings.append(first.provenance.warning)
        for event in rest:
            try:
                run.apply(event)
            except KeyError as error:  # The event answers a call that was never made.
                raise DamagedRunError(event.run_id, event.seq) from error
        return run

    def apply(self, event: events.Event) -> None:
        self._apply_to_ownership(event)
        self.seconds += self._seconds_worked_until(event)
        self.last = self.latest[type(event)] = event
        self.history.append(event)
        if isinstance(event, events.InboxEvent):
            self.last_post = event.post
        if event.conversation:
            if event.conversation not in self.conversations:
                self.conversations[event.conversation] = Conversation(event.conversation, event.role or "")
            self.conversations[event.conversation].apply(event)
        self._apply_to_supervision(event)
        match event:
            case events.Usage():
                self.spend = add_usage(self.spend, event)
            case events.Prepared():
                self.check_runs.clear()  # Results from another environment cannot be compared.
            case events.CheckRun():
                self.check_runs[event.checkpoint, event.command, event.again] = event
            case events.Resumed() if not self.has_final_verdict:
                self.latest.pop(events.VerdictGiven, None)
            case events.Planned():
                self.plans.append(event)
            case events.StageEnded():
                self.attempt(event.attempt).stages.append(event)
            case events.GateFinished():
                self.attempt(event.attempt).gate = event.judgement
                self.attempt(event.attempt).has_second_gate = event.is_second
            case events.RoundEnded():
                self.rounds.append(event)
                self.attempts = {}

    def _seconds_worked_until(self, event: events.Event) -> float:
        """Returns the time between the last event and this one, unless the run lay stopped or queued."""
        queued, claimed = self.current(events.Queued), self.current(events.Claimed)
        was_queued = queued and not (claimed and claimed.seq > queued.seq)
        follows_pause = isinstance(event, _AFTER_A_PAUSE) or (isinstance(event, events.Note) and event.follows_pause)
        if was_queued or follows_pause or self.current(events.RunFinished):
            return 0
        return max((event.time - self.last.time).total_seconds(), 0)

    def _apply_to_ownership(self, event: events.Event) -> None:
        if isinstance(event, events.Claimed):
            self.had_another_owner |= events.Claimed in self.latest
            self.claims_without_progress += 1
        elif not isinstance(event, _NO_PROGRESS):
            self.claims_without_progress = 0
        if isinstance(event, events.Resumed):
            self.had_another_owner = True

    def _apply_to_supervision(self, event: events.Event) -> None:
        match event:
            case events.Note(is_warning=True) if event.text not in self.warnings:
                self.warnings.append(event.text)
            case events.UserMessage():
                self.user_messages.append(event)
            case events.ReviewRequest():
                self.requests[event.review] = event
            case events.ReviewDecision() if event.review in self.requests.keys() - self.decisions.keys():
                self.decisions[event.review] = event
                request = self.requests[event.review]
                if request.conversation:
                    self.conversations[request.conversation].apply_decision(request, event)
                if event.decision == "approve" and event.comment.strip():
                    self.user_messages.append(events.UserMessage(seq=event.seq, text=event.comment.strip()))
            case events.FileEdit() | events.FileRead():
                was_edited = self.touched_files.pop(event.path, False)
                self.touched_files[event.path] = was_edited or isinstance(event, events.FileEdit)
            case events.Continuation():
                self.continuations.append(event)
            case events.Checkpoint():
                self.checkpoints += 1
            case events.SignOffsAccepted():
                self._accept_sign_offs(event)
            case events.RolledBack():
                self._roll_back_to(Run.fold(events_in_force(self.history, event.to)))

    def _accept_sign_offs(self, event: events.SignOffsAccepted) -> None:
        """Changes the verdict that stands, so a rollback or a later verdict drops the acceptance with it."""
        verdict = self.newest(events.VerdictGiven)
        if verdict and verdict.checkpoint == event.checkpoint:
            self.latest[events.VerdictGiven] = verdict.accepting(event.ids, event.by)

    def _roll_back_to(self, past: "Run") -> None:
        self.latest = {kind: event for kind, event in self.latest.items() if kind not in _WORK_EVENTS}
        self.latest |= {kind: event for kind, event in past.latest.items() if kind in _WORK_EVENTS}
        self.conversations, self.plans, self.attempts = past.conversations, past.plans, past.attempts
        self.rounds, self.user_messages, self.touched_files = past.rounds, past.user_messages, past.touched_files
        self.requests, self.decisions, self.checkpoints = past.requests, past.decisions, past.checkpoints
        self.continuations = past.continuations

    def attempt(self, number: int) -> Attempt:
        return self.attempts.setdefault(number, Attempt())

    def newest(self, kind: type[_E]) -> _E | None:
        event = self.latest.get(kind)
        return event if isinstance(event, kind) else None

    def current(self, kind: type[_E]) -> _E | None:
        """Returns the newest event of that type, unless the run has been resumed or rolled back since."""
        if not (event := self.newest(kind)):
            return None
        restarts = filter(None, [self.newest(events.Resumed), self.newest(events.RolledBack)])
        return event if all(event.seq > restart.seq for restart in restarts) else None

    @property
    def has_final_verdict(self) -> bool:
        """Tells whether the run has a verdict that resuming would not lift."""
        verdict = self.newest(events.VerdictGiven)
        return bool(verdict and not verdict.out_of_budget)

    @property
    def refusal(self) -> str | None:
        """Returns why a precondition of its schedule refused the run, if one did."""
        precondition = self.newest(events.Precondition)
        return precondition.refusal if precondition else None

    @property
    def is_declined(self) -> bool:
        return bool(self.refusal)

    @property
    def is_forbidden(self) -> bool:
        """Tells whether an approval rule stopped the run."""
        return any(
            conversation.ended and conversation.ended.is_forbidden for conversation in self.conversations.values()
        )

    @property
    def pending(self) -> list[events.ReviewRequest]:
        """Returns the requests that wait for a person. Once another attempt has won, none does."""
        if len(self.requests) == len(self.decisions) or self.has_final_verdict:
            return []
        return [request for review, request in self.requests.items() if review not in self.decisions]

    @property
    def has_approved_edit(self) -> bool:
        approved = (review for review, answer in self.decisions.items() if answer.decision == "approve")
        return any(self.requests[review].about == "edit" for review in approved)

    def undelivered_messages(self, solver: str | None = None) -> list[events.UserMessage]:
        """Returns the user's messages that this solver has not been given, or by default that no solver has."""
        relayed = [
            conversation.last_relayed
            for conversation in self.conversations.values()
            if conversation.role == "solver" and solver in (None, conversation.id)
        ]
        last_relayed = max(relayed, default=0)
        return [message for message in self.user_messages if message.seq > last_relayed]

    @property
    def recent_rounds(self) -> list[events.RoundEnded]:
        """Returns the rounds that count against `max_rounds`, which every continuation grants again."""
        return list(takewhile(lambda ended: not ended.is_continued, reversed(self.rounds)))

    @property
    def planned_files(self) -> set[str]:
        return {path for plan in self.plans for step in plan.steps for path in step.files}

    @property
    def is_due(self) -> bool:
        """Tells whether the run is queued for the workers and has not finished."""
        return bool(self.current(events.Queued) and not self.current(events.RunFinished))

    @property
    def id(self) -> str:
        return self.start.run_id

    @property
    def options(self) -> Options:
        return (self.newest(events.Resumed) or self.start).options

    @property
    def base(self) -> str:
        prepared = self.newest(events.Prepared)
        assert prepared, "a run has no base until it is prepared"
        return prepared.base

    @property
    def users_change(self) -> events.PatchProposed | None:
        """Returns the patch that the run began with, if it began with one."""
        history = self.history if self.start.verify_against else ()
        return next((event for event in history if isinstance(event, events.PatchProposed)), None)

    @property
    def first_checkpoint(self) -> str:
        """Returns the files that the work begins with."""
        prepared = self.newest(events.Prepared)
        carried = prepared.carried if prepared else None
        return self.users_change.checkpoint if self.users_change else carried or self.base

    @property
    def left_out_of_users_change(self) -> list[LeftOut]:
        """Returns the files that the user's change lacks, and that may belong to it."""
        prepared = self.newest(events.Prepared)
        return [*lost_among(prepared.left_out), *self.users_change.left_out] if prepared and self.users_change else []

    @property
    def has_task(self) -> bool:
        """Tells whether the task's words may set the kind. Those of a change's author could lower its proof."""
        return self.start.has_users_task or not self.start.verify_against

    @property
    def workdir(self) -> str:
        """Returns the folder within the base where the user started. The top is the empty string."""
        prepared = self.newest(events.Prepared)
        return prepared.workdir if prepared else ""

    @property
    def head(self) -> str:
        """Returns the newest checkpoint of the work, without an edit that was denied."""
        candidates = [self.newest(events.Checkpoint), self.newest(events.StageEnded), self.newest(events.PatchProposed)]
        newest = max(filter(None, candidates), key=lambda event: event.seq, default=None)
        checkpoint = newest.checkpoint if newest else self.first_checkpoint
        if self.has_final_verdict:
            return checkpoint
        denied = [conversation.denied[0] for conversation in self.conversations.values() if conversation.denied]
        return _without_edits(denied, checkpoint)

    @property
    def approved_head(self) -> str:
        """Returns `head`, without an edit that is waiting for approval."""
        return _without_edits(self.pending, self.head)

    @property
    def phase(self) -> Phase | None:
        changed = self.newest(events.PhaseChanged)
        return changed.phase if changed else None

    @property
    def kind(self) -> Kind | None:
        """Returns the kind of task, if it is known.

        A plan can only ask for more proof than the task does. Only the first may, because that comes before any edit.
        """
        if self.options.kind or not self.has_task:
            return self.options.kind
        if self.plans and self.plans[0].kind in ("fix", "feature"):
            return self.plans[0].kind
        classified = self.newest(events.TaskClassified)
        if classified and classified.message_count == len(self.user_messages):
            return classified.kind
        return plain_kind(self.whole_task)

    @property
    def whole_task(self) -> str:
        """Returns the task, with the issue that it stands for and the user's further messages."""
        issue = self.start.issue if self.start.task.startswith(TASK_PREFIX) else ""
        return "\n\n".join(filter(None, [self.start.task, issue, *(message.text for message in self.user_messages)]))

    @property
    def kind_to_prove(self) -> Kind | None:
        """Returns the kind that sets what proof the patch needs. A follow-up cannot lower that of earlier work."""
        carried = self.start.carried
        if self.options.kind or not (carried and self.kind):
            return self.kind
        own = "fix" if self.kind == "question" else self.kind  # Edits made for a question need the most proof.
        return strictest_kind([own, carried.kind])

    @property
    def earlier_proof(self) -> events.EarlierProof | None:
        return self.start.carried.proof if self.start.carried else None

    @property
    def earlier_checkpoint(self) -> str:
        """Returns the work that the run began with, or the last state of that work which passed."""
        prepared = self.newest(events.Prepared)
        return (prepared and prepared.proven) or self.first_checkpoint

    @property
    def task_to_prove(self) -> str:
        """Returns all that the patch is meant to do, which for a follow-up includes the tasks of earlier work."""
        count = self.start.carried.messages if self.start.carried else 0
        earlier = [exchange.task for exchange in self.start.earlier[-count:] if count and not exchange.is_foreign]
        return "\n\n".join([*earlier, self.whole_task])

    @property
    def needs_a_change(self) -> bool:
        """Tells whether a solver must change `first_checkpoint`. Earlier work that is not proven may just be right."""
        return self.start.has_solver and (not self.start.carried or self.start.carried.is_proven)

    @property
    def users_words(self) -> list[str]:
        """Returns what the user asked in their own words. A task that stands for an issue is in the words of others."""
        tasks = [*(exchange.task for exchange in self.start.earlier if not exchange.is_foreign), self.start.task]
        own = [task for task in tasks if self.has_task and not task.startswith(TASK_PREFIX)]
        return [*own, *(message.text for message in self.user_messages)]

    def result(self) -> Result:
        """Returns the result so far."""
        if finished := self.current(events.RunFinished):
            return self._updated_result(finished)
        applied, proposed = self.current(events.Applied), self.newest(events.PatchProposed)
        queued, claimed = self.current(events.Queued), self.current(events.Claimed)
        worker = claimed.worker if claimed and queued and claimed.seq > queued.seq else None
        result = Result(
            run_id=self.id,
            status="queued" if queued and not worker else "running",
            worker=worker,
            phase=self.phase,
            title=proposed.title if proposed else "",
            summary=proposed.summary if proposed else "",
            files=proposed.files if proposed else (),
            usage=self.spend,
            task=self.start.task,
            repo=self.start.repo,
            workdir=self.workdir,
            session=self.start.session,
            workspace=self.start.workspace,
            by_hand=self.start.by_hand,
            applied=bool(applied and applied.applied),
            forge_url=self.start.forge_url,
            pull_request=published.pull_request if (published := self.newest(events.Published)) else None,
            branch=published.branch if published else None,
            left_out=self._left_out(),
            warnings=tuple(self.warnings),
            started=self.start.time,
            started_by=self.start.started_by,
            seconds=round(self.seconds, 2),
            plan=self._plan_progress(),
            working_set=tuple(islice(reversed(self.touched_files), _MAX_WORKING_SET)),
            checkpoints=self.checkpoints,
            reviews=self._pending_approvals(),
            citations=proposed.citations if proposed else (),
            context=self._context_size(),
            **self._verdict_fields(),
        )
        unmatched = [given for given in self.options.accept if given not in result.sign_off_ids]
        if unmatched and result.verdict not in (None, "blocked", "answered"):
            return result.replace(warnings=(*result.warnings, f"--accept matches no sign-off: {join_names(unmatched)}"))
        return result

    def _context_size(self) -> ContextSize | None:
        usages = (each.last_usage for each in self.conversations.values() if each.role == "solver")
        last = max(filter(None, usages), key=lambda usage: usage.seq, default=None)
        return ContextSize(tokens=last.input_tokens, window=last.window) if last else None

    def _verdict_fields(self) -> dict[str, Any]:
        """Returns the fields that a result takes from the verdict, if there is one."""
        verdict = self.newest(events.VerdictGiven)
        names = ("verdict", "checkpoint", *GateSummary.model_fields)
        return {name: getattr(verdict, name) for name in names} if verdict else {}

    def _updated_result(self, finished: events.RunFinished) -> Result:
        """Returns the stored result, with what has happened since the run finished."""
        result = finished.result.model_copy(update={"reviews": self._pending_approvals()})
        applied, proposed = self.current(events.Applied), self.newest(events.PatchProposed)
        if (accepted := self.newest(events.SignOffsAccepted)) and accepted.seq > finished.seq:
            result = result.model_copy(update=self._verdict_fields())
            result = result.replace(exit_code=exit_code_of(result.verdict, self.options))
        if applied and applied.seq > finished.seq:
            result = result.model_copy(update={"applied": applied.applied})
        if (published := self.newest(events.Published)) and published.seq > finished.seq:
            result = result.replace(branch=published.branch, pull_request=published.pull_request or result.pull_request)
        if proposed and proposed.seq > finished.seq:  # A denial has changed the patch.
            patch = result.patch if proposed.files else None
            result = result.model_copy(update={"files": proposed.files, "patch": patch})
        return result

    def _pending_approvals(self) -> tuple[ApprovalRequest, ...]:
        return tuple(
            ApprovalRequest(**{name: getattr(request, name) for name in ApprovalRequest.model_fields})
            for request in self.pending
        )

    def _left_out(self) -> tuple[LeftOut, ...]:
        """Lists what was kept out of the sandbox or the patch. Before a verdict, only turns know what they lost."""
        sources = (self.newest(events.Prepared), self.newest(events.PatchProposed))
        files = [file for source in sources if source for file in source.left_out]
        if not self.has_final_verdict:
            files += lost_among(file for turn in self.conversations.values() for file in turn.left_out.values())
        return tuple(dict.fromkeys(files))

    def _plan_progress(self) -> tuple[StepProgress, ...]:
        """Returns the state of each step of the plan, going by what was done and never by what a model says."""
        steps = self.plans[-1].steps if self.plans else ()
        if self.phase in ("testing", "reviewing"):
            return tuple(StepProgress(goal=step.goal, state="done") for step in steps)
        return tuple(
            StepProgress(goal=step.goal, state="edited" if any(map(self.touched_files.get, step.files)) else "todo")
            for step in steps
        )


def events_in_force(history: Sequence[events.Event], seq: int) -> list[events.Event]:
    """Returns the events that were in force at `seq`, leaving out what was rolled back. `history` must be complete."""
    in_force: list[events.Event] = []
    while seq:
        event = history[seq - 1]
        if isinstance(event, events.RolledBack):
            seq = event.to
        else:
            in_force.append(event)
            seq -= 1
    return in_force[::-1]


def _without_edits(requests: Iterable[events.ReviewRequest], checkpoint: str) -> str:
    """Returns the checkpoint before the edit that led to `checkpoint`, if one of the requests is about that edit."""
    return next((request.before for request in requests if request.checkpoint == checkpoint), checkpoint)


def add_usage(spend: Spend, usage: events.Usage) -> Spend:
    """Returns the spend after one more call. The total cost is known only if that of every call is."""
    cost = usage.cost_usd
    return Spend(
        model_calls=spend.model_calls + 1,
        input_tokens=spend.input_tokens + usage.input_tokens,
        cached_tokens=spend.cached_tokens + usage.cached_tokens,
        output_tokens=spend.output_tokens + usage.output_tokens,
        cost_usd=None if cost is None or spend.has_unpriced_calls else round((spend.cost_usd or 0) + cost, 10),
    )


def top_above(folder: Path, workdir: str) -> Path:
    """Returns the folder in which `folder` has the path `workdir`."""
    return folder.parents[workdir.count("/")] if workdir else folder
