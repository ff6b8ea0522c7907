"""`resolve apply`: puts a run's patch on the user's files, on a branch, or in a pull request."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from resolve.app import App
from resolve.cli.arguments import RUN_HELP, add_json_flag, add_patch_arguments, set_handler
from resolve.cli.io import print_json, say, show, warn
from resolve.cli.outputs import print_application
from resolve.cli.place import add_place_flags, open_run
from resolve.cli.run_flags import DRAFT_HELP, refuse_lone_draft
from resolve.config.paths import existing_folder
from resolve.core.errors import UsageError
from resolve.runs.client import RunClient
from resolve.runs.store import Runs
from resolve.sessions.delivery import RunsWork
from resolve.sessions.last_run import last_run_in


def define(parser: ArgumentParser) -> None:
    parser.add_argument("run", nargs="?", metavar="RUN", help=f"{RUN_HELP} (default: the last run in this repository)")
    add_patch_arguments(parser)
    parser.add_argument("--branch", metavar="NAME", help="commit to a branch instead of changing your files")
    parser.add_argument("--pr", action="store_true", help="push a branch and open a pull request")
    parser.add_argument("--draft", action="store_true", help=DRAFT_HELP)
    add_place_flags(parser, "use a run on this server")
    add_json_flag(parser)
    set_handler(parser, apply)


def apply(arguments: Namespace) -> int:
    refuse_lone_draft(arguments)
    runs = App().runs
    if arguments.run is None:
        arguments.run = last_run_in(runs, existing_folder(arguments.repo or "."))
    with open_run(runs, arguments, changes_it=True) as (client, run_id):
        named = None if arguments.repo is None else existing_folder(arguments.repo)
        repo = client.bring_here(run_id, named)
        if arguments.pr or arguments.branch is not None:
            if client.server and (warning := _start_warning(client, run_id, named)):
                warn(warning)
            return _commit(runs, run_id, repo, arguments)
        outcome = RunsWork(runs, run_id, repo).apply(arguments.files)
    print_application(outcome, arguments, changed=f"Applied run {run_id} to", unchanged="Already applied")
    return 0


def _start_warning(client: RunClient, run_id: str, repo: Path | None) -> str | None:
    from resolve.runs.remote.checkout import Checkout

    run = client.load(run_id)
    return Checkout.of(client.runs, client.server or "", run, repo).start_warning(run)


def _commit(runs: Runs, run_id: str, repo: Path | None, arguments: Namespace) -> int:
    """Returns 1 if a revision was held back from its pull request."""
    if arguments.files:
        raise UsageError(
            "A commit must hold the whole patch, because the checks ran on all of it", "Leave out the names of files."
        )
    if arguments.pr:
        from resolve.pull_requests.conversations import publish_work
        from resolve.pull_requests.opening import Proposal

        warnings = publish_work(runs, run_id, Proposal(arguments.branch, arguments.draft), repo)
    else:
        warnings = RunsWork(runs, run_id, repo).commit(arguments.branch)
    result = runs.result(run_id)
    if arguments.json:
        print_json(
            {"run_id": run_id, "branch": result.branch, "pull_request": result.pull_request, "warnings": warnings}
        )
    elif not arguments.pr:
        say(f"Committed run {run_id} to the branch {result.branch}.")
    elif result.pull_request:
        show(result.pull_request)
    for warning in warnings:
        warn(warning)
    return 1 if arguments.pr and not result.pull_request else 0
