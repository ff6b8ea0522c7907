"""`resolve verify`: runs the gate on the changes in a working tree or a pull request, with no model."""

from argparse import ArgumentParser, Namespace

from resolve.app import App
from resolve.cli.arguments import set_handler
from resolve.cli.foreground import execute_in_foreground
from resolve.cli.given_change import add_change_flags, execute_on_pull_request, flags_without_outputs, refuse_delivery
from resolve.cli.io import warn
from resolve.config.paths import existing_folder
from resolve.core.errors import UsageError
from resolve.core.forge import ForgeAddress
from resolve.runs.start import start_verification


def define(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [--base REF | PULL-REQUEST-URL] [OPTIONS]"
    parser.add_argument(
        "url", nargs="?", metavar="PULL-REQUEST-URL", help="check this pull request instead of your files"
    )
    add_change_flags(parser, with_models=False)
    set_handler(parser, verify)


def verify(arguments: Namespace) -> int:
    repo, runs = existing_folder(arguments.repo), App().runs
    refuse_delivery(arguments)
    if arguments.url is None:
        executor = start_verification(runs, repo, arguments.base, flags_without_outputs(runs, repo, arguments), warn)
        return execute_in_foreground(runs, executor, arguments)
    if not (address := ForgeAddress.parse(arguments.url)):
        raise UsageError(
            f"{arguments.url[:100]!r} is not the address of a pull request",
            "To verify a branch, check it out, and name the one that it started from with --base.",
        )
    return execute_on_pull_request(runs, address, "verify", arguments)
