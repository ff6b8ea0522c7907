"""The grammar of `resolve workspaces`."""

import argparse

from resolve.cli.flags.actions import Actions
from resolve.cli.flags.options import add_option_flags

_ON_ONE = {
    "show": "its repositories, settings, sessions, cost and changes",
    "set": "change the options that its runs get",
    "diff": "its changes against the base branch, as a patch",
    "update": "take in the base branch's new commits",
    "shell": "a terminal in its sandbox; what you change is kept",
    "accept": "put its work on your files, or on a new branch",
    "undo": "take the last accept off your files",
    "rm": "erase it with its work, sessions, runs and chats",
}


def define_workspaces(command: argparse.ArgumentParser) -> None:
    action = Actions(command, "workspaces").add
    new = action("new", 'make one; then run in it with resolve --workspace NAME "task"')
    action("list", "every workspace")
    parsers = {name: action(name, summary) for name, summary in _ON_ONE.items()}
    for parser in (new, *parsers.values()):
        parser.add_argument("name", metavar="NAME")
    add = new.add_argument
    add("--repo", action="append", metavar="PLACE[#REF]", help="a folder or a git URL; repeatable (the current folder)")
    add("--base", metavar="REF", help="the base branch, where no #REF is given (the one checked out)")
    add("--issue", metavar="FILE|URL", help="a text file, or an issue on GitHub or GitLab")
    for parser in (new, parsers["set"]):
        told = "any key of resolve.toml, such as judge=true"
        parser.add_argument("--option", action="append", default=[], metavar="KEY=VALUE", help=told)
        add_option_flags(parser)
    parsers["set"].add_argument("--unset", action="append", default=[], metavar="KEY", help="drop that setting")
    for name in ("diff", "update", "accept"):
        parsers[name].add_argument("--only", metavar="REPOSITORY", help="one of its repositories (all)")
    parsers["update"].add_argument("--markers", action="store_true", help="go on despite conflicts, and mark them")
    parsers["accept"].add_argument("--branch", metavar="NAME", help="commit to a new branch, and leave your files")
