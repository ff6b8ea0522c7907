"""Carries out queued runs. The store says which are due; the queue decides who takes each, and when."""

import asyncio
import gc
import os
import secrets
import socket
import threading
import time
import traceback
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from resolve.cleanup.clean import KEPT_SECONDS, clean
from resolve.config.load import load_config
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

MAX_FRUITLESS_CLAIMS = 10
_TICK_SECONDS = 0.2
_TIDY_SECONDS = 3600


class RunQueue(Protocol):
    def start(self, execute: Callable[[str], None]) -> None: ...

    def offer(self, ownerless: Sequence[QueuedRun]) -> None: ...

    def tidy(self, due: Collection[str]) -> None: ...

    def stop(self) -> None: ...


@dataclass
class Worker:
    """Setting `draining` makes it take no more runs; `leaving` hands those under way back to the queue."""

    name: str
    runs: Runs
    queue: RunQueue
    say: Progress
    draining: threading.Event = field(default_factory=threading.Event)
    leaving: threading.Event = field(default_factory=threading.Event)
    _complaint: str = ""
    _hand_backs: dict[Callable[[], object], str] = field(default_factory=dict)  # each with the run that it stops

    def start(self) -> None:
        self.queue.start(self._carry_out_and_release)
        threading.Thread(target=self._keep_tidy, daemon=True).start()
        threading.Thread(target=self._hand_back_on_leaving, daemon=True).start()

    def work(self, drain_seconds: float, beat: Callable[[], None]) -> None:
        """Returns once it has drained. A store that is down is waited for; `beat` is called each time it answers."""
        while not self.draining.wait(_TICK_SECONDS):
            try:
                own = set(self._hand_backs.values())
                due = (each for each in self.runs.store.due() if each.run_id not in own)
                self.queue.offer([each for each in due if not (each.worker and self.runs.locks.is_live(each.run_id))])
                beat()
                self._complaint = ""
            except (StorageError, OSError) as error:
                self._complain(error)
        timeout = threading.Timer(drain_seconds, self.leaving.set)
        timeout.start()
        self.queue.stop()
        timeout.cancel()

    def _keep_tidy(self) -> None:
        while not self.draining.is_set():
            try:
                self._clean()
                self.queue.tidy({each.run_id for each in self.runs.store.due()})
            except Exception as error:  # one bad hour must not end all tidying
                self._complain(error)
            time.sleep(_TIDY_SECONDS)

    def _clean(self) -> None:
        cleaned = clean(self.runs, self.runs.backends.docker_sandboxes(), older_than=KEPT_SECONDS)
        if cleaned.freed_bytes:
            self.say(f"Cleaned {cleaned.freed_bytes / 1e6:.1f} MB that no run needs.")

    def _hand_back_on_leaving(self) -> None:
        self.leaving.wait()
        for hand_back in list(self._hand_backs):
            with suppress(RuntimeError):  # it has just ended, and its loop is closed
                hand_back()

    def _carry_out_and_release(self, run_id: str) -> None:
        """A run's engine connections and waiting git processes close when collected, which Python puts off for long."""
        self._carry_out(run_id)
        gc.collect()

    def _carry_out(self, run_id: str) -> None:
        """A run that this leaves due is offered again."""
        try:
            if not self.draining.is_set() and (executor := self._wired(run_id)):
                asyncio.run(self._until_leaving(executor))
        except (ConflictError, NotFoundError):
            pass  # another has it, or it was cancelled or removed
        except (ResolveError, OSError) as error:
            self._complain(error)

    def _wired(self, run_id: str) -> LocalExecutor | None:
        try:
            run = self.runs.load(run_id)
        except DamagedRunError as error:
            with self.runs.locks.lock(run_id):
                self.runs.store.mark_corrupt(run_id, str(error))
            raise
        if not (run.is_due and self._can_take(run)):
            return None
        try:
            if run.fruitless_claims >= MAX_FRUITLESS_CLAIMS:
                cause = f"{MAX_FRUITLESS_CLAIMS} workers in a row died on this run"
                raise ResolveError(cause, "Check their memory and their logs, then resume it.")
            return resume_run(self.runs, run, events.Claimed(worker=self.name))
        except Exception as error:  # a bug too must end the run, or it would be offered for ever
            with self.runs.writing(run_id) as (journal, _):
                if not journal.run.is_due:
                    return None
                with appending(self.runs.home.log(run_id)) as file:  # without its message, which may hold a key
                    open_log([file], run_id, journal.masker).error(
                        "failed", frames=traceback.format_tb(error.__traceback__)
                    )
                journal.observers = self.runs.backends.observers(load_config())
                (ending := RunFinalizer(self.runs, journal)).fail(error, is_resumable=True)
                self.say(f"Run {run_id}: {ending.record().error}")
            ending.notify_observers(self.say)
            return None

    def _can_take(self, run: Run) -> bool:
        """If not, it stays queued for another worker or a later time, and says why."""
        try:
            if run.options.sandbox != "bwrap":
                self.runs.backends.require_docker()
        except SandboxError as error:
            if (note := f"A worker left it in the queue. {error}") not in run.warnings:
                self.say(f"Run {run.id}: {note}")
                with self.runs.writing(run.id) as (journal, _):
                    if journal.run.is_due:
                        journal.record(events.Note(text=note, is_warning=True))
            return False
        return True

    async def _until_leaving(self, executor: LocalExecutor) -> None:
        def progress(text: str) -> None:
            self.say(f"Run {executor.run_id}: {text}")

        def listener(event: events.Event) -> None:
            if isinstance(event, events.Claimed):
                progress("taken")

        watcher = Watcher(listener, progress, progress)
        work, woken = asyncio.create_task(executor.execute(watcher)), asyncio.Event()
        work.add_done_callback(lambda _: woken.set())
        hand_back = partial(asyncio.get_running_loop().call_soon_threadsafe, woken.set)
        self._hand_backs[hand_back] = executor.run_id
        work.add_done_callback(lambda _: self._hand_backs.pop(hand_back))
        if not self.leaving.is_set():
            await woken.wait()
        work.cancel()
        with suppress(asyncio.CancelledError):
            result = await work
            progress(result.error or ("handed back" if result.status == "queued" else result.verdict or result.status))

    def _complain(self, error: Exception) -> None:
        if str(error) != self._complaint:
            self._complaint = str(error)
            self.say(self._complaint)


def new_worker_name() -> str:
    return f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(2)}"
