"""The user's own files, which a plain session follows: their edits come in, and the work goes out."""

import os
from dataclasses import dataclass
from pathlib import Path

from resolve.core.changes import LeftOut, Snapshot
from resolve.core.errors import ConflictError, UsageError
from resolve.core.ports import Checkpoints
from resolve.core.text import encode_escaped, join_names
from resolve.delivery.job import UNDO_REMEDY
from resolve.sessions.accepting import MAX_UNDOS, accepts_of, job_for, updates_between
from resolve.sessions.answers import Changes
from resolve.sessions.records import Acceptance, State
from resolve.sessions.workspace import MERGED_SINCE_PROOF, STEPS_MARKER, LastingWorkspace


@dataclass(frozen=True)
class Merge:
    """`set_aside` is the diff of the session's own changes to the files in conflict."""

    state: State
    conflicts: tuple[str, ...] = ()
    set_aside: str = ""
    left_out: tuple[LeftOut, ...] = ()


@dataclass(frozen=True)
class UsersFiles:
    """Only `accept` and `undo` write to them, and only those two keep the state that they arrive at."""

    workspace: LastingWorkspace

    def begin(self) -> Merge:
        folder = self._folder
        self.workspace.renew_store()
        base, _ = self._checkpoints.take_base(folder, self._outside)
        state = State(store=self.workspace.record.store, origin=base.checkpoint, head=base.checkpoint)
        return Merge(state, left_out=base.left_out)

    def merged(self, state: State) -> Merge:
        """With what the user has changed since the origin. A file in conflict is as the user has it."""
        if self.workspace.record.name:
            return Merge(state)
        users = self._snapshot()
        head, conflicts = self.workspace.merged(state.origin, users.checkpoint, state.head)
        diffs = self._diffs_for_a_model(state, users.checkpoint, conflicts) if conflicts else []
        doubts = {} if head == users.checkpoint else dict(state.doubts)
        if head not in (users.checkpoint, state.head):
            doubts[MERGED_SINCE_PROOF] = self.workspace.moved_on_warning
        if conflicts and head != users.checkpoint:
            doubts[head] = (
                f"Its changes to {join_names(conflicts)} gave way to yours, and the rest was judged with them."
            )
        merged = state.model_copy(update={"origin": users.checkpoint, "head": head, "doubts": doubts})
        return Merge(merged, tuple(conflicts), "\n".join(diffs), users.left_out)

    def accept(self, state: State) -> Changes:
        if STEPS_MARKER in self._checkpoints.patch(state.origin, state.head):
            cause = "A run stopped while merging its steps, and left conflict markers, so no file was changed"
            raise ConflictError(cause, "Resume it, or roll back.")
        has_moved_on = self._snapshot().checkpoint not in (state.origin, state.head)
        with job_for(self.workspace, [self._folder]) as job:
            plan = job.plan(self._folder)
            job.record(self._folder, plan.apply(updates_between(self.workspace, plan, state.origin, state.head)))
            files = plan.summary()
            details = {"store": state.store, "origin": state.origin, "head": state.head}
            job.commit("Send a message to have the work done again on your version.", details, keep=MAX_UNDOS)
            self.workspace.keep(self.in_step_with_deliveries(state))
        doubts = state.doubts | ({MERGED_SINCE_PROOF: self.workspace.moved_on_warning} if has_moved_on else {})
        return Changes(files=files, doubts=tuple(doubts.values()))

    def undo(self, state: State | None) -> Changes:
        """There is no `state` after `resolve clean --all`, which leaves the accepts to be undone all the same."""
        with job_for(self.workspace, [self._folder], is_undo=True) as job:
            plan = job.plan(self._folder)
            if job.log.deliveries:
                job.revert(job.log.deliveries[-1])
            elif state and state.accepted:  # release 0.1.0 made it, and stored only the two checkpoints
                done = state.accepted[-1]
                plan.revert(updates_between(self.workspace, plan, done.before, done.after))
                state = self._without(state, done).model_copy(update={"accepted": state.accepted[:-1]})
            else:
                raise ConflictError("The session has no accept to undo")
            files = plan.summary()
            job.commit(UNDO_REMEDY)
            if state:
                self.workspace.keep(self.in_step_with_deliveries(state))
        return Changes(files=files)

    def in_step_with_deliveries(self, state: State) -> State:
        """The state, after the accepts and undos that the delivery log has and it has not.

        The log is written first, so this also repairs the state after a crash between the two.
        """
        logged = {delivery.id: delivery for delivery in accepts_of(self.workspace).deliveries}
        while state.accepted and (done := state.accepted[-1]).is_logged and done.id not in logged:
            state = self._without(state, done).model_copy(update={"accepted": state.accepted[:-1]})
        newest = next(reversed(logged.values()), None)
        if not newest or any(done.id == newest.id for done in state.accepted):
            return state
        if (newest.details.get("store"), newest.details.get("origin")) != (state.store, state.origin):
            return state
        origin, head = state.origin, newest.details["head"]
        done = Acceptance(
            id=newest.id, before=origin, after=head, origin=origin, head=head, doubts=state.doubts, is_logged=True
        )
        accepted = (*state.accepted, done)[-MAX_UNDOS:]
        return state.model_copy(update={"origin": head, "doubts": {}, "accepted": accepted})

    def restored(self, past: State, present: State) -> State:
        """An earlier state. The user's tree does not go back with it, so what was accepted or undone stays so."""
        if past.store != present.store:
            raise ConflictError("The files of that message were cleaned away", "Choose a later one.")
        standing = {each.id for each in present.accepted}
        is_forgotten = len(present.accepted) == MAX_UNDOS
        for done in reversed(past.accepted):
            past = past if done.id in standing or is_forgotten else self._without(past, done)
        return past.model_copy(update={"accepted": present.accepted})

    def _without(self, state: State, done: Acceptance) -> State:
        """That work waits to be accepted again."""
        origin, _ = self.workspace.merged(done.head, done.origin, state.origin)
        return state.model_copy(update={"origin": origin, "doubts": done.doubts | state.doubts})

    def _diffs_for_a_model(self, state: State, users: str, paths: list[str]) -> list[str]:
        """A file that is excluded or held out now is in conflict too, and must not be shown."""
        named = [
            ({file.path, file.old_path or file.path}, diff)
            for file, diff in self._checkpoints.changes(state.origin, state.head)
        ]
        hidden = self._unread([path for names, _ in named for path in names], users)
        return [diff for names, diff in named if names.intersection(paths) and not names & hidden]

    def _unread(self, paths: list[str], users: str) -> set[str]:
        """Those that are files of the user's, and yet not in that snapshot of them."""
        absent = set(paths) - set(self._checkpoints.paths(users))
        return {path for path in absent if os.path.isfile(self._folder / os.fsdecode(encode_escaped(path)))}

    def _snapshot(self) -> Snapshot:
        return self._checkpoints.take_folder(self._folder, self._outside)

    @property
    def _outside(self) -> list[Path]:
        return [self.workspace.runs.home.root, *map(Path, filter(None, [self.workspace.record.holdout]))]

    @property
    def _folder(self) -> Path:
        if not os.path.isdir(repo := self.workspace.record.repo):
            raise UsageError(f"The session's folder is not here: {repo}", "Save it to a file instead.")
        return Path(repo)

    @property
    def _checkpoints(self) -> Checkpoints:
        return self.workspace.checkpoints
