"""`resolve verify`: runs the gate on the changes in a working tree, with no model."""

from argparse import ArgumentParser, Namespace

from resolve.app import App
from resolve.cli.arguments import add_repo_flag, set_handler
from resolve.cli.foreground import execute_in_foreground
from resolve.cli.inputs import option_flags
from resolve.cli.io import warn
from resolve.cli.run_flags import add_run_flags
from resolve.config.paths import existing_folder
from resolve.core.errors import UsageError
from resolve.runs.start import start_verification


def define(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [--base REF] [OPTIONS]"
    parser.add_argument("--base", default="HEAD", metavar="REF", help="what your files are compared with (HEAD)")
    more = add_run_flags(parser, with_models=False)
    add_repo_flag(more)
    set_handler(parser, verify)


def verify(arguments: Namespace) -> int:
    repo = existing_folder(arguments.repo)
    if arguments.apply or arguments.branch:
        raise UsageError("The change that `resolve verify` judges is in your files already", "Leave out that option.")
    runs = App().runs
    executor = start_verification(runs, repo, arguments.base, option_flags(arguments), warn)
    return execute_in_foreground(runs, executor, arguments)
