"""Finds out the size of a model's context window, and remembers it for later runs."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pydantic import PositiveInt, RootModel

from resolve.adapters.models.prices import listed_window
from resolve.adapters.models.wire import WireModel
from resolve.config.paths import state_folder
from resolve.config.providers import Provider
from resolve.core.errors import ContextFullError, ProviderError
from resolve.core.messages import ChatMessage, OnDelta, Reply, ToolSpec
from resolve.core.ports import Model
from resolve.filesystem import atomic_write

_MAX_CACHE_SECONDS = 7 * 24 * 3600  # A server may be given a larger window, and no refusal would ever say so.
_MAX_ASK_SECONDS = 3  # A reply that has been paid for waits meanwhile.


class _CacheFile(RootModel[dict[str, tuple[PositiveInt, float]]]):
    """Each model's window, and the time when it was seen."""


@dataclass(frozen=True)
class WindowCache:
    """The windows of one server's models, in a file. A file that cannot be read or written is ignored."""

    path: Path

    @classmethod
    def of(cls, provider: Provider) -> Self:
        return cls(state_folder() / "models" / f"windows-{provider.url_digest}.json")

    def get(self, model: str) -> int | None:
        window, _ = self._read().get(model, (None, 0))
        return window

    def update(self, windows: Mapping[str, int | None]) -> None:
        known = {model: (window, time.time()) for model, window in windows.items() if window}
        if known:
            with suppress(OSError):
                self.path.parent.mkdir(parents=True, exist_ok=True)
                atomic_write(self.path, _CacheFile(self._read() | known).model_dump_json().encode())

    def _read(self) -> dict[str, tuple[int, float]]:
        try:
            entries = _CacheFile.model_validate_json(self.path.read_bytes()).root
        except (OSError, ValueError):
            return {}
        oldest = time.time() - _MAX_CACHE_SECONDS
        return {model: (window, seen) for model, (window, seen) in entries.items() if seen > oldest}


class WindowedModel:
    """Wraps a model so that each reply says how large its context window is. `server` is the unwrapped model.

    The window is looked up only after the first reply, since a first request has nothing to compact.
    """

    def __init__(self, model: Model, server: WireModel, provider: Provider) -> None:
        self.name, self.server = model.name, model.server
        self._model = model
        self._server = server
        self._provider = provider
        self._bare_name = model.name.partition("/")[2]
        self._cache = WindowCache.of(provider)
        self._window: int | None = None
        self._has_looked_up = False

    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply:
        try:
            reply = await self._model.reply(messages, tools, on_delta)
        except ContextFullError as error:
            self._lower_to(error.window)
            self._cache.update({self._bare_name: error.window})
            raise
        if not self._has_looked_up:
            self._has_looked_up = True
            self._lower_to(await self._look_up())
        return replace(reply, window=self._window)

    async def close(self) -> None:
        await self._model.close()

    def _lower_to(self, window: int | None) -> None:
        self._window = min(filter(None, [self._window, window]), default=None)

    async def _look_up(self) -> int | None:
        """Returns the window by the first source that knows: the user, the server, the cache, or the vendor's data."""
        provider = self._provider
        window = provider.context_window
        if not window and (provider.is_chosen or not provider.vendor):
            window = await self._ask_server()
        window = window or self._cache.get(self._bare_name)
        if not window and provider.vendor:
            window = await asyncio.to_thread(listed_window, provider.vendor, self._bare_name)
        return window

    async def _ask_server(self) -> int | None:
        server = self._server
        ask = server.loaded_window if self._provider.profile.lists_loaded_models else server.offered_window
        with suppress(TimeoutError):
            async with asyncio.timeout(_MAX_ASK_SECONDS):
                for _ in range(2):  # llama.cpp often drops a connection that has just streamed.
                    with suppress(ProviderError):
                        return await ask()
        return None
