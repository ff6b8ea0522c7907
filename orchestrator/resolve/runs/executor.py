"""Executes a run: owns it while its work goes on, and leaves a result however that ends."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Protocol, TextIO

from resolve.core import events
from resolve.core.concurrency import cancel_and_wait
from resolve.core.enums import Status
from resolve.core.errors import ConflictError, PreconditionRefused, StorageError, StoreDownError, Waiting
from resolve.core.journal import Journal, OnConversationDelta, OnOutput
from resolve.core.masking import Masker
from resolve.core.ports import Progress, UserRepository
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.runs.deliver import NO_DELIVERY, Delivery
from resolve.runs.finalize import RunFinalizer
from resolve.runs.follow import shared_poll_interval
from resolve.runs.live_output import WatchedShell
from resolve.runs.log_file import appending, log_event, open_log
from resolve.runs.pipeline import RunDependencies, RunPipeline
from resolve.runs.store import Runs

_INBOX_POLLS_PER_SECOND = 100
_MAX_INBOX_POLL_SECONDS = 1


@dataclass(frozen=True)
class Watcher:
    """Where an executor reports to while it works."""

    listener: Callable[[events.Event], None]
    progress: Progress  # Is told of long set-up work, from any thread.
    warn: Progress  # Is told of what failed after the run had ended.
    log_to: Sequence[TextIO] = ()  # Streams that get the run's log, beside its file.
    on_delta: OnConversationDelta | None = None  # Is given each model's reply as it arrives.
    on_output: OnOutput | None = None  # Is given the output of commands and checks as it arrives.


class Executor(Protocol):
    """One run that is ready to be executed, on this machine or on a server."""

    @property
    def run_id(self) -> str: ...

    @property
    def user_repository(self) -> UserRepository: ...

    async def execute(self, watcher: Watcher, delivery: Delivery = NO_DELIVERY) -> Result:
        """Works until the run stops. Cancelling this stops the run in good order, and still returns its result."""

    def load_run(self) -> Run: ...

    def load_patch(self) -> bytes: ...


@dataclass(frozen=True)
class LocalExecutor:
    """Executes a run in this process, beginning with `first_event`.

    A cancelled run counts as interrupted, unless a worker claimed it: then it goes back to the queue.
    """

    runs: Runs
    run_id: str
    first_event: events.RunStarted | events.Resumed | events.Claimed
    dependencies: RunDependencies
    warning: str | None = None  # Names the settings that the run began with, and that this process ignores.

    @property
    def user_repository(self) -> UserRepository:
        return self.dependencies.user_repository

    def load_run(self) -> Run:
        return self.runs.load(self.run_id)

    def load_patch(self) -> bytes:
        return self.runs.patch(self.run_id)

    async def execute(self, watcher: Watcher, delivery: Delivery = NO_DELIVERY) -> Result:
        started = self.first_event if isinstance(self.first_event, events.RunStarted) else None
        masker = Masker(self.dependencies.secrets)
        with (
            self.runs.writing(self.run_id, started, masker=masker) as (journal, is_ours),
            appending(self.runs.home.log(self.run_id)) as log_file,
        ):
            log = open_log([log_file, *watcher.log_to], self.run_id, masker)

            def listener(event: events.Event) -> None:
                log_event(log, event)
                watcher.listener(event)

            journal.listener = listener
            journal.observers = self.dependencies.observers
            journal.on_delta = watcher.on_delta
            journal.watch_shell = partial(WatchedShell, watcher.on_output, masker) if watcher.on_output else None
            self._record_first_event(journal)
            finalizer = RunFinalizer(self.runs, journal)
            try:
                status = await self._run_pipeline(journal, is_ours, lambda text: watcher.progress(masker.text(text)))
                finalizer.set_status(status)
            except asyncio.CancelledError:
                finalizer.set_status("queued" if isinstance(self.first_event, events.Claimed) else "interrupted")
            except Exception as error:
                log.exception("failed")
                finalizer.fail(error)
            finalizer.deliver(delivery, self.user_repository)
            result = masker.masked(finalizer.record())
        # The lock is released first, because a hook may want to act on the run.
        await asyncio.to_thread(finalizer.notify_observers, lambda text: watcher.warn(masker.text(text)))
        return result

    def _record_first_event(self, journal: Journal) -> None:
        """Records how this execution begins. Another process may have moved the run on, so that is checked again."""
        if isinstance(self.first_event, events.RunStarted):
            journal.record()
        else:
            if isinstance(self.first_event, events.Resumed):
                self.runs.require_resumable(journal.run)
            elif not journal.run.is_due:
                raise ConflictError(f"Run {self.run_id} is not queued")
            journal.drain_inbox()
            journal.record(self.first_event)
        if self.warning and self.warning not in journal.run.warnings:
            journal.record(events.Note(text=self.warning, is_warning=True))

    async def _run_pipeline(self, journal: Journal, is_ours: Callable[[], bool], progress: Progress) -> Status:
        """Runs the pipeline, and meanwhile records what other processes leave in the run's inbox."""
        executing = self.runs.executing
        # One run at a time is enough to remove the containers of dead ones.
        pipeline = RunPipeline(self.runs, self.dependencies, journal, progress, sweeps=not executing)
        work = asyncio.create_task(pipeline.run())
        executing.add(self.run_id)
        try:
            while not work.done():
                if journal.run.current(events.CancelRequested):
                    return "cancelled"
                seconds = shared_poll_interval(len(executing), _INBOX_POLLS_PER_SECOND, _MAX_INBOX_POLL_SECONDS)
                await asyncio.wait([work], timeout=seconds)
                if not is_ours():
                    journal.failure = StorageError(f"Run {self.run_id} was taken over by another process")
                if journal.failure:
                    raise journal.failure
                with suppress(StoreDownError):
                    journal.drain_inbox()
            work.result()
            return "done"
        except PreconditionRefused:
            return "cancelled"
        except Waiting:
            return "queued" if journal.run.is_due and not journal.run.pending else "waiting"
        finally:
            executing.discard(self.run_id)
            await cancel_and_wait(work)
