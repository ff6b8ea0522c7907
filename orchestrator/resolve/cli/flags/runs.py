"""The grammar of `resolve runs`, `apply` and `undo`."""

from argparse import ArgumentParser

from resolve.cli.flags.actions import Actions, add_json_flag
from resolve.cli.flags.options import Add, add_resume_flags
from resolve.cli.flags.values import positive

_STATUSES = ("queued", "running", "waiting", "done", "cancelled", "interrupted", "error")
_VERDICTS = ("pass", "answered", "unverified", "partial", "fail", "blocked")
_ADDRESS = "an id, a unique prefix or `last`"


def define_runs(parser: ArgumentParser) -> None:
    actions = Actions(parser, "runs")
    listing = actions.add("list", "the newest runs", "listing").add_argument
    listing("--limit", type=positive, default=20, metavar="N", help="how many (20)")
    listing("--cursor", help="the `next` of the page before")
    listing("--status", action="append", default=[], choices=_STATUSES, help="only those")
    listing("--verdict", choices=_VERDICTS, help="only those")
    _on_last_run(actions.add("show", "a run's result"))
    _on_last_run(actions.add("cancel", "stop a run"))
    transcript = _on_last_run(actions.add("transcript", "what roles were sent and said"))
    transcript("role", nargs="?", metavar="ROLE", help="planner, solver or evaluator (all)")
    _on_last_run(actions.add("diff", "a run's patch"))
    export = _on_last_run(actions.add("export", "a whole run as Markdown, JSONL or ATIF (which --json means)"))
    export("--format", choices=("markdown", "jsonl", "atif"), help="(by the file's ending, else markdown)")
    export("--output", default="-", metavar="FILE", help="write it there (stdout)")
    _on_last_run(resume := actions.add_bare("resume", "carry on with a run that stopped", "run"))
    add_resume_flags(resume)
    _add_supervision(actions)
    actions.add("rm", "delete runs and all that they stored").add_argument("runs", nargs="+", metavar="RUN")


def define_apply(parser: ArgumentParser) -> None:
    _add_placement(parser, _on_named_run(parser), "applying:apply")


def define_undo(parser: ArgumentParser) -> None:
    meaning = f"{_ADDRESS}, or a chat's edit (whatever resolve last put on this folder)"
    parser.add_argument("run", nargs="?", metavar="RUN", help=meaning)
    _add_placement(parser, parser.add_argument, "applying:undo")


def _add_supervision(actions: Actions) -> None:
    def action(name: str, summary: str) -> ArgumentParser:
        return actions.add(name, summary, "supervise")

    approve = _on_last_run(action("approve", "let what waits go through"))
    approve("--ack", action="store_true", help="accept a high risk")
    approve("--plan", metavar="FILE", help="your own plan, in JSON, in place of the planner's")
    deny = _on_last_run(action("deny", "refuse it, and restore the files"))
    deny("comment", nargs="?", default="", metavar="COMMENT", help="what the model is told")
    for each in (approve, deny):
        each("--review", default="next", metavar="ID", help="which, if several wait (the oldest)")
    _on_named_run(action("say", "tell a run something"))("text", metavar="TEXT")
    _on_last_run(action("checkpoints", "the states that a run can go back to"))
    back = _on_named_run(action("rollback", "take its files and conversation back"))
    back("checkpoint", metavar="CHECKPOINT", help="a number or an id from `runs checkpoints`, or `undo`")


def _add_placement(parser: ArgumentParser, add: Add, handler: str) -> None:
    add("files", nargs="*", default=[], metavar="FILE", help="only these files or folders (all)")
    add("--repo", metavar="PATH", help="another checkout (the run's own folder)")
    add_json_flag(parser, handler)


def _on_last_run(parser: ArgumentParser) -> Add:
    parser.add_argument("run", nargs="?", default="last", metavar="RUN", help=_ADDRESS)
    return parser.add_argument


def _on_named_run(parser: ArgumentParser) -> Add:
    parser.add_argument("run", metavar="RUN", help=_ADDRESS)
    return parser.add_argument
