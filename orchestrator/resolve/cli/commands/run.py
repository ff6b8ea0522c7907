"""`resolve "task"` and `resolve run`.

`resolve --help` shows these flags and must not wait for pydantic, so the handler imports what it needs itself.
"""

from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import TYPE_CHECKING

from resolve.cli.arguments import add_repo_flag, set_handler
from resolve.cli.io import warn
from resolve.cli.place import add_place_flags, chosen_server, warn_if_server_is_ignored
from resolve.cli.run_flags import add_attach_flag, add_run_flags

if TYPE_CHECKING:
    from resolve.runs.executor import Executor
    from resolve.runs.store import Runs


def define(parser: ArgumentParser) -> None:
    parser.usage = '%(prog)s [OPTIONS] "task" | ISSUE-URL | PULL-REQUEST-URL'
    parser.epilog = "The word `run` is optional, unless the task is a single word."
    parser.add_argument("task", nargs="*", help=SUPPRESS)
    more = add_run_flags(parser)
    add_repo_flag(more)
    more.add_argument(
        "--task-file", metavar="FILE", help="read the task from this file (a task of - is read from stdin)"
    )
    add_attach_flag(more)
    more.add_argument("--workspace", metavar="NAME", help="work in this workspace; without a task, work on its issue")
    add_place_flags(more, "upload the folder to this server, and run there")
    set_handler(parser, run)


def run(arguments: Namespace) -> int:
    from resolve.app import App
    from resolve.cli.foreground import print_finished_run
    from resolve.cli.inputs import forge_address, option_flags, read_attachments, read_task
    from resolve.cli.outputs import OutputFiles, print_event
    from resolve.config.paths import existing_folder
    from resolve.runs.start import RunRequest, answer_without_model, start_run

    if arguments.workspace is not None:
        from resolve.cli.messages import send_to_workspace

        _warn_unless_placed(arguments, "--workspace")
        return send_to_workspace(App(), arguments)
    runs = App().runs
    OutputFiles(arguments)  # This refuses a file that cannot be written, before a run is stored.
    address = forge_address(arguments)
    if address and address.is_pull_request:
        from resolve.cli.given_change import execute_on_pull_request

        _warn_unless_placed(arguments, "a run on a pull request")
        return execute_on_pull_request(runs, address, "revise", arguments)
    issue = runs.backends.fetch_issue(address.url) if address else None
    request = RunRequest(
        issue.task if issue else read_task(arguments),
        existing_folder(arguments.repo),
        option_flags(arguments),
        server=chosen_server(arguments),
        pictures=read_attachments(arguments),
        issue=issue,
    )
    answered = answer_without_model(runs, request, warn)
    if not answered:
        return _execute(runs, start_run(runs, request, warn), arguments)
    if arguments.events:
        for event in answered.history:
            print_event(event)
    return print_finished_run(runs, answered.result(), 0, arguments)


def _execute(runs: "Runs", executor: "Executor", arguments: Namespace) -> int:
    from resolve.cli.foreground import execute_in_foreground
    from resolve.runs.executor import LocalExecutor

    if isinstance(executor, LocalExecutor):
        return execute_in_foreground(runs, executor, arguments)
    from resolve.cli.remote import execute_on_server
    from resolve.runs.remote.executor import RemoteExecutor

    assert isinstance(executor, RemoteExecutor)
    return execute_on_server(executor, arguments)


def _warn_unless_placed(arguments: Namespace, what: str) -> None:
    """Says that RESOLVE_SERVER does not count. `--server` is refused later."""
    if not arguments.local and arguments.server is None:
        warn_if_server_is_ignored(what)
