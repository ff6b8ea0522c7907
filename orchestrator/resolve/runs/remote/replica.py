"""This machine's copy of a server's run, checked as it arrives.

No path comes from the server. The run's id, its prefix and its commit are this machine's, and a patch counts only
if it turns the base that was sent into the tree that was judged.
"""

from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from resolve.core import events
from resolve.core.errors import DamagedRunError, ResolveError, ServerError, StorageError
from resolve.core.ports import Checkpoints
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.runs.backends import RemoteServer
from resolve.runs.executor import Watcher
from resolve.runs.store import Runs, risk_assessor

_ENDED = ("done", "cancelled", "error")


@dataclass
class Replica:
    """`checkpoints` hold the base that was sent."""

    run_id: str
    server: RemoteServer
    runs: Runs
    checkpoints: Checkpoints
    watcher: Watcher
    history: list[events.Event] = field(default_factory=list)
    patch: bytes = b""
    is_stored: bool = False

    @property
    def run(self) -> Run:
        return Run.fold(self.history)

    async def follow(self, start: events.RunStarted, prepared: events.Prepared) -> Result:
        """Passes on all but the last event, each as it would be had the run been local."""
        run = None
        async with aclosing(self.server.events(self.run_id)) as stream:
            async for event in stream:
                if isinstance(event, events.RunStarted):
                    event = event.model_copy(update={"repo": start.repo, "origin": "folder", "verify_against": None})
                elif isinstance(event, events.Prepared):
                    if event.base != prepared.base or (prepared.holdout and event.holdout != prepared.holdout):
                        raise ServerError("The server works on other files than were sent")
                    event = event.model_copy(update={"prefix": prepared.prefix, "commit": prepared.commit})
                elif isinstance(event, events.RunFinished) and run and run.newest(events.Prepared):
                    own = {"run_id": self.run_id, "repo": start.repo, "patch": None, "applied": False, "branch": None}
                    return event.result.model_copy(update=own)
                run = _extended(run, event)
                self.history.append(event)
                self.watcher.listener(event)
        raise AssertionError("the stream ends only by raising")

    async def with_patch(self, result: Result, prepared: events.Prepared) -> Result:
        run, sent = self.run, await self.server.patch(self.run_id)
        is_judged = result.status == "done"
        if result.is_under_way or result.exit_code is None or (is_judged and result.verdict != run.result().verdict):
            raise ServerError("The server's result does not fit the run's events")
        head = self.checkpoints.patched(sent, prepared.prefix)
        if head is None or (is_judged and head != run.head):
            raise ServerError("The server's patch does not give the files that were judged")
        self.patch = self.checkpoints.patch(prepared.base, head, prepared.prefix)
        return result.model_copy(
            update={"files": risk_assessor(run, self.checkpoints)(prepared.base, head, run.planned_files)}
        )

    def failed(self, result: Result, error: ResolveError | OSError) -> Result:
        self.history.append(failed := self._stamped(events.Failed(message=str(error))))
        self.watcher.listener(failed)
        code = getattr(error, "exit_code", ResolveError.exit_code)
        return result.model_copy(update={"status": "error", "error": str(error), "exit_code": code})

    def stored(self, result: Result) -> Result:
        return self._kept(result) if result.status in _ENDED else self._unkept(result)

    def _kept(self, result: Result) -> Result:
        """Stored whole and as finished for good, so that no worker here ever takes it up."""
        if self.runs.store.matching(self.run_id):
            return self._unkept(result)
        path = str(self.runs.home.patch(self.run_id)) if self.patch else None
        kept = result.model_copy(update={"patch": path, "resumable": False})
        history = [*self.history, self._stamped(events.RunFinished(result=kept))]
        try:
            self.runs.store.append(history, kept)
            self.runs.keep_patch(Run.fold(history), self.patch)
        except (StorageError, OSError) as error:
            with suppress(StorageError):
                self.runs.store.remove(self.run_id)
            self.watcher.warn(f"Run {self.run_id} is not stored on this machine: {error}")
            return result.model_copy(update={"resumable": False})
        self.is_stored = True
        self._say_where(result)
        return kept

    def _unkept(self, result: Result) -> Result:
        """For a run that stays the server's alone, which may share this machine's store."""
        if self.runs.store.matching(self.run_id):
            self.is_stored = True
            return result.model_copy(update={"patch": self.runs.result(self.run_id).patch})
        self._say_where(result)
        return result.model_copy(update={"resumable": False})

    def _say_where(self, result: Result) -> None:
        if result.resumable or result.status not in _ENDED:
            self.watcher.warn(f"This run can go on only at the server: {self.server.url}/v1/runs/{self.run_id}")

    def finish(self, result: Result) -> Result:
        self.history.append(finished := self._stamped(events.RunFinished(result=result)))
        self.watcher.listener(finished)
        return result

    def _stamped(self, event: events.Event) -> events.Event:
        return event.model_copy(update={"seq": len(self.history) + 1, "run_id": self.run_id, "time": datetime.now(UTC)})


def _extended(run: Run | None, event: events.Event) -> Run:
    with suppress(KeyError, DamagedRunError):
        if not run:
            return Run.fold([event])
        if not isinstance(event, events.RunFinished):
            run.apply(event)
            return run
    raise ServerError(f"Event {event.seq} from the server does not fit those before it")
