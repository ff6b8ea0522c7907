"""The queue, on DBOS. It carries run ids: in order, each to one worker, and so many at a time."""

import logging
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dbos import DBOS, SetWorkflowID
from dbos import error as dbos_errors
from sqlalchemy.exc import SQLAlchemyError

from resolve.core.errors import StorageError
from resolve.core.storage import QueuedRun

# A run that lost its worker has places of its own, so that it waits for no other to end.
_NEW, _TAKEN_OVER = "runs", "takeovers"
_LOST_WORKERS_COVERED = 2
_POLL_SECONDS = 0.25
_CHECK_SECONDS = 3
_FAULTS = (SQLAlchemyError, dbos_errors.DBOSException)


class DbosQueue:
    """One in a process. `url` is SQLAlchemy's."""

    def __init__(self, url: str, worker: str, jobs: int) -> None:
        self._url, self._worker, self._jobs = url, worker, jobs
        self._checked: dict[str, float] = {}
        self._suspects: set[str] = set()

    def start(self, execute: Callable[[str], None]) -> None:
        """`execute` is called in a thread of its own."""

        def workflow(run_id: str) -> None:
            execute(run_id)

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
            for name, places in {_NEW: self._jobs, _TAKEN_OVER: _LOST_WORKERS_COVERED * self._jobs}.items():
                DBOS.register_queue(name, worker_concurrency=places, polling_interval_sec=_POLL_SECONDS)
        except _FAULTS as error:
            raise _failure(error) from error

    def offer(self, ownerless: Sequence[QueuedRun]) -> None:
        """Make sure that a worker will come for each. The caller repeats this for as long as one has no owner.

        The free DBOS does not notice a dead worker. A run that has left the queue, and at two checks in a row has no
        owner, is therefore queued anew. A needless repeat is harmless, since only one process can own a run.
        """
        now, wanted = time.monotonic(), {f"{each.run_id}.{each.seq}": each for each in ownerless}
        self._checked = {name: when for name, when in self._checked.items() if name in wanted}
        self._suspects &= wanted.keys()
        names = [name for name in wanted if now - self._checked.get(name, -_CHECK_SECONDS) >= _CHECK_SECONDS]
        try:
            found = DBOS.list_workflows(workflow_ids=names, load_input=False, load_output=False) if names else []
            statuses = {each.workflow_id: each.status for each in found}
            for name in names:
                self._follow_up(name, wanted[name], statuses.get(name))
                self._checked[name] = now
        except _FAULTS as error:
            raise _failure(error) from error

    def tidy(self, due: Collection[str]) -> None:
        """Forget what is a day old, but of those runs."""
        with suppress(*_FAULTS):
            old = DBOS.list_workflows(end_time=(datetime.now(UTC) - timedelta(days=1)).isoformat(), load_input=False)
            DBOS.delete_workflows([each.workflow_id for each in old if each.workflow_id.partition(".")[0] not in due])

    def stop(self) -> None:
        """Take no more, and return when all calls of `execute` have."""
        DBOS.destroy(workflow_completion_timeout_sec=1 << 30)

    def _follow_up(self, name: str, run: QueuedRun, status: str | None) -> None:
        if status == "ENQUEUED":
            self._suspects.discard(name)
        elif status and name not in self._suspects:
            self._suspects.add(name)
        elif status == "PENDING":
            self._suspects.remove(name)
            DBOS.resume_workflow(name, queue_name=_TAKEN_OVER)
        else:
            if status:
                self._suspects.remove(name)
                DBOS.delete_workflows([name])
            with SetWorkflowID(name):
                DBOS.enqueue_workflow(
                    queue := _TAKEN_OVER if run.worker or status else _NEW, self._workflow, run.run_id
                )
            DBOS.wake_queue(queue)


def _failure(error: Exception) -> StorageError:
    said = str(getattr(error, "orig", None) or error).partition("\n")[0]
    return StorageError(f"The queue cannot use its database: {said}", "Check the server and RESOLVE_DATABASE_URL.")
