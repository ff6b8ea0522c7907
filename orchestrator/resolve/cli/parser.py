"""The grammar of the command line. Imports nothing heavy, so that `--help` is instant."""

import argparse
import difflib
import os
import re
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from resolve.cli.chat_flags import add_chat_flags
from resolve.cli.eval_flags import add_eval_flags
from resolve.cli.knowledge_flags import add_learning_actions, add_skills_flags
from resolve.cli.mcp_flags import add_mcp_actions
from resolve.cli.run_flags import add_repo_flag, add_resume_flags, add_run_flags, duration, positive
from resolve.cli.schedule_flags import define_schedules
from resolve.cli.service_flags import add_serve_flags, add_worker_flags
from resolve.cli.session_flags import add_session_actions, with_listing_spelled_out
from resolve.cli.workspace_flags import define_workspaces
from resolve.core.errors import UsageError

_FIRST_COMMANDS = ("demo", "verify", "runs", "apply", "doctor")
_STATUSES = ("queued", "running", "waiting", "done", "cancelled", "interrupted", "error")
_VERDICTS = ("pass", "answered", "unverified", "partial", "fail", "blocked")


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
    argv = argv if argv and argv[0] in _COMMANDS else with_listing_spelled_out(argv)
    name = argv[0] if argv and argv[0] in _COMMANDS else None
    if name:
        summary, define = _COMMANDS[name]
        define(parser := Parser(prog=f"resolve {name}", description=summary))
        return parser.parse_args(argv[1:])
    others = [name for name in _COMMANDS if name not in ("run", *_FIRST_COMMANDS)]
    _run(parser := Parser(prog="resolve", description=_overview(), epilog=f"more commands:\n{_listed(others)}"))
    parser.add_argument("--version", dest="handler", action="store_const", const="about:version", help="the version")
    parser.set_defaults(handler="task:run")
    parser.add_argument("--tui", action="store_true", help="open the terminal workbench, as `resolve` alone does")
    parser.add_argument("--resume", nargs="?", const="", metavar="SESSION", help="open an index, name or path; or list")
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


def _overview() -> str:
    commands = f"commands (more at the end):\n{_listed(_FIRST_COMMANDS)}"
    example = 'resolve --multi-agent --check "pytest -q" "mean() rounds down; fix it"'
    return f"Takes a task and a repository, and returns a patch with proof.\n\n  {example}\n\n{commands}"


def _listed(names: Iterable[str]) -> str:
    return "\n".join(f"  {name:12}{_COMMANDS[name][0]}" for name in names)


def _refuse_mistyped_command(words: list[str]) -> None:
    if words and " " not in words[0] and (near := difflib.get_close_matches(words[0], _COMMANDS, cutoff=0.7)):
        near.sort(key=lambda name: sorted(name) != sorted(words[0]))  # swapped letters are the likeliest slip
        meant = " ".join(["resolve", near[0], *words[1:]])
        cause = "A command comes before its options" if near[0] == words[0] else f"There is no command {words[0]!r}"
        raise UsageError(cause, f"Did you mean `{meant}`? To give it as a task, use `resolve run`.")


def _run(parser: Parser) -> None:
    parser.usage = '%(prog)s [OPTIONS] "task"'
    parser.add_argument("task", nargs="*", help=argparse.SUPPRESS)
    add_repo_flag(add := add_run_flags(parser))
    add("--task-file", metavar="FILE", help="read the task there; a task of - reads stdin")
    add("--workspace", metavar="NAME", help="work in that lasting workspace; with no task, on its issue")
    add("--server", metavar="URL", help="send the folder to a `resolve serve`, and run there")
    parser.set_defaults(handler="task:run")


def _demo(parser: Parser) -> None:
    parser.usage = "%(prog)s [OPTIONS]"
    add_run_flags(parser)
    parser.set_defaults(handler="run:demo")


def _verify(parser: Parser) -> None:
    parser.usage = "%(prog)s [--base REF] [OPTIONS]"
    parser.add_argument("--base", default="HEAD", metavar="REF", help="what your files are compared with (HEAD)")
    add_repo_flag(add_run_flags(parser, with_models=False))
    parser.set_defaults(handler="run:verify")


def _runs(parser: Parser) -> None:
    add = _actions(parser, "runs")
    listing = add("list", "the newest runs")
    listing.set_defaults(handler="listing:list_action")
    listing.add_argument("--limit", type=positive, default=20, metavar="N", help="how many (20)")
    listing.add_argument("--cursor", help="the `next` of the page before")
    listing.add_argument("--status", action="append", default=[], choices=_STATUSES, help="only those")
    listing.add_argument("--verdict", choices=_VERDICTS, help="only those")
    helps = {
        "show": "a run's result",
        "cancel": "stop a run",
        "transcript": "what roles were sent and said",
        "diff": "a run's patch",
    }
    for name, summary in helps.items():
        action = add(name, summary)
        action.add_argument("run", nargs="?", default="last", metavar="RUN", help="an id, a unique prefix or `last`")
        if name == "transcript":
            action.add_argument("role", nargs="?", metavar="ROLE", help="planner, solver or evaluator (all)")
            action.add_argument("--role", dest="role_flag", help=argparse.SUPPRESS)
    export = add("export", "a whole run as Markdown, JSONL or ATIF (which --json means)")
    export.add_argument("run", nargs="?", default="last", metavar="RUN", help="an id, a unique prefix or `last`")
    export.add_argument("--format", choices=("markdown", "jsonl", "atif"), help="(by the file's ending, else markdown)")
    export.add_argument("--output", default="-", metavar="FILE", help="write it there (stdout)")
    resume = add("resume", "carry on with a run that stopped", is_a_run=True)
    resume.add_argument("run", nargs="?", default="last", metavar="RUN", help="an id, a unique prefix or `last`")
    _add_supervision(add)
    add("rm", "delete runs and all that they stored").add_argument("runs", nargs="+", metavar="RUN")


def _applying(action: str) -> Callable[[Parser], None]:
    def define(parser: Parser) -> None:
        parser.add_argument("run", metavar="RUN", help="an id, a unique prefix or `last`")
        parser.add_argument("files", nargs="*", default=[], metavar="FILE", help="only these files or folders (all)")
        parser.add_argument("--repo", metavar="PATH", help="another checkout (the run's own folder)")
        _takes_json(parser, f"applying:{action}")

    return define


def _add_supervision(add: Callable[..., Parser]) -> None:
    def action(name: str, summary: str, needs_run: bool = False) -> Callable[..., Any]:
        parser = add(name, summary)
        parser.set_defaults(handler=f"supervise:{name}_action")
        last: dict[str, Any] = {} if needs_run else {"nargs": "?", "default": "last"}
        parser.add_argument("run", metavar="RUN", help="an id, a unique prefix or `last`", **last)
        return parser.add_argument

    approve, deny = action("approve", "let what waits go through"), action("deny", "refuse it, and restore the files")
    approve("--ack", action="store_true", help="accept a high risk")
    approve("--plan", metavar="FILE", help="your own plan, in JSON, in place of the planner's")
    deny("comment", nargs="?", default="", metavar="COMMENT", help="what the model is told")
    deny("--comment", dest="comment_flag", help=argparse.SUPPRESS)
    for each in (approve, deny):
        each("--review", default="next", metavar="ID", help="which, if several wait (the oldest)")
    action("say", "tell a run something", needs_run=True)("text", metavar="TEXT")
    action("checkpoints", "the states that a run can go back to")
    back = action("rollback", "take its files and conversation back", needs_run=True)
    back("checkpoint", metavar="CHECKPOINT", help="a number or an id from `runs checkpoints`, or `undo`")


def _schedules(parser: Parser) -> None:
    define_schedules(_actions(parser, "schedules"))


def _images(parser: Parser) -> None:
    add = _actions(parser, "images")
    add("list", "the bundled images, and which are built")
    build = add("build", "build one, unless it is there")
    build.add_argument("recipe", nargs="?", default="python", metavar="RECIPE", help="(python)")
    build.add_argument("--base-image", metavar="NAME", help="a Debian-based image to build on")


def _codegen(parser: Parser) -> None:
    add = _actions(parser, "codegen")
    add("list", "the detectors, and the runs that they came from; --json has their code")
    add("delete", "delete some").add_argument("names", nargs="+", metavar="NAME")
    add("clear", "delete them all")


def _learnings(parser: Parser) -> None:
    add_learning_actions(_actions(parser, "learnings"))


def _clean(parser: Parser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="say what would go, and remove nothing")
    parser.add_argument("--older-than", type=duration, default=0, metavar="AGE", help="such as 12h or 7d")
    parser.add_argument(
        "--all", action="store_true", help="also set-ups, and the files of sessions and unfinished runs"
    )
    _takes_json(parser, "clean:clean")


def _init(parser: Parser) -> None:
    add_repo_flag(parser.add_argument)
    _takes_json(parser, "init:init")


def _doctor(parser: Parser) -> None:
    parser.add_argument("--model", metavar="P/NAME")
    parser.add_argument("--image", metavar="NAME")
    parser.add_argument("--sandbox", choices=("docker", "bwrap"))
    _takes_json(parser, "doctor:doctor")


def _models(parser: Parser) -> None:
    parser.add_argument("provider", nargs="?", metavar="PROVIDER", help="such as ollama (that of your model)")
    _takes_json(parser, "models:models")


def _trust(parser: Parser) -> None:
    add_repo_flag(parser.add_argument)
    parser.add_argument("--revoke", action="store_true", help="take the trust back")
    _takes_json(parser, "trust:trust")


def _actions(parser: Parser, module: str) -> Callable[..., Parser]:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add(name: str, summary: str, is_a_run: bool = False) -> Parser:
        action = actions.add_parser(name, help=summary, description=summary)
        if is_a_run:
            add_resume_flags(action)
            action.set_defaults(handler=f"run:{name}_action")
        else:
            _takes_json(action, f"{module}:{name}_action")
        return action

    return add


def _takes_json(parser: Parser, handler: str) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(handler=handler)


_COMMANDS: dict[str, tuple[str, Callable[[Parser], None]]] = {
    "run": ("One run on the current folder.", _run),
    "demo": ("watch a run on a bundled bug; needs no key", _demo),
    "verify": ("judge a change from anyone, with no model", _verify),
    "runs": ("past and live runs: list, show, diff, resume, cancel and more", _runs),
    "apply": ("put a run's patch on your files", _applying("apply")),
    "undo": ("take it off again", _applying("undo")),
    "sessions": ("conversations in lasting workspaces: list, send, accept and more", add_session_actions),
    "chat": ("ask about the files, and get an answer with citations", add_chat_flags),
    "eval": ("measure runs on tasks with hidden tests", add_eval_flags),
    "serve": ("the HTTP API", add_serve_flags),
    "workspaces": (
        "new, list, diff, shell and more: work that lasts",
        lambda p: define_workspaces(_actions(p, "workspaces")),
    ),
    "schedules": ("add, list, history: runs that start by the clock", _schedules),
    "worker": ("carry out queued runs", add_worker_flags),
    "init": ("write a resolve.toml from what the repository shows", _init),
    "doctor": ("check the engine, the image and the model", _doctor),
    "trust": ("let a repository set providers, MCP servers and the sandbox", _trust),
    "models": ("list what a provider offers", _models),
    "mcp": ("list, add, remove: servers of tools; serve: be one", lambda p: add_mcp_actions(_actions(p, "mcp"))),
    "skills": ("list or show the skills that a run here has", add_skills_flags),
    "learnings": ("list, add, edit, rm: notes on a project, for its runs", _learnings),
    "images": ("build, list: sandbox images", _images),
    "codegen": ("list, delete, clear: programs that answer in a model's place", _codegen),
    "clean": ("remove what runs left behind", _clean),
}
