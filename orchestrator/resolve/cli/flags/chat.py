"""The grammar of `resolve chat`."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction

from resolve.cli.flags.actions import add_json_flag
from resolve.cli.flags.options import SANDBOXES, add_repo_flag


def define_chat(parser: ArgumentParser) -> None:
    parser.usage = '%(prog)s [OPTIONS] "question, perhaps with @file"'
    add = parser.add_argument
    add("task", nargs="*", help=SUPPRESS)
    add("--thread", metavar="ID", help="go on with that thread, or with the `last` here")
    add("--edit", dest="chat_edit", action=BooleanOptionalAction, help="let the model propose edits")
    add_repo_flag((place := parser.add_mutually_exclusive_group()).add_argument)
    place.add_argument("--workspace", metavar="NAME", help="ask about a lasting workspace")
    add("--model", metavar="P/NAME")
    add("--sandbox", choices=SANDBOXES, help="bwrap needs no engine (docker)")
    add("--exclude", action="append", metavar="GLOB", help="files that the model never sees")
    add_json_flag(parser, "chat:chat")
    instead = parser.add_argument_group("in place of a question").add_mutually_exclusive_group().add_argument
    instead("--list", action="store_true", help="list the threads here")
    instead("--show", metavar="ID", help="print a thread")
    instead("--rename", nargs=2, metavar=("ID", "TITLE"), help="give a thread another title")
    instead("--delete", metavar="ID", help="delete a thread")
    instead("--apply", metavar="EDIT", help="make a proposed edit, unless its file has changed")
    instead("--reject", metavar="EDIT", help="turn one down")
    instead("--undo", metavar="EDIT", help="take one back, unless its file has changed")
    parser.set_defaults(task_file=None)
