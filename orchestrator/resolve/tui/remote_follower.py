"""Follows a session's run that a server executes, and keeps this machine's copy of it up to date."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from resolve.core import events
from resolve.core.errors import BusyError, ConflictError
from resolve.core.result import Result
from resolve.runs.remote.client import POLL_SECONDS, Outage, ServerClient
from resolve.runs.remote.copy import RunCopy
from resolve.tui.follower import RunFollower


class RemoteFollower(RunFollower):
    """Works as `RunFollower` does, but asks the server to resume the run. Stopping it leaves the run going."""

    client: ServerClient
    _poll_seconds = POLL_SECONDS
    _starting = "waiting for the server"

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._copy, self._outage = RunCopy(self._runs, self.client, self.run_id), Outage()
        self._advice = self.client.advice(self.run_id)

    @contextmanager
    def _attending(self) -> Iterator[None]:
        """Holds the copy's lock, without which its session would take a run that is under way for a dead one."""
        with ExitStack() as stack:
            if not self._copy.is_shared:
                with suppress(BusyError):  # Another workbench follows it too.
                    stack.enter_context(self._runs.locks.lock(self.run_id, timeout=0.2))
            yield
        self._sessions.catch_up(self._session_id)

    def _read_log(self) -> Result:
        with self._lock:
            with self._outage.endured():
                self._copy.update()
            return super()._read_log()

    def _corrected(self, result: Result) -> Result:
        """A copy that nobody has locked is listed as interrupted, though the server goes on with the run."""
        is_unlocked_copy = result.status == "interrupted" and not self._copy.is_shared
        return self._runs.store.result(self.run_id) if is_unlocked_copy else result

    def _resume(self, changes: Mapping[str, Any]) -> None:
        try:
            self.client.resume(self.run_id, changes)
        except ConflictError:
            if changes:  # Otherwise the server is queuing it just now, after the last decision.
                raise
            self._wakeup.wait(self._poll_seconds)

    def _show_event(self, event: events.Event) -> None:
        super()._show_event(self._advice.event(event))
