"""Gets a conversation's next reply, through a provider's bad moments and a full window, and stores it."""

from collections.abc import Callable, Sequence

from resolve.agent import compaction
from resolve.agent.budget import Budget
from resolve.agent.retrying import Retrying
from resolve.agent.view import View
from resolve.core import events
from resolve.core.conversation import Conversation
from resolve.core.errors import ContextFullError
from resolve.core.messages import ChatMessage, Reply, ToolSpec
from resolve.core.ports import Model


class Asker:
    def __init__(
        self, conversation: Conversation, models: Sequence[Model], budget: Budget, record: Callable[..., None]
    ) -> None:
        self._conversation, self._budget, self._record = conversation, budget, record
        self._model = Retrying(models, lambda text: record(events.Note(text=text)))
        self._view = View(conversation)

    async def ask(self, tools: Sequence[ToolSpec]) -> None:
        if masking := compaction.routine(self._conversation):
            self._record(masking)
        while True:
            try:
                return await self._ask(tools)
            except ContextFullError:
                smaller = await compaction.forced(self._conversation, self._view.messages(), self._summarise)
                if not smaller:
                    raise
                self._record(smaller)

    async def _ask(self, tools: Sequence[ToolSpec]) -> None:
        async with self._budget.calling():
            reply = await self._model.reply(self._view.messages(), tools)
            said = events.Message(
                speaker="assistant",
                text=reply.text,
                calls=reply.calls,
                reasoning=reply.reasoning,
                cut=reply.cut,
                carried=reply.carried,
            )
            self._record(said, self._usage(reply))

    async def _summarise(self, messages: list[ChatMessage]) -> str:
        async with self._budget.calling():
            reply = await self._model.reply(messages, [])
            self._record(self._usage(reply))
        return reply.text

    def _usage(self, reply: Reply) -> events.Usage:
        return events.Usage(model=self._model.name, cost_usd=reply.cost_usd, **dict(reply.tokens))
