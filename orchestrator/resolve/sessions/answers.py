"""What is said of sessions, on the command line, over HTTP and to the terminal workbench."""

from datetime import datetime
from typing import Any

from resolve.core.changes import FileChange
from resolve.core.issue import Issue
from resolve.core.record import Record
from resolve.core.result import Result, Spend
from resolve.core.text import join_names
from resolve.sessions.records import Repository, Turn


class Listed(Record):
    """`index` counts within its repository, from 0 for the one used last."""

    index: int
    id: str
    name: str | None
    repo: str
    title: str
    messages: int
    used: datetime


class SessionList(Record):
    sessions: list[Listed]


class Opened(Record):
    """`cost` also counts the runs that were cleared or rolled back."""

    id: str
    name: str | None
    repo: str
    workspace: str
    turns: tuple[Turn, ...]
    cost: Spend
    can_undo: bool
    can_undo_rollback: bool


class RolledBack(Opened):
    """A session after a rollback, which changed `reverted_files` and spared the changes of others to `kept_files`."""

    reverted_files: tuple[str, ...] = ()
    kept_files: tuple[str, ...] = ()

    @property
    def notice(self) -> str:
        reverted = f"Took back the changes to {join_names(list(self.reverted_files), 20) or 'no file'}."
        kept = f" Kept what terminals, chats and updates did to {join_names(list(self.kept_files), 20)}."
        return reverted + kept if self.kept_files else reverted


class Changes(Record):
    """What an accept would put on the user's tree, or an accept or undo did. With `doubts`, it is not proven."""

    files: tuple[FileChange, ...] = ()
    doubts: tuple[str, ...] = ()

    @property
    def warning(self) -> str:
        return " ".join(["Not all of this work is proven.", *self.doubts]) if self.doubts else ""


class WorkspaceRow(Record):
    """`commits` are where its repositories' base branches were when last taken in. `last_run` may be under way."""

    id: str
    name: str
    repositories: tuple[Repository, ...]
    commits: dict[str, str]
    settings: dict[str, Any]
    issue: Issue | None
    sessions: list[Listed]
    last_run: Result | None
    cost: Spend


class WorkspaceList(Record):
    workspaces: list[WorkspaceRow]


class ShownWorkspace(WorkspaceRow):
    """`changes` are against the base branches."""

    changes: Changes


class Updated(Record):
    """`moved` has the new commit of each repository that has one."""

    moved: dict[str, str]
    conflicts: tuple[str, ...] = ()
