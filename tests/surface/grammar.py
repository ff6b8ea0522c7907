"""Every command line that resolve has a parser for."""

from resolve.cli.command_table import COMMANDS
from resolve.cli.parsers import actions_of, command_parser, main_parser


def parsers():
    """Yields every parser of the command line with its words, such as `runs list`."""
    yield "", main_parser()
    for name in COMMANDS:
        parser = command_parser(name)
        if actions := actions_of(parser):
            yield from ((f"{name} {word}", action) for word, action in actions.items())
        else:
            yield name, parser
