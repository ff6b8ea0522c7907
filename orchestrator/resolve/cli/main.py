"""The entry point: choose a command, and turn its failure into one line and an exit code."""

import importlib
import os
import sys
from typing import NoReturn

from resolve.cli.parser import parse
from resolve.cli.terminal import print_json, say
from resolve.core.errors import ResolveError


def main() -> NoReturn:
    try:
        code = _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 141
    sys.exit(code)


def _dispatch(argv: list[str]) -> int:
    try:
        arguments = parse(argv)
        module, _, handler = arguments.handler.partition(":")
        return int(getattr(importlib.import_module(f"resolve.cli.commands.{module}"), handler)(arguments))
    except ResolveError as error:
        say(f"resolve: {error}")
        if "--json" in argv:
            from resolve.core.result import Result

            print_json(
                Result(run_id=None, status="error", error=str(error), exit_code=error.exit_code).model_dump(mode="json")
            )
        return error.exit_code
