"""One role's conversation, folded from the events that name it."""

import re
from dataclasses import dataclass, field

from resolve.core import events
from resolve.core.changes import LeftOut
from resolve.core.messages import Call, ChatMessage

OPENING = 2  # the prompt and the first brief, which a model always sees
SHORT = 200  # characters of a result that is never worth masking
_DURATION = re.compile(r"(?<!\d)\d+\.\d+ ?m?s\b")


@dataclass
class Conversation:
    """`ended` is set between turns. `checkpoint` is the last state of the files that it works on.

    `stale_steps` counts the latest steps that each did, saw and left exactly what an earlier one of this turn had.
    `cut_replies` counts the latest replies that were cut off before any call was whole.
    `compacted_at` is how many messages there were at the last compaction, and `maskable` are the indexes of the
    long results that a model still sees.
    `approved` is the last state that a person accepted, `permitted` a call that they did, and `denied` their refusal
    until the model has been told. `heard` is the `seq` of the last of their messages that it has had.
    """

    id: str
    role: str
    checkpoint: str = ""
    job: str = ""
    messages: list[ChatMessage] = field(default_factory=list)
    unanswered: dict[str, Call] = field(default_factory=dict)
    begun: set[str] = field(default_factory=set)
    failed_calls: int = 0
    last_reply: events.Message | None = None
    last_usage: events.Usage | None = None
    replies_without_calls: int = 0
    cut_replies: int = 0
    left_out: dict[str, LeftOut] = field(default_factory=dict)
    ended: events.TurnEnded | None = None
    compaction: events.Compacted = field(default_factory=events.Compacted)
    compacted_at: int = 0
    maskable: list[int] = field(default_factory=list)
    stale_steps: int = 0
    approved: str = ""
    permitted: str | None = None
    denied: tuple[events.ReviewRequest, str] | None = None
    heard: int = 0
    _steps_seen: set[int] = field(default_factory=set)
    _step: int = 0

    def apply(self, event: events.Event) -> None:
        match event:
            case events.TurnStarted():
                self.approved = self.approved if event.checkpoint == self.checkpoint else event.checkpoint
                self.checkpoint, self.ended, self.replies_without_calls = event.checkpoint, None, 0
                self.job, self.left_out, self.stale_steps, self._steps_seen = event.job, {}, 0, set()
                self.cut_replies = 0
            case events.Message():
                self._hear(event)
            case events.Usage() if event.request_bytes:
                self.last_usage = event
            case events.ToolCall():
                self.begun.add(event.call_id)
            case events.ToolResult() | events.FileRead() | events.CommandRun():
                self._take_answer(event)
            case events.Compacted():
                self.compaction, self.compacted_at = event, len(self.messages)
                self.maskable = [index for index in self.maskable if index >= event.masked_before]
            case events.Checkpoint():
                self.checkpoint = event.checkpoint
            case events.FilesLeftOut():
                self.left_out |= {each.path: each for each in event.files}
                for path in event.cleared:
                    self.left_out.pop(path, None)
            case events.FileEdit():
                self.left_out.pop(event.path, None)
            case events.TurnEnded():
                self.ended = event

    def take_decision(self, request: events.ReviewRequest, decision: events.ReviewDecision) -> None:
        if decision.decision == "deny":
            self.denied = request, decision.comment
        else:
            self.approved, self.permitted = request.checkpoint or self.approved, request.call_id

    def _take_answer(self, answer: events.Answer) -> None:
        self.permitted = None
        call = self.unanswered.pop(answer.call_id)
        self.failed_calls += answer.is_error
        if len(answer.output) > SHORT:
            self.maskable.append(len(self.messages))
        self.messages.append(ChatMessage("tool", answer.output, (), answer.call_id, answer.is_error))
        self._step = hash((self._step, call.name, call.arguments, _DURATION.sub("", answer.output), self.checkpoint))
        if not self.unanswered:
            self.stale_steps = self.stale_steps + 1 if self._step in self._steps_seen else 0
            self._steps_seen.add(self._step)
            self._step = 0

    def _hear(self, message: events.Message) -> None:
        self.messages.append(ChatMessage(message.speaker, message.text, message.calls, carried=message.carried))
        self.heard, self.denied = max(self.heard, message.relays), None
        if message.speaker == "assistant":
            self.last_reply, self.begun, self.failed_calls, self.permitted = message, set(), 0, None
            self.unanswered = {call.id: call for call in message.calls}
            self.replies_without_calls = 0 if message.calls else self.replies_without_calls + 1
            self.cut_replies = self.cut_replies + 1 if message.cut and len(message.calls) <= 1 else 0
