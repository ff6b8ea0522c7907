"""Sends a message to a session or a named workspace and executes its run here, and prints their changes."""

from argparse import Namespace

from resolve.app import App
from resolve.cli.foreground import resume_in_foreground
from resolve.cli.inputs import option_flags, read_attachments, read_task
from resolve.cli.io import print_json, say, show
from resolve.cli.message_delivery import check_delivery
from resolve.cli.outputs import OutputFiles, print_event
from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.core.text import one_line, pluralize
from resolve.sessions.locks import reserve_run
from resolve.sessions.options import with_real_holdout, workspace_options
from resolve.sessions.records import Scope
from resolve.sessions.results import WorkspaceChanges
from resolve.sessions.service import Sessions
from resolve.sessions.workspaces import default_task


def send_to_workspace(app: App, arguments: Namespace) -> int:
    """Sends the task to the workspace of `--workspace`, and returns the exit code of its run."""
    sessions = Sessions(app.runs)
    workspace = sessions.store.find_workspace(arguments.workspace)
    if arguments.repo != "." or getattr(arguments, "server", None) is not None:
        raise UsageError("--workspace cannot be combined with --repo or --server", "Leave out one of them.")
    task = read_task(arguments) if arguments.task or arguments.task_file else default_task(workspace)
    OutputFiles(arguments)  # This refuses a bad path before anything is stored.
    options = with_real_holdout(workspace_options(app.runs, workspace, option_flags(arguments), check_models=True))
    return send_and_execute(sessions, workspace.scope, task, options, arguments)


def send_and_execute(sessions: Sessions, scope: Scope, task: str, options: Options, arguments: Namespace) -> int:
    """Sends the task to the session of `--session`, or else the last one, and returns the exit code of its run."""
    address = getattr(arguments, "session", "last")
    read_attachments(arguments)  # This refuses a bad picture before a session is made.
    session_id = sessions.store.last(scope).id if address == "last" else sessions.find(scope, address)
    return execute_message(sessions, session_id, task, options, arguments)


def execute_message(
    sessions: Sessions, session_id: str, task: str, options: Options, arguments: Namespace, is_follow_up: bool = False
) -> int:
    """Sends the message, executes its run here, and returns the exit code."""
    runs, pictures = sessions.runs, read_attachments(arguments)
    check_delivery(sessions, session_id, task, arguments)
    with reserve_run(runs) as run_id:
        message = sessions.send(session_id, task, options, run_id=run_id, pictures=pictures, is_follow_up=is_follow_up)
        for event in sessions.store.events(message):
            if arguments.events:
                print_event(event)
            if isinstance(event, events.Note):
                say(f"resolve: {event.text}")
        exit_code = resume_in_foreground(runs, runs.load(run_id), {}, arguments)
    sessions.catch_up(session_id)
    return exit_code


def print_changes(changes: WorkspaceChanges, summary: str, arguments: Namespace) -> int:
    """Prints what an accept or an undo did. The `{}` in `summary` stands for the number of files."""
    if arguments.json:
        print_json(changes.model_dump(mode="json"))
    else:
        show("\n".join([*file_lines(changes), summary.format(pluralize(len(changes.files), "file"))]))
    if changes.doubts:
        say(f"resolve: {changes.warning}")
    return 0


def file_lines(changes: WorkspaceChanges) -> list[str]:
    return [f"  {one_line(file.path, 300)}  +{file.added} -{file.removed}  ({file.change})" for file in changes.files]
