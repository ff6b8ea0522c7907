"""What the shelf keeps of workspaces and sessions. It is stored for good: add fields, and never rename one."""

from datetime import datetime
from typing import Any, Self

from pydantic import Field

from resolve.core.issue import Issue
from resolve.core.record import Record
from resolve.core.result import Result, Spend
from resolve.core.storage import RecordStore
from resolve.core.versioned_record import VersionedRecord

TERMINAL_TASK = "(No message: the user changed files by hand, in a terminal.)"


class Writer(Record):
    """The run whose files are a workspace's head, as of its event `seq`.

    If files were withheld from it, `whole` is the head that it began from, and `shown` is that without them.
    """

    session: str
    run_id: str
    seq: int
    whole: str | None = None
    shown: str | None = None


class Acceptance(Record):
    """An accept made the change from `before` to `after` on the user's files, and moved `origin` to `head`.

    One that `is_logged` has a delivery of the same id. Release 0.1.0 kept no other record than this.
    """

    id: str
    before: str
    after: str
    origin: str
    head: str
    doubts: dict[str, str]
    is_logged: bool = False


class State(Record):
    """Checkpoints in `store`: `origin` is the user's tree as last merged, and `head` is that with the work on it.

    `doubts` say why the work is not proven, each under the run that it is about.
    In a named workspace, `origin` is its repositories side by side, each at its one of `commits`.
    """

    store: str
    origin: str
    head: str
    writer: Writer | None = None
    doubts: dict[str, str] = Field(default_factory=dict)
    accepted: tuple[Acceptance, ...] = ()
    commits: dict[str, str] = Field(default_factory=dict)


class Repository(Record):
    """`place` is a real path or a git URL. `prefix` is where a folder lies in its git repository."""

    name: str
    place: str
    base: str
    prefix: str = ""

    @property
    def is_url(self) -> bool:
        return not self.place.startswith("/")


class Workspace(VersionedRecord):
    """It has no `state` until its first message. `exclude`, `holdout` and `core` are its last message's options.

    One with a `name` follows the base branches of its `repositories` and not a user's tree, and outlives its sessions.
    Its `repo` is then only what they are listed under, and `spent` is what those that were removed had cost.
    """

    kind = "workspace"
    repo: str
    store: str = ""
    state: State | None = None
    prefix: str = ""
    exclude: tuple[str, ...] = ()
    holdout: str | None = None
    core: tuple[str, ...] = ()
    name: str | None = None
    repositories: tuple[Repository, ...] = ()
    settings: dict[str, Any] = Field(default_factory=dict)
    issue: Issue | None = None
    spent: dict[str, Spend] = Field(default_factory=dict)

    @property
    def own_folder(self) -> str | None:
        """The one folder that it is of, whose configuration its runs obey."""
        if not self.name:
            return self.repo
        first, *others = self.repositories
        return None if others or first.is_url else first.place

    def writer_of(self, session: str) -> str | None:
        """The run of that session whose files are the head. Resuming or rolling back any other changes nothing here."""
        writer = self.state.writer if self.state else None
        return writer.run_id if writer and writer.session == session else None

    def folder_for(self, repository: Repository) -> str:
        """Where its files lie in the workspace, with a final slash unless that is the top."""
        return f"{repository.name}/" if len(self.repositories) > 1 else ""


class Turn(Record):
    """One message (`result.task`) and its run, which has `events` events.

    In the files of `conflicts` the user's own edits displaced the session's. One that `is_foreign` came in a file:
    it is no run of this store, and can only be read. One that `is_void` was refused by a schedule's gate, or was a
    terminal in which nothing changed.
    """

    run_id: str
    result: Result
    events: int
    conflicts: tuple[str, ...] = ()
    is_foreign: bool = False
    is_void: bool = False

    @property
    def outcome(self) -> str:
        return outcome_of(self.result)

    @property
    def is_by_hand(self) -> bool:
        return self.result.task == TERMINAL_TASK

    def stopped(self) -> Self:
        """As it is in a copy, where it goes no further."""
        is_open = self.result.is_under_way or self.result.status == "waiting"
        changes = {"resumable": False, "reviews": (), "status": "interrupted" if is_open else self.result.status}
        return self.model_copy(update={"result": self.result.model_copy(update=changes)})


class Rollback(Record):
    """How things stood before one, and the state that it `left`.

    `within` is the run that was itself taken back, as far as it had got.
    """

    turns: tuple[Turn, ...]
    state: State
    within: Writer | None = None
    left: State | None = None


class Thread(VersionedRecord):
    """A session's turns. `spent` counts dropped runs too.

    `before` is how the workspace stood ahead of each run, and `after` is the head as each run left it.
    """

    kind = "thread"
    turns: tuple[Turn, ...] = ()
    before: dict[str, State] = Field(default_factory=dict)
    after: dict[str, str] = Field(default_factory=dict)
    rollbacks: tuple[Rollback, ...] = ()
    spent: dict[str, Spend] = Field(default_factory=dict)

    @property
    def restorable_turns(self) -> list[Turn]:
        """Its turns, and those that undoing its rollbacks would bring back."""
        return [*self.turns, *(turn for done in self.rollbacks for turn in done.turns)]

    @property
    def run_ids(self) -> set[str]:
        """Also of the turns that were cleared or rolled back."""
        return {*self.spent, *(turn.run_id for turn in self.restorable_turns)}

    def without(self, runs: set[str]) -> Self:
        turns = tuple(each for each in self.turns if each.run_id not in runs)
        before = {run_id: state for run_id, state in self.before.items() if run_id not in runs}
        return self.model_copy(update={"turns": turns, "before": before})


class Session(VersionedRecord):
    """What a list shows. `title` is from its first message; `source` is the digest of the file that it still equals."""

    kind = "session"
    name: str | None = None
    repo: str
    workspace: str
    used: datetime
    title: str = ""
    messages: int = 0
    source: str | None = None


def outcome_of(result: Result) -> str:
    return (result.verdict if result.status == "done" else None) or result.status


def with_turn(turns: tuple[Turn, ...], moved: Turn | None) -> tuple[Turn, ...]:
    return tuple(
        moved.model_copy(update={"conflicts": each.conflicts}) if moved and each.run_id == moved.run_id else each
        for each in turns
    )


def outline(turns: tuple[Turn, ...]) -> dict[str, object]:
    return {"title": " ".join(turns[0].result.task[:400].split())[:100] if turns else "", "messages": len(turns)}


def held_by_sessions(record_store: RecordStore) -> set[str]:
    """The work folders that cleaning must spare: workspaces' stores, and the runs that can be rolled back to."""
    held: set[str] = set()
    for workspace in Workspace.every(record_store):
        writer = workspace.state.writer if workspace.state else None
        held |= {workspace.store, writer.run_id} if writer else {workspace.store}
    for thread in Thread.every(record_store):
        held |= {turn.run_id for turn in thread.restorable_turns}
    return held
