"""`resolve review`: runs the gate and then the evaluator on a branch or a pull request. It calls no solver."""

from argparse import SUPPRESS, ArgumentParser, Namespace

from resolve.app import App
from resolve.cli.arguments import set_handler
from resolve.cli.foreground import execute_in_foreground
from resolve.cli.given_change import add_change_flags, execute_on_pull_request, flags_without_outputs, refuse_delivery
from resolve.cli.inputs import forge_address, read_task
from resolve.cli.io import warn
from resolve.config.paths import existing_folder
from resolve.runs.start import start_review


def define(parser: ArgumentParser) -> None:
    parser.usage = '%(prog)s [--base REF] ["what the change should do" | PULL-REQUEST-URL] [OPTIONS]'
    parser.add_argument("task", nargs="*", help=SUPPRESS)
    add_change_flags(parser, with_models=True)
    set_handler(parser, review)
    parser.set_defaults(task_file=None)


def review(arguments: Namespace) -> int:
    repo, runs = existing_folder(arguments.repo), App().runs
    refuse_delivery(arguments)
    if address := forge_address(arguments):
        return execute_on_pull_request(runs, address, "review", arguments)
    task = read_task(arguments) if arguments.task else None
    executor = start_review(runs, repo, arguments.base, task, flags_without_outputs(runs, repo, arguments), warn)
    return execute_in_foreground(runs, executor, arguments)
