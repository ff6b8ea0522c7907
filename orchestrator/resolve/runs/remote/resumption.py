"""Lets a run that is already on a server go on, follows it until it stops, and delivers it on this machine."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from resolve.core import events
from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import ConflictError, ResolveError, ServerError, StoppedError, UsageError
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.runs import apply as applying
from resolve.runs.deliver import NO_DELIVERY, Delivery
from resolve.runs.executor import Watcher
from resolve.runs.remote.checkout import Checkout
from resolve.runs.remote.client import POLL_SECONDS, Outage, ServerClient


@dataclass(kw_only=True)
class RemoteResumption:
    """Follows a server's run from the end of `past`.

    With `changes` to its options, even empty ones, a run that has stopped is resumed. Without them, only one that
    waits for a decision which has been made.
    """

    client: ServerClient
    past: Run
    changes: Mapping[str, Any] | None = None
    seen: Run = field(init=False)  # The run as far as it has been followed.
    is_ours: bool = False  # Whether this command has sent or resumed the run, or this machine has sent it.

    def load_run(self) -> Run:
        return self.client.load(self.past.id)

    def load_patch(self) -> bytes:
        return self.client.patch(self.past.id)

    async def execute(self, watcher: Watcher, delivery: Delivery = NO_DELIVERY) -> Result:
        """Works until the run stops. Cancelling this cancels the run, unless others started it and keep it going."""
        self.is_ours |= Checkout.remembered(self.client.runs, self.past.id) is not None
        resuming = asyncio.ensure_future(in_daemon_thread(self._resume))
        following = asyncio.create_task(self._follow(resuming, watcher))
        try:
            finished = await asyncio.shield(following)
        except asyncio.CancelledError:
            await asyncio.wait([resuming])  # Otherwise the run could be resumed after its cancellation.
            finished, delivery = await self._cancel(following, watcher), NO_DELIVERY
        result = finished.result
        if not (result.status == "waiting" or result.is_under_way):
            result = self._deliver(result, delivery, watcher)
        watcher.listener(finished.model_copy(update={"result": result}))
        return result

    async def _follow(self, resuming: "asyncio.Future[None]", watcher: Watcher) -> events.RunFinished:
        """Passes each new event to the watcher, except the last, which it returns with the current result."""
        self.seen = Run.fold(self.past.history)
        client, run, outage = self.client, self.seen, Outage()
        await resuming
        announced = run.last.seq
        while True:
            with outage.endured():
                result = await in_daemon_thread(lambda: client.result(run.id))
                new_events = await in_daemon_thread(lambda: client.events(run.id, run.last.seq))
                for event in new_events:
                    run.apply(event)
                finished = run.current(events.RunFinished)
                for event in run.history[announced : finished.seq - 1 if finished else None]:
                    watcher.listener(event)
                    announced = event.seq
                if not (new_events or result.is_under_way):
                    if not finished:
                        raise ServerError(f"Run {run.id} was interrupted on the server", "Use `resolve runs resume`.")
                    return finished.model_copy(update={"result": result})
            await asyncio.sleep(POLL_SECONDS)

    def _resume(self) -> None:
        result = self.client.result(self.past.id)
        if self.changes is not None and (result.resumable or (self.changes and result.is_under_way)):
            self.client.resume(self.past.id, self.changes)
            self.is_ours = True
        elif result.status == "waiting" and not result.reviews:
            with suppress(ConflictError):  # The server is queuing it just now.
                self.client.resume(self.past.id, {})

    async def _cancel(self, following: "asyncio.Task[events.RunFinished]", watcher: Watcher) -> events.RunFinished:
        try:
            if self.is_ours:
                with suppress(ConflictError):  # It has just finished.
                    await in_daemon_thread(lambda: self.client.cancel(self.past.id))
                return await following
            watcher.warn(f"Run {self.past.id} goes on at the server. `resolve runs cancel` stops it.")
        except (ServerError, UsageError) as error:
            watcher.warn(f"{error.cause}. Run {self.past.id} may not be cancelled.")
        following.cancel()
        raise StoppedError

    def _deliver(self, result: Result, delivery: Delivery, watcher: Watcher) -> Result:
        """Copies a run that was sent from here or is to be delivered, and delivers it if it is a pass."""
        client, runs, run_id = self.client, self.client.runs, self.past.id
        is_message = runs.store.length(run_id) and runs.start_of(run_id).session  # Its session delivers it.
        if is_message or not (result.status == "done" and result.verdict == "pass"):
            delivery = NO_DELIVERY
        if delivery == NO_DELIVERY and not Checkout.remembered(runs, run_id):
            return result
        warnings: list[str] = []
        try:
            repo = client.bring_here(run_id, None)
            if delivery.apply:
                warnings += filter(None, [applying.apply(runs, run_id, (), repo).warning])
            if delivery.branch:
                warnings += applying.commit(runs, run_id, delivery.branch, repo)
        except (ResolveError, OSError) as error:
            if delivery == NO_DELIVERY:
                watcher.warn(f"Run {run_id} is not stored on this machine: {error}")
                return result
            exit_code = error.exit_code if isinstance(error, ResolveError) else ResolveError.exit_code
            here = runs.result(run_id) if runs.store.length(run_id) else result
            return here.replace(status="error", error=str(error), exit_code=exit_code)
        result = runs.result(run_id)
        return result.replace(warnings=(*result.warnings, *warnings))
