"""`resolve apply`: puts a run's patch on the user's files."""

from argparse import ArgumentParser, Namespace

from resolve.app import App
from resolve.cli.arguments import add_json_flag, add_patch_arguments, add_run_argument, set_handler
from resolve.cli.outputs import print_application
from resolve.config.paths import existing_folder
from resolve.runs import apply as applying


def define(parser: ArgumentParser) -> None:
    add_run_argument(parser, is_required=True)
    add_patch_arguments(parser)
    add_json_flag(parser)
    set_handler(parser, apply)


def apply(arguments: Namespace) -> int:
    runs = App().runs
    run_id = runs.find(arguments.run)
    repo = None if arguments.repo is None else existing_folder(arguments.repo)
    outcome = applying.apply(runs, run_id, arguments.files, repo)
    print_application(outcome, arguments, changed=f"Applied run {run_id} to", unchanged="Applied already")
    return 0
