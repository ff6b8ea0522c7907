"""One role's conversation, folded from the events that name it."""

from dataclasses import dataclass, field

from resolve.core import events
from resolve.core.changes import LeftOut
from resolve.core.messages import Call, ChatMessage


@dataclass
class Conversation:
    """`ended` is set between turns. `checkpoint` is the last state of the files that it works on."""

    id: str
    role: str
    checkpoint: str = ""
    job: str = ""
    messages: list[ChatMessage] = field(default_factory=list)
    unanswered: dict[str, Call] = field(default_factory=dict)
    begun: set[str] = field(default_factory=set)
    failed_calls: int = 0
    last_reply: events.Message | None = None
    replies_without_calls: int = 0
    left_out: dict[str, LeftOut] = field(default_factory=dict)
    ended: events.TurnEnded | None = None

    def apply(self, event: events.Event) -> None:
        match event:
            case events.TurnStarted():
                self.checkpoint, self.ended, self.replies_without_calls = event.checkpoint, None, 0
                self.job, self.left_out = event.job, {}
            case events.Message():
                self._hear(event)
            case events.ToolCall():
                self.begun.add(event.call_id)
            case events.ToolResult() | events.FileRead() | events.CommandRun():
                del self.unanswered[event.call_id]
                self.failed_calls += event.is_error
                self.messages.append(ChatMessage("tool", event.output, (), event.call_id, event.is_error))
            case events.Checkpoint():
                self.checkpoint = event.checkpoint
            case events.FilesLeftOut():
                self.left_out |= {each.path: each for each in event.files}
            case events.TurnEnded():
                self.ended = event

    def _hear(self, message: events.Message) -> None:
        self.messages.append(ChatMessage(message.speaker, message.text, message.calls))
        if message.speaker == "assistant":
            self.last_reply, self.begun, self.failed_calls = message, set(), 0
            self.unanswered = {call.id: call for call in message.calls}
            self.replies_without_calls = 0 if message.calls else self.replies_without_calls + 1
