"""Sends a follow-up for a client, within the server's roots and ceilings. Kept options count as the client's."""

from pathlib import Path
from typing import Any

from resolve.api.access import Caller
from resolve.api.workspace_access import find_workspace, requested_options, require_session_allowed
from resolve.config.ceilings import within_ceilings
from resolve.config.files import validate
from resolve.config.load import Configuration
from resolve.core.options import Options
from resolve.core.run import Run, top_above
from resolve.core.submission import RequestedOptions
from resolve.runs.submissions import REQUEST_SOURCE
from resolve.sessions.follow_up import (
    LEFT_TO_A_SERVER,
    kept_flags,
    options_to_keep,
    options_without_folder,
    with_new_flags,
)
from resolve.sessions.options import workspace_options
from resolve.sessions.records import SessionMessage, WorkspaceRecord
from resolve.sessions.service import Sessions


def send_follow_up(caller: Caller, run: Run, task: str, requested: RequestedOptions) -> SessionMessage:
    """Queues the message in the run's session, which is made now if the run was a one-off."""
    sessions = Sessions(caller.runs)
    caller.submissions.allowed_flags(requested)
    require_allowed_origin(caller, run)
    session_id = sessions.of_run(run.id)
    record = sessions.store.workspace_of(session_id).record
    require_session_allowed(caller.submissions, record)
    options = _options(caller, record, run, options_to_keep(caller.runs, run, session_id), requested)
    return sessions.send(
        session_id, task, options, queue=True, roots=caller.roots, person=caller.person, is_follow_up=True
    )


def require_allowed_origin(caller: Caller, run: Run) -> None:
    """Refuses a run whose folder or git URL the person may not use."""
    if run.start.origin == "folder":
        caller.roots.folder(str(top_above(Path(run.start.repo), run.workdir)))
    elif run.start.origin == "git" and not run.start.session:
        caller.roots.url(run.start.repo)


def _options(
    caller: Caller, record: WorkspaceRecord, run: Run, earlier: Options, requested: RequestedOptions
) -> Options:
    submissions, folder = caller.submissions, record.only_folder
    earlier = earlier if caller.person.is_admin else within_ceilings(earlier, folder)
    configuration = Configuration.load(folder)
    earlier = earlier.model_copy(update=configuration.settings.model_dump(include=set(LEFT_TO_A_SERVER)))

    def allowed(kept: dict[str, Any]) -> dict[str, Any]:
        flags = with_new_flags(kept, requested.given_options)
        return submissions.allowed_flags(validate(RequestedOptions, flags, REQUEST_SOURCE))

    if record.name:
        workspace = find_workspace(submissions, record.id)
        flags = allowed(kept_flags(run, earlier, workspace_options(caller.runs, workspace, {})))
        return requested_options(submissions, workspace, flags, needs_model=True)
    kept = kept_flags(run, earlier, configuration.options({}))
    if not record.source:
        return submissions.usable_options(folder, allowed(kept))
    kept.pop("holdout", None)
    submissions.usable_options(None, allowed(kept))
    return options_without_folder(run, earlier, requested.given_options, REQUEST_SOURCE)
