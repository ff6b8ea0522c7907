"""Owns one run while its work goes on, and leaves a result however that ends."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TextIO

from resolve.core import events
from resolve.core.enums import Status
from resolve.core.errors import (
    ConflictError,
    PreconditionRefused,
    StorageError,
    StoreDownError,
    Waiting,
)
from resolve.core.journal import Journal, Observer, OnConversationDelta
from resolve.core.masking import Masker, Secret
from resolve.core.ports import Progress
from resolve.core.result import Result
from resolve.runs.apply_on_pass import Delivery
from resolve.runs.finalize import RunFinalizer
from resolve.runs.log_file import appending, log_event, open_log
from resolve.runs.pipeline import Means, Work, abandon

StartEvent = events.RunStarted | events.Resumed | events.Claimed
# The runs of a process share so many looks for posts a second, or a crowd's waiting would grow with its square.
_LOOKS = 100
_SHORTEST_PAUSE, _MAX_PAUSE = 0.1, 1
_under_way: set["asyncio.Task[None]"] = set()


@dataclass(frozen=True)
class Watcher:
    """`progress` hears of long set-up work, from any thread; `warn`, of what failed after the run had ended.

    `log_to` are places for the log beside its file. `hear` is given each reply as it arrives, and stores nothing.
    """

    listener: Callable[[events.Event], None]
    progress: Progress
    warn: Progress
    log_to: Sequence[TextIO] = ()
    on_delta: OnConversationDelta | None = None


@dataclass(frozen=True)
class LocalExecutor(Means):
    run_id: str
    secrets: Sequence[Secret]
    observers: Sequence[Observer]
    warning: str | None = None  # It names the settings that this process drops, and that the run began with.

    async def execute(self, opening: StartEvent, delivery: Delivery, watcher: Watcher) -> Result:
        """Cancelling this interrupts the run, or hands a claimed one back. The result is still stored and returned."""
        start = opening if isinstance(opening, events.RunStarted) else None
        with (
            self.runs.writing(self.run_id, start, masker=Masker(self.secrets)) as (journal, is_ours),
            appending(self.runs.home.log(self.run_id)) as file,
        ):
            masker = journal.masker
            log = open_log([file, *watcher.log_to], self.run_id, masker)

            def listener(event: events.Event) -> None:
                log_event(log, event)
                watcher.listener(event)

            journal.listener, journal.observers, journal.on_delta = listener, self.observers, watcher.on_delta
            self._open(journal, opening)
            if self.warning and self.warning not in journal.run.warnings:
                journal.record(events.Note(text=self.warning, is_warning=True))
            ending = RunFinalizer(self.runs, journal)
            try:
                ending.set_status(
                    await self._attend(journal, is_ours, lambda text: watcher.progress(masker.text(text)))
                )
            except asyncio.CancelledError:
                ending.set_status("queued" if isinstance(opening, events.Claimed) else "interrupted")
            except Exception as error:
                log.exception("failed")
                ending.fail(error)
            ending.deliver(delivery, self.user_repository)
            result = masker.masked(ending.record())
        await asyncio.to_thread(
            ending.notify_observers, lambda text: watcher.warn(masker.text(text))
        )  # a hook may want the run
        return result

    def _open(self, journal: Journal, opening: StartEvent) -> None:
        """What was asked may have ceased to fit while the run was another's."""
        if isinstance(opening, events.RunStarted):
            return journal.record()
        if isinstance(opening, events.Resumed):
            self.runs.require_resumable(journal.run)
        elif not journal.run.is_due:
            raise ConflictError(f"Run {self.run_id} is not queued")
        journal.drain_inbox()
        return journal.record(opening)

    async def _attend(self, journal: Journal, is_ours: Callable[[], bool], progress: Progress) -> Status:
        """Do the work, and meanwhile record what other processes have to say to the run."""
        work = asyncio.create_task(Work(self, journal, progress, sweeps=not _under_way).do())
        _under_way.add(work)
        work.add_done_callback(_under_way.discard)
        try:
            while not work.done():
                if journal.run.current(events.CancelRequested):
                    return "cancelled"
                await asyncio.wait([work], timeout=min(max(len(_under_way) / _LOOKS, _SHORTEST_PAUSE), _MAX_PAUSE))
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
            await abandon(work)
