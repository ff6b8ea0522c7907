"""The labels of the metrics."""

from prometheus_client import generate_latest
from prometheus_client.parser import text_string_to_metric_families

from resolve.api.metrics import MAX_MODEL_LABELS, RunMetrics
from resolve.app import App
from resolve.core.events import Usage


def test_clients_cannot_make_labels_without_end_or_push_an_older_model_out(tmp_path, monkeypatch):
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path))
    monkeypatch.delenv("RESOLVE_DATABASE_URL", raising=False)
    app, older = App(), 'zoo/"old"\n} 1'
    app.runs.spending.add(None, Usage(model=older))
    with app.database.session(atomic=True) as query:
        query("UPDATE spending SET day = '2000-01-01'")
    for number in range(MAX_MODEL_LABELS + 9):
        app.runs.spending.add("client", Usage(model=f"openai/{number}"))

    families = text_string_to_metric_families(generate_latest(RunMetrics(app.runs)).decode())
    [calls] = (family for family in families if family.name == "resolve_spend_model_calls")
    by_model = {sample.labels["model"]: sample.value for sample in calls.samples}
    assert (len(by_model), by_model[older], by_model["other"]) == (MAX_MODEL_LABELS + 1, 1, 10)
