"""Puts a cost on a model's replies, from the user's prices or from those that genai-prices lists."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from resolve.config.profiles import priced_like
from resolve.core.config_tables import Price
from resolve.core.messages import ChatMessage, OnDelta, Reply, Tokens, ToolSpec
from resolve.core.ports import Model

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation

Pricing = Callable[[Tokens], float | None]
# Loading prices holds the interpreter's lock, so the first request gets this long to go out before that starts.
_HEAD_START_SECONDS = 0.2


class UserPricedModel:
    """Puts the user's price on each reply whose tokens the server counted."""

    def __init__(self, model: Model, price: Price) -> None:
        self.name, self.server = model.name, model.server
        self._model, self._price = model, price

    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply:
        reply = await self._model.reply(messages, tools, on_delta)
        return replace(reply, cost_usd=self._price.of(reply.tokens)) if reply.tokens.input_tokens else reply

    async def close(self) -> None:
        await self._model.close()


class ListPricedModel:
    """Puts a cost on each reply that has none. `find` may be slow: it runs once, while the first reply is awaited."""

    def __init__(self, model: Model, find: Callable[[], Pricing | None]) -> None:
        self.name, self.server = model.name, model.server
        self._model, self._find = model, find
        self._pricing: asyncio.Task[Pricing | None] | None = None

    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply:
        self._pricing = self._pricing or asyncio.create_task(self._find_later())
        reply = await self._model.reply(messages, tools, on_delta)
        if not reply.tokens.input_tokens or reply.cost_usd is not None:
            return reply
        pricing = await asyncio.shield(self._pricing)
        return replace(reply, cost_usd=pricing(reply.tokens)) if pricing else reply

    async def close(self) -> None:
        if self._pricing:
            self._pricing.cancel()
        await self._model.close()

    async def _find_later(self) -> Pricing | None:
        await asyncio.sleep(_HEAD_START_SECONDS)
        return await asyncio.to_thread(self._find)


@cache
def _look_up(vendor: str, model: str) -> "PriceCalculation | None":
    """Finds a model in the data that genai-prices bundles. The first call takes about half a second."""
    from genai_prices import Usage, calc_price

    for name in dict.fromkeys([model, priced_like(model)]):
        with suppress(LookupError):
            return calc_price(Usage(input_tokens=1000, output_tokens=1000), name, provider_id=vendor)
    return None


def listed_window(vendor: str, model: str) -> int | None:
    """Returns the model's context window in tokens, if it is listed."""
    found = _look_up(vendor, model)
    return found.model.context_window if found else None


def listed_pricing(vendor: str, model: str) -> Pricing | None:
    """Returns a function that prices a call's tokens, if the model has a listed price."""
    from genai_prices import Usage

    found = _look_up(vendor, model)
    if not found:
        return None

    def pricing(tokens: Tokens) -> float | None:
        try:
            usage = Usage(
                input_tokens=tokens.input_tokens,
                cache_read_tokens=tokens.cached_tokens,
                cache_write_tokens=tokens.cache_write_tokens,
                output_tokens=tokens.output_tokens,
            )
            return float(found.model.calc_price(usage, found.provider).total_price)
        except ValueError:  # the server's counts contradict each other
            return None

    return pricing if found.total_price else None
