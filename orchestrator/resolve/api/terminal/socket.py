"""The socket `/v1/workspaces/{name}/terminal`: keys and sizes come in, and an emulator's frames go out."""

import asyncio
import logging
from contextlib import ExitStack, suppress
from typing import Annotated, Any

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from resolve.api.auth import SUBPROTOCOL
from resolve.api.terminal.emulator import TERM, Emulator
from resolve.api.workspace_access import find_workspace
from resolve.core import events
from resolve.core.errors import ResolveError
from resolve.core.ports import Terminal
from resolve.core.result import Result
from resolve.core.text import fix_surrogates
from resolve.runs.executor import LocalExecutor
from resolve.runs.start import resume_run
from resolve.runs.submissions import Submissions
from resolve.sessions.locks import sending
from resolve.sessions.named import NamedWorkspaces
from resolve.sessions.terminal import TASK, attend

_LARGEST = 500
_FRAME_SECONDS = 0.02
_FLOOD_ROWS, _FLOOD_SECONDS = 100, 0.4  # nobody reads that fast, and drawing it all would hold up the program
_PIECE_BYTES = 1 << 13
_MAX_WAITING = 1000
_Cells = Annotated[int, Field(ge=2, le=_LARGEST)]


class _Input(BaseModel):
    model_config = ConfigDict(extra="forbid")

    keys: str = Field("", max_length=1 << 20)
    size: tuple[_Cells, _Cells] | None = None


def terminal_routes(submissions: Submissions) -> APIRouter:
    router = APIRouter()

    @router.websocket("/v1/workspaces/{name}/terminal")
    async def open_terminal(
        socket: WebSocket,
        name: str,
        columns: Annotated[int, Query(ge=2, le=_LARGEST)] = 80,
        rows: Annotated[int, Query(ge=2, le=_LARGEST)] = 24,
    ) -> None:
        await socket.accept(SUBPROTOCOL if SUBPROTOCOL in socket.scope["subprotocols"] else None)
        page, stack = _Page(socket, (columns, rows)), ExitStack()
        try:
            try:
                result = await page.sit_at(await asyncio.to_thread(_begin, stack, submissions, name))
            finally:
                await asyncio.to_thread(stack.close)
            await page.send({"ended": result.model_dump(mode="json", include={"files", "left_out"})})
        except ResolveError as error:
            await page.send({"error": fix_surrogates(str(error))})
        with suppress(WebSocketDisconnect, RuntimeError):
            await socket.close()

    return router


def _begin(stack: ExitStack, submissions: Submissions, name: str) -> LocalExecutor:
    workspaces, runs, workspace = NamedWorkspaces(submissions.runs), submissions.runs, find_workspace(submissions, name)
    options, session = workspaces.options(workspace, {}, submissions.read_options), workspaces.session_in(workspace)
    stack.callback(workspaces.leave_terminal, session)
    run_id = stack.enter_context(sending(runs))
    workspaces.send(session, TASK, options, run_id=run_id, marks={"by_hand": True})
    return resume_run(runs, runs.load(run_id), events.Resumed(options=options))


class _Page:
    def __init__(self, socket: WebSocket, size: tuple[int, int]) -> None:
        self._socket, self._size, self._emulator = socket, size, Emulator(*size)
        self._inputs: asyncio.Queue[_Input] = asyncio.Queue(_MAX_WAITING)
        self._emulating, self._is_stale = asyncio.Lock(), asyncio.Event()

    async def send(self, message: dict[str, Any]) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the page has gone, which `_listen` reports
            await self._socket.send_json(message)

    async def sit_at(self, executor: LocalExecutor) -> Result:
        """Until the shell ends or the page goes. Either way, the last checkpoint is waited for."""
        loop = asyncio.get_running_loop()

        def progress(text: str) -> None:
            asyncio.run_coroutine_threadsafe(self.send({"note": fix_surrogates(text)}), loop)

        work = asyncio.ensure_future(attend(executor, self._relay, TERM, self._size, progress))
        listening = asyncio.ensure_future(self._listen())
        with suppress(asyncio.CancelledError):  # the server is stopping
            await asyncio.wait([work, listening], return_when=asyncio.FIRST_COMPLETED)
        listening.cancel()
        work.cancel()
        return await asyncio.shield(work)

    async def _listen(self) -> None:
        """It never waits for the shell, so it notices at once that the page has gone."""
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            try:
                self._inputs.put_nowait(_Input.model_validate_json(message.get("text") or ""))
            except ValidationError:
                await self.send({"note": 'That was dropped. Send {"keys": up to 1 MiB} or {"size": [columns, rows]}.'})
            except asyncio.QueueFull:
                await self.send({"note": "The shell is not reading, so some keys were dropped."})

    async def _relay(self, terminal: Terminal) -> None:
        parts = [asyncio.ensure_future(each) for each in (self._read(terminal), self._write(terminal), self._paint())]
        try:
            await asyncio.wait(parts, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for part in parts:
                part.cancel()
            for ending in await asyncio.gather(*parts, return_exceptions=True):
                if isinstance(ending, Exception):
                    logging.getLogger("resolve").error("A terminal failed", exc_info=ending)

    async def _read(self, terminal: Terminal) -> None:
        """In pieces and in a thread, so that a flood holds up neither the frames nor other requests."""
        while output := await terminal.read():
            for start in range(0, len(output), _PIECE_BYTES):
                async with self._emulating:
                    answers = await asyncio.to_thread(self._emulator.feed, output[start : start + _PIECE_BYTES])
                self._is_stale.set()
                if answers and not self._inputs.full():
                    self._inputs.put_nowait(_Input(keys=answers.decode()))
        await self._send_frame()

    async def _write(self, terminal: Terminal) -> None:
        while True:
            given = await self._inputs.get()
            if given.size:
                async with self._emulating:
                    self._emulator.resize(*given.size)
                self._is_stale.set()
                await terminal.resize(*given.size)
            if given.keys:
                await terminal.write(given.keys.encode())

    async def _paint(self) -> None:
        while await self._is_stale.wait():
            self._is_stale.clear()
            scrolled = await self._send_frame()
            await asyncio.sleep(_FLOOD_SECONDS if scrolled > _FLOOD_ROWS else _FRAME_SECONDS)

    async def _send_frame(self) -> int:
        """Gives how many rows had scrolled off."""
        async with self._emulating:
            await self.send({"frame": (frame := await asyncio.to_thread(self._emulator.frame))})
        return len(frame["past"])
