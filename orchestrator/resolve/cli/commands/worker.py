"""`resolve worker`: executes queued runs and fires schedules."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from resolve.app import App
from resolve.cli.arguments import parse_positive, set_handler
from resolve.cli.daemon import DEFAULT_JOBS, add_drain_flag, on_stop_signals, run_worker, start_background_threads
from resolve.core.errors import UsageError


def define(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs",
        type=parse_positive,
        default=DEFAULT_JOBS,
        metavar="N",
        help="execute up to N runs at a time (default: %(default)s)",
    )
    meaning = "touch this file each time the worker polls for runs, for use in a health check"
    parser.add_argument("--heartbeat", type=Path, metavar="FILE", help=meaning)
    add_drain_flag(parser)
    set_handler(parser, worker)


def worker(arguments: Namespace) -> int:
    beat = _heartbeat(arguments.heartbeat) if arguments.heartbeat else lambda: None
    app = App()
    draining, leaving = on_stop_signals()
    start_background_threads(app.runs, draining)
    run_worker(app, arguments.jobs, arguments.drain, draining, leaving, beat)
    return 0


def _heartbeat(path: Path) -> Callable[[], None]:
    """Returns a function that touches the file. The file is never written to, nor made before the first call."""
    if not (os.path.isdir(path.parent) and os.access(path if os.path.exists(path) else path.parent, os.W_OK)):
        raise UsageError(f"Cannot write {path}", "Give --heartbeat a file in a folder that you can write to.")
    return path.touch
