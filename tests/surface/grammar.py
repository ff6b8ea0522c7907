"""Every command line that resolve has a parser for."""

import argparse

from resolve.cli.main import COMMANDS, command_parser, main_parser


def parsers():
    """Each with its words, such as `runs list`."""
    yield "", main_parser()
    for name in COMMANDS:
        parser = command_parser(name)
        actions = next((each.choices for each in parser._actions if isinstance(each, argparse._SubParsersAction)), {})
        yield from [(f"{name} {word}", each) for word, each in actions.items()] or [(name, parser)]
