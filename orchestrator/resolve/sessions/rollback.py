"""Takes the work of messages off a workspace, or puts it back. The user's own files are never touched.

What others have changed in the workspace since then stays. They are terminals, a chat's edits, and updates.
"""

from collections.abc import Sequence

from resolve.core.errors import ConflictError, NotFoundError
from resolve.core.text import join_names
from resolve.runs import rollback as run_rollback
from resolve.runs.store import Runs
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.records import SessionHistory, SessionMessage, SessionRollback, WorkspaceState, Writer
from resolve.sessions.results import RolledBackSession, SessionDetail
from resolve.sessions.store import SessionStore
from resolve.sessions.upstream import upstream_of

_MAX_ROLLBACKS = 10


def roll_back_session(
    runs: Runs, session_id: str, run_id: str, checkpoint: str | None = None, by: str | None = None
) -> RolledBackSession:
    """Drops that run and the later ones, with their work. It is refused if the changes of others cannot be kept.

    With a `checkpoint` of that run, the run stays up to there, is the last one again, and can be resumed.
    """
    store = SessionStore(runs)
    with store.edit(session_id) as (workspace, history):
        run_ids = [message.run_id for message in history.turns]
        if run_id not in run_ids:
            raise NotFoundError(f"The conversation has no run {run_id[:50]!r}", "See `resolve sessions show`.")
        is_into_run = checkpoint is not None
        first_dropped = run_ids.index(run_id) + 1 if is_into_run else run_ids.index(run_id)
        upstream, present = upstream_of(workspace), workspace.state
        past = history.before.get(run_ids[first_dropped]) if first_dropped < len(run_ids) else present
        if not (present and past) or (is_into_run and not _is_written_by(past, run_id)):
            other_cause = ", or other work has followed it in the workspace" if upstream.has_other_writers else ""
            cause = f"The conversation no longer has the files of that message{other_cause}"
            raise ConflictError(cause, "Choose a later message.")

        restored = upstream.restore(past, present)
        later = history.turns[first_dropped:]
        dropped = [message for message in later if message.run_id == run_id or not message.is_by_hand]
        reverter = _Reverter(workspace, history, present)
        kept_files = []
        if upstream.has_other_writers and (len(dropped) < len(later) or reverter.has_changes_after_any(later)):
            restored = reverter.revert(dropped)
            kept_files = workspace.checkpoints.differing(past.head, restored.head)
            if is_into_run:
                raise ConflictError(
                    f"Going back into that run would drop later changes to {join_names(kept_files, 20) or 'the base'}",
                    "Roll back the whole message, which keeps them.",
                )

        within = None
        if checkpoint is not None:
            within = Writer(session=session_id, run_id=run_id, seq=runs.store.length(run_id))
            run_rollback.roll_back(runs, run_id, checkpoint, by=by)
        left, _ = workspace.follow_writer(restored)
        workspace.upload(left)
        rollback = SessionRollback(turns=history.turns, state=present, within=within, left=left)
        remaining = [message for message in history.turns if message not in dropped]
        store.write_history(history, remaining, (*history.rollbacks, rollback)[-_MAX_ROLLBACKS:])
        workspace.save(restored)
        reverted_files = workspace.checkpoints.differing(present.head, left.head)
    session = store.show(session_id)
    return RolledBackSession(**dict(session), reverted_files=tuple(reverted_files), kept_files=tuple(kept_files))


def undo_session_rollback(runs: Runs, session_id: str, by: str | None = None) -> SessionDetail:
    """Brings back what the last rollback dropped, which is possible until the next message. Later changes stay."""
    store = SessionStore(runs)
    with store.edit(session_id) as (workspace, history):
        present = workspace.state
        if not present or not history.rollbacks:
            raise ConflictError("The conversation has no rollback to undo")
        rollback = history.rollbacks[-1]
        restored = upstream_of(workspace).restore(rollback.state, present)
        if not (rollback.within and workspace.record.writer_of(session_id) == rollback.within.run_id):
            restored = _Reverter(workspace, history, present).reapply(_state_left_by(rollback, history), restored)
        if rollback.within:
            run_rollback.roll_back(runs, rollback.within.run_id, "undo", to=rollback.within.seq, by=by)
        workspace.save(restored)
        restored_ids = {message.run_id for message in rollback.turns}
        terminals_since = [message for message in history.turns if message.run_id not in restored_ids]
        store.write_history(history, [*rollback.turns, *terminals_since], history.rollbacks[:-1])
    return store.show(session_id)


class _Reverter:
    """Computes new states from the `present` one by three-way merges. It saves none of them."""

    def __init__(self, workspace: WorkspaceFiles, history: SessionHistory, present: WorkspaceState) -> None:
        self._workspace = workspace
        self._upstream = upstream_of(workspace)
        self._history = history
        self._present = present

    def has_changes_after_any(self, messages: Sequence[SessionMessage]) -> bool:
        """Tells whether anything changed the workspace between the end of one of those messages and what followed."""
        return any(not _is_same(self._state_after(message), self._state_before_next(message)) for message in messages)

    def revert(self, messages: Sequence[SessionMessage]) -> WorkspaceState:
        """Returns the present without the work of those messages. Raises `ConflictError` if others built on it."""
        head, conflicts = self._present.head, set[str]()
        for message in reversed(messages):
            head, new_conflicts = self._apply_change(head, self._state_after(message), self._state_before(message))
            conflicts.update(new_conflicts)
        if conflicts:
            names = join_names(sorted(conflicts), 20)
            raise ConflictError(
                f"A terminal, a chat or an update has since changed the same lines of {names}, "
                "so nothing was rolled back",
                "Revert that change first, or send a message that undoes the work.",
            )
        run_ids = {message.run_id for message in messages}
        doubts = {key: doubt for key, doubt in self._present.doubts.items() if key not in run_ids}
        earlier = self._state_before(messages[0]).doubts if messages else {}  # A follow-up may have settled them.
        return _with_merged_head(self._present, head, earlier | doubts)

    def reapply(self, left: WorkspaceState, restored: WorkspaceState) -> WorkspaceState:
        """Returns `restored`, with what has changed since the rollback that `left` that state."""
        present, has_other_writers = self._present, self._upstream.has_other_writers
        is_unchanged = _is_same(left, present) if has_other_writers else left.head == present.head
        if is_unchanged:
            return restored
        head, conflicts = self._apply_change(present.head, left, restored)
        if conflicts:
            raise ConflictError(
                f"The rollback cannot be undone, because the same lines of {join_names(sorted(conflicts), 20)} "
                "have changed since",
                "Revert that change first. `resolve runs diff` still gives each dropped run's patch.",
            )
        return _with_merged_head(present if has_other_writers else restored, head, restored.doubts | present.doubts)

    def _apply_change(self, head: str, old: WorkspaceState, new: WorkspaceState) -> tuple[str, list[str]]:
        """Makes the change from `old` to `new` on `head`. Returns the result, and the files in conflict."""
        old_head, old_conflicts = self._upstream.rebase(old, self._present.origin)
        new_head, new_conflicts = self._upstream.rebase(new, self._present.origin)
        changed = self._workspace.checkpoints.differing(old.head, new.head)
        merged, conflicts = self._workspace.merge(old_head, head, new_head)
        return merged, [*conflicts, *(path for path in (*old_conflicts, *new_conflicts) if path in changed)]

    def _state_before(self, message: SessionMessage) -> WorkspaceState:
        state = self._history.before.get(message.run_id)
        if not state or state.store != self._present.store:
            raise ConflictError("The files of that message were removed by `resolve clean`", "Choose a later message.")
        return state

    def _state_before_next(self, message: SessionMessage) -> WorkspaceState:
        later = self._history.turns[self._history.turns.index(message) + 1 :]
        return self._state_before(later[0]) if later else self._present

    def _state_after(self, message: SessionMessage) -> WorkspaceState:
        following = self._state_before_next(message)
        if _is_written_by(following, message.run_id):
            return following
        head = self._history.after.get(message.run_id)
        if not head:
            raise ConflictError(
                f"Other changes have followed run {message.run_id}, and cannot be separated from its work",
                "Choose a later message, or send one that undoes the work.",
            )
        return self._state_before(message).model_copy(update={"head": head})


def _with_merged_head(state: WorkspaceState, head: str, doubts: dict[str, str]) -> WorkspaceState:
    """Returns the state with that head and no writer, because resuming a run would take the other changes out again."""
    return state.model_copy(update={"head": head, "writer": None, "doubts": doubts if head != state.origin else {}})


def _state_left_by(rollback: SessionRollback, history: SessionHistory) -> WorkspaceState:
    if rollback.left:
        return rollback.left
    # Release 0.1.0 did not record it. Its rollbacks left the state before the first message that they dropped.
    remaining = {message.run_id for message in history.turns}
    first_dropped = next((message.run_id for message in rollback.turns if message.run_id not in remaining), "")
    return history.before.get(first_dropped, rollback.state)


def _is_written_by(state: WorkspaceState, run_id: str) -> bool:
    return bool(state.writer and state.writer.run_id == run_id)


def _is_same(one: WorkspaceState, other: WorkspaceState) -> bool:
    return (one.origin, one.head, one.commits) == (other.origin, other.head, other.commits)
