"""Makes a session of a one-off run, so that the run can be followed up. The session has the run's id."""

import os
from pathlib import Path

from resolve.core import events
from resolve.core.errors import BusyError, ConflictError
from resolve.core.run import Run
from resolve.runs.apply import approved_saved_patch
from resolve.runs.store import Runs
from resolve.sessions.files import (
    MERGED_SINCE_PROOF,
    WorkspaceFiles,
    discard_workspace,
    doubt_about,
    message_of,
    own_options,
)
from resolve.sessions.hidden import hidden_by
from resolve.sessions.locks import lock_workspace, lock_workspace_names, new_workspace_key, require_not_waiting
from resolve.sessions.records import (
    FirstRun,
    Scope,
    Session,
    SessionHistory,
    Source,
    WorkspaceRecord,
    WorkspaceState,
    Writer,
)
from resolve.sessions.store import SessionStore
from resolve.sessions.upstream import upstream_of


def existing_session(runs: Runs, start: events.RunStarted) -> str | None:
    """Returns the id of the session that a run is a message of, or that was made from it."""
    session_id = start.session or start.run_id
    return session_id if runs.record_store.get(Session.kind, session_id) else None


def session_of_run(runs: Runs, run_id: str, folder: Path | None) -> str:
    """Does the work of `Sessions.of_run`."""
    if session_id := existing_session(runs, runs.start_of(run_id)):
        return session_id
    with lock_workspace_names(runs):
        run = runs.load(run_id)
        if session_id := existing_session(runs, run.start):
            return session_id
        require_followable(runs, run)
        workspace = WorkspaceFiles(runs, _new_record(run, folder))
        with lock_workspace(runs, workspace.record.id):
            try:
                history = _take_over(workspace, run)
                runs.record_store.remove(SessionHistory.kind, run_id)  # An attempt that was killed may have left it.
                return SessionStore(runs).add(workspace.record, None, history).id
            except BaseException:
                discard_workspace(runs, workspace.record.id, may_share_store=False)
                raise


def require_followable(runs: Runs, run: Run) -> None:
    result = runs.cached_result(run.id)
    if run.start.session:
        raise ConflictError(f"The conversation of run {run.id} has been removed", "Start a new run.")
    if result.is_under_way:
        raise BusyError(run.id)
    require_not_waiting(result)
    if run.start.verify_against and run.start.forge_url:
        remedy = f"Comment on the pull request, and then run `resolve --pr {run.start.forge_url}`."
        raise ConflictError(f"Run {run.id} is about a pull request, whose files may have changed since", remedy)


def _new_record(run: Run, folder: Path | None) -> WorkspaceRecord:
    start, prepared = run.start, run.newest(events.Prepared)
    settings = run.options.model_dump(include={"exclude", "holdout", "core"})
    if not folder and (start.origin == "upload" or start.origin == "git"):
        if not prepared:
            raise ConflictError(f"Run {run.id} has no files to follow up on", "Start a new run.")
        source = Source(repo=start.repo, origin=start.origin, ref=start.ref, prepared=prepared)
        scope = Scope.of_place(start.place)
        return WorkspaceRecord(id=new_workspace_key(), repo=scope.key, prefix=prepared.prefix, source=source)
    folder = folder or Path(start.repo)
    if not os.path.isdir(folder):
        remedy = f"In another checkout, run `resolve apply {run.id} --repo .`, and start a new run there."
        raise ConflictError(f"The folder of run {run.id} is not on this machine: {start.repo}", remedy)
    place = {"workdir": prepared.workdir, "prefix": prepared.prefix} if prepared else {}
    return WorkspaceRecord(id=new_workspace_key(), repo=Scope.of_folder(folder).key, **place, **settings)


def _take_over(workspace: WorkspaceFiles, run: Run) -> SessionHistory:
    """Stores the workspace with the run's work, and returns a history with the run as its only message."""
    runs, source = workspace.runs, workspace.record.source
    message = message_of(runs, run)
    hidden = hidden_by(workspace.record, [own_options(runs, run)])
    owner = message.result.started_by
    history = SessionHistory(id=run.id, turns=(message,), hidden=hidden, is_from_run=True, owner=owner)
    if run.start.verify_against or not run.newest(events.Prepared):  # All that it has is in the user's folder.
        workspace.record = workspace.record.write(runs.record_store)
        return history
    if runs.has_checkpoints(run.id):
        before = _copy_base(workspace, run)
        writer = Writer(session=run.id, run_id=run.id, seq=0)
        state, _ = workspace.follow_writer(before.model_copy(update={"writer": writer}))
    elif source:
        raise ConflictError(f"`resolve clean` has removed the files of run {run.id}", "Start a new run.")
    else:
        before, state = _rebuild_from_patch(workspace, run)
    if not source and (state.origin, state.head) == (run.base, run.head) and run.base != run.head:
        first_run = FirstRun(id=run.id, base=run.base, head=run.head)
        workspace.record = workspace.record.model_copy(update={"first_run": first_run})
    workspace.save(upstream_of(workspace).reconcile(state))
    return history.model_copy(update={"before": {run.id: before}, "after": {run.id: state.head}})


def _copy_base(workspace: WorkspaceFiles, run: Run) -> WorkspaceState:
    theirs, source = workspace.runs.checkpoints(run.id), workspace.record.source
    workspace.create_store()
    workspace.checkpoints.unpack_base(theirs.pack_base())
    for checkpoint in source.other_checkpoints if source else ():
        workspace.checkpoints.unpack(theirs.pack(checkpoint))
    return WorkspaceState(store=workspace.record.store, origin=run.base, head=run.base)


def _rebuild_from_patch(workspace: WorkspaceFiles, run: Run) -> tuple[WorkspaceState, WorkspaceState]:
    """Returns the states before and after a run whose checkpoints are gone, from the user's files and its patch."""
    runs = workspace.runs
    patch, before = approved_saved_patch(runs, run), upstream_of(workspace).pull(None).state
    if not patch or run.result().applied:
        return before, before
    head = workspace.checkpoints.apply_to_base(patch, workspace.record.prefix)
    if not head:
        raise ConflictError(
            f"`resolve clean` has removed the files of run {run.id}, and its patch no longer applies to your files",
            f"Merge it first with `resolve apply {run.id}`, and then send the message again.",
        )
    doubts = {run.id: doubt} if (doubt := doubt_about(run, message_of(runs, run))) else {}
    if head != run.approved_head:
        doubts[MERGED_SINCE_PROOF] = f"Your files have changed since the checks of run {run.id}."
    return before, before.model_copy(update={"head": head, "doubts": doubts})
