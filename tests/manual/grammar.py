"""Checks a command of the manual against the real parser, without running it."""

import contextlib
import functools
import io
import itertools
import re
import shlex

from resolve.cli.command_table import COMMANDS
from resolve.cli.main import parse
from resolve.cli.parsers import main_flags_parser
from resolve.core.errors import UsageError

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
_CALL = re.compile(r"(?:^|[;&|] )(?:\w+=\S* )*(?:\.venv/bin/)?resolve (.*)", re.S)


@functools.cache
def help_of(*command):
    if not command:  # `resolve --help` has room for only a few flags.
        return main_flags_parser().format_help()
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        parse([*command, "--help"])
    return text.getvalue()


@functools.cache
def commands(*parent):
    """Returns that command and all below it, as `--help` lists them."""
    names = re.findall(r"^    ([a-z]+)", help_of(*parent).partition("\n  ACTION")[2], re.M) if parent else COMMANDS
    return [parent, *(command for name in names for command in commands(*parent, name))]


def flags_of(*command):
    """Returns the flags of a command and of those below it."""
    return {flag for subcommand in commands(*command) for flag in FLAG.findall(help_of(*subcommand))}


def faults(text, is_whole):
    """Returns what is wrong with a command. Prose may omit arguments, and write placeholders and `either|or`."""
    call = _CALL.search(text.replace("\\\n", ""))
    if not call:
        return []
    line = call[1] if is_whole else re.sub(r"\[OPTIONS\]|…|\.\.\.|[][()]", "", call[1]).replace(" | ", " ")
    words = list(itertools.takewhile(lambda word: word not in ("&", "|", "&&", ">"), shlex.split(line, comments=True)))
    if (first := re.match(r"[a-z]+\b", line)) and (first[0],) not in commands():
        return [f"{text}: no such command"]
    readings = [words] if is_whole else itertools.product(*(word.split("|") for word in words))
    errors = [_parse_error(list(reading), is_whole) for reading in readings]
    return [f"{text}: {error}" for error in errors if error]


def _parse_error(words, is_whole):
    command = max((known for known in commands() if tuple(words[: len(known)]) == known), key=len)
    flags = [word.partition("=")[0] for word in itertools.takewhile("--".__ne__, words) if FLAG.match(word)]
    if unknown := set(flags) - flags_of(*command):
        return f"no {', '.join(unknown)}"
    try:
        if "--help" not in words:
            parse(words)
    except UsageError as error:
        placeholder = r": '[A-Z]+'|no command '(task|[A-Z-]+)'"
        is_left_open = re.search(rf"(are|is) required|expected (one|\d) argument|{placeholder}", str(error))
        return str(error) if is_whole or not is_left_open else None
    return None
