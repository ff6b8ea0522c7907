"""Gets a conversation's next reply from the model and records it, compacting the context when it is full."""

from collections.abc import Sequence
from functools import partial

from resolve.agent import context
from resolve.agent.budget import Budget
from resolve.agent.retrying import RetryingModel
from resolve.agent.tool_calls import is_truncated
from resolve.core import events
from resolve.core.conversation import Conversation
from resolve.core.errors import ContextFullError
from resolve.core.journal import TurnLog
from resolve.core.messages import Call, ChatMessage, Reply, ToolSpec
from resolve.core.ports import Model

_TOO_LONG_WARNING = (
    "Even compacted, the request seems longer than the window of {model}, {window:,} tokens. Give it a larger one."
)
_TRUNCATION_WARNING = (
    "{model} counted fewer tokens for a longer request, so its server may be dropping messages. "
    "Give it a larger window, and set `context_window` in its provider's table."
)


class ModelCaller:
    """Makes the model calls of one turn, within the budget and the model's context window.

    `unmasked_calls` holds the tool calls of the last reply as the model sent them, before secrets were masked.
    """

    def __init__(self, *, log: TurnLog, conversation: Conversation, models: Sequence[Model], budget: Budget) -> None:
        self._conversation = conversation
        self._record = partial(log.record, role=conversation.role, conversation=conversation.id)
        self._on_delta = partial(log.on_delta, conversation.id) if log.on_delta else None
        # A model that has declined this conversation would decline it again.
        willing = [model for model in models if model.name not in conversation.refusing_models] or models
        self._model = RetryingModel(willing, lambda text: self._record(events.Note(text=text)), self._count_refusal)
        self._budget = budget
        self._view = context.ContextView(conversation)
        self._warnings: set[str] = set()
        self.unmasked_calls: dict[str, Call] = {}

    async def call(self, tools: Sequence[ToolSpec]) -> None:
        """Records the model's next reply. Raises `ContextFullError` if no compaction makes the server accept it."""
        if compaction := context.mask_old_results(self._conversation):
            self._record(compaction)
        await self._fit_window(tools)
        while True:
            try:
                return await self._request_reply(tools)
            except ContextFullError:
                if not await self._compact():
                    raise

    async def _fit_window(self, tools: Sequence[ToolSpec]) -> None:
        """Compacts the context until the request is expected to fit.

        One that cannot be made to fit is still sent, because the estimate may be wrong and the server can refuse it.
        """
        recalled = (run.last_usage for run in reversed(self._conversation.recalled))
        last = self._conversation.last_usage or next(filter(None, recalled), None)
        if not last or not last.window or last.model != self._model.name:
            return
        while True:
            tokens = context.estimate_tokens(last, self._request_bytes(tools))
            if tokens <= context.token_budget(last.window):
                return
            still_fits = tokens < last.window
            if not await self._compact(still_fits=still_fits):
                if not still_fits:
                    self._warn_once(_TOO_LONG_WARNING.format(model=last.model, window=last.window))
                return

    async def _compact(self, *, still_fits: bool = False) -> bool:
        """Records one more compaction, and returns whether there was one to make."""
        sent = self._view.messages()
        compaction = await context.compact_further(self._conversation, sent, self._summarise, still_fits=still_fits)
        if compaction:
            self._record(compaction)
        return compaction is not None

    async def _request_reply(self, tools: Sequence[ToolSpec]) -> None:
        previous_usage, size = self._conversation.last_usage, self._request_bytes(tools)
        async with self._budget.calling():
            reply = await self._model.reply(self._view.messages(), tools, self._on_delta)
            self.unmasked_calls = {call.id: call for call in reply.calls}
            message = events.Message(
                speaker="assistant",
                text=reply.text,
                calls=reply.calls,
                reasoning=reply.reasoning,
                cut=reply.cut or (bool(reply.calls) and is_truncated(reply.calls[-1])),
                carried=reply.carried,
            )
            usage = self._usage_of(reply, size)
            self._record(message, usage)
        if reply.warning:
            self._record(events.Note(text=reply.warning, is_warning=True))
        if previous_usage and not usage.window and context.seems_truncated(previous_usage, usage):
            self._warn_once(_TRUNCATION_WARNING.format(model=usage.model))

    async def _summarise(self, messages: list[ChatMessage]) -> str:
        async with self._budget.calling():
            reply = await self._model.reply(messages, [])
            self._record(self._usage_of(reply))
        return reply.text

    def _count_refusal(self, reply: Reply) -> None:
        if reply.tokens.input_tokens:
            self._record(self._usage_of(reply))

    def _request_bytes(self, tools: Sequence[ToolSpec]) -> int:
        return self._view.size_in_bytes() + context.request_bytes(tools=tools)

    def _usage_of(self, reply: Reply, request_bytes: int = 0) -> events.Usage:
        return events.Usage(
            model=self._model.name,
            server=self._model.server,
            cost_usd=reply.cost_usd,
            request_bytes=request_bytes,
            window=reply.window,
            refused=bool(reply.refusal),
            **dict(reply.tokens),
        )

    def _warn_once(self, text: str) -> None:
        if text not in self._warnings:
            self._warnings.add(text)
            self._record(events.Note(text=text))
