"""Queues the ids of runs and calls with DBOS, which hands them out in order, each to one worker, a few at a time."""

import logging
import threading
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from dbos import DBOS, SetWorkflowID
from dbos import error as dbos_errors
from sqlalchemy.exc import SQLAlchemyError

from resolve.core.errors import StorageError
from resolve.core.storage import QueuedRun

# A run that lost its worker goes to a queue of its own, so that it need not wait for another run to end.
_NEW, _TAKEN_OVER = "runs", "takeovers"
_LOST_WORKERS_COVERED = 2
# So do calls, because a person waits for each.
_CALLS = "calls"
_CALLS_PER_JOB = 2
_POLL_SECONDS = 0.25
_CHECK_SECONDS = 3
_SHUTDOWN_SECONDS = 5
_DATABASE_ERRORS = (SQLAlchemyError, dbos_errors.DBOSException)


class _Item(NamedTuple):
    key: str
    first_queue: str
    repeat_queue: str


class DbosQueue:
    """The queue of runs and calls. A process may have only one. `url` is in SQLAlchemy's form."""

    def __init__(self, url: str, worker: str, jobs: int) -> None:
        self._url, self._worker, self._jobs = url, worker, jobs
        self._checked: dict[str, float] = {}
        self._suspects: set[str] = set()
        self._executing = 0
        self._execution_ended = threading.Condition()

    def start(self, execute: Callable[[str], None]) -> None:
        """Starts taking runs from the queue. `execute` is called for each, in a thread of its own."""

        def workflow(run_id: str) -> None:
            self._count_execution(+1)
            try:
                execute(run_id)
            finally:
                self._count_execution(-1)

        self._workflow = DBOS.workflow(name="carry_out", max_recovery_attempts=None)(workflow)
        logging.getLogger("dbos").propagate = False
        # With a fixed version, an upgraded worker takes what an older one queued.
        DBOS(
            config={
                "name": "resolve",
                "system_database_url": self._url,
                "executor_id": self._worker,
                "application_version": "1",
                "log_level": "ERROR",
                "enable_otlp": False,
                "use_listen_notify": False,
                "sys_db_pool_size": 4,
                "sys_db_idle_transaction_timeout_sec": 5,
            }
        )
        try:
            DBOS.launch()
            for name, per_job in {_NEW: 1, _TAKEN_OVER: _LOST_WORKERS_COVERED, _CALLS: _CALLS_PER_JOB}.items():
                DBOS.register_queue(name, worker_concurrency=per_job * self._jobs, polling_interval_sec=_POLL_SECONDS)
        except _DATABASE_ERRORS as error:
            raise _storage_error(error) from error

    def offer(self, ownerless: Sequence[QueuedRun], calls: Sequence[str]) -> None:
        """Makes sure that a worker will take each run and call. The caller repeats this until each has an owner.

        The free DBOS does not notice a dead worker. So a run that has left the queue, and has no owner at two checks in
        a row, is queued again. A needless repeat is harmless, since only one process can own a run.
        """
        now = time.monotonic()
        wanted = {call: _Item(call, _CALLS, _CALLS) for call in calls}
        for run in ownerless:
            wanted[f"{run.run_id}.{run.seq}"] = _Item(run.run_id, _TAKEN_OVER if run.worker else _NEW, _TAKEN_OVER)
        self._checked = {name: when for name, when in self._checked.items() if name in wanted}
        self._suspects &= wanted.keys()
        names = [name for name in wanted if now - self._checked.get(name, -_CHECK_SECONDS) >= _CHECK_SECONDS]
        try:
            found = DBOS.list_workflows(workflow_ids=names, load_input=False, load_output=False) if names else []
            statuses = {workflow.workflow_id: workflow.status for workflow in found}
            for name in names:
                self._follow_up(name, wanted[name], statuses.get(name))
                self._checked[name] = now
        except _DATABASE_ERRORS as error:
            raise _storage_error(error) from error

    def tidy(self, due: Collection[str]) -> None:
        """Deletes the queue's records that are a day old, except those of the `due` runs."""
        with suppress(*_DATABASE_ERRORS):
            old = DBOS.list_workflows(end_time=(datetime.now(UTC) - timedelta(days=1)).isoformat(), load_input=False)
            ids = (workflow.workflow_id for workflow in old)
            DBOS.delete_workflows([name for name in ids if name.partition(".")[0] not in due])

    def stop(self) -> bool:
        """Stops taking runs, and returns when all calls of `execute` have returned.

        DBOS retries a lost connection for ever, so its own shutdown gets only a moment more, and the result tells
        whether that was enough. If it cannot record that a call has ended, another worker's `offer` puts that right.
        """
        shutdown = threading.Thread(
            target=DBOS.destroy, kwargs={"workflow_completion_timeout_sec": 1 << 30}, daemon=True
        )
        shutdown.start()
        with self._execution_ended:
            self._execution_ended.wait_for(lambda: not self._executing)
        shutdown.join(_SHUTDOWN_SECONDS)
        return not shutdown.is_alive()

    def _count_execution(self, change: int) -> None:
        with self._execution_ended:
            self._executing += change
            self._execution_ended.notify_all()

    def _follow_up(self, name: str, item: _Item, status: str | None) -> None:
        if status == "ENQUEUED":
            self._suspects.discard(name)
        elif status and name not in self._suspects:
            self._suspects.add(name)
        elif status == "PENDING":
            self._suspects.remove(name)
            DBOS.resume_workflow(name, queue_name=item.repeat_queue)
        else:
            if status:
                self._suspects.remove(name)
                DBOS.delete_workflows([name])
            queue = item.repeat_queue if status else item.first_queue
            with SetWorkflowID(name):
                DBOS.enqueue_workflow(queue, self._workflow, item.key)
            DBOS.wake_queue(queue)


def _storage_error(error: Exception) -> StorageError:
    message = str(getattr(error, "orig", None) or error).partition("\n")[0]
    return StorageError(f"The queue cannot use its database: {message}", "Check the server and RESOLVE_DATABASE_URL.")
