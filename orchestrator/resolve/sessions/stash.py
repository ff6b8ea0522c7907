"""A repository's sessions, kept like a stash: listed, named, opened, copied and removed. All methods block."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from resolve.cleanup.erase import discard_workspace, erase_session
from resolve.core.errors import ConflictError, NotFoundError, ResolveError, UsageError
from resolve.core.events import Event
from resolve.core.result import total_spend
from resolve.core.text import fix_surrogates
from resolve.core.versioned_record import DamagedRecordError
from resolve.runs.store import Runs, new_run_id
from resolve.sessions import files, histories
from resolve.sessions.answers import Listed, Opened
from resolve.sessions.locks import holding, require_stopped
from resolve.sessions.records import (
    Session,
    State,
    Thread,
    Turn,
    Workspace,
    held_by_sessions,
    outline,
    with_turn,
)
from resolve.sessions.workspace import LastingWorkspace, new_key

_NAME = re.compile(r"(?!\d+$|last$|list$)\w([\w -]{0,62}\w)?")


@dataclass(frozen=True)
class Stash:
    """`session` is always an id: `find` gives one for what a person types."""

    runs: Runs

    def listing(self, repo: Path | None) -> list[Listed]:
        """The one used last comes first. With no `repo`, those of every repository."""
        found = sorted(Session.every(self.runs.record_store), key=lambda each: each.used, reverse=True)
        counts: dict[str, int] = {}
        rows = []
        for each in found:
            counts[each.repo] = index = counts.get(each.repo, -1) + 1
            rows.append(Listed(index=index, **each.model_dump(include=set(Listed.model_fields))))
        return [row for row in rows if repo is None or row.repo == fix_surrogates(str(repo))]

    def find(self, repo: Path, address: str) -> str:
        """The id meant by `last`, an index, a name, an id, or the path of a saved file, which is then taken in."""
        if files.is_path(address):
            return self.take_in(repo, files.read(address))
        rows = self.listing(repo)
        for row in [*(row for row in rows if row.name == address), *rows]:
            if address in (row.name, row.id, str(row.index), "last"):
                return row.id
        raise NotFoundError(f"There is no session {address!r} in {repo}", "See `resolve sessions list`.")

    def last(self, repo: Path) -> Opened:
        """The one used last, or else a new one."""
        rows = self.listing(repo)
        return self.show(rows[0].id) if rows else self.create(repo)

    def create(self, repo: Path, name: str | None = None) -> Opened:
        """A new conversation, on the user's tree as it is. The others stay, each with its unaccepted work.

        With the `repo` of a named workspace, it shares that one's files.
        """
        self._check_name(repo, name)
        record_store, place = self.runs.record_store, fix_surrogates(str(repo))
        shared = next((each for each in Workspace.every(record_store) if each.name and each.repo == place), None)
        workspace = shared or Workspace(id=new_key(), repo=place).write(record_store)
        return self.show(self._add(workspace, name, Thread(id=new_run_id())).id)

    def open(self, repo: Path, address: str) -> Opened:
        """As `find` and `show`, and it becomes the last."""
        session = Session.read(self.runs.record_store, self.find(repo, address))
        with holding(self.runs, session.workspace):
            Session.read(self.runs.record_store, session.id).write(self.runs.record_store, used=datetime.now(UTC))
        return self.show(session.id)

    def show(self, session: str) -> Opened:
        """Its turns with their results as they stand. Reads no event and no file."""
        about, thread = Session.read(self.runs.record_store, session), Thread.read(self.runs.record_store, session)
        record = Workspace.read(self.runs.record_store, about.workspace)
        writer = record.writer_of(session)
        turns = tuple(self._standing(each) if each.run_id == writer else each for each in thread.turns)
        return Opened(
            **about.model_dump(include={"id", "name", "repo", "workspace"}),
            turns=turns,
            cost=total_spend((thread.spent | {each.run_id: each.result.usage for each in turns}).values()),
            can_undo=bool(record.state and record.state.accepted),
            can_undo_rollback=bool(thread.rollbacks),
        )

    def events(self, turn: Turn, after: int = 0, limit: int | None = None) -> list[Event]:
        """A page of the `turn.events` that it had when it was read. There are none if its run has been removed."""
        last = turn.events if limit is None else min(turn.events, after + limit)
        if last <= after:
            return []
        if turn.is_foreign:
            return histories.shelved_history(self.runs.record_store, turn.run_id, after, last)
        with suppress(NotFoundError):
            return self.runs.store.events(turn.run_id, after, last - after)
        return []

    def save(self, session: str, target: str | None = None) -> str:
        """A snapshot, even of a run under way: a session named `target`, or a file if that is a path. Gives which."""
        if target and files.is_path(target):
            return str(files.write(target, self.as_file(session)))
        about, thread = Session.read(self.runs.record_store, session), Thread.read(self.runs.record_store, session)
        if Workspace.read(self.runs.record_store, about.workspace).name:
            raise ConflictError("The sessions of a workspace share its files, so none has a copy", "Give a path.")
        repo = Path(about.repo)
        name = target or self._free_name(repo, about.name or "saved")
        self._check_name(repo, name)
        workspace, state, turns = self._snapshot(session)
        copy = self.lasting(workspace.record.model_copy(update={"id": new_key(), "version": 0}))
        copy.renew_store()
        before = {}
        if state:
            copy.checkpoints.unpack_base(workspace.checkpoints.pack_base())
            earlier = {run_id: past for run_id, past in thread.before.items() if past.store == state.store}
            before = {run_id: _copied(past, workspace, copy) for run_id, past in earlier.items()}
            copy.keep(_copied(state, workspace, copy))
        thread = Thread(id=new_run_id(), turns=turns, before=before, spent=thread.spent)
        self._add(copy.record, name, thread, used=self._just_behind_last(repo))
        return name

    def as_file(self, session: str) -> bytes:
        workspace, state, turns = self._snapshot(session)
        blobs = None
        if state:
            pack = workspace.checkpoints.parcel_as_base
            blobs = pack(state.origin), pack(state.head, less=[state.origin])
        name = Session.read(self.runs.record_store, session).name
        return files.packed(files.Contents(name, turns, [self.events(each) for each in turns], blobs))

    def take_in(self, repo: Path, data: bytes) -> str:
        """Makes a session of a saved file, unless there is one that still equals it."""
        record_store, source, place = (
            self.runs.record_store,
            hashlib.sha256(data).hexdigest(),
            fix_surrogates(str(repo)),
        )
        if same := [each for each in Session.every(record_store) if (each.source, each.repo) == (source, place)]:
            return same[0].id
        if not repo.is_absolute():
            raise UsageError("A saved session opens in a folder, not in a workspace", "Leave out --workspace.")
        contents = files.unpacked(data)
        workspace = self.lasting(Workspace(id=new_key(), repo=place))
        if contents.blobs:
            self._unpack(workspace, *contents.blobs)
        else:
            workspace.record.write(record_store)
        for turn, history in zip(contents.turns, contents.histories, strict=True):
            histories.shelve_history(record_store, turn.run_id, history)
        name = self._free_name(repo, contents.name) if contents.name and _NAME.fullmatch(contents.name) else None
        thread = Thread(id=new_run_id(), turns=tuple(contents.turns))
        return self._add(workspace.record, name, thread, source=source, used=self._just_behind_last(repo)).id

    def remove(self, session: str) -> None:
        """Erases it with its runs and its unaccepted work. A named workspace keeps its files."""
        record_store, about = self.runs.record_store, Session.read(self.runs.record_store, session)
        with holding(self.runs, about.workspace):
            with suppress(DamagedRecordError):
                if writer := Workspace.read(record_store, about.workspace).writer_of(session):
                    require_stopped(self.runs, writer)
            named = next(
                (each for each in Workspace.every(record_store) if each.id == about.workspace and each.name), None
            )
            if named:
                with suppress(DamagedRecordError):
                    named.write(record_store, spent=named.spent | {session: self.show(session).cost})
            erase_session(self.runs, about)

    def lasting(self, record: Workspace) -> LastingWorkspace:
        return LastingWorkspace(self.runs, record)

    def _workspace(self, session: str) -> LastingWorkspace:
        return self.lasting(
            Workspace.read(self.runs.record_store, Session.read(self.runs.record_store, session).workspace)
        )

    def _standing(self, turn: Turn) -> Turn:
        with suppress(NotFoundError):
            result = self.runs.cached_result(turn.run_id)
            return turn.model_copy(update={"result": result, "events": self.runs.store.length(turn.run_id)})
        return turn.stopped()

    def _snapshot(self, session: str) -> tuple[LastingWorkspace, State | None, tuple[Turn, ...]]:
        workspace, turns = self._workspace(session), self.show(session).turns
        state, moved = workspace.caught_up(workspace.state) if workspace.state else (None, None)
        return workspace, state, tuple(map(Turn.stopped, with_turn(turns, moved)))

    def _add(self, workspace: Workspace, name: str | None, thread: Thread, **fields: object) -> Session:
        thread.write(self.runs.record_store)
        session = Session(id=thread.id, name=name, repo=workspace.repo, workspace=workspace.id, used=datetime.now(UTC))
        return session.write(self.runs.record_store, **outline(thread.turns), **fields)

    def _just_behind_last(self, repo: Path) -> datetime:
        """Saving a session, or looking at a file, must not change what the next `accept` means."""
        rows = self.listing(repo)
        return (rows[0].used if rows else datetime.now(UTC)) - timedelta(microseconds=1)

    def _unpack(self, workspace: LastingWorkspace, origin: bytes, head: bytes) -> None:
        workspace.renew_store()
        try:
            base, _ = workspace.checkpoints.unpack_base(origin, is_foreign=True)
            work = workspace.checkpoints.unpack(head, is_foreign=True)
        except ResolveError as error:
            discard_workspace(self.runs, workspace.record.id)
            if isinstance(error, UsageError):
                raise files.refusal(error.cause.partition(": ")[2] or error.cause) from error
            raise
        doubts = {"file": "It came in a file, and was not checked here."}
        workspace.keep(State(store=workspace.record.store, origin=base, head=work, doubts=doubts))

    def _forget_histories(self, turns: Iterable[Turn]) -> None:
        if foreign := {each.run_id for each in turns if each.is_foreign}:
            for run_id in foreign - held_by_sessions(self.runs.record_store):
                histories.forget_history(self.runs.record_store, run_id)

    def _check_name(self, repo: Path, name: str | None) -> None:
        if name is not None and not _NAME.fullmatch(name):
            remedy = "Use up to 64 letters, digits, spaces and dashes, as in fix-login; not a number, `last` or `list`."
            raise UsageError(f"{name[:80]!r} cannot name a session", remedy)
        if name and any(row.name == name for row in self.listing(repo)):
            raise ConflictError(f"There is a session {name!r} already", "Choose another name, or remove that one.")

    def _free_name(self, repo: Path, stem: str) -> str:
        taken = {row.name for row in self.listing(repo)}
        names = (stem, *(f"{stem[:56]}-{number}" for number in range(2, len(taken) + 3)))
        return next(name for name in names if name not in taken)


def _copied(state: State, original: LastingWorkspace, copy: LastingWorkspace) -> State:
    """Copies a state into a snapshot's own store, so that erasing either session leaves nothing of it in the other.

    No run writes the copy, and the original's accepts are not its own to undo.
    """
    for checkpoint in {state.origin, state.head}:
        copy.checkpoints.unpack(original.checkpoints.pack(checkpoint))
    copied = state.model_copy(update={"store": copy.record.store, "writer": None, "accepted": ()})
    copy.send(copied)
    return copied
