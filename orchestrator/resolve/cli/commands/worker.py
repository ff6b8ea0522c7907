"""`resolve worker`."""

import gc
import importlib
import os
import signal
import threading
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FrameType

from resolve.bootstrap.storage import open_runs
from resolve.cli.io import say
from resolve.core.errors import UsageError
from resolve.core.text import pluralize
from resolve.runs.store import Runs


def worker(arguments: Namespace) -> int:
    beat = _heartbeat(arguments.heartbeat) if arguments.heartbeat else lambda: None
    runs, (draining, leaving) = open_runs(), on_stop_signals()
    fire_schedules(runs, draining)
    follow_other_machines(runs, draining)
    work(runs, arguments.jobs, arguments.drain, draining, leaving, beat)
    return 0


def fire_schedules(runs: Runs, stopping: threading.Event) -> None:
    """In the background. A firing that the process's end cuts short is finished by the next."""
    from resolve.bootstrap.scheduling import wire_scheduler

    threading.Thread(target=wire_scheduler(runs, _log).work, args=[stopping], daemon=True).start()


def follow_other_machines(runs: Runs, stopping: threading.Event) -> None:
    """Erases, in the background, this machine's copies of what is erased from a shared database."""
    from resolve.cleanup.erase import follow_erasures

    if runs.checkpoint_sync:
        threading.Thread(target=follow_erasures, args=[runs, stopping], daemon=True).start()


def work(
    runs: Runs,
    jobs: int,
    drain_seconds: float,
    draining: threading.Event,
    leaving: threading.Event,
    beat: Callable[[], None] = lambda: None,
) -> None:
    from resolve.bootstrap.working import wire_worker

    worker = wire_worker(runs, jobs, _log)
    worker.draining, worker.leaving = draining, leaving
    importlib.import_module("resolve.workflow.graph")
    gc.freeze()  # so that collecting after each run need not look at the modules
    worker.start()
    _log(f"Worker {worker.name} takes {pluralize(jobs, 'run')} at a time.")
    worker.work(drain_seconds, beat)


def _heartbeat(path: Path) -> Callable[[], None]:
    """The file is only ever touched, and is not made before the first beat."""
    if not (os.path.isdir(path.parent) and os.access(path if os.path.exists(path) else path.parent, os.W_OK)):
        raise UsageError(f"Cannot write {path}", "Give --heartbeat a file in a folder that you can write to.")
    return path.touch


def on_stop_signals() -> tuple[threading.Event, threading.Event]:
    """SIGTERM sets the first; SIGINT, SIGHUP or a second signal, both. One more ends the process."""
    draining, leaving = threading.Event(), threading.Event()

    def stop(number: int, _frame: FrameType | None) -> None:
        if leaving.is_set():
            os._exit(128 + number)
        if draining.is_set() or number != signal.SIGTERM:
            leaving.set()
        threading.Thread(target=draining.set).start()  # the interrupted code may hold its lock

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signal.signal(signal.SIGHUP, stop)
    return draining, leaving


def _log(text: str) -> None:
    with suppress(OSError):  # a closed stderr stops no run
        say(text)
