"""The parts that commands build their parsers from. It imports nothing heavy, so that `--help` is quick."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Callable

Handler = Callable[[Namespace], int]
"""Executes a command, and returns its exit code."""
FlagGroup = _ActionsContainer
"""A parser, or a group of its arguments. argparse has no public name for what they share."""

RUN_HELP = "a run's id, a unique prefix of it, or `last`"
_SECONDS_IN_UNIT = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}


def as_sentence(phrase: str) -> str:
    """Turns a summary from a list of commands into a sentence."""
    return f"{phrase[:1].upper()}{phrase[1:].rstrip('.')}."


def set_handler(parser: ArgumentParser, handler: Handler) -> None:
    parser.set_defaults(handler=handler)


class Actions:
    """The second words of a command, such as `list` in `resolve runs list`. Each gets the `shared_flags`."""

    def __init__(self, parser: ArgumentParser, shared_flags: Callable[[FlagGroup], None] = lambda _: None) -> None:
        self._shared_flags = shared_flags
        self._parsers = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add(self, name: str, summary: str, handler: Handler, *, with_json: bool = True) -> ArgumentParser:
        """Adds an action, and returns its parser."""
        action: ArgumentParser = self._parsers.add_parser(name, help=summary, description=as_sentence(summary))
        set_handler(action, handler)
        if with_json:
            add_json_flag(action)
        self._shared_flags(action)
        return action


def add_json_flag(parser: FlagGroup) -> None:
    parser.add_argument("--json", action="store_true", help="print the output as JSON")


def add_repo_flag(parser: FlagGroup) -> None:
    parser.add_argument(
        "--repo", default=".", metavar="PATH", help="the folder to work on (default: the current folder)"
    )


def add_run_argument(parser: FlagGroup, *, is_required: bool = False) -> None:
    """Adds the argument that names a run. Unless it is required, it defaults to the last run."""
    if is_required:
        parser.add_argument("run", metavar="RUN", help=RUN_HELP)
    else:
        parser.add_argument("run", nargs="?", default="last", metavar="RUN", help=f"{RUN_HELP} (default: last)")


def add_patch_arguments(parser: FlagGroup) -> None:
    """Adds the arguments that say which files of a patch are applied or undone, and in which folder."""
    parser.add_argument(
        "files", nargs="*", default=[], metavar="FILE", help="only these files or folders (default: all)"
    )
    parser.add_argument("--repo", metavar="PATH", help="the checkout to change (default: the run's folder)")


def parse_positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 10**9):
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def parse_count(text: str) -> int:
    """Parses a whole number that may be 0."""
    return 0 if text == "0" else parse_positive(text)


def parse_dollars(text: str) -> float:
    match = re.fullmatch(r"\$?(\d{1,9}(?:\.\d*)?|\.\d+)", text.strip())
    if not match or not float(match[1]):
        raise ArgumentTypeError(f"{text!r} is not an amount above 0, such as 2.50")
    return float(match[1])


def parse_duration(text: str) -> float:
    """Returns the seconds in a time such as `90`, `30m` or `7d`."""
    match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([smhdw]?)", text.strip())
    if not match:
        raise ArgumentTypeError(f"{text!r} is not a time such as 90s, 30m, 12h or 7d")
    return float(match[1]) * _SECONDS_IN_UNIT[match[2] or "s"]
