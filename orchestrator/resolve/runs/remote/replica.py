"""Receives a run that this process has just sent to a server, and checks it as it arrives.

No path comes from the server. The run's id, its prefix and its commit are this machine's, and a patch counts only
if it turns the base that was sent into the tree that was judged.
"""

from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from resolve.core import events
from resolve.core.errors import DamagedRunError, ResolveError, ServerError, StorageError
from resolve.core.ports import CheckpointComposer
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.runs.backends import RemoteServer
from resolve.runs.executor import Watcher
from resolve.runs.remote.checkout import Checkout
from resolve.runs.store import Runs, risk_assessor

_FINAL_STATUSES = ("done", "cancelled", "error")


@dataclass
class Replica:
    """The events and the patch of a server's run, as far as they have arrived. `checkpoints` hold the uploaded base."""

    run_id: str
    server: RemoteServer
    runs: Runs
    checkpoints: CheckpointComposer
    watcher: Watcher
    history: list[events.Event] = field(default_factory=list)
    patch: bytes = b""
    is_stored: bool = False

    @property
    def run(self) -> Run:
        return Run.fold(self.history)

    async def follow(self, checkout: Checkout) -> Result:
        """Passes each event to the watcher as if the run were local, except the last, whose result it returns."""
        run = None
        async with aclosing(self.server.events(self.run_id)) as stream:
            async for received in stream:
                event = checkout.localize(received)
                if isinstance(event, events.RunFinished) and run and run.newest(events.Prepared):
                    return event.result
                run = _apply_event(run, event)
                self._announce(event)
        raise AssertionError("the stream ends only by raising")

    async def fetch_patch(self, result: Result, prepared: events.Prepared) -> Result:
        """Fetches and checks the patch, and returns the result with the files as this machine assesses them."""
        run = self.run
        received = await self.server.patch(self.run_id)
        is_done = result.status == "done"
        if result.is_under_way or result.exit_code is None or (is_done and result.verdict != run.result().verdict):
            raise ServerError("The server's result does not fit the run's events")
        head = self.checkpoints.apply_to_base(received, prepared.prefix)
        if head is None or (is_done and head != run.head):
            raise ServerError("The server's patch does not give the files that were judged")
        self.patch = self.checkpoints.patch(prepared.base, head, prepared.prefix)
        assess = risk_assessor(run, self.checkpoints)
        return result.replace(files=assess(prepared.base, head, run.planned_files))

    def fail(self, result: Result, error: ResolveError | OSError) -> Result:
        """Tells the watcher of an error on this side, and returns the result with that error."""
        self._announce(self._stamp(events.Failed(message=str(error))))
        exit_code = error.exit_code if isinstance(error, ResolveError) else ResolveError.exit_code
        return result.replace(status="error", error=str(error), exit_code=exit_code)

    def store(self, result: Result) -> Result:
        """Stores a run that has ended on this machine too, and returns the result as it holds here."""
        if self.runs.store.matching(self.run_id):  # The server shares this machine's store.
            self.is_stored = True
            return result.replace(patch=self.runs.result(self.run_id).patch)
        return self._store_as_finished(result) if result.status in _FINAL_STATUSES else result

    def finish(self, result: Result) -> Result:
        """Gives the watcher the run's last event, and returns the result."""
        self._announce(self._stamp(events.RunFinished(result=result)))
        return result

    def _store_as_finished(self, result: Result) -> Result:
        """Stores the whole log at once, so that no worker here ever takes the run."""
        path = str(self.runs.home.patch(self.run_id)) if self.patch else None
        stored = result.replace(patch=path)
        history = [*self.history, self._stamp(events.RunFinished(result=stored))]
        try:
            self.runs.store.append(history, stored)
            self.runs.keep_patch(Run.fold(history), self.patch)
        except (StorageError, OSError) as error:
            with suppress(StorageError):
                self.runs.store.remove(self.run_id)
            self.watcher.warn(f"Run {self.run_id} is not stored on this machine: {error}")
            return result
        self.is_stored = True
        return stored

    def _announce(self, event: events.Event) -> None:
        self.history.append(event)
        self.watcher.listener(event)

    def _stamp(self, event: events.Event) -> events.Event:
        return event.model_copy(update={"seq": len(self.history) + 1, "run_id": self.run_id, "time": datetime.now(UTC)})


def _apply_event(run: Run | None, event: events.Event) -> Run:
    """Returns the run with the event folded in, and raises `ServerError` if the event cannot come next."""
    with suppress(KeyError, DamagedRunError):
        if not run:
            return Run.fold([event])
        if not isinstance(event, events.RunFinished):
            run.apply(event)
            return run
    raise ServerError(f"Event {event.seq} from the server does not fit those before it")
