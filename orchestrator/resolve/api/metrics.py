"""Collects the Prometheus metrics. They are read from the store, so any server gives those of all workers."""

from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from resolve.chat.records import Chat
from resolve.runs.store import Runs

_HELP_TEXTS = {
    "runs": "Stored runs.",
    "model_calls": "Model calls of stored runs.",
    "input_tokens": "Input tokens of stored runs.",
    "output_tokens": "Output tokens of stored runs.",
    "cost_usd": "What stored runs cost, where that is known.",
    "seconds": "Time from the start of stored runs to their last event.",
}


class RunMetrics(Collector):
    """The metrics of runs, chats and the queue. All are gauges, because removing a run lowers them."""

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
        due = self._runs.store.due()
        busy = {run.run_id: run.worker for run in due if run.worker and self._runs.locks.is_live(run.run_id)}
        yield GaugeMetricFamily("resolve_queue_length", "Runs that wait for a worker.", len(due) - len(busy))
        yield GaugeMetricFamily("resolve_busy_workers", "Workers that hold a run.", len(set(busy.values())))
