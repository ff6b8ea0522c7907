"""Retries a failed model call with backoff, and then falls back to the next model."""

import asyncio
import random
from collections.abc import Callable, Sequence

from resolve.core.errors import ContextFullError, ProviderError
from resolve.core.messages import ChatMessage, OnDelta, Reply, ToolSpec
from resolve.core.ports import Model

_MAX_BACKOFF_SECONDS = 30
_MAX_RETRY_AFTER_SECONDS = 600
_AFTER_A_REFUSAL = "It would decline the same conversation again. Use another model, with --model or --fallback-model."


class RetryingModel:
    """Calls the first of `models`, and retries as often as each error allows.

    Once a model has failed for good, or has declined to answer, the next one takes over for the rest of the turn.
    `notify` is told of each retry and each change of model. `on_refusal` gets each declined reply, which is billed too.
    """

    def __init__(
        self,
        models: Sequence[Model],
        notify: Callable[[str], None],
        on_refusal: Callable[[Reply], None] = lambda _: None,
    ) -> None:
        self._models, self._notify, self._on_refusal = list(models), notify, on_refusal

    @property
    def name(self) -> str:
        """Returns the name of the model that is in use."""
        return self._models[0].name

    @property
    def server(self) -> str:
        return self._models[0].server

    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply:
        while True:
            try:
                return self._unless_declined(await self._reply_with_retries(messages, tools, on_delta))
            except ProviderError as error:
                others = [model for model in self._models if model is not self._models[0]]
                if isinstance(error, ContextFullError) or not others:
                    raise
                self._models = others
                self._notify(f"{error.cause}. Going on with {self.name}.")

    def _unless_declined(self, reply: Reply) -> Reply:
        if reply.refusal:
            self._on_refusal(reply)
            raise ProviderError(f"{self.name} refused to answer: {reply.refusal}", _AFTER_A_REFUSAL)
        return reply

    async def _reply_with_retries(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta
    ) -> Reply:
        retries = 0
        while True:
            try:
                return await self._models[0].reply(messages, tools, on_delta)
            except ProviderError as error:
                if retries >= error.retries or error.retry_after > _MAX_RETRY_AFTER_SECONDS:
                    raise
                backoff = min(2**retries, _MAX_BACKOFF_SECONDS) * random.uniform(0.25, 0.5)
                pause = max(error.retry_after, backoff)
                self._notify(f"{error.cause}. Trying again in {pause:.1f} s.")
                await asyncio.sleep(pause)
                retries += 1
