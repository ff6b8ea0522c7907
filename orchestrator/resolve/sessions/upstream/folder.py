"""The upstream of a plain session: the user's folder as it is, with whatever is not committed."""

import os
from collections.abc import Collection
from pathlib import Path

from resolve.core.changes import Snapshot
from resolve.core.errors import ConflictError, UsageError
from resolve.core.text import encode_escaped, join_names
from resolve.delivery.job import UNDO_HINT, UNDO_REMEDY, refusals_as_conflicts
from resolve.runs import apply as applying
from resolve.runs.patch_applier import PatchApplier
from resolve.sessions.files import MERGED_SINCE_PROOF
from resolve.sessions.records import Acceptance, WorkspaceState
from resolve.sessions.results import WorkspaceChanges
from resolve.sessions.upstream.base import MAX_UNDOS, STEP_MARKER, FolderPatch, Pulled, Upstream, adds_marker


class UserFolder(Upstream):
    """Pulls the user's edits before each message. An accept moves the origin, so `accept` and `undo` save a state."""

    has_other_writers = False

    @property
    def description(self) -> str:
        return "conversation"

    def pull(self, state: WorkspaceState | None) -> Pulled:
        """Merges in the user's edits. A file that both sides have changed is as the user has it."""
        if not state:
            return self._first_pull()
        snapshot = self._snapshot()
        origin = snapshot.checkpoint
        head, conflicts = self.workspace.merge(state.origin, origin, state.head)
        diffs = self._set_aside_diffs(state, origin, conflicts) if conflicts else []
        doubts = {} if head == origin else dict(state.doubts)
        if head not in (origin, state.head):
            doubts[MERGED_SINCE_PROOF] = self._moved_on_warning
        if conflicts and head != origin:
            names = join_names(conflicts)
            doubts[head] = (
                f"Your edits replaced the conversation's changes to {names}, "
                "and its other changes have not been checked without them."
            )
        merged = state.model_copy(update={"origin": origin, "head": head, "doubts": doubts})
        return Pulled(merged, conflicts=tuple(conflicts), set_aside="\n".join(diffs), left_out=snapshot.left_out)

    def pull_for_message(self, state: WorkspaceState | None) -> Pulled:
        return self.pull(state)

    def accept(self, state: WorkspaceState) -> WorkspaceChanges:
        patch = self._checkpoints.patch(state.origin, state.head)
        if adds_marker(patch, STEP_MARKER):
            cause = "A run stopped while merging its steps, and left conflict markers, so no file was changed"
            raise ConflictError(cause, "Resume that run, or roll it back.")
        doubts = dict(state.doubts)
        if self._snapshot().checkpoint not in (state.origin, state.head):
            doubts[MERGED_SINCE_PROOF] = self._moved_on_warning
        folder = self._require_folder()
        with self._merge_into_folders([FolderPatch(folder, patch)]) as job:
            files = job.plan(folder).summary()
            details = {"store": state.store, "origin": state.origin, "head": state.head}
            job.commit("Use `resolve continue` to have the work done again on your version.", details, keep=MAX_UNDOS)
            self.workspace.save(self.reconcile(state))
        return WorkspaceChanges(files=files, doubts=tuple(doubts.values()))

    def undo(self) -> WorkspaceChanges:
        state = self.workspace.state  # After `resolve clean --all` there is none, but accepts can still be undone.
        folder = self._require_folder()
        if state and state.accepted and (last := state.accepted[-1]).is_first_run:
            with refusals_as_conflicts():
                applying.undo(self.workspace.runs, last.id, repo=folder)
            self.workspace.save(self.reconcile(state))
            return WorkspaceChanges(files=self._checkpoints.changed_files(last.after, last.before))
        with self._open_job([folder], is_undo=True) as job:
            plan = job.plan(folder)
            if job.log.deliveries:
                job.revert(job.log.deliveries[-1])
            elif state and state.accepted:
                self._revert_unlogged(plan, state.accepted[-1].before, state.accepted[-1].after)
                state = self._without_last_accept(state)
            else:
                raise ConflictError("The conversation has no applied work to undo", UNDO_HINT)
            files = plan.summary()
            job.commit(UNDO_REMEDY)
            if state:
                self.workspace.save(self.reconcile(state))
        return WorkspaceChanges(files=files)

    def reconcile(self, state: WorkspaceState) -> WorkspaceState:
        """Follows the delivery log. That is written first, so this also repairs a crash between the two writes."""
        logged = {delivery.id: delivery for delivery in self._delivery_log.deliveries}
        while state.accepted and not self._is_on_files(state.accepted[-1], logged):
            state = self._without_last_accept(state)
        state = self._with_first_run_applied(state)
        newest = next(reversed(logged.values()), None)
        if not newest or any(acceptance.id == newest.id for acceptance in state.accepted):
            return state
        if (newest.details.get("store"), newest.details.get("origin")) != (state.store, state.origin):
            return state
        origin, head = state.origin, newest.details["head"]
        acceptance = Acceptance(
            id=newest.id, before=origin, after=head, origin=origin, head=head, doubts=state.doubts, is_logged=True
        )
        accepted = (*state.accepted, acceptance)[-MAX_UNDOS:]
        return state.model_copy(update={"origin": head, "doubts": {}, "accepted": accepted})

    def restore(self, past: WorkspaceState, present: WorkspaceState) -> WorkspaceState:
        """Keeps what was accepted or undone since, because the user's folder does not go back with the state."""
        restored = super().restore(past, present)
        if len(present.accepted) != MAX_UNDOS:  # Otherwise a missing accept may only be too old to be remembered.
            still_accepted = {acceptance.id for acceptance in present.accepted}
            for acceptance in reversed(past.accepted):
                if acceptance.id not in still_accepted:
                    restored = self._unaccept(restored, acceptance)
        return restored.model_copy(update={"accepted": present.accepted})

    def _is_on_files(self, acceptance: Acceptance, logged: Collection[str]) -> bool:
        if acceptance.is_first_run:
            return self._applier_of(acceptance.id) is not None
        return acceptance.id in logged or not acceptance.is_logged

    def _applier_of(self, run_id: str) -> PatchApplier | None:
        """Returns the applier of a run that has some of its patch on the folder."""
        runs, folder = self.workspace.runs, self.workspace.local_top
        if not (folder and runs.store.length(run_id)):
            return None
        if not (runs.deliveries.log(run_id).files or runs.cached_result(run_id).applied):
            return None
        applier = PatchApplier(runs, runs.load(run_id), folder)
        return applier if applier.has_applied_files else None

    def _with_first_run_applied(self, state: WorkspaceState) -> WorkspaceState:
        """Counts it as an accept if the user has applied the whole patch of the session's first run."""
        first, runs = self.workspace.record.first_run, self.workspace.runs
        if not first or state.accepted or not self._applier_of(first.id):
            return state
        run = runs.load(first.id)
        if not run.result().applied or run.head != first.head:
            return state
        origin, _ = self.workspace.merge(first.base, state.origin, first.head)
        acceptance = Acceptance(
            id=first.id,
            before=first.base,
            after=first.head,
            origin=first.base,
            head=first.head,
            doubts=state.doubts,
            is_first_run=True,
        )
        doubts = {} if origin == state.head else state.doubts
        return state.model_copy(update={"origin": origin, "doubts": doubts, "accepted": (acceptance,)})

    def _first_pull(self) -> Pulled:
        folder = self._require_folder()
        self.workspace.record = self.workspace.record.model_copy(update={"first_run": None})
        self.workspace.create_store()
        base, _ = self._checkpoints.store_base(folder, self._hidden_folders)
        state = WorkspaceState(store=self.workspace.record.store, origin=base.checkpoint, head=base.checkpoint)
        return Pulled(state, left_out=base.left_out)

    def _without_last_accept(self, state: WorkspaceState) -> WorkspaceState:
        return self._unaccept(state, state.accepted[-1]).model_copy(update={"accepted": state.accepted[:-1]})

    def _unaccept(self, state: WorkspaceState, acceptance: Acceptance) -> WorkspaceState:
        """Returns the state in which the work of that accept waits to be accepted again."""
        origin, _ = self.workspace.merge(acceptance.head, acceptance.origin, state.origin)
        return state.model_copy(update={"origin": origin, "doubts": acceptance.doubts | state.doubts})

    def _set_aside_diffs(self, state: WorkspaceState, snapshot: str, conflicts: list[str]) -> list[str]:
        """Returns the session's diffs of the files in conflict, for the model to read.

        A file that is now excluded or held out is in conflict too, and must not be shown.
        """
        diffs = [
            ({file.path, file.old_path or file.path}, diff)
            for file, diff in self._checkpoints.changes(state.origin, state.head)
        ]
        absent = {path for paths, _ in diffs for path in paths} - set(self._checkpoints.paths(snapshot))
        folder = self._require_folder()
        hidden = {path for path in absent if os.path.isfile(folder / os.fsdecode(encode_escaped(path)))}
        return [diff for paths, diff in diffs if paths.intersection(conflicts) and not paths & hidden]

    def _snapshot(self) -> Snapshot:
        return self._checkpoints.store_folder(self._require_folder(), self._hidden_folders)

    @property
    def _hidden_folders(self) -> list[Path]:
        home, holdout = self.workspace.runs.home.root, self.workspace.record.holdout
        return [home, Path(holdout)] if holdout else [home]

    def _require_folder(self) -> Path:
        if folder := self.workspace.local_top:
            return folder
        raise UsageError(
            f"The conversation's folder is not on this machine: {self.workspace.record.repo}",
            "Save it to a file instead.",
        )
