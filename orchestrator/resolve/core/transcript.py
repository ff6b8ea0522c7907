"""Messages as JSON, in the Chat Completions shape that transcripts share with that API."""

from typing import Any

from resolve.core.messages import Call, ChatMessage


def as_chat_json(message: ChatMessage) -> dict[str, Any]:
    shown: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.calls:
        shown["tool_calls"] = [_call(call) for call in message.calls]
    if message.call_id:
        shown["tool_call_id"] = message.call_id
    return shown


def _call(call: Call) -> dict[str, Any]:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
