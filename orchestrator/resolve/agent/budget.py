"""Enforces the limits on model calls, tokens and cost."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from resolve.core.errors import OutOfBudget, ProviderError
from resolve.core.options import Options
from resolve.core.result import Spend
from resolve.core.text import pluralize


class Budget:
    """The one budget that all roles share. When it runs out, the run stops between steps and can be resumed.

    `require_quota` raises `OutOfBudget` if a budget that is shared with other runs has run out.
    """

    def __init__(
        self, limits: Options, read_spend: Callable[[], Spend], require_quota: Callable[[], None] = lambda: None
    ) -> None:
        self._require_quota = require_quota
        self._limits = limits
        self._read_spend = read_spend
        self._calls_in_flight = 0
        self._idle = asyncio.Event()

    @asynccontextmanager
    async def calling(self) -> AsyncIterator[None]:
        """Wraps one model call, or raises `OutOfBudget`.

        A call counts from its start, so that parallel turns cannot overspend together.
        """
        while limit := self._reached_limit():
            if not self._calls_in_flight:
                raise limit
            await self._idle.wait()  # Replies that are already paid for are stored first.
        self._calls_in_flight += 1
        self._idle.clear()
        try:
            yield
        finally:
            self._calls_in_flight -= 1
            if not self._calls_in_flight:
                self._idle.set()

    def _reached_limit(self) -> OutOfBudget | None:
        """Returns the error for a limit that has been reached, if any."""
        limits, spend = self._limits, self._read_spend()
        if spend.model_calls + self._calls_in_flight >= limits.max_steps:
            return OutOfBudget.of_flag(pluralize(limits.max_steps, "model call"), "--max-steps")
        if limits.max_tokens and spend.input_tokens + spend.output_tokens >= limits.max_tokens:
            return OutOfBudget.of_flag(f"{limits.max_tokens:,} tokens", "--max-tokens")
        if limits.max_cost and spend.has_unpriced_calls:
            raise ProviderError(
                "The model server counts no tokens, so --max-cost cannot be enforced", "Run without it."
            )
        if limits.max_cost and (spend.cost_usd or 0) >= limits.max_cost:
            return OutOfBudget.of_flag(f"${limits.max_cost:g}", "--max-cost")
        try:
            self._require_quota()
        except OutOfBudget as error:
            return error
        return None
