"""`resolve continue`: follows up any run with another message."""

from argparse import ArgumentParser, Namespace

from resolve.cli.arguments import RUN_HELP, add_repo_flag, set_handler
from resolve.cli.place import add_place_flags
from resolve.cli.run_flags import add_attach_flag, add_run_flags


def define(parser: ArgumentParser) -> None:
    parser.usage = '%(prog)s [--run RUN] [OPTIONS] "message"'
    parser.epilog = (
        "The follow-up starts from the run's files and keeps its options, except for those that you give.\n"
        "Its patch and its verdict are about all the work that you have not applied yet."
    )
    parser.add_argument("task", nargs="*", metavar="MESSAGE", help="what to do next")
    parser.add_argument("--run", metavar="RUN", help=f"{RUN_HELP} (default: the last run in this repository)")
    parser.add_argument("--thread", metavar="ID", help="turn a thread of `resolve chat`, or the `last`, into a change")
    more = add_run_flags(parser)
    add_repo_flag(more)
    more.add_argument("--task-file", metavar="FILE", help="read the message from a file; a message of - reads stdin")
    add_attach_flag(more)
    add_place_flags(more, "run the follow-up on this server")
    set_handler(parser, follow_up)


def follow_up(arguments: Namespace) -> int:
    from resolve.app import App
    from resolve.cli.follow_up import send_follow_up

    if arguments.thread is not None:
        from resolve.cli.chat_change import change_from_chat

        return change_from_chat(App().runs, arguments)
    return send_follow_up(App().runs, arguments)
