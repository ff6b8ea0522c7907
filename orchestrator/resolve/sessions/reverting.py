"""Takes messages' work off a workspace, or puts it back, and keeps what others have changed there since.

Those others are a person in a terminal, a chat's edits, and updates from the base branch.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from resolve.core.errors import ConflictError
from resolve.core.text import join_names
from resolve.sessions.records import State, Thread, Turn
from resolve.sessions.workspace import LastingWorkspace


@dataclass(frozen=True)
class Reverting:
    """Works out new states from the `present` one, and keeps none of them."""

    workspace: LastingWorkspace
    thread: Thread
    present: State

    def has_other_changes(self, dropped: Sequence[Turn], first: int) -> bool:
        """Tells whether anything but `dropped` has changed a named workspace since the turn at index `first` began."""
        turns = self.thread.turns[first:]
        if not self.workspace.record.name:
            return False
        return len(dropped) < len(turns) or any(
            not _is_same(self._end_of(turn), self._start_of_next(turn)) for turn in turns
        )

    def without(self, dropped: Sequence[Turn]) -> State:
        """Returns the present without the work of those turns. Raises a `ConflictError` if other changes rest on it."""
        head, conflicts = self.present.head, set[str]()
        for turn in reversed(dropped):
            head, clashes = self._carried(head, self._end_of(turn), self._start_of(turn))
            conflicts.update(clashes)
        if conflicts:
            raise ConflictError(
                f"A terminal, a chat or an update has since changed the same lines of "
                f"{join_names(sorted(conflicts), 20)}, "
                "so nothing was rolled back",
                "Take that change back first, or send a message that undoes the work.",
            )
        dropped_ids = {turn.run_id for turn in dropped}
        doubts = {key: doubt for key, doubt in self.present.doubts.items() if key not in dropped_ids}
        return self._moved_to(self.present, head, doubts)

    def undone(self, left: State, restored: State) -> State:
        """Returns `restored`, with what has changed since the rollback that `left` that state."""
        if _is_same(left, self.present) or (left.head == self.present.head and not self.workspace.record.name):
            return restored
        head, conflicts = self._carried(self.present.head, left, restored)
        if conflicts:
            raise ConflictError(
                f"The same lines of {join_names(sorted(conflicts), 20)} have changed since the rollback, so it stands",
                "Take that change back first. `resolve runs diff` still gives each dropped run's patch.",
            )
        state = self.present if self.workspace.record.name else restored
        return self._moved_to(state, head, restored.doubts | self.present.doubts)

    def _moved_to(self, state: State, head: str, doubts: dict[str, str]) -> State:
        """No run is the writer, because resuming one would take the other changes out again."""
        return state.model_copy(update={"head": head, "writer": None, "doubts": doubts if head != state.origin else {}})

    def _carried(self, head: str, old: State, new: State) -> tuple[str, list[str]]:
        """Makes on `head` the change from one state to another. Also returns the files in conflict."""
        (old_head, old_conflicts), (new_head, new_conflicts) = self._updated(old), self._updated(new)
        own = self.workspace.checkpoints.differing(old.head, new.head)
        merged, conflicts = self.workspace.merged(old_head, head, new_head)
        return merged, [*conflicts, *(path for path in (*old_conflicts, *new_conflicts) if path in own)]

    def _updated(self, state: State) -> tuple[str, list[str]]:
        """Brings a state's head onto the present base, so that work which the base has taken in is not reverted."""
        if not self.workspace.record.name or state.origin == self.present.origin:
            return state.head, []
        return self.workspace.merged(state.origin, self.present.origin, state.head)

    def _start_of(self, turn: Turn) -> State:
        start = self.thread.before.get(turn.run_id)
        if not start or start.store != self.present.store:
            raise ConflictError("The files of that message were cleaned away", "Choose a later one.")
        return start

    def _start_of_next(self, turn: Turn) -> State:
        later = self.thread.turns[self.thread.turns.index(turn) + 1 :]
        return self._start_of(later[0]) if later else self.present

    def _end_of(self, turn: Turn) -> State:
        following = self._start_of_next(turn)
        if following.writer and following.writer.run_id == turn.run_id:
            return following
        if not (head := self.thread.after.get(turn.run_id)):
            raise ConflictError(
                f"Other changes have followed run {turn.run_id}, and cannot be told from its work",
                "Choose a later message, or send one that undoes the work.",
            )
        return self._start_of(turn).model_copy(update={"head": head})


def _is_same(one: State, other: State) -> bool:
    return (one.origin, one.head, one.commits) == (other.origin, other.head, other.commits)
