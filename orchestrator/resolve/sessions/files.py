"""The files of a workspace. They exist only as checkpoints, so there is no folder in which host git could see them."""

import os
from contextlib import suppress
from pathlib import Path

from resolve.core import events
from resolve.core.changes import describe_lost, lost_among
from resolve.core.errors import ConflictError, NotFoundError
from resolve.core.globs import from_top
from resolve.core.options import Options
from resolve.core.ports import Checkpoints
from resolve.core.run import Run, top_above
from resolve.core.text import join_names
from resolve.core.versioned_record import DamagedRecordError
from resolve.filesystem import remove_folder
from resolve.runs.store import ERASED, Runs
from resolve.sessions.locks import new_workspace_key
from resolve.sessions.records import (
    SessionHistory,
    SessionMessage,
    WorkspaceRecord,
    WorkspaceState,
    Writer,
    replace_message,
    work_folders_in_use,
)

_NOT_RUN_AGAIN = "Run {} did not pass, and the follow-up lacks its --check, --guard or --holdout. Give those again."
MERGED_SINCE_PROOF = "merged"  # The key of the one doubt that a later verdict on the work removes.


class WorkspaceFiles:
    """A workspace's record and its checkpoints. A state that is computed takes effect only through `save`."""

    def __init__(self, runs: Runs, record: WorkspaceRecord) -> None:
        self.runs = runs
        self.record = record
        self._checkpoints: Checkpoints | None = None

    @classmethod
    def load(cls, runs: Runs, workspace_id: str) -> "WorkspaceFiles":
        return cls(runs, WorkspaceRecord.read(runs.record_store, workspace_id))

    @property
    def state(self) -> WorkspaceState | None:
        """The saved state. It is None before the first message, and after `resolve clean --all`."""
        state = self.record.state
        return state if state and self.runs.has_checkpoints(state.store) else None

    @property
    def work_folder(self) -> Path:
        return self.runs.home.work(self.record.store)

    @property
    def checkpoints(self) -> Checkpoints:
        if not self._checkpoints:
            self.runs.checkpoints(self.record.store)  # With a shared database, this fetches them.
            exclude: tuple[str, ...] = ()  # Base branches are stored whole, and files are withheld from each run.
            if folder := self.record.scope.folder:
                # They read that folder, so no delivery may be half done.
                self.runs.deliveries.recover([top_above(folder, self.record.workdir)])
                exclude = tuple(from_top(self.record.exclude, self.record.workdir))
            self._checkpoints = self.runs.backends.checkpoints(self.work_folder, exclude)
        return self._checkpoints

    @property
    def local_folder(self) -> Path | None:
        """The one folder that the work was started in, if it is on this machine."""
        folder = self.record.only_folder
        return folder if folder and os.path.isdir(folder) else None

    @property
    def local_top(self) -> Path | None:
        """The folder that the files come from: the `local_folder`, or the repository around it."""
        folder = self.record.only_folder
        top = folder and top_above(folder, self.record.workdir)
        return top if top and os.path.isdir(top) else None

    def require_state(self) -> WorkspaceState:
        """Returns the state of a named workspace, which has one from the start unless it was cleaned away."""
        state, name = self.state, self.record.name
        if not state:
            remedy = f"`resolve workspaces update {name}` starts it again from its base branch."
            raise ConflictError(
                f"The workspace {name} has no files. `resolve clean --all` may have removed them", remedy
            )
        return state

    def save(self, state: WorkspaceState) -> None:
        """Makes that the workspace's state. The checkpoints are stored before the record that names them."""
        self.upload(state)
        self.record = self.record.write(self.runs.record_store, state=state)

    def upload(self, state: WorkspaceState) -> None:
        """Copies the checkpoints that a state names to the shared database, if there is one."""
        if not self.runs.checkpoint_sync:
            return
        checkpoints, record = [state.origin, state.head], self.record
        if record.source:
            checkpoints += record.source.other_checkpoints
        if record.first_run and record.first_run.base == state.origin:
            checkpoints.append(record.first_run.head)
        for acceptance in state.accepted:
            checkpoints += [acceptance.before, acceptance.after]
        if state.writer:
            checkpoints += filter(None, [state.writer.shown, state.writer.whole])
        self.runs.checkpoints(state.store)
        self.runs.checkpoint_sync.send_folder(state.store, checkpoints)

    def create_store(self) -> None:
        """Starts with a new, empty store. The record names it before it exists, so that cleaning keeps it."""
        self.record = self.record.write(self.runs.record_store, store=new_workspace_key(), state=None)
        self._checkpoints = None
        self.work_folder.mkdir()

    def use_options(self, options: Options, workdir: str) -> None:
        """Reads the user's files from now on as a run with these options, and that `workdir`, would."""
        settings = options.model_dump(include={"exclude", "holdout", "core"})
        self.record = self.record.model_copy(update=settings | {"workdir": workdir})
        self._checkpoints = None

    def merge(self, base: str, winner: str, other: str) -> tuple[str, list[str]]:
        """Merges three ways, and returns the result and the paths in conflict. Those are as `winner` has them.

        A file of `other` that a folder or a file of `winner` displaces also counts as a conflict.
        """
        with_markers, conflicts = self.checkpoints.merge(base, winner, other)
        if not conflicts:
            return with_markers, []
        merged = self.checkpoints.compose(with_markers, winner, conflicts, {})
        return merged, sorted({*conflicts, *self.checkpoints.differing(with_markers, merged)})

    def preview(self, state: WorkspaceState) -> WorkspaceState:
        """Returns the state with its writer's work so far, including an edit that waits for approval.

        The result is for reading only. Saving or copying it would let that edit in.
        """
        return self.follow_writer(state, include_waiting=True)[0]

    def follow_writer(
        self, state: WorkspaceState, include_waiting: bool = False
    ) -> tuple[WorkspaceState, SessionMessage | None]:
        """Returns the state with the head that its writer's log now has, and the writer's message if the log grew."""
        writer, runs = state.writer, self.runs
        state = _with_sign_offs_followed(runs, state)
        if not writer or runs.store.length(writer.run_id) <= writer.seq:
            return state, None
        run = runs.load(writer.run_id)
        message = message_of(runs, run)
        doubts = {key: doubt for key, doubt in state.doubts.items() if key != run.id}
        head = state.head
        if runs.has_checkpoints(run.id):
            run_head = run.head if include_waiting and message.result.status == "waiting" else run.approved_head
            if run_head != head:
                head = self.checkpoints.unpack(runs.checkpoints(run.id).pack(run_head))
            if doubt := doubt_about(run, message):
                doubts[run.id] = doubt
            if message.result.verdict not in (None, "answered") and not (message.is_void or _only_asked(run)):
                doubts.pop(MERGED_SINCE_PROOF, None)
            if run.start.carried and message.outcome == "pass" and self._saw_all_work(state, writer):
                doubts = {key: _NOT_RUN_AGAIN.format(key) for key in doubts if _had_other_checks(runs, key, run)}
            if writer.whole and writer.shown:
                head, dropped = self._restore_withheld(head, writer.shown, writer.whole)
                if dropped:
                    names = join_names(dropped)
                    doubts[run.id] = f"Run {run.id} wrote to the excluded or held-out {names}. That change was dropped."
        else:
            doubts[run.id] = f"The files of run {run.id} were removed."
        writer = writer.model_copy(update={"seq": message.events})
        return state.model_copy(update={"head": head, "writer": writer, "doubts": doubts}), message

    def save_progress(self, state: WorkspaceState, message: SessionMessage | None) -> None:
        """Saves what `follow_writer` returned, in the workspace and in the writer's session."""
        if not (message and state.writer):
            return
        with suppress(NotFoundError):  # A named workspace outlives its sessions.
            history = SessionHistory.read(self.runs.record_store, state.writer.session)
            after = history.after | {message.run_id: state.head}
            history.write(self.runs.record_store, turns=replace_message(history.turns, message), after=after)
        self.save(state)

    def _saw_all_work(self, state: WorkspaceState, writer: Writer) -> bool:
        """Tells whether none of the work is in files that were withheld from the writer."""
        if not (writer.shown and writer.whole):
            return True
        withheld = self.checkpoints.differing(writer.shown, writer.whole)
        return set(withheld).isdisjoint(self.checkpoints.differing(state.origin, writer.whole))

    def _restore_withheld(self, head: str, shown: str, whole: str) -> tuple[str, list[str]]:
        """Returns `head` with the withheld files put back, and the paths at which that replaced the run's own."""
        withheld = self.checkpoints.differing(shown, whole)
        replaced = sorted(set(withheld) & set(self.checkpoints.paths(head)))
        return self.checkpoints.compose(head, whole, withheld, {}), replaced


def discard_workspace(runs: Runs, workspace_id: str, may_share_store: bool = True) -> None:
    """Removes a workspace's record, its delivery log and its checkpoints, but not its sessions.

    The checkpoints stay if a snapshot that release 0.1.0 saved shares them. Finding that out means reading every
    session, which is left out unless it `may_share_store`.
    """
    stores: set[str] = set()
    with suppress(NotFoundError, DamagedRecordError):
        stores = {WorkspaceRecord.read(runs.record_store, workspace_id).store} - {""}
    runs.deliveries.forget(workspace_id)
    runs.record_store.remove(WorkspaceRecord.kind, workspace_id)
    remove_folder(runs.home.results(workspace_id))
    for store in stores - work_folders_in_use(runs.record_store) if may_share_store else stores:
        if not runs.locks.is_live(store):  # If a clean is looking at it just now, the next clean removes it.
            _remove_store(runs, store)


def _remove_store(runs: Runs, store: str) -> None:
    remove_folder(runs.home.work(store))
    remove_folder(runs.home.results(store))
    if runs.checkpoint_sync:
        runs.checkpoint_sync.blobs.drop(store)
        runs.record_store.put(ERASED, store, "{}", 0)  # This tells other machines to remove their copies.


def _with_sign_offs_followed(runs: Runs, state: WorkspaceState) -> WorkspaceState:
    """Returns the state with the doubt about each `partial` run worked out again, if a person has signed it off since.

    A run that was ever judged on other files keeps its doubt, because the workspace may hold those.
    """
    doubts = dict(state.doubts)
    for run_id, doubt in state.doubts.items():
        with suppress(NotFoundError):
            if not doubt.startswith(f"Run {run_id} is `partial`") or runs.cached_result(run_id).verdict == "partial":
                continue
            run = runs.load(run_id)
            judged = {event.checkpoint for event in run.history if isinstance(event, events.VerdictGiven)}
            if run.current(events.SignOffsAccepted) and len(judged) == 1:
                doubts[run_id] = doubt_about(run, message_of(runs, run)) or ""
    return state.model_copy(update={"doubts": {key: doubt for key, doubt in doubts.items() if doubt}})


def message_of(runs: Runs, run: Run) -> SessionMessage:
    result = run.result()
    if result.status == "running" and not runs.locks.is_live(run.id):  # The log cannot tell that its process died.
        result = result.model_copy(update={"status": "interrupted"})
    is_skipped = run.is_declined and not run.spend.model_calls
    is_void = (is_skipped or run.start.by_hand) and run.head == run.base
    return SessionMessage(run_id=run.id, result=result, events=run.last.seq, is_void=is_void)


def doubt_about(run: Run, message: SessionMessage) -> str | None:
    if message.is_void or message.outcome in ("pass", "answered") or _only_asked(run):
        return None
    if run.start.by_hand:
        doubt = f"Files were changed by hand (run {run.id}), and have not been checked since."
    else:
        doubt = f"Run {run.id} is `{message.outcome}`, not a `pass`."
    if lost := lost_among(message.result.left_out):
        doubt += f" It could not keep {describe_lost(lost)}."
    return doubt


def _only_asked(run: Run) -> bool:
    """Tells whether the run is a question that changed nothing, however it ended."""
    return run.kind == "question" and bool(run.newest(events.Prepared)) and run.head == run.first_checkpoint


def own_options(runs: Runs, run: Run) -> Options:
    """Returns the run's options. If this machine uploaded its files, `exclude` and `holdout` are as given here."""
    from resolve.runs.remote.checkout import Checkout

    checkout = Checkout.remembered(runs, run.id)
    given = checkout.started.options.model_dump(include={"exclude", "holdout"}) if checkout else {}
    return run.options.model_copy(update=given)


def _had_other_checks(runs: Runs, earlier_id: str, follow_up: Run) -> bool:
    """Tells whether an earlier run had a check or held-out tests that a follow-up lacks, and so cannot vouch for."""
    if not runs.store.length(earlier_id):
        return False
    earlier, options = runs.load(earlier_id), follow_up.options
    if not {*earlier.options.checks, *earlier.options.guards} <= {*options.checks, *options.guards}:
        return True
    holdout = _holdout_names(runs, earlier)
    return bool(holdout) and holdout.isdisjoint(_holdout_names(runs, follow_up))


def _holdout_names(runs: Runs, run: Run) -> set[str]:
    """Returns the folder and the checkpoint of a run's held-out tests. A teammate's upload has only the checkpoint."""
    prepared = run.newest(events.Prepared)
    return set(filter(None, [own_options(runs, run).holdout, prepared.holdout if prepared else None]))
