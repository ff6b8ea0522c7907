"""Holds a command that is not run against the real parser."""

import contextlib
import functools
import io
import itertools
import re
import shlex

from resolve.cli.main import parse
from resolve.core.errors import UsageError

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
_CALL = re.compile(r"(?:^|[;&|] )(?:\w+=\S* )*(?:\.venv/bin/)?resolve (.*)", re.S)


@functools.cache
def help_of(*command):
    with contextlib.redirect_stdout(io.StringIO()) as text, contextlib.suppress(SystemExit):
        parse([*command, "--help"])
    return text.getvalue()


@functools.cache
def commands(*parent):
    """That command and all below it, as `--help` lists them."""
    if parent:
        names = re.findall(r"^    ([a-z]+)", help_of(*parent).partition("\n  ACTION")[2], re.M)
    else:
        names = ["run", *re.findall(r"^  ([a-z]+)  ", help_of(), re.M)]
    return [parent, *(each for name in names for each in commands(*parent, name))]


def flags_of(*command):
    """Also those of the commands below it."""
    return {flag for each in commands(*command) for flag in FLAG.findall(help_of(*each))}


def faults(text, is_whole):
    """Prose may name a command without its arguments, and write placeholders, `[options]` and `either|or`."""
    if not (call := _CALL.search(text.replace("\\\n", ""))):
        return []
    line = call[1] if is_whole else re.sub(r"\[OPTIONS\]|…|\.\.\.|[][()]", "", call[1]).replace(" | ", " ")
    words = list(itertools.takewhile(lambda word: word not in ("&", "|", "&&", ">"), shlex.split(line, comments=True)))
    if (first := re.match(r"[a-z]+\b", line)) and (first[0],) not in commands():
        return [f"{text}: no such command"]
    readings = [words] if is_whole else itertools.product(*(word.split("|") for word in words))
    return [f"{text}: {fault}" for reading in readings if (fault := _fault(list(reading), is_whole))]


def _fault(words, is_whole):
    command = max((each for each in commands() if tuple(words[: len(each)]) == each), key=len)
    flags = [word.partition("=")[0] for word in itertools.takewhile("--".__ne__, words) if FLAG.match(word)]
    if unknown := set(flags) - flags_of(*command):
        return f"no {', '.join(unknown)}"
    try:
        if "--help" not in words:
            parse(words)
    except UsageError as error:
        is_left_open = re.search(r"(are|is) required|expected (one|\d) argument|: '[A-Z]+'", str(error))
        return str(error) if is_whole or not is_left_open else None
    return None
