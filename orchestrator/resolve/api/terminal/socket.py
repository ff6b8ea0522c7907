"""The socket `/v1/workspaces/{name}/terminal`: keys and sizes come in, and an emulator's frames go out."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from resolve.api.access import Caller, Submitter
from resolve.api.auth import SUBPROTOCOL
from resolve.api.terminal.emulator import TERM, Emulator
from resolve.api.workspace_access import find_workspace, requested_options
from resolve.core.errors import BusyError, ConflictError, ResolveError, SandboxError
from resolve.core.ports import Progress, Terminal
from resolve.core.result import Result
from resolve.core.text import fix_surrogates
from resolve.sessions.temporary_terminal import open_temporary_terminal
from resolve.sessions.terminal import Relay, open_terminal_run, run_terminal

_MAX_CELLS = 500
_FRAME_SECONDS = 0.02
# Frames slow down when output floods in. Nobody reads that fast, and drawing it all would hold up the program.
_FLOOD_ROWS, _FLOOD_SECONDS = 100, 0.4
_CHUNK_BYTES = 1 << 13
_MAX_QUEUED_INPUTS = 1000
_BAD_INPUT = 'That input was ignored. Send {"keys": up to 1 MiB}, {"size": [columns, rows]} or {"close": true}.'
_Cells = Annotated[int, Field(ge=2, le=_MAX_CELLS)]
_Shell = Callable[[Relay, str, tuple[int, int], Progress], Awaitable[Result | None]]


class _Input(BaseModel):
    model_config = ConfigDict(extra="forbid")

    keys: str = Field("", max_length=1 << 20)
    size: tuple[_Cells, _Cells] | None = None
    close: bool = False


def terminal_routes() -> APIRouter:
    router = APIRouter()

    @router.websocket("/v1/workspaces/{name}/terminal")
    async def open_terminal(
        caller: Submitter,
        socket: WebSocket,
        name: str,
        columns: Annotated[int, Query(ge=2, le=_MAX_CELLS)] = 80,
        rows: Annotated[int, Query(ge=2, le=_MAX_CELLS)] = 24,
        temporary: bool = False,
    ) -> None:
        """Opens a shell in the workspace's sandbox. Keys and sizes come in, and the rows of its screen go out."""
        await socket.accept(SUBPROTOCOL if SUBPROTOCOL in socket.scope["subprotocols"] else None)
        connection, stack = _Connection(socket, (columns, rows)), ExitStack()
        try:
            try:
                shell = await asyncio.to_thread(_open_shell, stack, caller, name, temporary)
                result = await connection.run(shell)
            finally:
                await asyncio.to_thread(stack.close)
            kept = result or Result(run_id=None, status="done")
            await connection.send({"ended": kept.model_dump(mode="json", include={"files", "left_out"})})
        except ResolveError as error:
            await connection.send({"error": fix_surrogates(str(error))})
        with suppress(WebSocketDisconnect, RuntimeError):
            await socket.close()

    return router


def _open_shell(stack: ExitStack, caller: Caller, name: str, is_temporary: bool) -> _Shell:
    submissions, runs, person = caller.submissions, caller.submissions.runs, caller.person
    workspace = find_workspace(submissions, name)
    options = requested_options(submissions, workspace, {}, needs_model=False)
    if options.sandbox == "docker":
        try:
            runs.backends.require_docker()
        except SandboxError as error:
            cause = "This server cannot open a terminal, because it cannot reach a Docker engine"
            raise SandboxError(cause, "Send the workspace a message, or download its patch.") from error
    if is_temporary:
        return stack.enter_context(open_temporary_terminal(runs, workspace, options, person)).run
    try:
        return partial(run_terminal, stack.enter_context(open_terminal_run(runs, workspace, options, person)))
    except BusyError as error:
        cause = "The terminal cannot open, because a run or another terminal is using this workspace"
        raise ConflictError(cause, "Open it again when that has ended.") from error


class _Connection:
    """One page's socket, and the emulator that draws for it."""

    def __init__(self, socket: WebSocket, size: tuple[int, int]) -> None:
        self._socket, self._size, self._emulator = socket, size, Emulator(*size)
        self._inputs: asyncio.Queue[_Input] = asyncio.Queue(_MAX_QUEUED_INPUTS)
        self._emulator_lock, self._is_stale = asyncio.Lock(), asyncio.Event()

    async def send(self, message: dict[str, Any]) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # The page has gone, which `_listen` notices.
            await self._socket.send_json(message)

    async def run(self, shell: _Shell) -> Result | None:
        """Runs the terminal until the shell ends, or the page closes it or goes. It waits for the last checkpoint."""
        loop = asyncio.get_running_loop()

        def progress(text: str) -> None:
            asyncio.run_coroutine_threadsafe(self.send({"note": fix_surrogates(text)}), loop)

        work = asyncio.ensure_future(shell(self._relay, TERM, self._size, progress))
        listening = asyncio.ensure_future(self._listen())
        with suppress(asyncio.CancelledError):  # The server is stopping.
            await asyncio.wait([work, listening], return_when=asyncio.FIRST_COMPLETED)
        listening.cancel()
        work.cancel()
        return await asyncio.shield(work)

    async def _listen(self) -> None:
        """Queues the page's input. It never waits for the shell, so it notices at once that the page has gone."""
        while True:
            message = await self._socket.receive()
            if message["type"] != "websocket.receive":
                return
            try:
                request = _Input.model_validate_json(message.get("text") or "")
                if request.close:
                    return
                self._inputs.put_nowait(request)
            except ValidationError:
                await self.send({"note": _BAD_INPUT})
            except asyncio.QueueFull:
                await self.send({"note": "The shell is not reading its input, so some keys were dropped."})

    async def _relay(self, terminal: Terminal) -> None:
        loops = (self._read(terminal), self._write(terminal), self._send_frames())
        tasks = [asyncio.ensure_future(loop) for loop in loops]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            for outcome in await asyncio.gather(*tasks, return_exceptions=True):
                if isinstance(outcome, Exception):
                    logging.getLogger("resolve").error("A terminal failed", exc_info=outcome)

    async def _read(self, terminal: Terminal) -> None:
        """Feeds output to the emulator in chunks on a thread, so a flood holds up no frame and no other request."""
        while output := await terminal.read():
            for start in range(0, len(output), _CHUNK_BYTES):
                async with self._emulator_lock:
                    answers = await asyncio.to_thread(self._emulator.feed, output[start : start + _CHUNK_BYTES])
                self._is_stale.set()
                if answers and not self._inputs.full():
                    self._inputs.put_nowait(_Input(keys=answers.decode()))
        await self._send_frame()

    async def _write(self, terminal: Terminal) -> None:
        while True:
            request = await self._inputs.get()
            if request.size:
                async with self._emulator_lock:
                    self._emulator.resize(*request.size)
                self._is_stale.set()
                await terminal.resize(*request.size)
            if request.keys:
                await terminal.write(request.keys.encode())

    async def _send_frames(self) -> None:
        while await self._is_stale.wait():
            self._is_stale.clear()
            scrolled = await self._send_frame()
            await asyncio.sleep(_FLOOD_SECONDS if scrolled > _FLOOD_ROWS else _FRAME_SECONDS)

    async def _send_frame(self) -> int:
        """Sends what has changed, and returns how many rows had scrolled off."""
        async with self._emulator_lock:
            frame = await asyncio.to_thread(self._emulator.frame)
            await self.send({"frame": frame})
        return len(frame["past"])
