"""`resolve worker`."""

import os
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from resolve.app import App
from resolve.cli.daemon import on_stop_signals, run_worker, start_background_threads
from resolve.core.errors import UsageError


def worker(arguments: Namespace) -> int:
    beat = _heartbeat(arguments.heartbeat) if arguments.heartbeat else lambda: None
    app, (draining, leaving) = App(), on_stop_signals()
    start_background_threads(app.runs, draining)
    run_worker(app, arguments.jobs, arguments.drain, draining, leaving, beat)
    return 0


def _heartbeat(path: Path) -> Callable[[], None]:
    """The file is only ever touched, and is not made before the first beat."""
    if not (os.path.isdir(path.parent) and os.access(path if os.path.exists(path) else path.parent, os.W_OK)):
        raise UsageError(f"Cannot write {path}", "Give --heartbeat a file in a folder that you can write to.")
    return path.touch
