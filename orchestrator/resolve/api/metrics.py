"""Prometheus metrics. They are read from the store, so any server gives those of all workers."""

from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from resolve.chat.records import Chat
from resolve.runs.store import Runs

_SUMS = {
    "runs": "Stored runs.",
    "model_calls": "Model calls of stored runs.",
    "input_tokens": "Input tokens of stored runs.",
    "output_tokens": "Output tokens of stored runs.",
    "cost_usd": "What stored runs cost, where that is known.",
    "seconds": "Time from the start of stored runs to their last event.",
}


class RunMetrics(Collector):
    """All are gauges: removing a run lowers them."""

    def __init__(self, runs: Runs) -> None:
        self._runs = runs

    def collect(self) -> Iterator[Metric]:
        totals = self._runs.store.totals()
        for name, meaning in _SUMS.items():
            family = GaugeMetricFamily(f"resolve_{name}", meaning, labels=["status", "verdict"])
            for total in totals:
                family.add_metric([total.status or "", total.verdict or ""], getattr(total, name))
            yield family
        asked = [turn.usage for chat in Chat.every(self._runs.record_store) for turn in chat.turns]
        for name in ("model_calls", "input_tokens", "output_tokens", "cost_usd"):
            meaning, value = _SUMS[name].replace("runs", "chats"), sum(getattr(each, name) or 0 for each in asked)
            yield GaugeMetricFamily(f"resolve_chat_{name}", meaning, value)
        due = self._runs.store.due()
        busy = {each.run_id: each.worker for each in due if each.worker and self._runs.locks.is_live(each.run_id)}
        yield GaugeMetricFamily("resolve_queue_length", "Runs that wait for a worker.", len(due) - len(busy))
        yield GaugeMetricFamily("resolve_busy_workers", "Workers that hold a run.", len(set(busy.values())))
