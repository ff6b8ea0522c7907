"""Lets a server, which may have no model's key and no sandbox, have a worker do a short job while it waits.

A call is a record in the store, whose id the queue hands to one worker. Unlike a run, it is never taken over: it ends
when either side dies. Removing the record tells the worker to stop.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from resolve.core.errors import (
    BusyError,
    ConflictError,
    ForbiddenError,
    NotFoundError,
    ProviderError,
    ResolveError,
    StorageError,
    StoreDownError,
    UsageError,
)
from resolve.core.record import Record
from resolve.core.text import fix_surrogates
from resolve.core.versioned_record import VersionedRecord
from resolve.filesystem import remove_folder
from resolve.runs.store import ERASED, Runs, new_run_id
from resolve.runs.workers import live_workers

_KEY_PREFIX = "call-"
_POLL_SECONDS = 0.1
_WATCH_SECONDS = 0.5
_START_SECONDS = 5  # How long a call waits for a worker that is starting.
_MAX_QUEUED_SECONDS = 60
_RESTART_SECONDS = 10
# The kinds of error that a caller tells apart, each before its base class.
_ERRORS = {
    kind.__name__: kind
    for kind in (NotFoundError, ForbiddenError, ConflictError, UsageError, ProviderError, ResolveError)
}

_Value = TypeVar("_Value")


class NoWorkerError(ResolveError):
    """No worker took a call in time."""


class WorkerLostError(ResolveError):
    """The worker that had taken a call died."""


class CallFailure(Record):
    kind: str
    cause: str
    remedy: str


class WorkerCall(VersionedRecord):
    """A call. Its `id` is the key of the caller's lock, and of the work folder whose attachments are its inputs.

    Only a worker that can use `provider` takes it. `worker_key` is the key of that worker's lock and work folder.
    `output` is the procedure's latest report.
    """

    kind = "worker_call"
    procedure: str
    provider: str | None = None
    has_inputs: bool = False
    worker_key: str | None = None
    output: str | None = None
    has_ended: bool = False
    failure: CallFailure | None = None


@dataclass
class TakenCall:
    """A call as its procedure sees it. `key` is a locked work folder, which is removed afterwards."""

    runs: Runs
    key: str
    record: WorkerCall

    def input(self, name: str) -> bytes:
        data = self.runs.attachment(self.record.id, name)
        if data is None:
            raise NotFoundError("The server has withdrawn its request")
        return data

    def report(self, output: Record) -> None:
        """Passes a result, or the result so far, to the caller. Raises `ConflictError` if the caller has left."""
        self.record = self.record.write(self.runs.record_store, output=output.model_dump_json())


Procedure = Callable[[TakenCall], Awaitable[None]]


def is_call_key(key: str) -> bool:
    return key.startswith(_KEY_PREFIX)


def call_worker(
    runs: Runs, procedure: str, inputs: Mapping[str, bytes], on_output: Callable[[str], None], provider: str | None
) -> None:
    """Has a worker carry out a procedure, gives its reports to `on_output`, and raises its error if it has one.

    A worker that can use `provider` is chosen, if there is one. If there is none, any worker will say what it lacks.
    """
    if not any(provider and worker.can_use(provider) for worker in live_workers(runs)):
        provider = None
    key = _KEY_PREFIX + new_run_id()
    with runs.scratch_work_folder(key):
        # The record comes first, so that the inputs are found and removed if this process dies.
        call = WorkerCall(id=key, procedure=procedure, provider=provider).write(runs.record_store)
        try:
            for name, data in inputs.items():
                runs.attach(key, name, data)
            call.write(runs.record_store, has_inputs=True)
            _wait_until_taken(runs, key)
            failure = _follow(runs, key, on_output).failure
        finally:
            with suppress(StorageError, NotFoundError):  # It is then discarded as an abandoned call.
                _discard(runs, WorkerCall.read(runs.record_store, key))
    if failure:
        raise _ERRORS.get(failure.kind, ResolveError)(failure.cause, failure.remedy)


def waiting_calls(runs: Runs) -> list[WorkerCall]:
    """Returns the calls that wait for a worker, oldest first."""
    return [call for call in reversed(WorkerCall.every(runs.record_store)) if call.has_inputs and not call.worker_key]


def carry_out_call(runs: Runs, call: WorkerCall, procedure: Procedure, is_leaving: Callable[[], bool]) -> None:
    """Takes a waiting call and carries it out. Raises `ConflictError` if another worker was first.

    The procedure is cancelled once its caller has gone, or the worker `is_leaving`. A bug in it is raised here.
    """
    key = _KEY_PREFIX + new_run_id()
    with runs.scratch_work_folder(key):
        taken = TakenCall(runs, key, call.write(runs.record_store, worker_key=key))
        error: ResolveError | None = ResolveError("The worker failed", "See its log for the cause.")
        try:
            asyncio.run(_run_while_wanted(taken, procedure, is_leaving))
            error = None
        except asyncio.CancelledError:
            error = ResolveError("The worker was stopped", "Try again.")
        except ResolveError as raised:
            error = raised
        finally:
            remove_folder(runs.home.work(key))
            with suppress(ConflictError):
                taken.record.write(runs.record_store, has_ended=True, failure=error and _as_failure(runs, error))


def discard_abandoned_calls(runs: Runs) -> None:
    """Removes each call whose caller has died, with every copy of its inputs."""
    for call in WorkerCall.every(runs.record_store):
        if not runs.locks.is_live(call.id):
            _remove_folders(runs, call.id)
            _discard(runs, call)


def _read(runs: Runs, key: str) -> WorkerCall:
    try:
        return WorkerCall.read(runs.record_store, key)
    except NotFoundError:
        raise StorageError("The server lost touch with its database for too long", "Try again.") from None


def _wait_until_taken(runs: Runs, key: str) -> None:
    began = last_seen = time.monotonic()
    while not _read(runs, key).worker_key:
        now = time.monotonic()
        if live_workers(runs):
            last_seen = now
        if now - last_seen > _START_SECONDS:
            raise NoWorkerError("This needs a worker, and none is running", "Start `resolve worker`, then try again.")
        if now - began > _MAX_QUEUED_SECONDS:
            cause = f"No worker was free for {_MAX_QUEUED_SECONDS} seconds"
            raise NoWorkerError(cause, "Try again later, or start another `resolve worker`.")
        time.sleep(_POLL_SECONDS)


def _follow(runs: Runs, key: str, on_output: Callable[[str], None]) -> WorkerCall:
    """Passes on each new report of a call that was taken, and returns the call once it has ended."""
    output, is_worker_alive = None, True
    while True:
        call = _outlasting_restart(lambda: _read(runs, key))
        if call.output and call.output != output:
            on_output(output := call.output)
        if call.has_ended:
            return call
        if not is_worker_alive:  # That was seen before the read, so the worker did not just finish.
            raise WorkerLostError("The worker died before it had an answer", "Try again.")
        time.sleep(_POLL_SECONDS)
        is_worker_alive = _outlasting_restart(partial(runs.locks.is_live, call.worker_key or ""))


def _outlasting_restart(read: Callable[[], _Value]) -> _Value:
    """Retries a read for a while, so that a short restart of the database loses no answer."""
    deadline = time.monotonic() + _RESTART_SECONDS
    while time.monotonic() < deadline:
        with suppress(StoreDownError):
            return read()
        time.sleep(_WATCH_SECONDS)
    return read()


async def _run_while_wanted(taken: TakenCall, procedure: Procedure, is_leaving: Callable[[], bool]) -> None:
    work = asyncio.ensure_future(procedure(taken))
    while not work.done():
        await asyncio.wait([work], timeout=_WATCH_SECONDS)
        if is_leaving() or await asyncio.to_thread(_has_caller_gone, taken):
            work.cancel()
            break
    await work


def _has_caller_gone(taken: TakenCall) -> bool:
    with suppress(StorageError):
        return not taken.runs.locks.is_live(taken.record.id)
    return False


def _as_failure(runs: Runs, error: ResolveError) -> CallFailure:
    kind = next(name for name, kind in _ERRORS.items() if isinstance(error, kind))
    cause, remedy = (runs.masker().text(fix_surrogates(text)) for text in (error.cause, error.remedy))
    return CallFailure(kind=kind, cause=cause, remedy=remedy)


def _discard(runs: Runs, call: WorkerCall) -> None:
    if call.worker_key and not call.has_ended:
        _remove_folders(runs, call.worker_key)
    if runs.checkpoint_sync:
        runs.checkpoint_sync.blobs.drop(call.id)
    runs.record_store.remove(call.kind, call.id)


def _remove_folders(runs: Runs, key: str) -> None:
    """Removes the folders that a dead process left, on whichever machine it ran."""
    if runs.checkpoint_sync:
        runs.record_store.put(ERASED, key, "{}", 0)
    with suppress(BusyError), runs.locks.lock(key, timeout=0):
        remove_folder(runs.home.work(key))
        remove_folder(runs.home.results(key))
