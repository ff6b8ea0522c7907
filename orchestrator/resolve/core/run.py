"""A run's state: a pure fold of its events."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile
from typing import TypeVar

from resolve.core import events
from resolve.core.approvals import ApprovalRequest
from resolve.core.changes import LeftOut
from resolve.core.conversation import Conversation
from resolve.core.enums import Kind, Phase
from resolve.core.errors import DamagedRunError
from resolve.core.evidence import GateResult, GateSummary
from resolve.core.lost_work import lost_among
from resolve.core.options import Options
from resolve.core.result import Result, Spend, StepProgress


def line_to(history: Sequence[events.Event], seq: int) -> list[events.Event]:
    """The events that were in force at `seq`. `history` is all of them, from the first."""
    line: list[events.Event] = []
    while seq:
        event = history[seq - 1]
        if isinstance(event, events.RolledBack):
            seq = event.to
        else:
            line.append(event)
            seq -= 1
    return line[::-1]


_E = TypeVar("_E", bound=events.BaseEvent)
# Of `latest`, a rollback takes back these. The rest tell what happened to the run, and not to its work.
_WORK = (events.PhaseChanged, events.Checkpoint, events.StageEnded, events.PatchProposed, events.VerdictGiven)
_WORKING_SET = 12
# Each new owner may record these again on its way to whatever killed the last.
_NO_PROGRESS = (events.Claimed, events.Prepared, events.PhaseChanged, events.ToolCall, events.Note)


@dataclass
class Attempt:
    """How far one attempt has got in the current round."""

    stages: list[events.StageEnded] = field(default_factory=list)
    gate: GateResult | None = None


@dataclass
class Run:
    """`latest` holds the newest event of each type, which is all that most questions need."""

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
    fruitless_claims: int = 0
    history: list[events.Event] = field(default_factory=list)
    said: list[events.UserMessage] = field(default_factory=list)
    requests: dict[str, events.ReviewRequest] = field(default_factory=dict)
    decisions: dict[str, events.ReviewDecision] = field(default_factory=dict)
    files_met: dict[str, bool] = field(default_factory=dict)  # whether each was edited; the latest last
    checkpoints: int = 0
    continuations: list[events.Continuation] = field(default_factory=list)
    had_another_owner: bool = False
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def fold(cls, history: Iterable[events.Event]) -> "Run":
        first, *rest = history
        if not isinstance(first, events.RunStarted):
            raise DamagedRunError(first.run_id, first.seq)
        run = cls(first, first, history=[first])
        if first.provenance and first.provenance.warning:
            run.warnings.append(first.provenance.warning)
        for event in rest:
            try:
                run.apply(event)
            except KeyError as error:  # it answers a call that was never made
                raise DamagedRunError(event.run_id, event.seq) from error
        return run

    def apply(self, event: events.Event) -> None:
        is_claim = isinstance(event, events.Claimed)
        self.had_another_owner |= isinstance(event, events.Resumed) or (is_claim and events.Claimed in self.latest)
        self.last = self.latest[type(event)] = event
        self.history.append(event)
        self.fruitless_claims = self.fruitless_claims + is_claim if isinstance(event, _NO_PROGRESS) else 0
        if isinstance(event, events.InboxEvent):
            self.last_post = event.post
        if event.conversation:
            if event.conversation not in self.conversations:
                self.conversations[event.conversation] = Conversation(event.conversation, event.role or "")
            self.conversations[event.conversation].apply(event)
        self._apply_to_supervision(event)
        match event:
            case events.Usage():
                self.spend = Spend(
                    model_calls=self.spend.model_calls + 1,
                    input_tokens=self.spend.input_tokens + event.input_tokens,
                    cached_tokens=self.spend.cached_tokens + event.cached_tokens,
                    output_tokens=self.spend.output_tokens + event.output_tokens,
                    cost_usd=_total_cost(self.spend, event.cost_usd),
                )
            case events.Prepared():
                self.check_runs.clear()  # results from another environment cannot be compared
            case events.CheckRun():
                self.check_runs[event.checkpoint, event.command, event.again] = event
            case events.Resumed() if (verdict := self.newest(events.VerdictGiven)) and verdict.out_of_budget:
                del self.latest[events.VerdictGiven]
            case events.Planned():
                self.plans.append(event)
            case events.StageEnded():
                self.attempt(event.attempt).stages.append(event)
            case events.GateFinished():
                self.attempt(event.attempt).gate = event.judgement
            case events.RoundEnded():
                self.rounds.append(event)
                self.attempts = {}

    def _apply_to_supervision(self, event: events.Event) -> None:
        match event:
            case events.Note(is_warning=True) if event.text not in self.warnings:
                self.warnings.append(event.text)
            case events.UserMessage():
                self.said.append(event)
            case events.ReviewRequest():
                self.requests[event.review] = event
            case events.ReviewDecision() if event.review in self.requests.keys() - self.decisions.keys():
                self.decisions[event.review], request = event, self.requests[event.review]
                if request.conversation:
                    self.conversations[request.conversation].take_decision(request, event)
                if event.decision == "approve" and event.comment.strip():
                    self.said.append(events.UserMessage(seq=event.seq, text=event.comment.strip()))
            case events.FileEdit() | events.FileRead():
                self.files_met[event.path] = self.files_met.pop(event.path, False) or isinstance(event, events.FileEdit)
            case events.Continuation():
                self.continuations.append(event)
            case events.Checkpoint():
                self.checkpoints += 1
            case events.RolledBack():
                self._rewind(Run.fold(line_to(self.history, event.to)))

    def _rewind(self, past: "Run") -> None:
        self.latest = {kind: each for kind, each in self.latest.items() if kind not in _WORK}
        self.latest |= {kind: each for kind, each in past.latest.items() if kind in _WORK}
        self.conversations, self.plans, self.attempts = past.conversations, past.plans, past.attempts
        self.rounds, self.said, self.files_met = past.rounds, past.said, past.files_met
        self.requests, self.decisions, self.checkpoints = past.requests, past.decisions, past.checkpoints
        self.continuations = past.continuations

    def attempt(self, number: int) -> Attempt:
        return self.attempts.setdefault(number, Attempt())

    def newest(self, kind: type[_E]) -> _E | None:
        event = self.latest.get(kind)
        return event if isinstance(event, kind) else None

    def current(self, kind: type[_E]) -> _E | None:
        """The newest, if the run has not been resumed or rolled back since."""
        event, turns = self.newest(kind), filter(None, [self.newest(events.Resumed), self.newest(events.RolledBack)])
        return event if event and all(event.seq > each.seq for each in turns) else None

    @property
    def has_final_verdict(self) -> bool:
        """Whether it has a verdict that no resuming lifts."""
        verdict = self.newest(events.VerdictGiven)
        return bool(verdict and not verdict.out_of_budget)

    @property
    def is_declined(self) -> bool:
        """Whether its schedule's gate refused it."""
        gate = self.newest(events.Precondition)
        return bool(gate and gate.refusal)

    @property
    def is_forbidden(self) -> bool:
        """Whether a rule stopped it."""
        return any(each.ended and each.ended.result.get("is_forbidden") for each in self.conversations.values())

    @property
    def pending(self) -> list[events.ReviewRequest]:
        """What waits for a person. An attempt that another has outrun waits for nobody."""
        if len(self.requests) == len(self.decisions) or self.has_final_verdict:
            return []
        return [request for review, request in self.requests.items() if review not in self.decisions]

    @property
    def has_approved_edit(self) -> bool:
        approved = (review for review, each in self.decisions.items() if each.decision == "approve")
        return any(self.requests[review].about == "edit" for review in approved)

    def unheard(self, solver: str | None = None) -> list[events.UserMessage]:
        """What a person has said that this solver, or else every solver, has not had."""
        heard = (
            each.heard for each in self.conversations.values() if each.role == "solver" and solver in (None, each.id)
        )
        last = max(heard, default=0)
        return [each for each in self.said if each.seq > last]

    @property
    def recent_rounds(self) -> list[events.RoundEnded]:
        """Those that count against `max_rounds`, which each continuation grants anew."""
        return list(takewhile(lambda each: not each.is_continued, reversed(self.rounds)))

    @property
    def planned_files(self) -> set[str]:
        return {path for plan in self.plans for step in plan.steps for path in step.files}

    @property
    def is_due(self) -> bool:
        """Whether it is the workers' to finish."""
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
    def head(self) -> str:
        """The newest state of the work, less an edit that was denied."""
        marks = [self.newest(events.Checkpoint), self.newest(events.StageEnded), self.newest(events.PatchProposed)]
        newest = max(filter(None, marks), key=lambda each: each.seq, default=None)
        denied = (
            [] if self.has_final_verdict else [each.denied[0] for each in self.conversations.values() if each.denied]
        )
        return _before(denied, newest.checkpoint if newest else self.base)

    @property
    def cleared_head(self) -> str:
        """The same, less an edit that waits for a person."""
        return _before(self.pending, self.head)

    @property
    def phase(self) -> Phase | None:
        changed = self.newest(events.PhaseChanged)
        return changed.phase if changed else None

    @property
    def kind(self) -> Kind | None:
        """Only the first plan may set it: it comes before any edit."""
        return self.options.kind or (self.plans[0].kind if self.plans else None)

    def result(self) -> Result:
        """The result so far."""
        reviews = tuple(
            ApprovalRequest(**{name: getattr(each, name) for name in ApprovalRequest.model_fields})
            for each in self.pending
        )
        applied, proposed = self.current(events.Applied), self.newest(events.PatchProposed)
        if finished := self.current(events.RunFinished):
            later: dict[str, object] = {"applied": applied.applied} if applied and applied.seq > finished.seq else {}
            if proposed and proposed.seq > finished.seq:  # a denial has changed the patch
                later |= {"files": proposed.files, "patch": finished.result.patch if proposed.files else None}
            return finished.result.model_copy(update={"reviews": reviews, **later})
        queued, claimed = self.current(events.Queued), self.current(events.Claimed)
        worker = claimed.worker if claimed and queued and claimed.seq > queued.seq else None
        verdict = self.newest(events.VerdictGiven)
        evidence = {name: getattr(verdict, name) for name in GateSummary.model_fields} if verdict else {}
        return Result(
            run_id=self.id,
            status="queued" if queued and not worker else "running",
            worker=worker,
            phase=self.phase,
            verdict=verdict.verdict if verdict else None,
            summary=proposed.summary if proposed else "",
            files=proposed.files if proposed else (),
            usage=self.spend,
            task=self.start.task,
            repo=self.start.repo,
            session=self.start.session,
            workspace=self.start.workspace,
            applied=bool(applied and applied.applied),
            left_out=self._left_out(),
            warnings=tuple(self.warnings),
            started=self.start.time,
            seconds=round((self.last.time - self.start.time).total_seconds(), 2),
            plan=self._progress(),
            working_set=tuple(islice(reversed(self.files_met), _WORKING_SET)),
            checkpoints=self.checkpoints,
            reviews=reviews,
            **evidence,
        )

    def _left_out(self) -> tuple[LeftOut, ...]:
        """List what was kept from the sandbox or the patch. Before a verdict, only the turns know what they lost."""
        sources = (self.newest(events.Prepared), self.newest(events.PatchProposed))
        files = [file for source in sources if source for file in source.left_out]
        if not (verdict := self.newest(events.VerdictGiven)) or verdict.out_of_budget:
            files += lost_among(file for turn in self.conversations.values() for file in turn.left_out.values())
        return tuple(dict.fromkeys(files))

    def _progress(self) -> tuple[StepProgress, ...]:
        """From what was done, never from what a model says."""
        is_handed_in = self.phase in ("testing", "reviewing")
        return tuple(
            StepProgress(
                goal=step.goal,
                state="done" if is_handed_in else "edited" if any(map(self.files_met.get, step.files)) else "todo",
            )
            for plan in self.plans[-1:]
            for step in plan.steps
        )


def _before(requests: Iterable[events.ReviewRequest], checkpoint: str) -> str:
    return next((each.before for each in requests if each.checkpoint == checkpoint), checkpoint)


def _total_cost(spend: Spend, cost: float | None) -> float | None:
    """Known only if that of every call is."""
    return None if cost is None or spend.has_unpriced_calls else round((spend.cost_usd or 0) + cost, 10)
