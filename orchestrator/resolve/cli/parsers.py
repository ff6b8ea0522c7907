"""Builds the parser of each command. Only the modules of the commands that are asked for are imported."""

import argparse
import difflib
import importlib
import re
from collections.abc import Iterator
from typing import Any, NoReturn

from resolve.cli.arguments import as_sentence
from resolve.cli.command_table import COMMANDS
from resolve.cli.help_text import OVERVIEW
from resolve.core.errors import UsageError


class Parser(argparse.ArgumentParser):
    """A parser that raises a `UsageError` in place of exiting, and suggests the nearest flag for an unknown one."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        flags = [flag for flag in self._option_string_actions if flag.startswith("--")]
        unknown = re.match(r"unrecognized arguments: (--[\w-]+)", message)
        nearest = difflib.get_close_matches(unknown[1], flags, n=1) if unknown else []
        raise UsageError(message, f"Did you mean {nearest[0]}?" if nearest else f"See `{self.help_command}`.")

    @property
    def help_command(self) -> str:
        return f"{self.prog} --help"


class MainParser(Parser):
    """The parser of `resolve` with no command. Its help is the overview, and leaves most flags to `resolve run`."""

    def format_help(self) -> str:
        return OVERVIEW

    @property
    def help_command(self) -> str:
        return "resolve help run"


def define_command(name: str, parser: argparse.ArgumentParser) -> None:
    """Imports the module of a command, and adds its arguments to the parser."""
    importlib.import_module(f"resolve.cli.commands.{name}").define(parser)


def command_parser(name: str) -> Parser:
    parser = Parser(prog=f"resolve {name}", description=as_sentence(COMMANDS[name]))
    define_command(name, parser)
    return parser


def main_parser() -> Parser:
    """Returns the parser of `resolve` with no command, which takes the flags of `resolve run` and a few more."""
    parser = MainParser(prog="resolve")
    add_main_flags(parser)
    define_command("run", parser)
    return parser


def add_main_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the flags that `resolve` takes and `resolve run` does not."""
    add = parser.add_argument
    add("--version", dest="handler", action="store_const", const=_print_version, help="print the version")
    add("--tui", action="store_true", help="open the terminal workbench, as `resolve` does with no arguments")
    meaning = "open the workbench on a saved conversation, given by index, name or path; `list` lists them"
    add("--resume", nargs="?", const="", metavar="SESSION", help=meaning)


def main_flags_parser() -> Parser:
    """Returns a parser that describes `resolve` with no command, without repeating the flags of `resolve run`."""
    description = (
        "With a task, this is the same as `resolve run`. With no arguments, it opens the terminal workbench. "
        "It takes the options of `resolve run`, and also these."
    )
    parser = Parser(prog="resolve", usage='%(prog)s [OPTIONS] ["task"]', description=description)
    add_main_flags(parser)
    return parser


def actions_of(parser: argparse.ArgumentParser) -> dict[str, argparse.ArgumentParser]:
    """Returns the parsers of a command's second words, such as `list` in `resolve runs list`."""
    lists = (action for action in parser._actions if isinstance(action, argparse._SubParsersAction))
    return {word: action_parser for action in lists for word, action_parser in action.choices.items()}


def documented_parsers() -> Iterator[argparse.ArgumentParser]:
    """Yields `resolve` itself, and then each command, followed by its actions."""
    yield main_flags_parser()
    for name in COMMANDS:
        parser = command_parser(name)
        yield parser
        yield from actions_of(parser).values()


def _print_version(_: argparse.Namespace) -> int:
    from importlib import metadata

    print(f"resolve {metadata.version('resolve')}")
    return 0
