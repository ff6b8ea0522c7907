"""Gets a conversation's next reply, through a provider's bad moments and a full window, and stores it."""

from collections.abc import Callable, Sequence

from resolve.agent import compaction, room
from resolve.agent.budget import Budget
from resolve.agent.calls import breaks_off
from resolve.agent.retrying import Retrying
from resolve.agent.view import View
from resolve.core import events
from resolve.core.conversation import Conversation
from resolve.core.errors import ContextFullError
from resolve.core.messages import Call, ChatMessage, OnDelta, Reply, ToolSpec
from resolve.core.ports import Model

_OVER = "Even compacted, the request seems longer than the window of {model}, {window:,} tokens. Give it a larger one."
_CUT = (
    "{model} counted fewer tokens for a longer request, so its server may be dropping messages. "
    "Give it a larger window, and set `context_window` in its provider's table."
)


class Asker:
    def __init__(
        self,
        conversation: Conversation,
        models: Sequence[Model],
        budget: Budget,
        record: Callable[..., None],
        on_delta: OnDelta = None,
    ) -> None:
        self._conversation, self._budget, self._record = conversation, budget, record
        self._model = Retrying(models, lambda text: record(events.Note(text=text)))
        self._view, self._hear = View(conversation), on_delta
        self._warned: set[str] = set()
        self.unmasked_calls: dict[str, Call] = {}  # Those of the last reply, as the model sent them.

    async def ask(self, tools: Sequence[ToolSpec]) -> None:
        if masking := compaction.routine(self._conversation):
            self._record(masking)
        await self._make_room(tools)
        while True:
            try:
                return await self._ask(tools)
            except ContextFullError:
                smaller = await compaction.forced(self._conversation, self._view.messages(), self._summarise)
                if not smaller:
                    raise
                self._record(smaller)

    async def _make_room(self, tools: Sequence[ToolSpec]) -> None:
        """What cannot be made to fit is sent all the same: the estimate may be wrong, and the server can refuse."""
        last = self._conversation.last_usage
        if not last or not last.window or last.model != self._model.name:
            return
        while (tokens := room.expected_tokens(last, self._size(tools))) > room.room_in(last.window):
            fits = tokens < last.window
            smaller = await compaction.forced(self._conversation, self._view.messages(), self._summarise, fits)
            if not smaller:
                if not fits:
                    self._warn(_OVER.format(model=last.model, window=last.window))
                return
            self._record(smaller)

    def _size(self, tools: Sequence[ToolSpec]) -> int:
        return self._view.size() + room.request_bytes(tools=tools)

    def _warn(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self._record(events.Note(text=text))

    async def _ask(self, tools: Sequence[ToolSpec]) -> None:
        before, size = self._conversation.last_usage, self._size(tools)
        async with self._budget.calling():
            reply = await self._model.reply(self._view.messages(), tools, self._hear)
            self.unmasked_calls = {call.id: call for call in reply.calls}
            said = events.Message(
                speaker="assistant",
                text=reply.text,
                calls=reply.calls,
                reasoning=reply.reasoning,
                cut=reply.cut or any(map(breaks_off, reply.calls[-1:])),
                carried=reply.carried,
            )
            self._record(said, usage := self._usage(reply, size))
        if before and not usage.window and room.seems_cut(before, usage):
            self._warn(_CUT.format(model=usage.model))

    async def _summarise(self, messages: list[ChatMessage]) -> str:
        async with self._budget.calling():
            reply = await self._model.reply(messages, [])
            self._record(self._usage(reply))
        return reply.text

    def _usage(self, reply: Reply, size: int = 0) -> events.Usage:
        return events.Usage(
            model=self._model.name,
            cost_usd=reply.cost_usd,
            request_bytes=size,
            window=reply.window,
            **dict(reply.tokens),
        )
