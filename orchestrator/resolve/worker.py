"""Executes queued runs, and servers' calls. The store says which are due, and the queue gives each to one worker."""

import asyncio
import gc
import os
import secrets
import socket
import threading
import time
import traceback
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from resolve.cleanup.clean import KEPT_SECONDS, clean
from resolve.config.load import UserConfig, load_config
from resolve.core import events
from resolve.core.errors import ConflictError, DamagedRunError, NotFoundError, ResolveError, SandboxError, StorageError
from resolve.core.ports import Progress
from resolve.core.run import Run
from resolve.core.storage import QueuedRun
from resolve.runs.executor import LocalExecutor, Watcher
from resolve.runs.finalize import RunFinalizer
from resolve.runs.log_file import appending, open_log
from resolve.runs.start import resume_run
from resolve.runs.store import Runs
from resolve.runs.worker_calls import (
    Procedure,
    WorkerCall,
    carry_out_call,
    discard_abandoned_calls,
    is_call_key,
    waiting_calls,
)
from resolve.runs.workers import live_workers

MAX_FRUITLESS_CLAIMS = 10
_POLL_SECONDS = 0.2
_CLEANUP_SECONDS = 3600


class RunQueue(Protocol):
    """Shares the due runs out among the workers."""

    def start(self, execute: Callable[[str], None]) -> None:
        """Begins to call `execute`, in other threads, with the id of each run or call that this worker is given."""

    def offer(self, ownerless: Sequence[QueuedRun], calls: Sequence[str]) -> None:
        """Makes sure that a worker will take each run and call. It is called again until each has an owner."""

    def tidy(self, due: Collection[str]) -> None:
        """Removes the queue's own old records of runs that are no longer `due`."""

    def stop(self) -> bool:
        """Takes no more runs, and returns when every call of `execute` has. Tells whether it has shut down."""


@dataclass
class Worker:
    """Takes runs from the queue and executes them.

    Setting `draining` makes it take no more runs. Setting `leaving` hands those under way back to the queue.
    `procedures` are what a server may call, by name.
    """

    name: str
    runs: Runs
    queue: RunQueue
    say: Progress
    draining: threading.Event = field(default_factory=threading.Event)
    leaving: threading.Event = field(default_factory=threading.Event)
    procedures: Mapping[str, Procedure] = field(default_factory=dict)
    # Read once, so that a run which fails because the file has since been broken can still be ended, with its hooks.
    _config: UserConfig = field(default_factory=load_config)
    _last_error: str = ""
    _stoppers: dict[Callable[[], object], str] = field(default_factory=dict)  # Each with the id of the run it stops.

    def start(self) -> None:
        self.queue.start(self._execute_and_collect_garbage)
        threading.Thread(target=self._clean_periodically, daemon=True).start()
        threading.Thread(target=self._stop_runs_on_leaving, daemon=True).start()

    def work(self, drain_seconds: float, beat: Callable[[], None]) -> bool:
        """Offers the due runs to the queue, and returns once the worker has drained.

        It waits for a store that is down, and calls `beat` each time the store answers. The result tells whether the
        queue has shut down, which it cannot do without its database.
        """
        # An offer blocks for as long as the queue's database is down, which must not keep the worker from draining.
        offering: Future[None] = Future()
        threading.Thread(target=self._offer_until_draining, args=[beat, offering], daemon=True).start()
        while not self.draining.wait(_POLL_SECONDS):
            if offering.done():
                offering.result()
        timeout = threading.Timer(drain_seconds, self.leaving.set)
        timeout.start()
        has_shut_down = self.queue.stop()
        timeout.cancel()
        return has_shut_down

    def _offer_until_draining(self, beat: Callable[[], None], outcome: Future[None]) -> None:
        while not self.draining.wait(_POLL_SECONDS):
            try:
                discard_abandoned_calls(self.runs)
                calls = [call.id for call in waiting_calls(self.runs) if self._can_take_call(call)]
                self.queue.offer(self._ownerless_runs(), calls)
                beat()
                self._last_error = ""
            except (StorageError, OSError) as error:
                self._report_once(error)
            except Exception as bug:
                outcome.set_exception(bug)
                return

    def _ownerless_runs(self) -> list[QueuedRun]:
        ours = set(self._stoppers.values())
        others = [queued for queued in self.runs.store.due() if queued.run_id not in ours]
        return [queued for queued in others if not (queued.worker and self.runs.locks.is_live(queued.run_id))]

    def _clean_periodically(self) -> None:
        while not self.draining.is_set():
            try:
                cleaned = clean(self.runs, self.runs.backends.docker_sandboxes(), older_than=KEPT_SECONDS)
                if cleaned.freed_bytes:
                    self.say(f"Cleaned {cleaned.freed_bytes / 1e6:.1f} MB that no run needs.")
                self.queue.tidy({queued.run_id for queued in self.runs.store.due()})
            except Exception as error:  # One failure must not end all cleaning.
                self._report_once(error)
            time.sleep(_CLEANUP_SECONDS)

    def _stop_runs_on_leaving(self) -> None:
        self.leaving.wait()
        for stop in list(self._stoppers):
            with suppress(RuntimeError):  # The run has just ended, and its event loop is closed.
                stop()

    def _execute_and_collect_garbage(self, key: str) -> None:
        self._execute(key)
        # A run's engine connections and idle git processes close when they are collected, which Python puts off.
        gc.collect()

    def _execute(self, key: str) -> None:
        """Executes a run or a call if it can. One that is still due afterwards is offered again."""
        if self.draining.is_set():
            return
        try:
            if is_call_key(key):
                self._execute_call(WorkerCall.read(self.runs.record_store, key))
            elif executor := self._build_executor(key):
                asyncio.run(self._execute_until_leaving(executor))
        except (ConflictError, NotFoundError):
            pass  # Another worker has it, or it was cancelled or removed.
        except (ResolveError, OSError) as error:
            self._report_once(error)

    def _can_take_call(self, call: WorkerCall) -> bool:
        if call.worker_key or call.procedure not in self.procedures:
            return False
        provider = call.provider
        return not provider or any(each.id == self.name and each.can_use(provider) for each in live_workers(self.runs))

    def _execute_call(self, call: WorkerCall) -> None:
        if not self._can_take_call(call):
            return
        try:
            carry_out_call(self.runs, call, self.procedures[call.procedure], self.leaving.is_set)
        except ResolveError:
            raise
        except Exception:
            self.say(self.runs.masker().text(f"The call `{call.procedure}` failed.\n{traceback.format_exc()}"))

    def _build_executor(self, run_id: str) -> LocalExecutor | None:
        """Returns the run's executor, or None if this worker cannot take it. A run that cannot start is ended."""
        try:
            run = self.runs.load(run_id)
        except DamagedRunError as error:
            with self.runs.locks.lock(run_id):
                self.runs.store.mark_corrupt(run_id, str(error))
            raise
        if not (run.is_due and self._can_take(run)):
            return None
        try:
            if run.claims_without_progress >= MAX_FRUITLESS_CLAIMS:
                cause = f"{MAX_FRUITLESS_CLAIMS} workers in a row died on this run"
                raise ResolveError(cause, "Check their memory and their logs, then resume it.")
            return resume_run(self.runs, run, events.Claimed(worker=self.name))
        except Exception as error:  # A bug must end the run too, or it would be offered for ever.
            self._fail(run_id, error)
            return None

    def _fail(self, run_id: str, error: Exception) -> None:
        with self.runs.writing(run_id) as (journal, _):
            if not journal.run.is_due:
                return
            with appending(self.runs.home.log(run_id)) as file:
                # The error's message is left out, because it may hold a key.
                frames = traceback.format_tb(error.__traceback__)
                open_log([file], run_id, journal.masker).error("failed", frames=frames)
            journal.observers = self.runs.backends.observers(self._config)
            finalizer = RunFinalizer(self.runs, journal)
            finalizer.fail(error, is_resumable=True)
            result = finalizer.record()
            self.say(f"Run {run_id}: {result.error}")
        finalizer.notify_observers(self.say)

    def _can_take(self, run: Run) -> bool:
        """Tells whether the run's engine answers. If not, the run stays queued, with a note that says why."""
        try:
            if run.options.sandbox != "bwrap":
                self.runs.backends.require_docker()
        except SandboxError as error:
            note = f"A worker left it in the queue. {error}"
            if note not in run.warnings:
                self.say(f"Run {run.id}: {note}")
                with self.runs.writing(run.id) as (journal, _):
                    if journal.run.is_due:
                        journal.record(events.Note(text=note, is_warning=True))
            return False
        return True

    async def _execute_until_leaving(self, executor: LocalExecutor) -> None:
        def progress(text: str) -> None:
            self.say(f"Run {executor.run_id}: {text}")

        def listener(event: events.Event) -> None:
            if isinstance(event, events.Claimed):
                progress("taken")

        work = asyncio.create_task(executor.execute(Watcher(listener=listener, progress=progress, warn=progress)))
        should_stop = asyncio.Event()
        work.add_done_callback(lambda _: should_stop.set())
        stop = partial(asyncio.get_running_loop().call_soon_threadsafe, should_stop.set)
        self._stoppers[stop] = executor.run_id
        work.add_done_callback(lambda _: self._stoppers.pop(stop))
        if not self.leaving.is_set():
            await should_stop.wait()
        work.cancel()
        with suppress(asyncio.CancelledError):
            result = await work
            outcome = "handed back" if result.status == "queued" else result.verdict or result.status
            progress(result.error or outcome)

    def _report_once(self, error: Exception) -> None:
        """Reports an error, unless it repeats the last one."""
        if str(error) != self._last_error:
            self._last_error = str(error)
            self.say(self._last_error)


def new_worker_name() -> str:
    return f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(2)}"
