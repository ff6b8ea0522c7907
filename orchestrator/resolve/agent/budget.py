"""One budget for all roles. When it runs out, the run stops between steps and can be resumed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from resolve.core.errors import OutOfBudget, ProviderError
from resolve.core.run import Run


class Budget:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._under_way = 0
        self._idle = asyncio.Event()

    @asynccontextmanager
    async def calling(self) -> AsyncIterator[None]:
        """Counts a call from its start, so that turns side by side cannot overspend together."""
        while reason := self._exhausted():
            if not self._under_way:
                raise OutOfBudget(*reason)
            await self._idle.wait()  # replies that are paid for are stored first
        self._under_way += 1
        self._idle.clear()
        try:
            yield
        finally:
            self._under_way -= 1
            if not self._under_way:
                self._idle.set()

    def _exhausted(self) -> tuple[str, str] | None:
        options, spend = self._run.options, self._run.spend
        if spend.model_calls + self._under_way >= options.max_steps:
            return f"{options.max_steps:,} model calls", "--max-steps"
        if options.max_tokens and spend.input_tokens + spend.output_tokens >= options.max_tokens:
            return f"{options.max_tokens:,} tokens", "--max-tokens"
        if options.max_cost and spend.has_unpriced_calls:
            raise ProviderError("The model server counts no tokens, so --max-cost cannot be kept", "Run without it.")
        if options.max_cost and (spend.cost_usd or 0) >= options.max_cost:
            return f"${options.max_cost:g}", "--max-cost"
        return None
