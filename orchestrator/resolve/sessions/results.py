"""What operations on sessions and workspaces return. The command line and the HTTP API give these as JSON."""

from datetime import datetime
from typing import Any

from resolve.core.changes import FileChange
from resolve.core.issue import Issue
from resolve.core.record import Record
from resolve.core.result import Result, Spend
from resolve.core.text import join_names
from resolve.runs.apply import not_proven
from resolve.sessions.records import Repository, Scope, SessionMessage


class SessionSummary(Record):
    """A row of a listing. `index` counts within the folder or workspace, from 0 for the session that was used last."""

    index: int
    id: str
    name: str | None
    repo: str
    title: str
    messages: int
    used: datetime

    @property
    def scope(self) -> Scope:
        return Scope(self.repo)


class SessionList(Record):
    sessions: list[SessionSummary]


class SessionDetail(Record):
    """A session with its messages (`turns`). `cost` also counts the runs that were cleared or rolled back."""

    id: str
    name: str | None
    repo: str
    workspace: str
    turns: tuple[SessionMessage, ...]
    cost: Spend
    can_undo: bool
    can_undo_rollback: bool

    @property
    def scope(self) -> Scope:
        return Scope(self.repo)


class RolledBackSession(SessionDetail):
    """A session after a rollback, which changed `reverted_files` and kept the changes of others to `kept_files`."""

    reverted_files: tuple[str, ...] = ()
    kept_files: tuple[str, ...] = ()

    @property
    def notice(self) -> str:
        reverted = f"Reverted the changes to {join_names(list(self.reverted_files), 20)}."
        if not self.reverted_files:
            reverted = "No file had to change."
        kept = f" Kept the changes that terminals, chats and updates made to {join_names(list(self.kept_files), 20)}."
        return reverted + kept if self.kept_files else reverted


class WorkspaceChanges(Record):
    """What an accept would do to the user's files, or what an accept or undo did. With `doubts`, it is not proven."""

    files: tuple[FileChange, ...] = ()
    doubts: tuple[str, ...] = ()

    @property
    def warning(self) -> str:
        return not_proven(self.doubts) if self.doubts else ""

    def with_risks_of(self, rated: "WorkspaceChanges") -> "WorkspaceChanges":
        """Returns these changes, with each file as `rated` has it if it is among those."""
        by_path = {file.path: file for file in rated.files}
        return self.model_copy(update={"files": tuple(by_path.get(file.path, file) for file in self.files)})


class WorkspaceSummary(Record):
    """A row of a listing. `commits` are where the base branches were when last pulled. `last_run` may be under way."""

    id: str
    name: str
    repositories: tuple[Repository, ...]
    commits: dict[str, str]
    settings: dict[str, Any]
    issue: Issue | None
    sessions: list[SessionSummary]
    last_run: Result | None
    cost: Spend


class WorkspaceList(Record):
    workspaces: list[WorkspaceSummary]


class WorkspaceDetail(WorkspaceSummary):
    """A workspace with its `changes` against the base branches. It `can_undo` if an accept is on the user's folders."""

    changes: WorkspaceChanges
    can_undo: bool = False


class UpdateResult(Record):
    """What an update pulled. `moved` has the new commit of each repository whose base branch had moved."""

    moved: dict[str, str]
    conflicts: tuple[str, ...] = ()
