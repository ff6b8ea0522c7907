"""`resolve apply`: puts a run's patch on the user's files, on a branch, or in a pull request."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from resolve.app import App
from resolve.cli.arguments import add_json_flag, add_patch_arguments, add_run_argument, set_handler
from resolve.cli.io import print_json, say, show, warn
from resolve.cli.outputs import print_application
from resolve.cli.place import add_place_flags, open_run
from resolve.cli.run_flags import DRAFT_HELP, refuse_lone_draft
from resolve.config.paths import existing_folder
from resolve.core.errors import UsageError
from resolve.runs import apply as applying
from resolve.runs.client import RunClient
from resolve.runs.store import Runs


def define(parser: ArgumentParser) -> None:
    add_run_argument(parser, is_required=True)
    add_patch_arguments(parser)
    parser.add_argument("--branch", metavar="NAME", help="commit to a new branch, and leave your files alone")
    parser.add_argument("--pr", action="store_true", help="push, and open a pull request")
    parser.add_argument("--draft", action="store_true", help=DRAFT_HELP)
    add_place_flags(parser, "the run is on that `resolve serve`")
    add_json_flag(parser)
    set_handler(parser, apply)


def apply(arguments: Namespace) -> int:
    refuse_lone_draft(arguments)
    runs = App().runs
    with open_run(runs, arguments, changes_it=True) as (client, run_id):
        named = None if arguments.repo is None else existing_folder(arguments.repo)
        repo = client.bring_here(run_id, named)
        if arguments.pr or arguments.branch is not None:
            if client.server and (warning := _start_warning(client, run_id, named)):
                warn(warning)
            return _commit(runs, run_id, repo, arguments)
        outcome = applying.apply(runs, run_id, arguments.files, repo)
    print_application(outcome, arguments, changed=f"Applied run {run_id} to", unchanged="Applied already")
    return 0


def _start_warning(client: RunClient, run_id: str, repo: Path | None) -> str | None:
    from resolve.runs.remote.checkout import Checkout

    run = client.load(run_id)
    return Checkout.of(client.runs, client.server or "", run, repo).start_warning(run)


def _commit(runs: Runs, run_id: str, repo: Path | None, arguments: Namespace) -> int:
    """Returns 1 if a revision was held back from its pull request."""
    if arguments.files:
        raise UsageError("A commit takes the whole patch, since the proof is about all of it", "Name no files.")
    if arguments.pr:
        from resolve.pull_requests.opening import Proposal
        from resolve.pull_requests.publishing import publish

        warnings = publish(runs, run_id, Proposal(arguments.branch, arguments.draft), repo)
    else:
        warnings = applying.commit(runs, run_id, arguments.branch, repo)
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
