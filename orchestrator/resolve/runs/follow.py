"""Follows a run's events by polling the store, so it works whichever process executes the run, and never slows it."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass

from resolve.core.events import Event
from resolve.core.result import Result
from resolve.runs.store import Runs

MIN_POLL_SECONDS = 0.1
_MAX_POLL_SECONDS = 2
_POLLS_PER_SECOND = 40
_MAX_BATCH = 200


def shared_poll_interval(pollers: int, polls_per_second: int, max_seconds: float) -> float:
    """Returns how long each poller waits. They share one rate, or a crowd would take the processor from the runs."""
    return min(max(pollers / polls_per_second, MIN_POLL_SECONDS), max_seconds)


def read_new_events(runs: Runs, run_id: str, after: int, limit: int | None = None) -> tuple[list[Event], Result]:
    """Returns the events after the `seq` `after`, and the result as it stood just before they were read.

    So if that result is no longer under way, no event has been missed.
    """
    result = runs.cached_result(run_id)
    return runs.store.events(run_id, after, limit), result


@dataclass
class EventPoller:
    """Follows any number of runs from one event loop."""

    runs: Runs
    _waiting: int = 0

    async def follow(self, run_id: str, after: int) -> AsyncIterator[list[Event]]:
        """Yields the events after the `seq` `after` in batches, until the run is neither queued nor running.

        A poll that finds nothing yields an empty batch, which gives the caller a chance to stop.
        """
        while True:
            batch, result = await asyncio.to_thread(read_new_events, self.runs, run_id, after, _MAX_BATCH)
            if not batch and not result.is_under_way:
                return
            yield batch
            after += len(batch)
            if not batch:
                await self._wait()

    async def _wait(self) -> None:
        self._waiting += 1
        try:
            await asyncio.sleep(shared_poll_interval(self._waiting, _POLLS_PER_SECOND, _MAX_POLL_SECONDS))
        finally:
            self._waiting -= 1
