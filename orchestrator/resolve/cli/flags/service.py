"""The grammar of `resolve serve` and `resolve worker`."""

import argparse
from pathlib import Path

from resolve.cli.flags.values import count, duration, positive

DEFAULT_JOBS = 4


def define_serve(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="(127.0.0.1)")
    add("--port", type=int, default=8765, help="(8765)")
    add("--root", action="append", metavar="DIR", help="runs may be asked of folders in it (the current one)")
    add("--git-url", action="append", default=[], metavar="GLOB", help="and of repositories at such addresses")
    add("--issue-host", action="append", default=[], metavar="HOST", help="workspaces may be made from its issues")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a name that clients know the server by")
    add("--max-queued", type=positive, default=200, metavar="N", help="runs that may wait (200)")
    add("--jobs", type=count, metavar="N", help=f"runs at a time ({DEFAULT_JOBS}; with RESOLVE_DATABASE_URL, 0)")
    _add_drain_flag(parser)
    parser.set_defaults(handler="serve:serve")


def define_worker(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", type=positive, default=DEFAULT_JOBS, metavar="N", help="runs at a time (%(default)s)")
    told = "a file to touch each time that the worker has looked for runs, for a health check"
    parser.add_argument("--heartbeat", type=Path, metavar="FILE", help=told)
    _add_drain_flag(parser)
    parser.set_defaults(handler="worker:worker")


def _add_drain_flag(parser: argparse.ArgumentParser) -> None:
    told = "after SIGTERM, how long runs may go on before they return to the queue (20s)"
    parser.add_argument("--drain", type=duration, default=20, metavar="TIME", help=told)
