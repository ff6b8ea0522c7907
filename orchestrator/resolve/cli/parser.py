"""Finds the command that is meant, and reads its flags. Imports nothing heavy, so that `--help` is instant."""

import argparse
import difflib
import os
import re
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from resolve.cli.flags import (
    chat,
    evaluation,
    knowledge,
    mcp,
    runs,
    schedules,
    service,
    sessions,
    task,
    upkeep,
    workspaces,
)
from resolve.core.errors import UsageError

COMMANDS: dict[str, tuple[str, Callable[[argparse.ArgumentParser], None]]] = {
    "run": ("One run on the current folder.", task.define_run),
    "demo": ("watch a run on a bundled bug; needs no key", task.define_demo),
    "verify": ("judge a change from anyone, with no model", task.define_verify),
    "runs": ("past and live runs: list, show, diff, resume, cancel and more", runs.define_runs),
    "apply": ("put a run's patch on your files", runs.define_apply),
    "undo": ("take a run's patch off your files", runs.define_undo),
    "sessions": ("conversations in lasting workspaces: list, send, accept and more", sessions.define_sessions),
    "chat": ("ask about the files, and get an answer with citations", chat.define_chat),
    "eval": ("measure runs on tasks with hidden tests", evaluation.define_eval),
    "serve": ("the HTTP API and the web workbench", service.define_serve),
    "workspaces": ("new, list, diff, shell and more: work that lasts", workspaces.define_workspaces),
    "schedules": ("add, list, history: runs that start by the clock", schedules.define_schedules),
    "worker": ("carry out queued runs", service.define_worker),
    "init": ("write a resolve.toml from what the repository shows", upkeep.define_init),
    "doctor": ("check the engine, the image and the model", upkeep.define_doctor),
    "trust": ("let a repository set providers, MCP servers and the sandbox", upkeep.define_trust),
    "models": ("list what a provider offers", upkeep.define_models),
    "mcp": ("list, add, remove: servers of tools; serve: be one", mcp.define_mcp),
    "skills": ("list or show the skills that a run here has", knowledge.define_skills),
    "learnings": ("list, add, edit, rm: notes on a project, for its runs", knowledge.define_learnings),
    "images": ("build, list: sandbox images", upkeep.define_images),
    "codegen": ("list, delete, clear: programs that answer in a model's place", knowledge.define_codegen),
    "clean": ("remove what runs left behind", upkeep.define_clean),
}
_FIRST_COMMANDS = ("demo", "verify", "runs", "apply", "doctor")


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        flags = [flag for flag in self._option_string_actions if flag.startswith("--")]
        unknown = re.match(r"unrecognized arguments: (--[\w-]+)", message)
        near = difflib.get_close_matches(unknown[1], flags, n=1) if unknown else []
        raise UsageError(message, f"Did you mean {near[0]}?" if near else f"See `{self.prog} --help`.")


def parse(argv: list[str]) -> argparse.Namespace:
    """Anything that does not begin with a command is a run."""
    if not (argv and argv[0] in COMMANDS):
        argv = sessions.with_listing_spelled_out(argv)
    if argv and argv[0] in COMMANDS:
        return command_parser(argv[0]).parse_args(argv[1:])
    parser = main_parser()
    if not argv and not (os.isatty(0) and os.isatty(1)):
        parser.print_help()
        parser.exit(2)
    arguments = parser.parse_intermixed_args(argv)
    _refuse_mistyped_command(arguments.task)
    if not argv or arguments.tui or arguments.resume is not None:
        if arguments.workspace is not None:
            raise UsageError("The terminal workbench does not open named workspaces", "Give a task instead.")
        arguments.handler = "workbench:workbench"
    return arguments


def command_parser(name: str) -> Parser:
    summary, define = COMMANDS[name]
    define(parser := Parser(prog=f"resolve {name}", description=summary))
    return parser


def main_parser() -> Parser:
    """Of `resolve` with no command."""
    others = [name for name in COMMANDS if name not in ("run", *_FIRST_COMMANDS)]
    parser = Parser(prog="resolve", description=_overview(), epilog=f"more commands:\n{_listed(others)}")
    add = parser.add_argument
    add("--version", dest="handler", action="store_const", const="about:version", help="the version")
    add("--tui", action="store_true", help="open the terminal workbench, as `resolve` alone does")
    add("--resume", nargs="?", const="", metavar="SESSION", help="open it on an index, name or path; `list` lists them")
    task.define_run(parser)
    return parser


def _overview() -> str:
    commands = f"commands (more at the end):\n{_listed(_FIRST_COMMANDS)}"
    example = 'resolve --multi-agent --check "pytest -q" "mean() rounds down; fix it"'
    return f"Takes a task and a repository, and returns a patch with proof.\n\n  {example}\n\n{commands}"


def _listed(names: Iterable[str]) -> str:
    return "\n".join(f"  {name:12}{COMMANDS[name][0]}" for name in names)


def _refuse_mistyped_command(words: list[str]) -> None:
    if words and " " not in words[0] and (near := difflib.get_close_matches(words[0], COMMANDS, cutoff=0.7)):
        near.sort(key=lambda name: sorted(name) != sorted(words[0]))  # swapped letters are the likeliest slip
        meant = " ".join(["resolve", near[0], *words[1:]])
        cause = "A command comes before its options" if near[0] == words[0] else f"There is no command {words[0]!r}"
        raise UsageError(cause, f"Did you mean `{meant}`? To give it as a task, use `resolve run`.")
