"""The grammar of `resolve sessions`."""

import argparse

from resolve.cli.flags.actions import Actions
from resolve.cli.flags.options import Add, add_repo_flag, add_run_flags

_ADDRESS = "an index, a name, an id or a saved file (last)"
_PLAIN = {
    "show": "its messages, cost and unaccepted changes",
    "open": "make it the last",
    "diff": "its unaccepted changes as a patch",
    "accept": "put its changes on your files",
    "undo": "take the last accept off your files",
    "clear": "forget its conversation, and keep its files",
}


def define_sessions(parser: argparse.ArgumentParser) -> None:
    actions = Actions(parser, "sessions")

    def add(name: str, summary: str) -> Add:
        if name == "send":
            add_run_flags(action := actions.add_bare(name, summary))
        else:
            action = actions.add(name, summary)
        add_repo_flag(add_place := action.add_mutually_exclusive_group().add_argument)
        add_place("--workspace", metavar="NAME", help="the sessions of that workspace instead")
        return action.add_argument

    add("list", "this repository's sessions, the last used first")
    add("new", "start another, and keep the last")("name", nargs="?", metavar="NAME")
    send = add("send", "carry out a message")
    send("task", nargs="*", metavar="MESSAGE")
    send("--task-file", metavar="FILE", help="read the message there; a message of - reads stdin")
    for name, summary in _PLAIN.items():
        add(name, summary)("session", nargs="?", default="last", metavar="SESSION", help=_ADDRESS)
    back = add("rollback", "drop a message and those after it, with their work")
    back("message", metavar="MESSAGE", help="its number in `sessions show`, its run, or `undo`")
    back("checkpoint", nargs="?", metavar="CHECKPOINT", help="keep its run up to this one of `runs checkpoints`")
    save = add("save", "take a snapshot, even of a run under way")
    save("target", nargs="?", metavar="NAME|PATH", help="with a slash or a dot, a file that opens elsewhere")
    for each in (send, back, save):
        each("--session", default="last", metavar="SESSION", help=_ADDRESS)
    export = add("export", "the conversation as Markdown")
    export("session", nargs="?", default="last", metavar="SESSION", help=_ADDRESS)
    export("--output", default="-", metavar="FILE", help="write it there (stdout)")
    add("rm", "erase sessions, with their runs and their unaccepted work")("sessions", nargs="+", metavar="SESSION")


def with_listing_spelled_out(argv: list[str]) -> list[str]:
    """`resolve --resume list` is `resolve sessions list`."""
    words = [part for word in argv for part in (("--resume", "list") if word == "--resume=list" else (word,))]
    at = next((at for at in range(len(words)) if words[at : at + 2] == ["--resume", "list"]), None)
    return argv if at is None else ["sessions", "list", *words[:at], *words[at + 2 :]]
