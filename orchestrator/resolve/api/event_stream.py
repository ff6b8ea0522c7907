"""A run's events, as server-sent events. Each reader pulls from the store, so none can slow the run."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from resolve.core.errors import ResolveError
from resolve.runs.store import Runs

_BATCH = 200
# Readers share so many polls a second, or a crowd of them would take the processor from the runs that they wait for.
_POLLS = 40
_SHORTEST_PAUSE, _MAX_PAUSE = 0.1, 2
_PING_SECONDS = 15


class Streams:
    """Those of one event loop. All end when `closing` is set."""

    def __init__(self, runs: Runs, closing: threading.Event) -> None:
        self._runs, self._closing, self._pausing = runs, closing, 0

    async def follow(self, run_id: str, after: int) -> AsyncIterator[str]:
        """Ends when nothing more will come. It also ends if the store goes, and the reader reconnects."""
        yield "retry: 1000\n\n"
        spoke = time.monotonic()
        with suppress(ResolveError):
            while not self._closing.is_set():
                is_over, text, after = await asyncio.to_thread(_next, self._runs, run_id, after)
                if text or time.monotonic() - spoke > _PING_SECONDS:
                    yield text or ": waiting\n\n"
                    spoke = time.monotonic()
                elif is_over:
                    return
                else:
                    await self._pause()

    async def _pause(self) -> None:
        self._pausing += 1
        try:
            await asyncio.sleep(min(max(self._pausing / _POLLS, _SHORTEST_PAUSE), _MAX_PAUSE))
        finally:
            self._pausing -= 1


def _next(runs: Runs, run_id: str, after: int) -> tuple[bool, str, int]:
    is_over = not runs.cached_result(run_id).is_under_way  # asked first, so that the last events are not missed
    batch = runs.store.events(run_id, after, _BATCH)
    text = "".join(f"id: {event.seq}\ndata: {event.model_dump_json()}\n\n" for event in batch)
    return is_over, text, after + len(batch)
