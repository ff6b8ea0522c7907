"""What a model is sent: the one place where a conversation becomes a request."""

import json
from dataclasses import replace

from resolve.core.conversation import Conversation
from resolve.core.messages import Call, ChatMessage


class View:
    """Grows with its conversation, so that a late step costs no more than an early one."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._messages: list[ChatMessage] = []

    def messages(self) -> list[ChatMessage]:
        assert not self._conversation.unanswered, "every call is paired with its result"
        self._messages += map(_acceptable, self._conversation.messages[len(self._messages) :])
        return self._messages


def _acceptable(message: ChatMessage) -> ChatMessage:
    """Servers refuse a history that holds an empty reply, a nameless call, or arguments that are no object."""
    if message.role != "assistant":
        return message
    if not message.calls:
        return replace(message, content=message.content.strip() or "(nothing)")
    return replace(message, calls=tuple(map(_acceptable_call, message.calls)))


def _acceptable_call(call: Call) -> Call:
    try:
        is_object = isinstance(json.loads(call.arguments), dict)
    except (ValueError, RecursionError):
        is_object = False
    return Call(id=call.id, name=call.name or "unnamed", arguments=call.arguments if is_object else "{}")
