"""Keeps a conversation cheap and inside the model's window: mask old output first, summarise only after that."""

from collections.abc import Awaitable, Callable, Sequence

from resolve.core.conversation import OPENING, Conversation
from resolve.core.events import Compacted
from resolve.core.messages import ChatMessage
from resolve.core.text import shorten

WHOLE_RESULTS = 10
BATCH_CHARACTERS = 100_000  # each masking spoils the provider's cache, so it waits for this much
_SUMMARISE = (
    "These are the earlier steps of your work on a coding task. In under 300 words, say what was learned, "
    "which files were changed and how, what failed, and what is left. Keep exact paths and names."
)


def routine(conversation: Conversation) -> Compacted | None:
    """Mask all but the last ten results, once the older ones are worth it."""
    last_step = _last_step(conversation)
    old = [index for index in conversation.maskable[:-WHOLE_RESULTS] if index < last_step]
    if sum(len(conversation.messages[index].content) for index in old) < BATCH_CHARACTERS:
        return None
    return conversation.compaction.model_copy(update={"masked_before": old[-1] + 1})


async def forced(
    conversation: Conversation,
    sent: Sequence[ChatMessage],
    ask: Callable[[list[ChatMessage]], Awaitable[str]],
    still_fits: bool = False,
) -> Compacted | None:
    """The next way to shrink a request. None when nothing is left to take.

    One that `still_fits` keeps its last step whole, and gets no summary that would free little.
    """
    state, messages, last_step = conversation.compaction, conversation.messages, _last_step(conversation)
    size = _size(sent)
    old = sum(len(messages[index].content) for index in conversation.maskable if index < last_step)
    if old > size // 5:
        return state.model_copy(update={"masked_before": last_step})
    if still_fits and _size(sent[OPENING + bool(state.summary) : len(sent) - len(messages) + last_step]) <= size // 5:
        return None
    if last_step > max(state.dropped_before, OPENING):
        dropped = messages[max(state.dropped_before, OPENING) : last_step]
        story = shorten("\n".join([state.summary, *map(_told, dropped)]), size // 3)
        summary = await ask([ChatMessage("system", _SUMMARISE), ChatMessage("user", story)])
        orders = [each.content for each in messages[OPENING:last_step] if each.role == "user"][-1:]
        text = "\n\n".join([f"Your earlier steps, in short:\n{shorten(summary, size // 10)}", *orders])
        return Compacted(masked_before=last_step, dropped_before=last_step, summary=text)
    if any(index >= last_step for index in conversation.maskable):
        return state.model_copy(update={"masked_before": len(messages)})
    return None


def _size(messages: Sequence[ChatMessage]) -> int:
    return sum(len(each.content) + sum(len(call.arguments) for call in each.calls) for each in messages)


def _last_step(conversation: Conversation) -> int:
    """Where the last reply stands. Cutting there parts no call from its result."""
    messages = conversation.messages
    return next((index for index in reversed(range(len(messages))) if messages[index].role == "assistant"), OPENING)


def _told(message: ChatMessage) -> str:
    calls = " ".join(f"{call.name} {shorten(call.arguments, 600)}" for call in message.calls)
    return f"{message.role}: {shorten(message.content, 600)} {calls}"
