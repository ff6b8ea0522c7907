"""Keeps two terminals from driving the same conversation."""

from contextlib import ExitStack

from resolve.core.errors import BusyError
from resolve.runs import control
from resolve.runs.client import is_only_here
from resolve.sessions.service import Sessions


class ConversationClaim:
    """The right to send messages to one conversation, and to stop its runs. It ends with the process."""

    def __init__(self, sessions: Sessions) -> None:
        self._sessions, self._runs = sessions, sessions.runs
        self._held, self._lock = "", ExitStack()

    def take(self, session_id: str) -> bool:
        """Gives up any other claim. Returns False if another workbench has this one, or another process its run."""
        if self._held != session_id:
            self.release()
            workspace_id = self._sessions.store.workspace_id(session_id)
            self._runs.home.results(workspace_id).mkdir(exist_ok=True)
            try:
                self._lock.enter_context(self._runs.locks.lock(_lock_key(workspace_id), timeout=0.2))
            except BusyError:
                return False
            self._held = session_id
        return True

    def is_open_elsewhere(self, session_id: str) -> bool:
        key = _lock_key(self._sessions.store.workspace_id(session_id))
        return session_id != self._held and self._runs.locks.is_live(key)

    def is_run_elsewhere(self, session_id: str) -> bool:
        """Tells whether a command in some terminal executes the last run. Ask only while this process does not."""
        run_id, runs = self._sessions.current_run(session_id), self._runs
        if not run_id or not (runs.locks.is_live(run_id) or control.is_attended(runs, run_id)):
            return False
        return is_only_here(runs, run_id)

    def release(self) -> None:
        self._lock.close()
        self._held = ""


def _lock_key(workspace_id: str) -> str:
    return f"{workspace_id}/workbench"
