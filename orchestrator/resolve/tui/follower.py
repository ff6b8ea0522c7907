"""Sees one run through, on a thread of its own: carries it out, waits for decisions, or watches another process."""

import asyncio
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from typing import Any

from resolve.core import events
from resolve.core.errors import BusyError
from resolve.core.messages import TextDelta
from resolve.core.result import Result
from resolve.reports.describe import doing_after
from resolve.runs import control
from resolve.runs.executor import Watcher
from resolve.runs.follow import MIN_POLL_SECONDS, read_new_events
from resolve.sessions.workbench import Workbench
from resolve.tui.cards import failure, note
from resolve.tui.screen import Screen
from resolve.tui.state import State
from resolve.tui.timeline import Heard

_MOVES_THE_CARD = (
    *(events.Usage, events.PhaseChanged, events.Planned, events.Checkpoint),
    *(events.ReviewRequest, events.ReviewDecision, events.RunFinished),
)
_MOVES_FILES = (events.Checkpoint, events.StageEnded, events.PatchProposed, events.RolledBack, events.RunFinished)


class RunFollower:
    """The surface has had the run's events up to `seen`. However the run ends, the state is left idle."""

    def __init__(
        self,
        bench: Workbench,
        session: str,
        run_id: str,
        seen: int,
        state: State,
        surface: Screen,
        on_files: Callable[[], None],
    ) -> None:
        self.run_id, self._seen = run_id, seen
        self._bench, self._session, self._state, self._surface = bench, session, state, surface
        self._on_files = on_files
        self._lock = threading.RLock()
        self._stopping, self._nudged = threading.Event(), threading.Event()
        self._interrupt: Callable[[], object] | None = None
        self._thread: threading.Thread | None = None
        self._sending = ExitStack()
        self.is_active = False

    def start(self, changes: Mapping[str, Any] | None, sending: ExitStack | None = None) -> None:
        """With `changes`, even none, a run that has stopped goes on. `sending` is closed once the run has an owner."""
        self._sending = sending or ExitStack()
        self._stopping.clear()
        self.is_active = True
        self._state.doing, self._state.since = "starting a sandbox", time.monotonic()
        self._thread = threading.Thread(target=self._see_through, args=(changes,), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Interrupts work that this process does, and ends the watch of any other. Does not wait."""
        self._stopping.set()
        self._nudged.set()
        with self._lock:
            interrupt, self._interrupt = self._interrupt, None
        if interrupt:
            with suppress(RuntimeError):  # its loop has just closed
                interrupt()

    def join(self, seconds: float | None = None) -> None:
        if self._thread:
            self._thread.join(seconds)

    def catch_up(self) -> None:
        """With what others have recorded, and act on it at once."""
        self._read()
        self._nudged.set()

    def _read(self) -> Result:
        with self._lock:
            new_events, result = read_new_events(self._bench.runs, self.run_id, self._seen)
            for event in new_events:
                self._take(event)
            if new_events:
                result = self._bench.runs.cached_result(self.run_id)
            self._state.result = result
        return result

    def _see_through(self, changes: Mapping[str, Any] | None) -> None:
        try:
            with self._sending, control.attending(self._bench.runs, self.run_id):
                self._attend(changes)
            self.catch_up()
        except Exception as error:
            self._surface.add(failure(error))
        finally:
            self._surface.add(Heard(None, TextDelta()))
            with self._lock:
                self.is_active, self._state.doing = False, ""
            self._on_files()

    def _attend(self, changes: Mapping[str, Any] | None) -> None:
        waited = False
        while not self._stopping.is_set():
            self._nudged.clear()
            result = self._read()
            if result.is_under_way or (result.status == "waiting" and result.reviews):
                waited = waited or not result.is_under_way
                self._nudged.wait(MIN_POLL_SECONDS)
            elif changes is not None or (waited and result.status == "waiting"):
                self._state.doing, self._state.since = "starting a sandbox", time.monotonic()
                with suppress(BusyError, asyncio.CancelledError):
                    asyncio.run(self._carry_out(changes))
                changes, waited = None, True
            else:
                return

    async def _carry_out(self, changes: Mapping[str, Any] | None) -> None:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task
        with self._lock:
            if self._stopping.is_set():
                return
            self._interrupt = lambda: loop.call_soon_threadsafe(task.cancel)
        watcher = Watcher(
            self._on_event,
            self._now_doing,
            lambda text: self._surface.add(note(text, "yellow")),
            on_delta=lambda conversation, words: self._surface.add(Heard(conversation, words)),
        )
        await self._bench.execute(self._session, watcher, changes)

    def _on_event(self, event: events.Event) -> None:
        with self._lock:
            self._sending.close()
            if event.seq > self._seen + 1:
                self.catch_up()
            elif event.seq > self._seen:
                self._take(event)
            if isinstance(event, _MOVES_THE_CARD):
                self._state.result = self._bench.runs.cached_result(self.run_id)

    def _now_doing(self, text: str) -> None:
        """A set-up's thread may still report after the run has stopped."""
        with self._lock:
            if text and self.is_active:
                self._state.doing = text

    def _take(self, event: events.Event) -> None:
        self._seen = event.seq
        self._surface.add(event)
        self._now_doing(doing_after(event))
        if isinstance(event, _MOVES_FILES):
            self._on_files()
