"""Puts together a worker."""

import os
import secrets
import socket
from functools import partial

from resolve.adapters.queue import DbosQueue
from resolve.adapters.sandboxes import open_sandboxes
from resolve.bootstrap.database import database_url
from resolve.bootstrap.observing import observers
from resolve.bootstrap.wiring import wire_again
from resolve.cleanup import clean
from resolve.config.load import load_config
from resolve.core.ports import Progress
from resolve.core.run import Run
from resolve.runs.store import Runs
from resolve.runs.worker import Worker


def wire_worker(runs: Runs, jobs: int, say: Progress) -> Worker:
    config = load_config()  # a fault in it shows now, and not at the first run
    runs.listing.results(1)
    name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(2)}"
    # A file of its own, so that the queue's polling never holds up an event.
    url = database_url().replace("postgres://", "postgresql://", 1) or f"sqlite:///{runs.home.root / 'queue.db'}"
    return Worker(
        name,
        runs,
        DbosQueue(url, name, jobs),
        lambda run: wire_again(runs, run, run.options),
        _require_engine,
        partial(observers, config),
        partial(_tidy, runs, say),
        say,
    )


def _require_engine(run: Run) -> None:
    if run.options.sandbox != "bwrap":
        from resolve.adapters.docker.engine import connect

        connect().close()


def _tidy(runs: Runs, say: Progress) -> None:
    cleaned = clean.clean(runs, open_sandboxes(runs.home), older_than=clean.KEPT_SECONDS)
    if cleaned.freed_bytes:
        say(f"Cleaned {cleaned.freed_bytes / 1e6:.1f} MB that no run needs.")
