"""The stored records of workspaces and sessions. Old records must stay readable: add fields, and never rename one."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field

from resolve.core.events import Exchange, Prepared, UserCommand
from resolve.core.issue import Issue
from resolve.core.record import Record
from resolve.core.result import Result, Spend
from resolve.core.storage import EventStore, RecordStore
from resolve.core.text import fix_surrogates
from resolve.core.versioned_record import VersionedRecord

TERMINAL_TASK = "(No message: the user changed files by hand, in a terminal.)"
_WORKSPACE_SCOPE_PREFIX = "workspace:"
_PLACE_SCOPE_PREFIX = "files:"
_MAX_TITLE_CHARACTERS = 100


@dataclass(frozen=True)
class Scope:
    """What sessions are listed under: a folder, a named workspace, or a place. Records store `key` as `repo`."""

    key: str

    @classmethod
    def of_folder(cls, folder: Path) -> Self:
        """Returns the scope of a folder, which must be given as an absolute path."""
        return cls(fix_surrogates(str(folder)))

    @classmethod
    def of_workspace(cls, name: str) -> Self:
        return cls(_WORKSPACE_SCOPE_PREFIX + name)

    @classmethod
    def of_place(cls, place: str) -> Self:
        """Returns the scope of the runs on a git URL or on a person's uploads, given as `RunStarted.place`."""
        return cls(_PLACE_SCOPE_PREFIX + place)

    @property
    def place(self) -> str | None:
        return self.key.removeprefix(_PLACE_SCOPE_PREFIX) if self.key.startswith(_PLACE_SCOPE_PREFIX) else None

    @property
    def workspace_name(self) -> str | None:
        if not self.key.startswith(_WORKSPACE_SCOPE_PREFIX):
            return None
        return self.key.removeprefix(_WORKSPACE_SCOPE_PREFIX)

    @property
    def folder(self) -> Path | None:
        return None if self.workspace_name or self.place else Path(self.key)


class Writer(Record):
    """The run whose files are a workspace's head, as of the run's event `seq`.

    If files were withheld from the run, `whole` is the head that it began from, and `shown` is that head without them.
    """

    session: str
    run_id: str
    seq: int
    whole: str | None = None
    shown: str | None = None


class Acceptance(Record):
    """An accept, which made the change from `before` to `after` on the user's files, and moved `origin` to `head`.

    If it `is_logged`, the delivery log has a delivery of the same id. Release 0.1.0 kept no record but this one.
    If it `is_first_run`, the user applied the patch of the session's first run, and `id` is that run's.
    """

    id: str
    before: str
    after: str
    origin: str
    head: str
    doubts: dict[str, str]
    is_logged: bool = False
    is_first_run: bool = False


class WorkspaceState(Record):
    """A workspace's files, as checkpoints in the work folder `store`.

    `origin` is the upstream as it was last pulled, and `head` is that with the work on it. In a named workspace,
    `origin` holds the repositories side by side, each at its entry of `commits`.
    `doubts` say why the work is not proven. The key of each is what it is about, which is usually a run.
    """

    store: str
    origin: str
    head: str
    writer: Writer | None = None
    doubts: dict[str, str] = Field(default_factory=dict)
    accepted: tuple[Acceptance, ...] = ()
    commits: dict[str, str] = Field(default_factory=dict)


class Repository(Record):
    """A repository of a named workspace. `place` is a real path or a git URL, and `base` is the base branch.

    `prefix` is where a folder lies in its git repository.
    """

    name: str
    place: str
    base: str
    prefix: str = ""

    @property
    def is_url(self) -> bool:
        return not Path(self.place).is_absolute()


class FirstRun(Record):
    """The one-off run that a session was made from. Its patch, from `base` to `head`, can be applied on its own."""

    id: str
    base: str
    head: str


class Source(Record):
    """Where a session's files came from, if that is no folder on this machine. The fields are its first run's."""

    repo: str
    origin: Literal["upload", "git"]
    ref: str | None
    prepared: Prepared

    @property
    def other_checkpoints(self) -> list[str]:
        """The checkpoints that every run needs beside the base."""
        return [checkpoint for checkpoint in (self.prepared.holdout, self.prepared.users_files) if checkpoint]


class CommittedWork(Record):
    """The `commit` that an accept last put on a branch of a repository, which holds the work `origin` to `head`."""

    repository: str
    branch: str
    commit: str
    store: str
    origin: str
    head: str
    time: datetime


class WorkspaceRecord(VersionedRecord):
    """A workspace. `exclude`, `holdout` and `core` are options of its last message.

    One without a `name` belongs to one session, follows the user's folder, and has no `state` until its first message.
    If it has a `workdir`, it follows the repository in which that is the folder's path.
    One with a `name` follows the base branches of its `repositories`, and outlives its sessions. `spent` is then the
    cost of the sessions that were removed.
    One with a `source` follows nothing, and keeps the files that its first run was given.
    """

    kind = "workspace"
    repo: str
    store: str = ""
    state: WorkspaceState | None = None
    prefix: str = ""
    workdir: str = ""
    exclude: tuple[str, ...] = ()
    holdout: str | None = None
    core: tuple[str, ...] = ()
    name: str | None = None
    repositories: tuple[Repository, ...] = ()
    settings: dict[str, Any] = Field(default_factory=dict)
    issue: Issue | None = None
    first_run: FirstRun | None = None
    source: Source | None = None
    committed: tuple[CommittedWork, ...] = ()
    applied_runs: dict[str, str] = Field(default_factory=dict)  # By run, the first accept that had its work.
    spent: dict[str, Spend] = Field(default_factory=dict)

    @property
    def scope(self) -> Scope:
        return Scope(self.repo)

    @property
    def only_folder(self) -> Path | None:
        """The folder that all of the files come from, if there is one. Runs obey its configuration."""
        if len(self.repositories) == 1 and not self.repositories[0].is_url:
            return Path(self.repositories[0].place)
        return self.scope.folder

    @property
    def writer(self) -> Writer | None:
        return self.state.writer if self.state else None

    def writer_of(self, session_id: str) -> str | None:
        """Returns the run of that session whose files are the head.

        Resuming or rolling back any other run changes nothing in the workspace.
        """
        return self.writer.run_id if self.writer and self.writer.session == session_id else None

    def subfolder_of(self, repository: Repository) -> str:
        """Returns where a repository's files lie in the workspace, with a final slash unless that is the top."""
        return f"{repository.name}/" if len(self.repositories) > 1 else ""


class SessionMessage(Record):
    """One message (`result.task`) and its run, which has `events` events.

    In the files of `conflicts`, the user's own edits replaced the session's. A message that `is_foreign` was imported
    from a file: it has no run in this store, and can only be read. One that `is_void` was skipped by a schedule's
    precondition, or was a terminal in which nothing changed.
    """

    run_id: str
    result: Result
    events: int
    conflicts: tuple[str, ...] = ()
    is_foreign: bool = False
    is_void: bool = False

    @property
    def outcome(self) -> str:
        return self.result.outcome

    @property
    def is_by_hand(self) -> bool:
        return self.result.by_hand

    def as_stopped(self) -> Self:
        """Returns the message as a copy of the session has it, where its run cannot continue."""
        is_open = self.result.is_under_way or self.result.status == "waiting"
        changes = {"resumable": False, "reviews": (), "status": "interrupted" if is_open else self.result.status}
        return self.model_copy(update={"result": self.result.model_copy(update=changes)})


class SessionRollback(Record):
    """A rollback: the messages (`turns`) and the `state` before it, and the state that it `left`.

    If it went back into a run, `within` is that run and how far it had got.
    """

    turns: tuple[SessionMessage, ...]
    state: WorkspaceState
    within: Writer | None = None
    left: WorkspaceState | None = None


class SessionHistory(VersionedRecord):
    """A session's messages (`turns`). `spent` also counts the runs that were dropped.

    By run id, `before` is the workspace's state before each run, and `after` is the head that each run left.
    `hidden` are the patterns of all that any message has excluded or held out, even one that was dropped since.
    If the session `is_from_run`, it was made from a one-off run, and belongs to the `owner` who started that.
    """

    kind = "thread"
    hidden: tuple[str, ...] | None = None
    is_from_run: bool = False
    owner: str | None = None
    turns: tuple[SessionMessage, ...] = ()
    before: dict[str, WorkspaceState] = Field(default_factory=dict)
    after: dict[str, str] = Field(default_factory=dict)
    rollbacks: tuple[SessionRollback, ...] = ()
    from_chat: tuple[Exchange, ...] = ()  # What the first run is told, if the session was started from a chat.
    commands: tuple[UserCommand, ...] = ()  # The next message tells the model about these.
    spent: dict[str, Spend] = Field(default_factory=dict)

    @property
    def restorable_messages(self) -> list[SessionMessage]:
        """The messages, and those that undoing the rollbacks would bring back."""
        return [*self.turns, *(message for rollback in self.rollbacks for message in rollback.turns)]

    @property
    def run_ids(self) -> set[str]:
        """The runs of all messages, including those that were cleared or rolled back."""
        return {*self.spent, *(message.run_id for message in self.restorable_messages)}

    @property
    def spend_by_run(self) -> dict[str, Spend]:
        return self.spent | {message.run_id: message.result.usage for message in self.turns}

    def stored_run_ids(self, store: EventStore) -> list[str]:
        """Returns the runs of the messages, oldest first, without those that were imported or erased."""
        return [message.run_id for message in self.turns if not message.is_foreign and store.length(message.run_id)]

    def without(self, run_ids: set[str]) -> Self:
        messages = tuple(message for message in self.turns if message.run_id not in run_ids)
        before = {run_id: state for run_id, state in self.before.items() if run_id not in run_ids}
        return self.model_copy(update={"turns": messages, "before": before})


class Session(VersionedRecord):
    """What a listing shows of a session. Its history has the same id.

    `title` comes from the first message. `source` is the digest of the imported file, while the session equals it.
    """

    kind = "session"
    name: str | None = None
    repo: str
    workspace: str
    used: datetime
    added: datetime | None = None  # A snapshot's or an import's `used` is earlier, so that it is not the last session.
    title: str = ""
    messages: int = 0
    source: str | None = None

    def summarizing(self, messages: tuple[SessionMessage, ...]) -> Self:
        """Returns a copy with the title and the count of those messages."""
        tasks = (message.result.task for message in messages if message.result.task != TERMINAL_TASK)
        start = next(tasks, "Edits in a terminal" if messages else "")[: 4 * _MAX_TITLE_CHARACTERS]
        title = " ".join(start.split())[:_MAX_TITLE_CHARACTERS]
        return self.model_copy(update={"title": title, "messages": len(messages)})


def is_model_work(result: Result) -> bool:
    """Tells whether a run is one in which a model changed files."""
    return bool(result.files) and not result.by_hand and result.verdict != "answered"


def replace_message(messages: tuple[SessionMessage, ...], newer: SessionMessage | None) -> tuple[SessionMessage, ...]:
    """Returns the messages with `newer` in place of the one that has the same run, whose `conflicts` are kept."""
    if not newer:
        return messages
    return tuple(
        newer.model_copy(update={"conflicts": message.conflicts}) if message.run_id == newer.run_id else message
        for message in messages
    )


def work_folders_in_use(record_store: RecordStore) -> set[str]:
    """Returns the work folders that cleaning must keep: workspaces' stores, and the runs that a rollback can reach."""
    in_use: set[str] = set()
    for workspace in WorkspaceRecord.every(record_store):
        in_use.add(workspace.store)
        if workspace.writer:
            in_use.add(workspace.writer.run_id)
    for history in SessionHistory.every(record_store):
        in_use.update(message.run_id for message in history.restorable_messages)
    return in_use
