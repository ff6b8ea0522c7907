"""The entry point: choose a command, and turn its failure into one line and an exit code."""

import errno
import gc
import importlib
import os
import sys
from contextlib import suppress
from typing import NoReturn

from resolve.cli import startup
from resolve.cli.io import print_json, say
from resolve.cli.parser import parse
from resolve.core.errors import ResolveError, StorageError

_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)


def main() -> NoReturn:
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # or it searches every installed package for one
    startup.trim()
    gc.set_threshold(5_000, 20, 50)  # imports make many objects and no garbage; later, each request leaves a little
    try:
        code = _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 141
    except OSError as error:
        if error.errno not in _DISK_FAULTS:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        with suppress(OSError):
            say(f"resolve: Cannot write the output: {error.strerror}. Check the disk; runs stay stored.")
        code = ResolveError.exit_code
    gc.freeze()  # or the interpreter spends half a second collecting modules on its way out
    sys.exit(code)


def _dispatch(argv: list[str]) -> int:
    try:
        return _handle(argv)
    except ResolveError as error:
        say(f"resolve: {error}")
        if "--json" in argv:
            from resolve.core.result import Result

            print_json(
                Result(run_id=None, status="error", error=str(error), exit_code=error.exit_code).model_dump(mode="json")
            )
        return error.exit_code


def _handle(argv: list[str]) -> int:
    arguments = parse(argv)
    module, _, handler = arguments.handler.partition(":")
    try:
        return int(getattr(importlib.import_module(f"resolve.cli.commands.{module}"), handler)(arguments))
    except OSError as error:
        if error.errno not in _DISK_FAULTS:
            raise
        cause = f"{error.strerror}: {error.filename}" if error.filename else str(error.strerror)
        raise StorageError(cause, "Check the disk, then try again.") from error
