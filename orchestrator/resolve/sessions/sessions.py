"""What a person does in a session: send a message, look at the work, accept it, and take things back."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from resolve.core import events
from resolve.core.errors import BusyError, ConflictError, NotFoundError, UsageError
from resolve.core.options import Options
from resolve.core.text import fix_surrogates, join_names
from resolve.runs import rollback
from resolve.runs.store import new_run_id
from resolve.secret_scan import secrets_in_checkpoint
from resolve.sessions import messages
from resolve.sessions.answers import Changes, Opened, RolledBack
from resolve.sessions.compasses import RiskAnalyzerCache
from resolve.sessions.locks import holding, require_stopped
from resolve.sessions.records import (
    Rollback,
    Session,
    State,
    Thread,
    Turn,
    Workspace,
    Writer,
    outline,
)
from resolve.sessions.repositories import Repositories
from resolve.sessions.reverting import Reverting
from resolve.sessions.stash import Stash
from resolve.sessions.users_files import UsersFiles
from resolve.sessions.workspace import LastingWorkspace

_MAX_ROLLBACKS = 10


@dataclass(frozen=True)
class Sessions(Stash):
    """What changes a session is refused with a `ConflictError` while its last run is under way or waiting."""

    _compasses: RiskAnalyzerCache = field(default_factory=RiskAnalyzerCache, init=False)

    def send(
        self,
        session: str,
        task: str,
        options: Options,
        queue: bool = False,
        *,
        run_id: str | None = None,
        marks: Mapping[str, object] | None = None,
    ) -> Turn:
        """Merges in the user's own changes, and makes a run: for the workers with `queue`, else for the caller.

        A caller that carries it out takes its `run_id` from `sending`. `marks` are further fields of its first event.
        The log is written last and at once, so a send that was cut short can be repeated under the same id.
        """
        if not (task := fix_surrogates(task).strip()):
            raise UsageError("The message is empty", "Say what to do.")
        run_id = run_id or new_run_id()
        with self._changing(session) as (workspace, thread), self.runs.locks.lock(run_id):
            before = workspace.required_state() if workspace.record.name else workspace.state
            folder, users = workspace.folder_if_here, UsersFiles(workspace)
            if options.holdout and folder and folder.is_relative_to(Path(options.holdout).resolve()):
                raise UsageError("The folder of --holdout holds the repository itself", "Keep the hidden tests apart.")
            lost = bool(workspace.record.state and not before)
            workspace.read_as(options)
            merge = users.merged(before) if before else users.begin()
            thread = thread.without({run_id, *(each.run_id for each in thread.turns if each.is_void)})
            start = messages.opening(session, workspace.record, task, options, thread.turns, merge)
            writer = workspace.writer(session, run_id, merge.state.head, options)
            first = [*messages.prepare_run(workspace, writer, options, merge, lost), *[events.Queued()] * queue]
            masker = self.runs.masker()
            if before and merge.conflicts:  # The diff that is set aside is stored before the run has read its files.
                for checkpoint in (before.origin, before.head):
                    masker.add(secrets_in_checkpoint(workspace.checkpoints, checkpoint, merge.conflicts))
                start = start.model_copy(update={"set_aside": masker.text(start.set_aside)})
            journal = self.runs.sending(self.runs.new_journal(run_id, start.model_copy(update=marks)))
            self._overtake_others(workspace.record, session)
            workspace.keep(merge.state.model_copy(update={"writer": writer}))
            turn = Turn(run_id=run_id, result=journal.run.result(), events=0, conflicts=merge.conflicts)
            thread = thread.model_copy(update={"before": thread.before | {run_id: before or merge.state}})
            self._rewrite(thread, (*thread.turns, turn), thread.rollbacks if turn.is_by_hand else ())
            journal.record(*first)
            return turn.model_copy(update={"result": journal.run.result(), "events": journal.run.last.seq})

    def changes(self, session: str) -> Changes:
        """From the origin to the head, with the work so far of a run under way."""
        workspace, state = self._current(session)
        return self._compasses.changes(workspace, state) if state else Changes()

    def diffs(self, session: str) -> dict[str, str]:
        """Those changes for reading, by path."""
        workspace, state = self._current(session)
        changes = workspace.checkpoints.changes(state.origin, state.head) if state else []
        return {file.path: diff for file, diff in changes}

    def patch(self, session: str) -> bytes:
        """Those changes for `git apply`."""
        workspace, state = self._current(session)
        return workspace.checkpoints.patch(state.origin, state.head, workspace.record.prefix) if state else b""

    def paths(self, session: str) -> list[str]:
        """Every file at the head; none before the first message."""
        workspace, state = self._current(session)
        return workspace.checkpoints.paths(state.head) if state else []

    def accept(self, session: str) -> Changes:
        """Puts the changes on the user's tree, all or nothing, proven or not: show the answer's `warning`."""
        with self._changing(session) as (workspace, _):
            if name := workspace.record.name:
                raise ConflictError(f"The session's work is that of {name}", f"Use `resolve workspaces accept {name}`.")
            if not (state := workspace.state) or state.origin == state.head:
                raise ConflictError("The session has no changes to accept")
            rated = {file.path: file for file in self._compasses.changes(workspace, state).files}
            done = UsersFiles(workspace).accept(state)
            return done.model_copy(update={"files": tuple(rated.get(file.path, file) for file in done.files)})

    def undo(self, session: str) -> Changes:
        """Takes the last accept off the user's tree, all or nothing. That work is then unaccepted again."""
        return self.undo_accept(Session.read(self.runs.record_store, session).workspace)

    def undo_accept(self, key: str) -> Changes:
        """The same for a workspace, named or not. If an interrupted accept is reverted, that was the last one."""
        recovered = self.runs.deliveries.recover(source=key)
        with self._idle(key) as workspace:
            if any(job.took_a_delivery_off for job in recovered):
                return Changes()
            return (
                Repositories(workspace).undo() if workspace.record.name else UsersFiles(workspace).undo(workspace.state)
            )

    def roll_back(self, session: str, run_id: str, checkpoint: str | None = None) -> RolledBack:
        """Drops that run and the later ones, with their work. The user's tree is not touched.

        What later terminals, chats and updates have changed stays, or else the rollback is refused.

        With a `checkpoint` of that run, it stays up to there, is the last again, and can be resumed.
        """
        with self._changing(session) as (workspace, thread):
            ids = [each.run_id for each in thread.turns]
            if run_id not in ids:
                raise NotFoundError(f"The session has no run {run_id[:50]!r}", "See `resolve sessions show`.")
            kept, state = ids.index(run_id) + (checkpoint is not None), workspace.state
            past = thread.before.get(ids[kept]) if kept < len(ids) else state
            if not (state and past) or (checkpoint is not None and not (past.writer and past.writer.run_id == run_id)):
                since = ", or other work has followed it in the workspace" * bool(workspace.record.name)
                raise ConflictError(
                    f"The session does not hold the files of that message{since}", "Choose a later one."
                )
            restored, within = UsersFiles(workspace).restored(past, state), None
            dropped = [turn for turn in thread.turns[kept:] if turn.run_id == run_id or not turn.is_by_hand]
            reverting, spared = Reverting(workspace, thread, state), []
            if reverting.has_other_changes(dropped, kept):
                restored = reverting.without(dropped)
                spared = workspace.checkpoints.differing(past.head, restored.head)
                if checkpoint is not None:
                    raise ConflictError(
                        f"Going back into that run would drop later changes to {join_names(spared, 20) or 'the base'}",
                        "Roll back the whole message, which keeps them.",
                    )
            if checkpoint is not None:
                within = Writer(session=session, run_id=run_id, seq=self.runs.store.length(run_id))
                rollback.roll_back(self.runs, run_id, checkpoint)
            workspace.send(left := workspace.caught_up(restored)[0])
            done = Rollback(turns=thread.turns, state=state, within=within, left=left)
            turns = tuple(turn for turn in thread.turns if turn not in dropped)
            self._rewrite(thread, turns, (*thread.rollbacks, done)[-_MAX_ROLLBACKS:])
            workspace.keep(restored)
            reverted = workspace.checkpoints.differing(state.head, left.head)
        return RolledBack(**dict(self.show(session)), reverted_files=tuple(reverted), kept_files=tuple(spared))

    def undo_roll_back(self, session: str) -> Opened:
        """Brings back what the last rollback dropped, until the next message. Changes made since then stay."""
        with self._changing(session) as (workspace, thread):
            if not (state := workspace.state) or not thread.rollbacks:
                raise ConflictError("The session has no rollback to undo")
            done = thread.rollbacks[-1]
            restored = UsersFiles(workspace).restored(done.state, state)
            if not (done.within and workspace.record.writer_of(session) == done.within.run_id):
                restored = Reverting(workspace, thread, state).undone(_left_by(done, thread), restored)
            if done.within:
                rollback.roll_back(self.runs, done.within.run_id, "undo", to=done.within.seq)
            workspace.keep(restored)
            known = {turn.run_id for turn in done.turns}
            terminals = (turn for turn in thread.turns if turn.run_id not in known)
            self._rewrite(thread, (*done.turns, *terminals), thread.rollbacks[:-1])
        return self.show(session)

    def clear(self, session: str) -> Opened:
        """Forgets the conversation. The files stay, and so does what is known against them."""
        with self._changing(session) as (workspace, thread):
            if (state := workspace.state) and workspace.record.writer_of(session):
                workspace.keep(state.model_copy(update={"writer": None}))
            self._rewrite(thread.model_copy(update={"before": {}}), ())
            self._forget_histories(thread.turns)
        return self.show(session)

    def export(self, session: str) -> str:
        """The whole conversation as Markdown."""
        from resolve.sessions.export import session_story

        opened = self.show(session)
        told = [(each, self.events(each)) for each in opened.turns]
        workspace, state = self._current(session)
        masker = self.runs.masker()
        for checkpoint in (state.origin, state.head) if state else ():
            masker.add(secrets_in_checkpoint(workspace.checkpoints, checkpoint))
        return session_story(opened, told, self.changes(session), masker.masked(self.diffs(session)))

    def _current(self, session: str) -> tuple[LastingWorkspace, State | None]:
        workspace = self._workspace(session)
        return workspace, workspace.on_show(workspace.state) if workspace.state else None

    @contextmanager
    def _changing(self, session: str) -> Iterator[tuple[LastingWorkspace, Thread]]:
        with self._idle(Session.read(self.runs.record_store, session).workspace) as workspace:
            thread = Thread.read(self.runs.record_store, session)
            yield workspace, thread.model_copy(update={"turns": self.show(session).turns})

    @contextmanager
    def _idle(self, key: str) -> Iterator[LastingWorkspace]:
        """Holds the workspace, brought up to date with the log of the run that wrote it last."""
        with holding(self.runs, key):
            workspace = self.lasting(Workspace.read(self.runs.record_store, key))
            if state := workspace.state:
                state, moved = workspace.caught_up(state)
                self._require_idle(state.writer)
                workspace.keep_caught_up(state, moved)
                if (
                    not workspace.record.name
                    and (in_step := UsersFiles(workspace).in_step_with_deliveries(state)) != state
                ):
                    workspace.keep(in_step)
            elif (lost := workspace.record.state) and lost.writer and self.runs.locks.is_live(lost.writer.run_id):
                raise BusyError(lost.writer.run_id)
            yield workspace

    def _overtake_others(self, workspace: Workspace, session: str) -> None:
        """The other sessions of a workspace can no longer go back: that would drop this one's work."""
        for other in self.listing(Path(workspace.repo)) if workspace.name else ():
            if other.id != session and (
                (thread := Thread.read(self.runs.record_store, other.id)).before or thread.rollbacks
            ):
                thread.write(self.runs.record_store, before={}, rollbacks=())

    def _require_idle(self, writer: Writer | None) -> None:
        if not writer or not self.runs.store.length(writer.run_id):
            return
        require_stopped(self.runs, writer.run_id)
        is_waiting = self.runs.cached_result(writer.run_id).status == "waiting"
        if self.runs.store.length(writer.run_id) != writer.seq:  # last, so that all the above was of this same log
            raise BusyError(writer.run_id)
        if is_waiting:
            raise ConflictError(f"Run {writer.run_id} is waiting for you", "Approve, deny or cancel it first.")

    def _rewrite(self, thread: Thread, turns: tuple[Turn, ...], rollbacks: tuple[Rollback, ...] = ()) -> None:
        record_store, spent = (
            self.runs.record_store,
            thread.spent | {each.run_id: each.result.usage for each in thread.turns},
        )
        thread.write(record_store, turns=turns, rollbacks=rollbacks, spent=spent)
        Session.read(record_store, thread.id).write(record_store, **outline(turns), used=datetime.now(UTC), source=None)


def _left_by(done: Rollback, thread: Thread) -> State:
    """The record of a rollback by release 0.1.0 lacks this. It left the state before the first turn that it dropped."""
    standing = {turn.run_id for turn in thread.turns}
    first_dropped = next((turn.run_id for turn in done.turns if turn.run_id not in standing), "")
    return done.left or thread.before.get(first_dropped, done.state)
