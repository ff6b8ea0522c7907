"""Asks a model until it answers, or until asking again is no use."""

import asyncio
import itertools
import random
from collections.abc import Callable, Sequence

from resolve.core.errors import ContextFullError, ProviderError
from resolve.core.messages import ChatMessage, OnDelta, Reply, ToolSpec
from resolve.core.ports import Model

_MAX_PAUSE = 30
_MAX_ASKED_PAUSE = 600


class Retrying:
    """Once a model has failed for good, the next in `models` takes over for the rest of the turn."""

    def __init__(self, models: Sequence[Model], note: Callable[[str], None]) -> None:
        self._models, self._note = list(models), note

    @property
    def name(self) -> str:
        return self._models[0].name

    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply:
        while True:
            try:
                return await self._patiently(messages, tools, on_delta)
            except ProviderError as error:
                if isinstance(error, ContextFullError) or len(self._models) == 1:
                    raise
                del self._models[0]
                self._note(f"{error.cause}. Going on with {self.name}.")

    async def _patiently(self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta) -> Reply:
        failures = itertools.count()
        while True:
            try:
                return await self._models[0].reply(messages, tools, on_delta)
            except ProviderError as error:
                earlier = next(failures)
                if earlier >= error.retries or error.retry_after > _MAX_ASKED_PAUSE:
                    raise
                pause = max(error.retry_after, min(2**earlier, _MAX_PAUSE) * random.uniform(0.25, 0.5))
                self._note(f"{error.cause}. Trying again in {pause:.1f} s.")
                await asyncio.sleep(pause)
