"""Folds the events of one role's conversation into its current state."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from resolve.core import events
from resolve.core.changes import LeftOut
from resolve.core.messages import Call, ChatMessage, Picture

OPENING = 2  # The number of messages that a model always sees: the prompt and the first brief.
_MAX_SHORT_RESULT_CHARACTERS = 200  # A result up to this long is never worth masking.
_MASKED_OUTPUT = "[This output was removed to save space. If you need it, ask for a smaller part.]"
_DURATION = re.compile(r"(?<!\d)\d+\.\d+ ?m?s\b")


def is_maskable(message: ChatMessage) -> bool:
    """Tells whether the message is a tool's result that is large enough for a compaction to remove."""
    return message.role == "tool" and (len(message.content) > _MAX_SHORT_RESULT_CHARACTERS or bool(message.pictures))


def without_output(result: ChatMessage) -> ChatMessage:
    return replace(result, content=_MASKED_OUTPUT, pictures=())


@dataclass(frozen=True)
class Recalled:
    """An earlier run of a session, as the solver of a later one is sent it: its `messages`, or else its `summary`.

    If another model wrote the messages, they are sent `as_transcript`, in one message of text.
    """

    run_id: str
    summary: str
    messages: tuple[ChatMessage, ...] = ()
    last_usage: events.Usage | None = None
    as_transcript: bool = False

    @cached_property
    def long_results(self) -> list[ChatMessage]:
        return [message for message in self.messages if is_maskable(message)]

    @cached_property
    def pictures(self) -> list[Picture]:
        return [picture for message in self.messages for picture in message.pictures]

    def with_results_masked(self) -> "Recalled":
        """Returns the run without its long results, and without its pictures."""
        messages = (without_output(each) if is_maskable(each) else replace(each, pictures=()) for each in self.messages)
        return replace(self, messages=tuple(messages))


@dataclass
class Conversation:
    """The state of one conversation. `ended` is set between turns, and `checkpoint` holds its latest files.

    `repeated_steps` counts the latest steps whose calls, results and files all equal those of an earlier step of this
    turn. `truncated_replies` counts the latest replies that were cut off before any call was complete.
    `compacted_at` is the number of messages at the last compaction, and `maskable` holds the indexes of the large
    results that the model still sees.
    `approved` is the last checkpoint that the user accepted, and `permitted` is a call that they allowed. `denied`
    holds a request that they refused, with their comment, until the model has been told. `last_relayed` is the `seq` of
    the last user message that the model has been given.
    `recalled` holds the session's earlier runs. It comes from their logs, so it is set before a turn and not folded.
    """

    id: str
    role: str
    checkpoint: str = ""
    job: str = ""
    messages: list[ChatMessage] = field(default_factory=list)
    unanswered: dict[str, Call] = field(default_factory=dict)
    started_calls: set[str] = field(default_factory=set)
    failed_calls: int = 0
    last_reply: events.Message | None = None
    last_usage: events.Usage | None = None
    refusing_models: set[str] = field(default_factory=set)
    replies_without_calls: int = 0
    truncated_replies: int = 0
    left_out: dict[str, LeftOut] = field(default_factory=dict)
    ended: events.TurnEnded | None = None
    compaction: events.Compacted = field(default_factory=events.Compacted)
    compacted_at: int = 0
    maskable: list[int] = field(default_factory=list)
    repeated_steps: int = 0
    approved: str = ""
    permitted: str | None = None
    denied: tuple[events.ReviewRequest, str] | None = None
    last_relayed: int = 0
    recalled: Sequence[Recalled] = ()
    _seen_step_hashes: set[int] = field(default_factory=set)
    _step_hash: int = 0

    def apply(self, event: events.Event) -> None:
        match event:
            case events.TurnStarted():
                self._start_turn(event)
            case events.Message():
                self._add_message(event)
            case events.Usage(refused=True):
                self.refusing_models.add(event.model)
            case events.Usage() if event.request_bytes:
                self.last_usage = event
            case events.ToolCall():
                self.started_calls.add(event.call_id)
            case events.ToolResult() | events.FileRead() | events.CommandRun():
                self._add_answer(event)
            case events.Compacted():
                self.compaction, self.compacted_at = event, len(self.messages)
                self.maskable = [index for index in self.maskable if index >= event.masked_before]
            case events.Checkpoint():
                self.checkpoint = event.checkpoint
            case events.FilesLeftOut():
                self._update_left_out(event)
            case events.FileEdit():
                self.left_out.pop(event.path, None)
            case events.TurnEnded():
                self.ended = event

    def apply_decision(self, request: events.ReviewRequest, decision: events.ReviewDecision) -> None:
        if decision.decision == "deny":
            self.denied = request, decision.comment
        else:
            self.approved = request.checkpoint or self.approved
            self.permitted = request.call_id

    def _update_left_out(self, event: events.FilesLeftOut) -> None:
        self.left_out |= {file.path: file for file in event.files}
        for path in event.cleared:
            self.left_out.pop(path, None)

    def _start_turn(self, start: events.TurnStarted) -> None:
        if start.checkpoint != self.checkpoint:
            self.approved = start.checkpoint
        self.checkpoint = start.checkpoint
        self.job = start.job
        self.ended = None
        self.left_out = {}
        self.replies_without_calls = self.truncated_replies = self.repeated_steps = 0
        self._seen_step_hashes = set()

    def _add_answer(self, answer: events.Answer) -> None:
        self.permitted = None
        call = self.unanswered.pop(answer.call_id)
        if answer.is_error:
            self.failed_calls += 1
        result = ChatMessage("tool", answer.output, (), answer.call_id, answer.is_error, pictures=answer.pictures)
        if is_maskable(result):
            self.maskable.append(len(self.messages))
        self.messages.append(result)
        output = _DURATION.sub("", answer.output)  # Timings differ even when a step is repeated exactly.
        self._step_hash = hash((self._step_hash, call.name, call.arguments, output, self.checkpoint))
        if not self.unanswered:
            self.repeated_steps = self.repeated_steps + 1 if self._step_hash in self._seen_step_hashes else 0
            self._seen_step_hashes.add(self._step_hash)
            self._step_hash = 0

    def _add_message(self, message: events.Message) -> None:
        self.messages.append(
            ChatMessage(
                message.speaker, message.text, message.calls, carried=message.carried, pictures=message.pictures
            )
        )
        self.last_relayed = max(self.last_relayed, message.relays)
        self.denied = None
        if message.speaker == "assistant":
            self.last_reply = message
            self.started_calls = set()
            self.failed_calls = 0
            self.permitted = None
            self.unanswered = {call.id: call for call in message.calls}
            self.replies_without_calls = 0 if message.calls else self.replies_without_calls + 1
            self.truncated_replies = self.truncated_replies + 1 if message.cut and len(message.calls) <= 1 else 0
