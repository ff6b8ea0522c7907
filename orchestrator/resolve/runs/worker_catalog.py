"""Lists the providers and models that a server's workers can use, since only they may have the keys."""

from dataclasses import dataclass

from resolve.core.concurrency import in_daemon_thread
from resolve.core.model_catalog import ModelCatalog, ProviderList, ProviderModels
from resolve.runs.store import Runs
from resolve.runs.worker_calls import TakenCall, call_worker
from resolve.runs.workers import live_workers

LIST_MODELS = "list_models"


@dataclass(frozen=True)
class WorkerCatalog:
    """What the live workers offer together. The server's `own` catalog counts if it is a worker too, or none is."""

    runs: Runs
    own: ModelCatalog
    has_own_worker: bool

    def providers(self) -> ProviderList:
        own, workers = self.own.providers(), live_workers(self.runs)
        rows = [row for worker in workers for row in worker.providers]
        if self.has_own_worker or not workers:
            rows = [*own.providers, *rows]
        best = {row.name: row for row in rows}
        best |= {row.name: row for row in sorted(rows, key=lambda row: (row.is_set_up, row.has_key))}
        # A run gets the model that the server names, or else its worker's default.
        model = own.model or next((worker.model for worker in workers if worker.model), None)
        return ProviderList(providers=list(best.values()), model=model)

    def offer(self, provider: str) -> ProviderModels:
        """Asks the provider's server for its models, from a process that has its key."""
        is_set_up_here = any(row.name == provider and row.is_set_up for row in self.own.providers().providers)
        if (self.has_own_worker and is_set_up_here) or not live_workers(self.runs):
            return self.own.offer(provider)
        outputs: list[str] = []
        call_worker(self.runs, LIST_MODELS, {"provider": provider.encode()}, outputs.append, provider)
        return ProviderModels.model_validate_json(outputs[-1])


async def list_models(catalog: ModelCatalog, call: TakenCall) -> None:
    """The worker's side of `WorkerCatalog.offer`."""
    provider = call.input("provider").decode()
    call.report(await in_daemon_thread(lambda: catalog.offer(provider)))
