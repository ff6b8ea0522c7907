"""What a run needs of the server that carries it out."""

from collections.abc import AsyncGenerator
from typing import Protocol

from resolve.core import events
from resolve.core.ports import Progress


class Server(Protocol):
    """Each call tries again for a while, and tells `progress`. A refusal is a `UsageError`."""

    url: str
    progress: Progress

    async def submit(self, body: bytes, key: str) -> str:
        """Gives the run's id."""

    def events(self, run_id: str) -> AsyncGenerator[events.Event, None]:
        """From the first, with no gap. It ends only by raising."""

    async def patch(self, run_id: str) -> bytes: ...

    async def cancel(self, run_id: str) -> None: ...

    def hurry(self) -> None:
        """From now on, nothing is tried twice."""

    async def close(self) -> None: ...
