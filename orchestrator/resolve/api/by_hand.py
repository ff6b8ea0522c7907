"""Adds to a workspace or a session which of its runs were a person's work in a terminal.

A route names one of these as its `response_model`, and returns the plain record.
"""

from pydantic import computed_field

from resolve.core.record import Record
from resolve.core.result import Result
from resolve.sessions.records import TERMINAL_TASK
from resolve.sessions.results import SessionDetail, WorkspaceDetail, WorkspaceSummary


class ServedWorkspaceSummary(WorkspaceSummary):
    @computed_field  # type: ignore[prop-decorator]
    @property
    def last_run_by_hand(self) -> bool:
        """Whether the last run is work in a terminal."""
        return self.last_run is not None and _is_by_hand(self.last_run)


class ServedWorkspaceList(Record):
    workspaces: list[ServedWorkspaceSummary]


class ServedWorkspace(ServedWorkspaceSummary, WorkspaceDetail):
    """A workspace with its `changes` against the base branches."""


class ServedSession(SessionDetail):
    @computed_field  # type: ignore[prop-decorator]
    @property
    def runs_by_hand(self) -> list[str]:
        """The ids of the runs that are work in a terminal."""
        return [message.run_id for message in self.turns if _is_by_hand(message.result)]


def _is_by_hand(result: Result) -> bool:
    """Goes by the task, which is all that a stored result keeps of it."""
    return result.task == TERMINAL_TASK and not result.usage.model_calls
