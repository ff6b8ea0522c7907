"""Sends the message of `resolve continue`, on this machine or to a server, and follows its run."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from resolve.chat.records import ChatSubject
from resolve.chat.store import ChatStore
from resolve.cli.inputs import option_flags, read_attachments, read_task
from resolve.cli.io import say, warn
from resolve.cli.message_delivery import check_delivery
from resolve.cli.messages import execute_message
from resolve.cli.outputs import OutputFiles
from resolve.cli.place import chosen_server, connect, find_run
from resolve.config.load import COMMAND_LINE, Configuration
from resolve.config.paths import existing_folder
from resolve.core.errors import ConflictError, NotFoundError, UsageError
from resolve.core.options import Options
from resolve.core.run import Run
from resolve.core.text import one_line
from resolve.runs.client import LocalClient
from resolve.runs.remote.checkout import Checkout
from resolve.runs.remote.client import ServerClient
from resolve.runs.store import Runs
from resolve.sessions.adoption import existing_session
from resolve.sessions.follow_up import (
    KEPT_FROM_A_SERVER,
    LEFT_TO_A_SERVER,
    kept_flags,
    options_to_keep,
    options_without_folder,
    with_new_flags,
)
from resolve.sessions.last_run import last_run_in
from resolve.sessions.options import folder_options, with_real_holdout, workspace_options
from resolve.sessions.remote import given_options, send_to_server
from resolve.sessions.service import Sessions


def send_follow_up(runs: Runs, arguments: Namespace) -> int:
    """Returns the exit code of the new run."""
    if not (arguments.task or arguments.task_file):
        remedy = 'Say what to do next, as in `resolve continue "add a test"`, or use `resolve runs resume`.'
        raise UsageError("The message is empty", remedy)
    task, address = read_task(arguments), chosen_server(arguments)
    OutputFiles(arguments)  # This refuses a bad path before anything is stored.
    name = _last_run(runs, existing_folder(arguments.repo)) if arguments.run is None else arguments.run
    if address is not None:
        return _send_to_server(connect(runs, address), name, task, arguments)
    run, sessions = runs.load(find_run(LocalClient(runs), name)), Sessions(runs)
    if run.start.server and not arguments.local:
        remedy = f"Add `--server {run.start.server}` to follow it up there, or `--local` to do so on this machine."
        raise ConflictError(f"Run {run.id} ran on a server", remedy)
    _announce(run, arguments)
    remembered = Checkout.remembered(runs, run.id)
    session_id = sessions.of_run(run.id, remembered.folder if remembered else None)
    options = _local_options(sessions, session_id, run, option_flags(arguments))
    return execute_message(sessions, session_id, task, options, arguments, is_follow_up=True)


def _last_run(runs: Runs, folder: Path) -> str:
    """Returns the last run, and points to `--thread` if the user may have meant a chat."""
    threads = ChatStore(runs).listing(ChatSubject.of_folder(folder)).threads
    advice = "To turn your last chat into a change, add `--thread last`."
    try:
        run_id = last_run_in(runs, folder)
    except NotFoundError as error:
        if threads:
            raise NotFoundError(error.cause, advice) from error
        raise
    if threads and threads[0].used > runs.start_of(run_id).time:
        warn(f"This follows up run {run_id}, which is older than your last chat. {advice}")
    return run_id


def _announce(run: Run, arguments: Namespace) -> None:
    if not arguments.quiet:
        say(f"Following up run {run.id}: {one_line(run.start.task, 50)}")


def _local_options(sessions: Sessions, session_id: str, run: Run, flags: dict[str, Any]) -> Options:
    runs, record = sessions.runs, sessions.store.workspace_of(session_id).record
    folder, earlier = record.scope.folder, options_to_keep(runs, run, session_id)
    if record.source:
        options = options_without_folder(run, earlier, flags, COMMAND_LINE)
        runs.connect_models(Configuration.load().settings, options)
        return options
    configured = Configuration.load(folder).options({}) if folder else workspace_options(runs, record, {})
    kept = kept_flags(run, earlier, configured)
    if run.start.server:
        kept = {key: value for key, value in kept.items() if key in KEPT_FROM_A_SERVER}
    if folder:
        return folder_options(runs, folder, with_new_flags(kept, flags))
    return with_real_holdout(workspace_options(runs, record, with_new_flags(kept, flags), check_models=True))


def _send_to_server(client: ServerClient, name: str, task: str, arguments: Namespace) -> int:
    """Continues a session where it is kept. A one-off run's is made on this machine, which has the user's files."""
    from resolve.cli.remote import follow_on_server

    runs, flags, sessions = client.runs, option_flags(arguments), Sessions(client.runs)
    is_here = name.isalnum() and runs.store.length(name)
    run_id = name if is_here else find_run(client, name, changes_it=True)
    is_only_copy = not runs.store.length(run_id) or runs.start_of(run_id).server
    has_session_here = bool(runs.store.length(run_id) and existing_session(runs, runs.start_of(run_id)))
    run = client.load(run_id) if is_only_copy and not has_session_here else runs.load(run_id)
    _announce(run, arguments)
    if _is_kept_on_server(sessions, run, has_session_here):
        if arguments.attach:
            raise UsageError("--attach cannot be used in a conversation that the server keeps", "Leave it out.")
        return follow_on_server(client, client.follow_up(run_id, task, flags), arguments)
    folder = None
    if not has_session_here and (is_only_copy or run.start.origin in ("upload", "git")):
        repo = None if arguments.repo == "." else existing_folder(arguments.repo)
        client.bring_here(run_id, repo)
        folder, run = Checkout.of(runs, client.server, run, repo).folder, runs.load(run_id)
    session_id = sessions.of_run(run_id, folder)
    folder = Path(sessions.store.show(session_id).repo)
    kept = kept_flags(run, options_to_keep(runs, run, session_id), Configuration.load(folder).given_options({}))
    given = with_new_flags({key: value for key, value in kept.items() if key not in LEFT_TO_A_SERVER}, flags)
    options = given_options(folder, given, {})
    check_delivery(sessions, session_id, task, arguments)
    new_run, notes = send_to_server(
        sessions,
        client,
        session_id=session_id,
        folder=folder,
        task=task,
        options=options,
        flags=given,
        pictures=read_attachments(arguments),
        is_follow_up=True,
    )
    for note in notes:
        warn(note)
    exit_code = follow_on_server(client, new_run, arguments)
    sessions.catch_up(session_id)
    return exit_code


def _is_kept_on_server(sessions: Sessions, run: Run, has_session_here: bool) -> bool:
    """Tells whether only the server has all that a follow-up needs, such as its own held-out tests."""
    if has_session_here:
        return not sessions.store.show(sessions.of_run(run.id)).scope.folder
    was_sent_from_here = Checkout.remembered(sessions.runs, run.id) is not None
    return bool(run.start.session or (run.options.holdout and run.start.request and not was_sent_from_here))
