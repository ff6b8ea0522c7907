"""Starts sandboxes in such a way that cancelling the caller cannot leave a container behind."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from resolve.core.errors import ResolveError
from resolve.core.ports import Sandbox, Sandboxes


class _Closable(Protocol):
    async def close(self) -> None: ...


T = TypeVar("T", bound=_Closable)


class ShieldedStart(Generic[T]):
    """Holds a sandbox, or something that owns one, which starts when it is first needed.

    The engine finishes creating a container even if nobody waits for it any more. So a start is never cancelled:
    `close` waits for it, and then closes what it made. After `close`, the next use starts a new one.
    """

    def __init__(self, start: Callable[[], Awaitable[T]]) -> None:
        self._start = start
        self._starting: asyncio.Future[T] | None = None

    @property
    def has_begun(self) -> bool:
        return self._starting is not None

    def begin(self) -> "asyncio.Future[T]":
        """Begins the start in the background, unless it has begun already."""
        if self._starting is None:
            self._starting = asyncio.ensure_future(self._start())
        return self._starting

    async def get(self) -> T:
        """Returns what was started. If the start failed, this raises its error until `close` is called."""
        return await asyncio.shield(self.begin())

    async def close(self) -> None:
        starting = self._starting
        if starting is None:
            return
        await asyncio.wait([starting])
        if not starting.cancelled() and starting.exception() is None:
            await starting.result().close()
        self._starting = None


@asynccontextmanager
async def scratch_sandbox(
    sandboxes: Sandboxes, image: str, folder: Path, *, owner: str, role: str, writable: bool
) -> AsyncIterator[Sandbox]:
    """Yields a new sandbox around `folder`, and closes it however the block ends.

    Its container is labelled with `owner` and `role`. If it cannot be removed now, `resolve clean` removes it later.
    """
    sandbox = ShieldedStart(lambda: sandboxes.start(image, folder, owner, role, writable=writable))
    try:
        yield await sandbox.get()
    finally:
        with suppress(ResolveError, OSError):
            await sandbox.close()
