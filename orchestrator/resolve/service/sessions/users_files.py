"""The user's own files, which a plain session follows: their edits come in, and the work goes out."""

import os
from dataclasses import dataclass
from pathlib import Path

from resolve.core.changes import LeftOut, Snapshot
from resolve.core.errors import ConflictError, UsageError
from resolve.core.ports import Checkpoints
from resolve.core.text import listed, unescaped
from resolve.service.runs import new_run_id
from resolve.service.sessions.answers import Changes
from resolve.service.sessions.records import Acceptance, State
from resolve.service.sessions.workspace import STEPS_MARKER, LastingWorkspace

_MOST_UNDOS = 20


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
        if conflicts and head != users.checkpoint:
            doubts[head] = f"Its changes to {listed(conflicts)} gave way to yours, and the rest was judged with them."
        merged = state.model_copy(update={"origin": users.checkpoint, "head": head, "doubts": doubts})
        return Merge(merged, tuple(conflicts), "\n".join(diffs), users.left_out)

    def accept(self, state: State) -> Changes:
        before = self._snapshot().checkpoint
        after, conflicts = self._checkpoints.merge(state.origin, before, state.head)
        if conflicts:
            cause = f"You and the session both changed {listed(conflicts)}, so no file was changed"
            raise ConflictError(cause, "Send a message to have the work done again on your version.")
        patch = self._checkpoints.patch(before, after)
        if STEPS_MARKER in patch:
            cause = "A run stopped while merging its steps, and left conflict markers, so no file was changed"
            raise ConflictError(cause, "Resume it, or roll back.")
        self.workspace.users_tree.apply(patch, "")
        done = Acceptance(
            id=new_run_id(), before=before, after=after, origin=state.origin, head=state.head, doubts=state.doubts
        )
        accepted = (*state.accepted, done)[-_MOST_UNDOS:]
        self.workspace.keep(state.model_copy(update={"origin": state.head, "doubts": {}, "accepted": accepted}))
        return Changes(files=self._checkpoints.changed_files(before, after), doubts=tuple(state.doubts.values()))

    def undo(self, state: State) -> Changes:
        checkpoints, done, now = self._checkpoints, state.accepted[-1], self._snapshot().checkpoint
        # An accepted file may be one that is never read back, such as an ignored one. `apply` checks what it holds.
        now = checkpoints.compose(
            now, done.after, self._unread(checkpoints.differing(done.before, done.after), now), {}
        )
        undone, conflicts = checkpoints.merge(done.after, now, done.before)
        if conflicts:
            cause = f"You have changed {listed(conflicts)} since the accept, so no file was changed"
            raise ConflictError(cause, "Take those edits back first.")
        self.workspace.users_tree.apply(checkpoints.patch(now, undone), "")
        self.workspace.keep(self._without(state, done).model_copy(update={"accepted": state.accepted[:-1]}))
        return Changes(files=checkpoints.changed_files(now, undone))

    def restored(self, past: State, present: State) -> State:
        """An earlier state. The user's tree does not go back with it, so what was accepted or undone stays so."""
        if past.store != present.store:
            raise ConflictError("The files of that message were cleaned away", "Choose a later one.")
        standing = {each.id for each in present.accepted}
        is_forgotten = len(present.accepted) == _MOST_UNDOS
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
        return {path for path in absent if os.path.isfile(self._folder / os.fsdecode(unescaped(path)))}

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
