"""All that the terminal workbench needs of the service, as one object. `bootstrap/sessions.py` makes it."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from resolve.cleanup.clean import Cleaned
from resolve.core import events
from resolve.core.errors import ConflictError, ResolveError
from resolve.core.mcp_server import ServerStatus
from resolve.core.options import Options
from resolve.core.result import Result
from resolve.knowledge.skills import Catalogue
from resolve.runs.control import resumed_options
from resolve.runs.executor import LocalExecutor, Watcher
from resolve.runs.start import resume_run
from resolve.sessions.sessions import Sessions


@dataclass(frozen=True)
class Workbench(Sessions):
    """A message is `send(id, text, settle(repo, flags))`, and then `await carry_out(id, watcher)`.

    `settle` lays flags over the repository's and the user's configuration, and refuses a model that cannot be used.
    `settle_attended` does the same with the defaults of a workbench, where a person is there to be asked.
    `warnings` are what to tell a person who starts in a repository. `clean` is `resolve clean`, given `dry_run`.
    To stop, steer or decide on a run, pass `runs` to `service/control.py`.
    """

    settle: Callable[[Path, Mapping[str, Any]], Options]
    settle_attended: Callable[[Path, Mapping[str, Any]], Options]
    skills: Callable[[Path], Catalogue]
    recall: Callable[[], str]
    remember: Callable[[str], None]
    warnings: Callable[[Path], list[str]]
    clean: Callable[[bool], Cleaned]
    check_mcp_servers: Callable[[Path, str | None], Coroutine[Any, Any, list[ServerStatus]]]

    async def execute(self, session: str, watcher: Watcher, changes: Mapping[str, Any] | None = None) -> Result:
        """Carries out or resumes the session's last run here, perhaps with `changes` to its model or budget.

        The watcher hears of the events after those that are stored. Cancelling this interrupts the run.
        """
        executor = await asyncio.to_thread(self._wired, session, changes or {})
        result = await executor.execute(watcher)
        await asyncio.to_thread(self.catch_up, session)
        return result

    def catch_up(self, session: str) -> None:
        """Keeps the last run's work in the workspace. If that fails, the next change to the session does it."""
        with suppress(ResolveError), self._changing(session):
            pass

    def own_run(self, session: str) -> str | None:
        """The run that its files follow. A snapshot has none: its runs are those of the session that was saved."""
        workspace = self._workspace(session)
        return workspace.record.writer_of(session) if workspace.state else None

    def _wired(self, session: str, changes: Mapping[str, Any]) -> LocalExecutor:
        if not (run_id := self.own_run(session)):
            raise ConflictError("The session has no run to carry on with", "Send a message.")
        run = self.runs.load(run_id)
        options = resumed_options(run, changes)
        return resume_run(self.runs, run, events.Resumed(options=options))
