"""Finds the delivery that `resolve undo` means, whichever command made it."""

import os
from dataclasses import dataclass
from pathlib import Path

from resolve.chat.records import is_chat_key
from resolve.core.errors import ConflictError, NotFoundError
from resolve.core.run import Run
from resolve.core.text import join_names
from resolve.delivery.applied_json import AppliedJson
from resolve.delivery.job import UNDO_HINT
from resolve.delivery.log import DeliveryLog, DeliveryRecord
from resolve.runs.store import Runs
from resolve.sessions.records import Session, WorkspaceRecord


@dataclass(frozen=True)
class AppliedRun:
    """A run's patch, on `folder` if it is known which one is meant."""

    run_id: str
    folder: Path | None = None


@dataclass(frozen=True)
class AcceptedWork:
    """The last accept of a session's or a named workspace. It also has the work of the runs `later` than `run_id`."""

    workspace: str
    run_id: str | None = None
    later: tuple[str, ...] = ()

    @property
    def warning(self) -> str | None:
        if not self.later:
            return None
        noun = "runs" if self.later[1:] else "run"
        return (
            f"This also removed the later work of {noun} {join_names(list(self.later))}, "
            f"which was applied together with run {self.run_id}. `resolve apply {self.later[-1]}` brings it all back."
        )


@dataclass(frozen=True)
class AppliedEdit:
    """An edit that a chat proposed."""

    edit_id: str


UndoTarget = AppliedRun | AcceptedWork | AppliedEdit


def find_delivery(runs: Runs, name: str | None, here: Path) -> UndoTarget | None:
    """Returns the delivery of the run or the chat's edit `name`, or with no name the newest to the folder `here`.

    `last` is the last run, or a newer delivery if nothing of that run is on the user's files.
    Returns None if the delivery had been interrupted, and has now been reverted.
    """
    if name and "." in name:
        return AppliedEdit(name)
    run = _load_run(runs, name) if name is not None else None
    workspace = _workspace_of(runs, run) if run else None
    if run and _has_applied_patch(runs, run):
        _require_no_later_accept(runs, run, workspace)
        return AppliedRun(run.id)
    folders = [here] if name in (None, "last") else []
    if any(recovery.removed_a_change for recovery in runs.deliveries.recover(folders, workspace)):
        return None
    newest = _newest_delivery(runs, here, run) if folders else None
    if newest:
        return newest
    if not run:
        remedy = "Check --repo. To undo a change that release 0.1.0 made, name its run or its edit."
        raise ConflictError(f"There is no change to undo in {here}", remedy)
    return _accept_of(runs, run, workspace) if workspace else AppliedRun(run.id)


def require_undoable(runs: Runs, run: Run) -> None:
    """Raises unless the run's work is on the user's files and is the next to come off. It changes nothing."""
    workspace = _workspace_of(runs, run)
    if _has_applied_patch(runs, run):
        _require_no_later_accept(runs, run, workspace)
        return
    if not workspace:
        raise ConflictError(f"The patch of run {run.id} is not applied to your files", UNDO_HINT)
    _accept_of(runs, run, workspace)


def _has_applied_patch(runs: Runs, run: Run) -> bool:
    return bool(runs.deliveries.log(run.id).files or AppliedJson(runs.home.results(run.id)).folders)


def _require_no_later_accept(runs: Runs, run: Run, workspace: str | None) -> None:
    """Refuses to take a run's own patch out from under the work of its follow-ups."""
    applied = runs.deliveries.log(run.id).deliveries
    if not (workspace and applied):
        return
    folders = {file.folder for file in applied[-1].files}
    for accept in runs.deliveries.log(workspace).deliveries:
        if accept.time > applied[-1].time and any(file.folder in folders for file in accept.files):
            cause = f"A follow-up was applied after run {run.id}, and the newest change must be undone first"
            raise ConflictError(cause, f"Run `resolve undo` first, and then `resolve undo {run.id}`.")


def _load_run(runs: Runs, name: str) -> Run | None:
    """Loads a run. Returns None for `last` if there has been no run, as when only a chat was used."""
    try:
        return runs.load(runs.find(name))
    except NotFoundError:
        if name != "last":
            raise
        return None


def _newest_delivery(runs: Runs, here: Path, last_run: Run | None) -> UndoTarget | None:
    """Returns the newest delivery in or around `here`. With a `last_run`, only a later edit or accept counts."""
    here = Path(os.path.realpath(here))
    found = [
        (log, delivery, folder)
        for log in DeliveryLog.every(runs.record_store)
        for delivery in log.deliveries
        if not last_run or (delivery.details and delivery.time > last_run.start.time)
        for folder in {file.folder for file in delivery.files}
        if here.is_relative_to(folder) or folder.is_relative_to(here)
    ]
    return _target_of(runs, *max(found, key=lambda candidate: candidate[1].time)) if found else None


def _target_of(runs: Runs, log: DeliveryLog, delivery: DeliveryRecord, folder: Path) -> UndoTarget:
    if not delivery.details:
        return AppliedRun(log.id, folder)
    if is_chat_key(log.id):
        return AppliedEdit(delivery.details["edit"])
    if any(later.files for later in log.deliveries if later.time > delivery.time):
        name = WorkspaceRecord.read(runs.record_store, log.id).name
        cause = (
            f"The workspace {name} has since been applied to another folder, and the newest change must be undone first"
        )
        raise ConflictError(cause, f"`resolve workspaces undo {name}` undoes the newest one.")
    return AcceptedWork(log.id)


def _workspace_of(runs: Runs, run: Run) -> str | None:
    if run.start.workspace:
        records = WorkspaceRecord.every(runs.record_store)
        return next((record.id for record in records if record.name == run.start.workspace), None)
    try:
        return Session.read(runs.record_store, run.start.session or run.id).workspace
    except NotFoundError:
        return None


def _accept_of(runs: Runs, run: Run, workspace: str) -> AcceptedWork:
    """Returns the first accept after a run, which had its work. Accepts come off in reverse, so it must be the last."""
    log = runs.deliveries.log(workspace)
    since = [delivery for delivery in log.deliveries if delivery.time > run.start.time]
    record = WorkspaceRecord.read(runs.record_store, workspace)
    if not since and (log.jobs or record.first_run or not run.start.session):
        raise ConflictError(f"The work of run {run.id} is not applied to your files", UNDO_HINT)
    if len(since) > 1:
        command = (
            f"workspaces undo {run.start.workspace}"
            if run.start.workspace
            else f"sessions undo {run.start.session or run.id}"
        )
        cause = f"Work was applied {len(since)} times since run {run.id}, and the newest change must be undone first"
        raise ConflictError(cause, f"`resolve {command}` undoes the newest one.")
    together = (other for other, accept in record.applied_runs.items() if since and accept == since[0].id)
    results = (runs.cached_result(other) for other in together if runs.store.length(other))
    starts = sorted((each.started, each.run_id) for each in results if each.started and each.run_id and each.files)
    return AcceptedWork(workspace, run.id, tuple(other for started, other in starts if started > run.start.time))
