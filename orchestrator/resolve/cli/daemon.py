"""What `resolve serve` and `resolve worker` share: the background threads, the worker and the stop signals."""

import gc
import os
import signal
import threading
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FrameType

from resolve.app import App
from resolve.chat.on_worker import ANSWER_QUESTION, answer_for_server
from resolve.cleanup.clean import follow_erasures
from resolve.cleanup.retention import enforce_retention
from resolve.cli.arguments import parse_duration
from resolve.cli.io import say
from resolve.config.load import load_config
from resolve.core.text import pluralize
from resolve.runs.pipeline import import_graph
from resolve.runs.store import Runs
from resolve.runs.worker_calls import Procedure
from resolve.runs.worker_catalog import LIST_MODELS, list_models
from resolve.runs.workers import announce_until
from resolve.schedules.scheduler import Scheduler
from resolve.worker import Worker, new_worker_name

DEFAULT_JOBS = 4
_WITHDRAWAL_SECONDS = 2


def add_drain_flag(parser: ArgumentParser) -> None:
    meaning = "after SIGTERM, let runs continue this long before returning them to the queue (default: 20s)"
    parser.add_argument("--drain", type=parse_duration, default=20, metavar="TIME", help=meaning)


def start_background_threads(runs: Runs, stopping: threading.Event) -> None:
    """Starts firing schedules, enforcing retention, and erasing this machine's copies of what others have erased.

    A firing that the end of the process cuts short is finished by the next process.
    """
    threading.Thread(target=Scheduler(runs, _log).run_until, args=[stopping], daemon=True).start()
    retention_days = load_config().server.retention_days
    threading.Thread(target=enforce_retention, args=[runs, retention_days, _log, stopping], daemon=True).start()
    if runs.checkpoint_sync:
        threading.Thread(target=follow_erasures, args=[runs, stopping], daemon=True).start()


def run_worker(
    app: App,
    jobs: int,
    drain_seconds: float,
    draining: threading.Event,
    leaving: threading.Event,
    beat: Callable[[], None] = lambda: None,
) -> None:
    """Executes queued runs, `jobs` at a time, and returns once it has drained."""
    load_config()  # An error in the configuration or the database shows now, and not at the first run.
    app.listing.results(1)
    name = new_worker_name()
    catalog = app.model_catalog(None)
    procedures: dict[str, Procedure] = {ANSWER_QUESTION: answer_for_server, LIST_MODELS: partial(list_models, catalog)}
    worker = Worker(name, app.runs, app.queue(name, jobs), _log, draining, leaving, procedures)
    announcing = threading.Thread(target=announce_until, args=[app.runs, name, jobs, catalog, draining], daemon=True)
    announcing.start()
    import_graph()
    gc.freeze()  # The collection after each run then need not look at the modules.
    worker.start()
    _log(f"Worker {name} takes {pluralize(jobs, 'run')} at a time.")
    if not worker.work(drain_seconds, beat):
        _log("The queue's database does not answer, so the worker exits without waiting for it.")
        os._exit(0)  # An ordinary exit would wait for the queue's threads, and they wait for the database.
    announcing.join(_WITHDRAWAL_SECONDS)


def on_stop_signals() -> tuple[threading.Event, threading.Event]:
    """Handles the stop signals, and returns two events: `draining` and `leaving`.

    SIGTERM sets the first. SIGINT, SIGHUP or a second signal sets both. After that, one more ends the process.
    """
    draining, leaving = threading.Event(), threading.Event()

    def stop(number: int, _frame: FrameType | None) -> None:
        if leaving.is_set():
            os._exit(128 + number)
        if draining.is_set() or number != signal.SIGTERM:
            leaving.set()
        threading.Thread(target=draining.set).start()  # The interrupted code may hold the event's lock.

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # It is ignored under nohup.
        signal.signal(signal.SIGHUP, stop)
    return draining, leaving


def _log(text: str) -> None:
    with suppress(OSError):  # A closed stderr must not stop a run.
        say(text)
