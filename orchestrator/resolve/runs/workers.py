"""Tells which workers are alive, and which models they can use. No record here holds a key or an address."""

import hashlib
import threading
from contextlib import suppress

from resolve.config.load import Configuration
from resolve.core.errors import ResolveError, UsageError
from resolve.core.model_catalog import ModelCatalog, ProviderRow
from resolve.core.options import Options
from resolve.core.text import join_names
from resolve.core.versioned_record import VersionedRecord
from resolve.filesystem import remove_folder
from resolve.runs.store import Runs

_ANNOUNCE_SECONDS = 5


class WorkerRecord(VersionedRecord):
    """What a worker announces. `id` is its name, and `model` is the one that it uses for work that names none."""

    kind = "worker"
    jobs: int
    providers: tuple[ProviderRow, ...] = ()
    model: str | None = None

    def can_use(self, provider: str) -> bool:
        return any(row.name == provider and row.is_usable for row in self.providers)


def live_workers(runs: Runs) -> list[WorkerRecord]:
    """Returns the workers that take work now, the newest first. One that dies drops out when its lock lapses."""
    return [worker for worker in WorkerRecord.every(runs.record_store) if runs.locks.is_live(_lock_key(worker.id))]


def announce_until(runs: Runs, name: str, jobs: int, catalog: ModelCatalog, stopping: threading.Event) -> None:
    """Keeps a worker among the live ones until `stopping` is set, and removes the records of those that died.

    It outlasts a store that is down, and a configuration that is broken for a while.
    """
    while not stopping.is_set():
        with suppress(ResolveError, OSError), runs.locks.lock(_lock_key(name)) as is_ours:
            while is_ours() and not stopping.is_set():
                with suppress(ResolveError, OSError):
                    listed = catalog.providers()
                    _store(runs, WorkerRecord(id=name, jobs=jobs, providers=listed.providers, model=listed.model))
                    _forget_dead_workers(runs)
                stopping.wait(_ANNOUNCE_SECONDS)
        stopping.wait(1)
    with suppress(ResolveError, OSError):
        _forget(runs, name)


def require_worker_for_models(runs: Runs, configuration: Configuration, options: Options) -> None:
    """Refuses a model that none of the live workers can use. With no live worker, nothing is known or refused."""
    workers = live_workers(runs)
    if not workers:
        return
    usable = {row.name for worker in workers for row in worker.providers if row.is_usable}
    # A worker that has the repository reads the providers of its trusted `resolve.toml` there.
    usable.update(configuration.settings.providers.keys() - configuration.user_config.providers.keys())
    for model in filter(None, [*map(options.model_of, options.roles), options.fallback_model]):
        if model.partition("/")[0] not in usable:
            set_up = sorted({row.name for worker in workers for row in worker.providers if row.is_set_up})
            choice = f"Write PROVIDER/NAME with {join_names(set_up)}, or give" if set_up else "Give"
            raise UsageError(
                f"No worker can use the model {model[:100]!r}", f"{choice} the workers its provider's key."
            )


def _store(runs: Runs, worker: WorkerRecord) -> None:
    body, stored = worker.model_dump_json(), runs.record_store.get(worker.kind, worker.id)
    if not stored or stored.body != body:
        runs.record_store.put(worker.kind, worker.id, body, stored.version if stored else 0)


def _forget_dead_workers(runs: Runs) -> None:
    for row in runs.record_store.all(WorkerRecord.kind):
        if not runs.locks.is_live(_lock_key(row.key)):
            _forget(runs, row.key)


def _forget(runs: Runs, name: str) -> None:
    remove_folder(runs.home.results(_lock_key(name)))
    runs.record_store.remove(WorkerRecord.kind, name)


def _lock_key(name: str) -> str:
    return f"worker-{hashlib.sha256(name.encode()).hexdigest()[:16]}"
