"""Sends a run's events as server-sent events."""

import threading
import time
from collections.abc import AsyncIterator
from contextlib import suppress

from resolve.core.errors import ResolveError
from resolve.runs.follow import EventPoller

_PING_SECONDS = 15


async def stream_events(poller: EventPoller, run_id: str, after: int, closing: threading.Event) -> AsyncIterator[str]:
    """Yields the stream's text until the run stops or `closing` is set.

    It also ends if the store fails, and the client then reconnects.
    """
    yield "retry: 1000\n\n"
    last_sent = time.monotonic()
    with suppress(ResolveError):
        async for batch in poller.follow(run_id, after):
            if batch or time.monotonic() - last_sent > _PING_SECONDS:
                text = "".join(f"id: {event.seq}\ndata: {event.model_dump_json()}\n\n" for event in batch)
                yield text or ": waiting\n\n"
                last_sent = time.monotonic()
            if closing.is_set():
                return
