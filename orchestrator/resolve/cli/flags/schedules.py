"""The grammar of `resolve schedules`."""

import argparse

from resolve.cli.flags.actions import Actions
from resolve.cli.flags.options import add_option_flags
from resolve.cli.flags.values import positive


def define_schedules(parser: argparse.ArgumentParser) -> None:
    action = Actions(parser, "schedules").add
    new = action("add", "have `resolve serve` or a worker start a run at set times")
    new.usage = '%(prog)s NAME (--cron EXPR | --at TIME) [OPTIONS] "message"'
    add, add_time = new.add_argument, new.add_mutually_exclusive_group(required=True).add_argument
    add("name", help=argparse.SUPPRESS)
    add("message", help=argparse.SUPPRESS)
    add_time("--cron", metavar="EXPR", help='such as "30 2 * * *"; in six fields, seconds come first')
    add_time("--at", metavar="TIME", help="once, at a time such as 2030-01-31T02:30")
    add("--tz", metavar="ZONE", help="such as Europe/Paris (this machine's)")
    add("--gate", metavar="CMD", help="runs in the sandbox first; unless it exits 0, the firing is skipped")
    add("--needs-approval", action="store_true", help="each firing waits for a person first")
    add_place = new.add_mutually_exclusive_group().add_argument
    add_place("--repo", default=".", metavar="PATH", help="a folder or a git URL (the current folder)")
    add_place("--workspace", metavar="NAME", help="a lasting workspace instead")
    add_option_flags(new)
    action("list", "every schedule, and when it next fires")
    history = action("history", "how its firings went")
    history.add_argument("--limit", type=positive, default=20, metavar="N", help="how many (20)")
    others = {"enable": "switch it on", "disable": "switch it off", "rm": "delete it and its history"}
    for each in (history, *(action(name, summary) for name, summary in others.items())):
        each.add_argument("name", metavar="NAME")
