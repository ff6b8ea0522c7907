"""Follows one run on a thread of its own: executes it, waits for decisions, or watches another process execute it."""

import asyncio
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from typing import Any

from resolve.core import events
from resolve.core.errors import BusyError, ConflictError
from resolve.core.messages import TextDelta
from resolve.core.result import Result
from resolve.reports.describe import activity_after
from resolve.runs import control
from resolve.runs.client import RunClient
from resolve.runs.executor import LocalExecutor, Watcher
from resolve.runs.follow import MIN_POLL_SECONDS, read_new_events
from resolve.runs.start import resume_run
from resolve.sessions.service import Sessions
from resolve.tui.cards import error_card, note_card
from resolve.tui.excerpts import read_excerpts
from resolve.tui.screen import Screen
from resolve.tui.state import WorkbenchState
from resolve.tui.timeline import ReplyDelta

_CHANGES_RESULT = (
    events.Usage,
    events.PhaseChanged,
    events.Planned,
    events.Checkpoint,
    events.ReviewRequest,
    events.ReviewDecision,
    events.RunFinished,
)
_CHANGES_FILES = (events.Checkpoint, events.StageEnded, events.PatchProposed, events.RolledBack, events.RunFinished)


class RunFollower:
    """Shows a run's events after `last_seq` on the screen. However the run ends, the state is left idle."""

    _poll_seconds = MIN_POLL_SECONDS
    _starting = "starting a sandbox"

    def __init__(
        self,
        *,
        client: RunClient,
        sessions: Sessions,
        session_id: str,
        run_id: str,
        last_seq: int,
        state: WorkbenchState,
        screen: Screen,
        on_files_changed: Callable[[], None],
    ) -> None:
        self.client, self.run_id = client, run_id
        self.is_active = False
        self._sessions, self._runs, self._session_id = sessions, sessions.runs, session_id
        self._last_seq = last_seq
        self._state, self._screen, self._on_files_changed = state, screen, on_files_changed
        self._lock = threading.RLock()
        self._stopping, self._wakeup = threading.Event(), threading.Event()
        self._interrupt: Callable[[], object] | None = None
        self._thread: threading.Thread | None = None
        self._reservation = ExitStack()

    def start(self, changes: Mapping[str, Any] | None, reservation: ExitStack | None = None) -> None:
        """Starts following. With `changes` to its options, even empty ones, a run that has stopped is resumed.

        `reservation` is closed once the run has an owner.
        """
        self._reservation = reservation or ExitStack()
        self._stopping.clear()
        self.is_active = True
        self._show_starting()
        self._thread = threading.Thread(target=self._run_thread, args=(changes,), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Interrupts the run if this process executes it, and otherwise stops watching it. It does not wait."""
        self._stopping.set()
        self._wakeup.set()
        with self._lock:
            interrupt, self._interrupt = self._interrupt, None
        if interrupt:
            with suppress(RuntimeError):  # Its event loop has just closed.
                interrupt()

    def join(self, timeout: float | None = None) -> None:
        if self._thread:
            self._thread.join(timeout)

    def catch_up(self) -> None:
        """Shows what others have recorded, and acts on it at once."""
        self._read_log()
        self._wakeup.set()

    def _read_log(self) -> Result:
        with self._lock:
            new_events, result = read_new_events(self._runs, self.run_id, self._last_seq)
            for event in new_events:
                self._show_event(event)
            if new_events:
                result = self._runs.cached_result(self.run_id)
            self._state.result = result = self._corrected(result)
        return result

    def _corrected(self, result: Result) -> Result:
        """Returns what the screen should say of a stored result."""
        return result

    def _run_thread(self, changes: Mapping[str, Any] | None) -> None:
        try:
            with self._reservation, nullcontext() if self._state.is_watching else self._attending():
                self._follow(changes)
            self.catch_up()
        except Exception as error:
            self._screen.add(error_card(error))
        finally:
            self._screen.add(ReplyDelta(None, TextDelta()))
            with self._lock:
                self.is_active, self._state.doing, self._state.live = False, "", {}
            self._on_files_changed()

    def _attending(self) -> AbstractContextManager[None]:
        return self.client.attending(self.run_id)

    def _follow(self, changes: Mapping[str, Any] | None) -> None:
        resumes_after_decision = False
        while not self._stopping.is_set():
            self._wakeup.clear()
            result = self._read_log()
            if result.is_under_way or (result.status == "waiting" and result.reviews):
                resumes_after_decision = resumes_after_decision or not result.is_under_way
                self._wakeup.wait(self._poll_seconds)
            elif self._state.is_watching:
                if result.status != "waiting":
                    return
                self._wakeup.wait(self._poll_seconds)  # The other terminal is about to resume it.
            elif changes is not None or (resumes_after_decision and result.status == "waiting"):
                self._show_starting()
                self._resume(changes or {})
                changes, resumes_after_decision = None, True
            else:
                return

    def _resume(self, changes: Mapping[str, Any]) -> None:
        with suppress(BusyError, asyncio.CancelledError):
            asyncio.run(self._execute(changes))

    async def _execute(self, changes: Mapping[str, Any]) -> None:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task
        with self._lock:
            if self._stopping.is_set():
                return
            self._interrupt = lambda: loop.call_soon_threadsafe(task.cancel)
        watcher = Watcher(
            self._on_event,
            self._show_activity,
            lambda text: self._screen.add(note_card(text, "yellow")),
            on_delta=lambda conversation, delta: self._screen.add(ReplyDelta(conversation, delta)),
            on_output=self._state.show_output,
        )
        executor = await asyncio.to_thread(self._make_executor, changes)
        await executor.execute(watcher)
        await asyncio.to_thread(self._sessions.catch_up, self._session_id)

    def _make_executor(self, changes: Mapping[str, Any]) -> LocalExecutor:
        run_id = self._sessions.current_run(self._session_id)
        if not run_id:
            raise ConflictError("The conversation has no run to continue", "Send a message.")
        run = self._runs.load(run_id)
        return resume_run(self._runs, run, events.Resumed(options=control.resumed_options(run, changes)))

    def _on_event(self, event: events.Event) -> None:
        with self._lock:
            self._reservation.close()
            if event.seq > self._last_seq + 1:
                self.catch_up()
            elif event.seq > self._last_seq:
                self._show_event(event)
            if isinstance(event, _CHANGES_RESULT):
                self._state.result = self._runs.cached_result(self.run_id)

    def _show_starting(self) -> None:
        doing = "working in another terminal" if self._state.is_watching else self._starting
        self._state.doing, self._state.since = doing, time.monotonic()

    def _show_activity(self, text: str) -> None:
        with self._lock:
            if text and self.is_active:  # The thread of a set-up may still report after the run has stopped.
                self._state.doing = text

    def _show_event(self, event: events.Event) -> None:
        self._last_seq = event.seq
        if isinstance(event, events.RunFinished):
            self._screen.add(read_excerpts(self._runs, event.result))
        elif isinstance(event, events.RunStarted | events.Planned | events.RolledBack):
            self._state.ended_turns = frozenset()
        elif isinstance(event, events.TurnEnded) and event.conversation and event.ending == "finish":
            self._state.ended_turns |= {event.conversation}
        self._screen.add(event)
        self._show_activity(activity_after(event))
        if isinstance(event, _CHANGES_FILES):
            self._on_files_changed()
