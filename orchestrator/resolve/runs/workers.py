"""Tells which workers are alive, and which models they can use. No record here holds a key or an address."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from resolve.core.errors import StorageError
from resolve.core.model_catalog import ProviderRow
from resolve.core.versioned_record import VersionedRecord
from resolve.filesystem import remove_folder
from resolve.runs.store import Runs


class WorkerRecord(VersionedRecord):
    """What a worker announces. `id` is its name, and `model` is the one that it uses for work that names none."""

    kind = "worker"
    jobs: int
    providers: tuple[ProviderRow, ...] = ()
    model: str | None = None


def live_workers(runs: Runs) -> list[WorkerRecord]:
    """Returns the workers that take work now, the newest first. One that dies drops out when its lock lapses."""
    return [worker for worker in WorkerRecord.every(runs.record_store) if runs.locks.is_live(_lock_key(worker.id))]


@contextmanager
def holding_worker_lock(runs: Runs, name: str) -> Iterator[None]:
    """Holds the lock that shows a worker to be alive, and withdraws its announcement afterwards."""
    try:
        with runs.locks.lock(_lock_key(name)):
            yield
    finally:
        with suppress(StorageError):
            _forget(runs, name)


def announce(runs: Runs, worker: WorkerRecord) -> None:
    """Stores a worker's announcement, unless the store has it already. The caller holds that worker's lock."""
    body, stored = worker.model_dump_json(), runs.record_store.get(worker.kind, worker.id)
    if not stored or stored.body != body:
        runs.record_store.put(worker.kind, worker.id, body, stored.version if stored else 0)


def forget_dead_workers(runs: Runs) -> None:
    for row in runs.record_store.all(WorkerRecord.kind):
        if not runs.locks.is_live(_lock_key(row.key)):
            _forget(runs, row.key)


def _forget(runs: Runs, name: str) -> None:
    remove_folder(runs.home.results(_lock_key(name)))
    runs.record_store.remove(WorkerRecord.kind, name)


def _lock_key(name: str) -> str:
    return f"worker-{hashlib.sha256(name.encode()).hexdigest()[:16]}"
