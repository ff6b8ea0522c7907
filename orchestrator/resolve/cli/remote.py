"""Follows a server's run in this terminal: shows its progress, asks for approvals, delivers it and prints it."""

from argparse import Namespace
from collections.abc import Mapping
from typing import Any

from resolve.cli.foreground import execute_once, wait_for_decisions
from resolve.cli.io import warn
from resolve.cli.outputs import OutputFiles, print_event, print_result
from resolve.cli.run_flags import refuse_lone_draft, wants_delivery
from resolve.core import events
from resolve.core.errors import ServerError, StorageError
from resolve.core.options import Options
from resolve.core.ports import UserRepository
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.runs.remote.checkout import Checkout
from resolve.runs.remote.client import ServerClient
from resolve.runs.remote.executor import RemoteExecutor
from resolve.runs.remote.resumption import RemoteResumption
from resolve.runs.store import Runs


def execute_on_server(executor: RemoteExecutor, arguments: Namespace) -> int:
    """Sends a new run, follows it to its end, and returns the exit code."""
    _check_delivery(executor.runs, executor.started, executor.user_repository, arguments)
    return _follow(ServerClient(executor.runs, executor.server), executor, executor.run_id, None, arguments)


def resume_on_server(client: ServerClient, run_id: str, flags: Mapping[str, Any], arguments: Namespace) -> int:
    """Resumes a run if it has stopped, follows it to its end, and returns the exit code."""
    runs, past = client.runs, client.load(run_id)
    if arguments.apply or arguments.branch is not None or arguments.pr or arguments.draft:
        checkout = Checkout.of(runs, client.server, past, None)
        if (arguments.pr or arguments.branch is not None) and (warning := checkout.start_warning(past)):
            warn(warning)
        start = past.start.model_copy(update={"forge_url": checkout.started.forge_url})
        _check_delivery(runs, start, runs.open_files(run_id, checkout.folder, Options())[1], arguments)
    return _follow(client, RemoteResumption(client=client, past=past, changes=flags), run_id, past, arguments)


def follow_on_server(client: ServerClient, run_id: str, arguments: Namespace) -> int:
    """Follows a message that this command has just sent, from its first event, and returns the exit code."""
    past = Run.fold(client.events(run_id)[:1])
    if arguments.events:
        print_event(past.start)
    return _follow(client, RemoteResumption(client=client, past=past, is_ours=True), run_id, past, arguments)


def _check_delivery(runs: Runs, start: events.RunStarted, repository: UserRepository, arguments: Namespace) -> None:
    """Refuses a delivery that cannot work, before anything is spent."""
    refuse_lone_draft(arguments)
    if arguments.pr:
        from resolve.pull_requests.opening import Proposal
        from resolve.pull_requests.publishing import check_before_run

        check_before_run(runs, start, repository, Proposal(arguments.branch, arguments.draft), warn)
    elif arguments.branch is not None:
        repository.check_branch(arguments.branch)


def _follow(
    client: ServerClient,
    executor: RemoteExecutor | RemoteResumption,
    run_id: str,
    past: Run | None,
    arguments: Namespace,
) -> int:
    outputs, advice = OutputFiles(arguments), client.advice(run_id)
    is_message = client.runs.store.length(run_id) and client.runs.start_of(run_id).session
    delivers_later = bool(arguments.pr or (is_message and wants_delivery(arguments)))
    with advice.in_errors():
        result, signal_code = execute_once(executor, arguments, past, advice, holds_back_end=delivers_later)
        while result.status == "waiting" and not signal_code and wait_for_decisions(client, result):
            past = executor.load_run() if isinstance(executor, RemoteExecutor) else executor.seen
            is_ours = isinstance(executor, RemoteExecutor) or executor.is_ours
            executor = RemoteResumption(client=client, past=past, is_ours=is_ours)
            result, signal_code = execute_once(executor, arguments, past, advice, holds_back_end=delivers_later)
        if delivers_later and result.status == "done":
            result = result if signal_code or not result.files else _propose(client, run_id, arguments)
            if arguments.events and (finished := executor.load_run().newest(events.RunFinished)):
                print_event(advice.event(finished.model_copy(update={"result": result})))
        is_written = outputs.write(executor.load_patch, lambda: result, executor.load_run, advice)
    print_result(result, arguments, advice)
    # A signal counts even if the server finished the run, because the patch is then not delivered.
    exit_code = signal_code or (ServerError.exit_code if result.exit_code is None else result.exit_code)
    return exit_code if is_written else StorageError.exit_code


def _propose(client: ServerClient, run_id: str, arguments: Namespace) -> Result:
    """Opens the pull request from this machine, with this person's checkout and forge token."""
    from resolve.cli.forges import conclude

    repo = client.bring_here(run_id, None)
    return conclude(client.runs, client.runs.load(run_id), arguments, repo)
