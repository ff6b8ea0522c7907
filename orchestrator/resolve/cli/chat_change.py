"""`resolve continue --thread`: turns a chat into a change, and executes its run here."""

from argparse import Namespace
from pathlib import Path

from resolve.chat.change import session_from_chat, with_excluded_files
from resolve.chat.records import ChatSubject
from resolve.chat.store import ChatStore
from resolve.cli.inputs import option_flags, read_task
from resolve.cli.io import say
from resolve.cli.messages import execute_message
from resolve.cli.outputs import OutputFiles
from resolve.cli.place import warn_if_server_is_ignored
from resolve.config.paths import existing_folder
from resolve.core.errors import UsageError
from resolve.core.text import fix_surrogates, one_line
from resolve.runs.store import Runs
from resolve.sessions.options import folder_options, with_real_holdout, workspace_options
from resolve.sessions.service import Sessions


def change_from_chat(runs: Runs, arguments: Namespace) -> int:
    """Returns the exit code of the run."""
    if arguments.run is not None or arguments.server is not None:
        raise UsageError("--thread cannot be combined with --run or --server", "Leave out one of them.")
    if not arguments.local:
        warn_if_server_is_ignored("--thread")
    task, sessions = read_task(arguments), Sessions(runs)
    OutputFiles(arguments)  # This refuses a bad path before anything is stored.
    here = ChatSubject.of_folder(existing_folder(arguments.repo))
    chat = ChatStore(runs).find(here, fix_surrogates(arguments.thread))
    flags = with_excluded_files(chat, option_flags(arguments))
    if chat.subject.workspace:
        workspace = sessions.store.find_workspace(chat.subject.workspace)
        options = with_real_holdout(workspace_options(runs, workspace, flags, check_models=True))
    else:
        options = folder_options(runs, Path(chat.subject.repo), flags)
    if not arguments.quiet:
        say(f"Following up thread {chat.id}: {one_line(chat.title, 50)}")
    with session_from_chat(runs, chat, options) as session_id:
        return execute_message(sessions, session_id, task, options, arguments)
