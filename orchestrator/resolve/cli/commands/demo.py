"""`resolve demo`: a run on a bundled repository with a bug."""

from argparse import ArgumentParser, Namespace

from resolve.app import App
from resolve.cli.arguments import set_handler
from resolve.cli.foreground import execute_in_foreground
from resolve.cli.inputs import option_flags
from resolve.cli.io import say
from resolve.cli.run_flags import add_run_flags
from resolve.core.errors import UsageError
from resolve.demo import is_replayed, start_demo


def define(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTIONS]"
    add_run_flags(parser)
    set_handler(parser, demo)


def demo(arguments: Namespace) -> int:
    if arguments.branch or arguments.pr:
        raise UsageError("The demo works in a plain folder, which has no branches", "Leave out --branch and --pr.")
    runs, flags = App().runs, option_flags(arguments)
    executor = start_demo(runs, flags)
    if is_replayed(flags):
        say("The model's replies in this demo are replayed from a recording. The sandbox, checks and verdict are real.")
    return execute_in_foreground(runs, executor, arguments)
