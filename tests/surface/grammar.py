"""Every command line that resolve has a parser for."""

import argparse

from resolve.cli.main import COMMANDS, command_parser, main_parser


def parsers():
    """Yields every parser of the command line with its words, such as `runs list`."""
    yield "", main_parser()
    for name in COMMANDS:
        parser = command_parser(name)
        subparsers = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
        if subparsers:
            yield from ((f"{name} {word}", action) for word, action in subparsers[0].choices.items())
        else:
            yield name, parser
