"""Finds out how many tokens a model takes, and remembers it for later runs."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import PositiveInt, RootModel

from resolve.adapters.models.prices import listed_window
from resolve.adapters.models.wire import WireModel
from resolve.config.paths import state_folder
from resolve.config.providers import Provider
from resolve.core.errors import ContextFullError, ProviderError
from resolve.core.messages import ChatMessage, OnDelta, Reply, ToolSpec
from resolve.core.ports import Model

_KEPT_SECONDS = 7 * 24 * 3600  # a server may be given a larger window, and no refusal would ever say so


class _Entries(RootModel[dict[str, tuple[PositiveInt, float]]]):
    """Each model's window, and when it was seen."""


@dataclass(frozen=True)
class WindowFile:
    """The windows of one server's models. It is a cache: one that cannot be read or written is passed over."""

    path: Path

    def recall(self, model: str) -> int | None:
        entry = self._entries().get(model)
        return entry[0] if entry else None

    def remember(self, windows: Mapping[str, int | None]) -> None:
        if fresh := {model: (window, time.time()) for model, window in windows.items() if window}:
            part = self.path.with_suffix(f".{os.getpid()}")
            with suppress(OSError):
                self.path.parent.mkdir(parents=True, exist_ok=True)
                part.write_text(_Entries(self._entries() | fresh).model_dump_json(), encoding="utf-8")
                part.replace(self.path)

    def _entries(self) -> dict[str, tuple[int, float]]:
        try:
            entries = _Entries.model_validate_json(self.path.read_bytes()).root
        except (OSError, ValueError):
            return {}
        return {model: entry for model, entry in entries.items() if time.time() - entry[1] < _KEPT_SECONDS}


class Windowed:
    """Puts the window on each reply. `find` waits for the first, since a first request has nothing to compact."""

    def __init__(self, model: Model, find: Callable[[], Awaitable[int | None]], file: WindowFile) -> None:
        self.name = model.name
        self._model, self._find, self._file = model, find, file
        self._window: int | None = None
        self._has_looked = False

    async def reply(
        self, messages: Sequence[ChatMessage], tools: Sequence[ToolSpec], on_delta: OnDelta = None
    ) -> Reply:
        try:
            reply = await self._model.reply(messages, tools, on_delta)
        except ContextFullError as error:
            self._lower_to(error.window)
            self._file.remember({self.name.partition("/")[2]: error.window})
            raise
        if not self._has_looked:
            self._has_looked = True
            self._lower_to(await self._find())
        return replace(reply, window=self._window)

    async def close(self) -> None:
        await self._model.close()

    def _lower_to(self, window: int | None) -> None:
        self._window = min(filter(None, [self._window, window]), default=None)


_PATIENCE = 3  # seconds; a reply that is paid for waits meanwhile


def window_file(provider: Provider) -> WindowFile:
    return WindowFile(state_folder() / "models" / f"windows-{provider.url_digest}.json")


async def find_window(provider: Provider, server: WireModel) -> int | None:
    """The user's word, the server's, what an earlier listing or refusal said, or the vendor's."""
    model = server.name.partition("/")[2]
    window = provider.context_window
    if not window and (provider.is_chosen or not provider.vendor):
        window = await _ask(server, provider.is_ollama)
    window = window or window_file(provider).recall(model)
    if not window and provider.vendor:
        window = await asyncio.to_thread(listed_window, provider.vendor, model)
    return window


async def _ask(server: WireModel, is_ollama: bool) -> int | None:
    """Twice, because llama.cpp often drops a connection that has just streamed."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE):
            for _ in range(2):
                with suppress(ProviderError):
                    return await (server.loaded_window() if is_ollama else server.offered_window())
    return None
