"""The entry point. It finds the command, parses its flags, and turns a failure into one line and an exit code.

Only the chosen command's module is imported, so that no command pays for the imports of another.
"""

import argparse
import difflib
import errno
import importlib
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NoReturn

from resolve.cli import startup
from resolve.cli.arguments import Handler
from resolve.cli.io import discard_stdout, print_json, warn
from resolve.cli.place import warn_if_server_is_ignored, with_server_flag_last
from resolve.core.errors import ResolveError, StorageError, UsageError

# Each command has a module of its name in `commands`.
COMMANDS = {
    "run": "One run on the current folder.",
    "demo": "watch a run on a bundled bug; needs no key",
    "verify": "judge a change from anyone, with no model",
    "review": "verify a branch or a pull request, then have a model review it",
    "hook": "install: check the work of Claude Code or Codex when it stops",
    "runs": "past and live runs: list, show, diff, resume, cancel and more",
    "apply": "put a run's patch on your files",
    "undo": "take a run's patch off your files",
    "sessions": "conversations in lasting workspaces: list, send, accept and more",
    "chat": "ask about the files, and get an answer with citations",
    "eval": "measure runs on tasks with hidden tests",
    "serve": "the HTTP API and the web workbench",
    "workspaces": "new, list, diff, shell and more: work that lasts",
    "schedules": "add, list, history: runs that start by the clock",
    "tokens": "add, list, rm: named tokens for the people who share a server",
    "worker": "execute queued runs",
    "init": "write a resolve.toml from what the repository shows",
    "doctor": "check the engine, the image and the model",
    "trust": "let a repository set providers, MCP servers and the sandbox",
    "models": "list what a provider offers",
    "mcp": "list, add, remove: servers of tools; serve: be one",
    "skills": "list or show the skills that a run here has",
    "learnings": "list, add, edit, rm: notes on a project, for its runs",
    "images": "build, list: sandbox images",
    "codegen": "list, delete, clear: programs that answer in a model's place",
    "clean": "remove what runs left behind",
}
_FIRST_COMMANDS = ("demo", "verify", "hook", "runs", "apply", "doctor")
_COMMANDS_WITH_SERVER = ("runs", "apply", "undo")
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
            warn(f"Cannot write the output: {error.strerror}. Check the disk; runs stay stored.")
        code = ResolveError.exit_code
    startup.exit_quickly(code)


def _run_reporting_errors(argv: list[str]) -> int:
    try:
        return _run_command(argv)
    except ResolveError as error:
        warn(str(error))
        if "--json" in argv:
            from resolve.core.result import Result

            result = Result(run_id=None, status="error", error=str(error), exit_code=error.exit_code)
            print_json(result.model_dump(mode="json"))
        return error.exit_code


def _run_command(argv: list[str]) -> int:
    arguments = parse(argv)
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


class Parser(argparse.ArgumentParser):
    """A parser that raises a `UsageError` in place of exiting, and suggests the nearest flag for an unknown one."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        flags = [flag for flag in self._option_string_actions if flag.startswith("--")]
        unknown = re.match(r"unrecognized arguments: (--[\w-]+)", message)
        nearest = difflib.get_close_matches(unknown[1], flags, n=1) if unknown else []
        raise UsageError(message, f"Did you mean {nearest[0]}?" if nearest else f"See `{self.prog} --help`.")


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
    _refuse_mistyped_command(arguments.task)
    is_bare = not argv or _is_only_a_place(argv)
    if is_bare or arguments.tui or arguments.resume is not None:
        if arguments.workspace is not None:
            raise UsageError("The terminal workbench does not open named workspaces", "Give a task instead.")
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


def command_parser(name: str) -> Parser:
    """Imports the module of a command, and returns its parser."""
    parser = Parser(prog=f"resolve {name}", description=COMMANDS[name])
    importlib.import_module(f"resolve.cli.commands.{name}").define(parser)
    return parser


def main_parser() -> Parser:
    """Returns the parser of `resolve` with no command, which takes the flags of `resolve run` and a few more."""
    from resolve.cli.commands import run

    example = 'resolve --multi-agent --check "pytest -q" "mean() rounds down; fix it"'
    description = (
        f"Takes a task and a repository, and returns a patch with proof.\n\n  {example}\n\n"
        f"commands (more at the end):\n{_format_commands(_FIRST_COMMANDS)}"
    )
    others = [name for name in COMMANDS if name not in ("run", *_FIRST_COMMANDS)]
    parser = Parser(prog="resolve", description=description, epilog=f"more commands:\n{_format_commands(others)}")
    add = parser.add_argument
    add("--version", dest="handler", action="store_const", const=_print_version, help="the version")
    add("--tui", action="store_true", help="open the terminal workbench, as `resolve` alone does")
    add("--resume", nargs="?", const="", metavar="SESSION", help="open it on an index, name or path; `list` lists them")
    run.define(parser)
    return parser


def _format_commands(names: Iterable[str]) -> str:
    return "\n".join(f"  {name:12}{COMMANDS[name]}" for name in names)


def _print_version(_: argparse.Namespace) -> int:
    from importlib import metadata

    print(f"resolve {metadata.version('resolve')}")
    return 0


def _expand_resume_list(argv: list[str]) -> list[str]:
    """Rewrites `resolve --resume list` as `resolve sessions list`."""
    for index, word in enumerate(argv):
        if word == "--resume=list":
            return ["sessions", "list", *argv[:index], *argv[index + 1 :]]
        if argv[index : index + 2] == ["--resume", "list"]:
            return ["sessions", "list", *argv[:index], *argv[index + 2 :]]
    return argv


def _refuse_mistyped_command(words: list[str]) -> None:
    if not words or " " in words[0]:
        return
    first, *rest = words
    similar = difflib.get_close_matches(first, COMMANDS, cutoff=0.7)
    if not similar:
        return
    nearest = min(similar, key=lambda name: sorted(name) != sorted(first))  # Swapped letters are the likeliest slip.
    meant = " ".join(["resolve", nearest, *rest])
    cause = "A command comes before its options" if nearest == first else f"There is no command {first!r}"
    raise UsageError(cause, f"Did you mean `{meant}`? To give it as a task, use `resolve run`.")
