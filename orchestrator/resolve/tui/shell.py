"""Runs a person's `!command` in the sandbox, on a thread of its own so that it can be stopped."""

import asyncio
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from resolve.core.options import Options
from resolve.reports.formatting import format_exit_code
from resolve.runs.store import Runs
from resolve.tui.cards import Card, as_printed, error_card, response_card
from resolve.tui.screen import Screen
from resolve.tui.state import WorkbenchState


class ShellCommand:
    """One command, which starts at once. Its output is live while it runs, and then becomes a card."""

    def __init__(
        self,
        runs: Runs,
        session_id: str,
        command: str,
        options: Options,
        *,
        state: WorkbenchState,
        screen: Screen,
        on_end: Callable[[], None],
    ) -> None:
        self._runs, self._session_id, self._command, self._options = runs, session_id, command, options
        self._state, self._screen, self._on_end = state, screen, on_end
        self._stopping = threading.Event()
        self._interrupt: Callable[[], object] = lambda: None
        state.shell, state.since = command, time.monotonic()
        self._thread = threading.Thread(target=self._run_thread, daemon=True)
        self._thread.start()

    def stop(self, timeout: float | None = None) -> None:
        """Ends the command, and waits until its sandbox is gone."""
        self._stopping.set()
        with suppress(RuntimeError):  # It has ended already.
            self._interrupt()
        self._thread.join(timeout)

    def _run_thread(self) -> None:
        try:
            card = asyncio.run(self._execute())
        except asyncio.CancelledError:
            card = response_card(f"! {self._command} (stopped)", "yellow")
        except Exception as error:
            card = error_card(error)
        self._screen.add(card)
        self._on_end()
        self._state.shell, self._state.live = "", {}

    async def _execute(self) -> Card:
        from resolve.sessions.commands import run_command  # It is slow to import.

        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task
        self._interrupt = lambda: loop.call_soon_threadsafe(task.cancel)
        if self._stopping.is_set():
            raise asyncio.CancelledError
        output = await run_command(self._runs, self._session_id, self._command, self._options, self._state.show_output)
        title = f"! {self._command} ({format_exit_code(output.exit_code)})"
        style = "bold" if output.exit_code == 0 else "bold yellow"
        return Card("response", title, style, detail=as_printed(output.text()).rstrip(), is_open=True)
