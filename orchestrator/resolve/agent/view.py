"""What a model is sent: the one place where a conversation becomes a request."""

import json
from dataclasses import replace

from resolve.agent.room import request_bytes
from resolve.core.conversation import OPENING, SHORT, Conversation
from resolve.core.messages import Call, ChatMessage

_MASK = "[This output was removed to save space. If you need it, ask for a smaller part.]"


class View:
    """Only grows between compactions, so providers can cache it and a late step costs no more than an early one."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._compaction = conversation.compaction
        self._messages: list[ChatMessage] = []
        self._seen = self._size = 0

    def size(self) -> int:
        """In bytes."""
        self.messages()
        return self._size

    def messages(self) -> list[ChatMessage]:
        conversation = self._conversation
        assert not conversation.unanswered, "every call is paired with its result"
        if self._compaction is not conversation.compaction:
            self._compaction, self._messages, self._seen, self._size = conversation.compaction, [], 0, 0
        counted = len(self._messages)
        for index in range(self._seen, len(conversation.messages)):
            if index == OPENING and self._compaction.summary:
                self._messages.append(ChatMessage("user", self._compaction.summary))
            if not OPENING <= index < self._compaction.dropped_before:
                message = _acceptable(conversation.messages[index])
                if index < conversation.compacted_at and message.carried and message.carried.bound:
                    message = replace(message, carried=None)
                self._messages.append(_masked(message) if index < self._compaction.masked_before else message)
        self._seen, self._size = len(conversation.messages), self._size + request_bytes(self._messages[counted:])
        return self._messages


def _masked(message: ChatMessage) -> ChatMessage:
    return replace(message, content=_MASK) if message.role == "tool" and len(message.content) > SHORT else message


def _acceptable(message: ChatMessage) -> ChatMessage:
    """Servers refuse a history that holds an empty reply, a nameless call, or arguments that are no object."""
    if message.role != "assistant":
        return message
    if not message.calls:
        return replace(message, content=message.content.strip() or "(nothing)")
    return replace(message, calls=tuple(map(_acceptable_call, message.calls)))


def _acceptable_call(call: Call) -> Call:
    try:
        is_object = isinstance(value := json.loads(call.arguments), dict)
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()  # as a request will
    except (ValueError, RecursionError):
        is_object = False
    return Call(id=call.id, name=call.name or "unnamed", arguments=call.arguments if is_object else "{}")
