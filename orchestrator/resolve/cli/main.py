"""The entry point. It finds the command, parses its flags, and turns a failure into one line and an exit code.

Only the chosen command's module is imported, so that no command pays for the imports of another.
"""

import argparse
import errno
import os
import sys
from contextlib import suppress
from typing import NoReturn

from resolve.cli import startup
from resolve.cli.arguments import Handler
from resolve.cli.command_table import COMMANDS
from resolve.cli.io import discard_stdout, print_json, say, warn
from resolve.cli.non_tasks import refuse_non_task
from resolve.cli.parsers import command_parser, main_parser
from resolve.cli.place import warn_if_server_is_ignored, with_server_flag_last
from resolve.core.errors import NoModelError, ResolveError, StorageError, UsageError

_COMMANDS_WITH_SERVER = ("runs", "apply", "undo", "continue")
# These call a model, or change what a server has its own of, so someone who has set RESOLVE_SERVER may mean the server.
_LOCAL_DESPITE_SERVER = (
    *("review", "eval", "chat", "mcp serve", "sessions", "workspaces"),
    *("schedules", "learnings", "tokens", "codegen", "clean"),
)
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)


def main() -> NoReturn:
    startup.tune_process()
    try:
        code = _run_reporting_errors(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = 130
    except BrokenPipeError:
        discard_stdout()
        code = 141
    except OSError as error:
        if error.errno not in _DISK_ERRORS:
            raise
        discard_stdout()
        with suppress(OSError):
            warn(f"Cannot write the output: {error.strerror}. Check the disk. Your runs are still stored.")
        code = ResolveError.exit_code
    startup.exit_quickly(code)


def _run_reporting_errors(argv: list[str]) -> int:
    arguments = None
    try:
        arguments = parse(argv)
        return _run_command(argv, arguments)
    except ResolveError as error:
        warn(str(error))
        if arguments and isinstance(error, NoModelError):
            from resolve.cli.first_run import steps_after_no_model

            with suppress(ResolveError):  # The error that was just printed decides the exit code.
                say("\n".join(steps_after_no_model(arguments)))
        if "--json" in argv:
            from resolve.core.result import Result

            result = Result(run_id=None, status="error", error=str(error), exit_code=error.exit_code)
            print_json(result.model_dump(mode="json"))
        return error.exit_code


def _run_command(argv: list[str], arguments: argparse.Namespace) -> int:
    handler: Handler = arguments.handler
    for command in _LOCAL_DESPITE_SERVER:
        if f"{' '.join(argv[:2])} ".startswith(f"{command} ") and argv[0] in COMMANDS:
            warn_if_server_is_ignored(f"`resolve {command}`")
    try:
        return handler(arguments)
    except OSError as error:
        if error.errno not in _DISK_ERRORS:
            raise
        cause = f"{error.strerror}: {error.filename}" if error.filename else str(error.strerror)
        raise StorageError(cause, "Check the disk, then try again.") from error


def parse(argv: list[str]) -> argparse.Namespace:
    """Parses a command line. One that does not begin with a command is a run, or opens the workbench."""
    if all(word.isascii() for word in argv):
        return _parse(argv)
    from resolve.core.pasted_characters import refuse_pasted, refuse_pasted_arguments

    refuse_pasted_arguments(argv, COMMANDS)
    try:
        return _parse(argv)
    except UsageError as error:
        for word in argv:
            if repr(word) in str(error):
                refuse_pasted(word, f"The argument {word[:40]!r}")
        raise


def _parse(argv: list[str]) -> argparse.Namespace:
    if argv == ["version"]:
        argv = ["--version"]
    if not (argv and argv[0] in COMMANDS):
        argv = _expand_resume_list(_with_command_first(argv))
    if argv and argv[0] in COMMANDS:
        words = with_server_flag_last(argv[1:]) if argv[0] in _COMMANDS_WITH_SERVER else argv[1:]
        return command_parser(argv[0]).parse_args(words)
    parser = main_parser()
    if not argv and not (os.isatty(0) and os.isatty(1)):
        parser.print_help()
        parser.exit(2)
    arguments = parser.parse_intermixed_args(argv)
    refuse_non_task(arguments.task, comes_first=argv[:1] == arguments.task[:1])
    is_bare = not argv or _is_only_a_place(argv)
    if is_bare or arguments.tui or arguments.resume is not None:
        if arguments.workspace is not None:
            raise UsageError(
                "The terminal workbench does not open named workspaces", "To work in one, give a task with --workspace."
            )
        from resolve.cli.commands.workbench import workbench

        arguments.handler = workbench
    return arguments


def _with_command_first(argv: list[str]) -> list[str]:
    """Lets `--server URL` or `--local` stand before a command that takes it, as it does before a task."""
    for length in (1, 2):
        if len(argv) > length and _is_only_a_place(argv[:length]) and argv[length] in _COMMANDS_WITH_SERVER:
            return [argv[length], *argv[:length], *argv[length + 1 :]]
    return argv


def _is_only_a_place(argv: list[str]) -> bool:
    """Tells whether a command line says no more than where runs are executed."""
    return argv[:-1] == ["--server"] or (len(argv) == 1 and argv[0].startswith(("--server=", "--local")))


def _expand_resume_list(argv: list[str]) -> list[str]:
    """Rewrites `resolve --resume list` as `resolve sessions list`."""
    for index, word in enumerate(argv):
        if word == "--resume=list":
            return ["sessions", "list", *argv[:index], *argv[index + 1 :]]
        if argv[index : index + 2] == ["--resume", "list"]:
            return ["sessions", "list", *argv[:index], *argv[index + 2 :]]
    return argv
