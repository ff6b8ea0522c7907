"""Records in a run's log that an accept or an undo has changed whether its work is on the user's files.

The delivery log is the authority. These records only keep each run's result, and the advice beside it, in step.
"""

from contextlib import suppress

from resolve.core import events
from resolve.core.errors import ResolveError
from resolve.sessions.adoption import existing_session
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.records import Session, SessionHistory, SessionMessage


def mark_applied(workspace: WorkspaceFiles, by: str | None) -> None:
    """Marks the last run, and every other whose work the accept took."""
    runs, record = workspace.runs, workspace.record
    run_ids = [record.writer.run_id] if record.writer else []
    for session in Session.every(runs.record_store):
        if session.workspace == record.id:
            messages = SessionHistory.read(runs.record_store, session.id).turns
            run_ids += (each.run_id for each in messages if _is_unapplied_work(workspace, each))
    for run_id in dict.fromkeys(run_ids):
        _mark(workspace, run_id, applied=True, by=by)


def _is_unapplied_work(workspace: WorkspaceFiles, message: SessionMessage) -> bool:
    """A snapshot's runs belong to the original session, and the user may have applied a first run on its own."""
    runs = workspace.runs
    if message.is_foreign or not (message.result.files and runs.store.length(message.run_id)):
        return False
    start = runs.start_of(message.run_id)
    session_id = existing_session(runs, start)
    is_own = session_id and Session.read(runs.record_store, session_id).workspace == workspace.record.id
    return bool(is_own) and not (start.verify_against or runs.cached_result(message.run_id).applied)


def mark_undone(workspace: WorkspaceFiles, by: str | None) -> None:
    """Marks the runs whose work the undone accept had."""
    record = workspace.record
    remaining = workspace.runs.deliveries.log(record.id).deliveries
    for run_id, accept in record.applied_runs.items():
        if accept not in {delivery.id for delivery in remaining}:
            _mark(workspace, run_id, applied=False, by=by)


def _mark(workspace: WorkspaceFiles, run_id: str, applied: bool, by: str | None) -> None:
    """The caller holds the workspace's lock. A copy of a server's run is left alone, as its log mirrors that one."""
    runs, record = workspace.runs, workspace.record
    accepts = [delivery.id for delivery in runs.deliveries.log(record.id).deliveries]
    marked = {other: accept for other, accept in record.applied_runs.items() if accept in accepts}
    if applied and accepts:
        marked.setdefault(run_id, accepts[-1])
    workspace.record = record.write(runs.record_store, applied_runs=marked)
    if not runs.store.length(run_id):
        return
    with suppress(ResolveError), runs.writing(run_id) as (journal, _):
        if journal.run.start.server or journal.run.result().applied == applied:
            return
        state, seq = workspace.state, journal.run.last.seq
        journal.record(events.Applied(repo=journal.run.start.repo, files=(), applied=applied, by=by))
        if state and state.writer and (state.writer.run_id, state.writer.seq) == (run_id, seq):
            writer = state.writer.model_copy(update={"seq": journal.run.last.seq})  # The event changes no work.
            workspace.save(state.model_copy(update={"writer": writer}))
