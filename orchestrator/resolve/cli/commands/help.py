"""`resolve help`: shows the overview, the list of commands, or the help of one command or of all."""

import difflib
from argparse import ArgumentParser, Namespace

from resolve.cli.arguments import set_handler
from resolve.cli.command_table import COMMANDS
from resolve.cli.help_text import OVERVIEW, command_list
from resolve.cli.parsers import actions_of, command_parser, documented_parsers
from resolve.core.errors import UsageError


def define(parser: ArgumentParser) -> None:
    meaning = "a command, such as `run` or `runs list`; the word `commands` lists them all"
    parser.add_argument("words", nargs="*", metavar="COMMAND", help=meaning)
    parser.add_argument("--all", action="store_true", help="show the help of every command")
    set_handler(parser, show_help)


def show_help(arguments: Namespace) -> int:
    words = " ".join(arguments.words).split()
    if words and words != ["commands"]:
        parser = _find_parser(words)
        parsers = [parser, *(actions_of(parser).values() if arguments.all else ())]
    elif arguments.all:
        parsers = [*documented_parsers()]
    else:
        print(command_list() if words else OVERVIEW.rstrip())
        return 0
    print("\n\n".join(parser.format_help() for parser in parsers), end="")
    return 0


def _find_parser(words: list[str]) -> ArgumentParser:
    name, *rest = words
    if name not in COMMANDS:
        nearest = difflib.get_close_matches(name, COMMANDS, n=1)
        guess = f"Did you mean `resolve help {nearest[0]}`?" if nearest else "`resolve help commands` lists them."
        raise UsageError(f"There is no command {name!r}", f"{guess} To give a task, put all of it in quotes.")
    parser = command_parser(name)
    actions = actions_of(parser)
    if not (rest and actions):
        return parser
    if rest[0] not in actions:
        raise UsageError(f"`resolve {name}` has no action {rest[0]!r}", f"Its actions are {', '.join(actions)}.")
    return actions[rest[0]]
