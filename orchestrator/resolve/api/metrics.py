"""Collects the Prometheus metrics. They are read from the store, so any server gives those of all workers."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from resolve.chat.records import Chat
from resolve.core import events
from resolve.core.errors import DamagedRunError, NotFoundError
from resolve.core.storage import QueuedRun
from resolve.runs.store import Runs
from resolve.runs.workers import live_workers

_HELP_TEXTS = {
    "runs": "Stored runs.",
    "model_calls": "Model calls of stored runs.",
    "input_tokens": "Input tokens of stored runs.",
    "output_tokens": "Output tokens of stored runs.",
    "cost_usd": "What stored runs cost, where that is known.",
    "seconds": "Time from the start of stored runs to their last event.",
}
_SPENDING_HELP_TEXTS = {
    "model_calls": "Model calls of all runs and chats, also of erased ones.",
    "input_tokens": "Input tokens of all runs and chats, also of erased ones.",
    "output_tokens": "Output tokens of all runs and chats, also of erased ones.",
    "cost_usd": "What all runs and chats cost, also erased ones, where that is known.",
}
MAX_MODEL_LABELS = 50


class RunMetrics(Collector):
    """The metrics of runs, chats, the queue and spending. Only the last are counters: erasure lowers the others."""

    def __init__(self, runs: Runs) -> None:
        self._runs = runs

    def collect(self) -> Iterator[Metric]:
        totals = self._runs.store.totals()
        for name, meaning in _HELP_TEXTS.items():
            family = GaugeMetricFamily(f"resolve_{name}", meaning, labels=["status", "verdict"])
            for total in totals:
                family.add_metric([total.status or "", total.verdict or ""], getattr(total, name))
            yield family
        chat_usages = [turn.usage for chat in Chat.every(self._runs.record_store) for turn in chat.turns]
        for name in ("model_calls", "input_tokens", "output_tokens", "cost_usd"):
            meaning = _HELP_TEXTS[name].replace("runs", "chats")
            value = sum(getattr(usage, name) or 0 for usage in chat_usages)
            yield GaugeMetricFamily(f"resolve_chat_{name}", meaning, value)
        yield from self._queue_metrics()
        yield from self._spending_metrics()

    def _queue_metrics(self) -> Iterator[Metric]:
        due, workers = self._runs.store.due(), live_workers(self._runs)
        busy = {run.run_id: run.worker for run in due if run.worker and self._runs.locks.is_live(run.run_id)}
        waits = [self._seconds_waited(run) for run in due if run.run_id not in busy]
        yield GaugeMetricFamily("resolve_queue_length", "Runs that wait for a worker.", len(waits))
        meaning = "The longest time that a run in the queue has waited."
        yield GaugeMetricFamily("resolve_queue_wait_seconds", meaning, max([0, *waits]))
        yield GaugeMetricFamily("resolve_busy_workers", "Workers that hold a run.", len(set(busy.values())))
        yield GaugeMetricFamily("resolve_live_workers", "Workers that take work.", len(workers))
        meaning = "Runs that the live workers can execute at a time."
        yield GaugeMetricFamily("resolve_worker_jobs", meaning, sum(worker.jobs for worker in workers))

    def _seconds_waited(self, run: QueuedRun) -> float:
        """Returns the time since the run was queued or last advanced. A note or a message does not start it again."""
        with suppress(NotFoundError, DamagedRunError):
            for seq in range(run.seq, 0, -1):
                for event in self._runs.store.events(run.run_id, seq - 1, 1):
                    if not isinstance(event, events.Note | events.UserMessage):
                        return (datetime.now(UTC) - event.time).total_seconds()
        return 0

    def _spending_metrics(self) -> Iterator[Metric]:
        """Counts by model. Clients choose the names, so only those that were used first get a label of their own."""
        totals = self._runs.spending.by_model()
        named, others = totals[:MAX_MODEL_LABELS], totals[MAX_MODEL_LABELS:]
        for name, meaning in _SPENDING_HELP_TEXTS.items():
            family = CounterMetricFamily(f"resolve_spend_{name}", meaning, labels=["model"])
            for total in named:
                family.add_metric([total.model], getattr(total, name))
            if others:
                family.add_metric(["other"], sum(getattr(total, name) for total in others))
            yield family
