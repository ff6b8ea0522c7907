"""Adds trials up into scores."""

from collections.abc import Sequence
from statistics import median

from resolve.core.record import Record
from resolve.core.result import Spend
from resolve.evaluation.trial import EvalTrial


class Score(Record):
    """The score of one configuration. From `solved` on, the figures are of the `graded` tasks alone."""

    configuration: str
    predictions: str
    tasks: int
    skipped: int
    errors: int
    pending: int
    graded: int
    solved: int
    proven: int
    false_passes: int
    false_refusals: int
    median_model_calls: float | None
    usage: Spend
    seconds: float
    median_seconds: float | None


class Comparison(Record):
    """Counts the tasks that were graded under both configurations, and names those that only one solved."""

    graded_in_both: int
    solved_only_by: dict[str, list[str]]


class Scores(Record):
    """The outcome of a whole evaluation, as `scores.json` and `--json` have it."""

    out: str
    configurations: list[Score]
    comparison: Comparison | None
    trials: list[EvalTrial]


def compute_score(configuration: str, trials: Sequence[EvalTrial], tasks: int, predictions: str) -> Score:
    graded = [trial for trial in trials if trial.is_graded]
    solved = [trial for trial in graded if trial.status == "solved"]
    skipped, errors = (sum(trial.status == status for trial in trials) for status in ("skipped", "error"))
    return Score(
        configuration=configuration,
        predictions=predictions,
        tasks=tasks,
        skipped=skipped,
        errors=errors,
        pending=tasks - len(graded) - skipped - errors,
        graded=len(graded),
        solved=len(solved),
        proven=sum(trial.proof == "red_to_green" for trial in solved),
        false_passes=sum(trial.is_false_pass for trial in graded),
        false_refusals=sum(trial.is_false_refusal for trial in graded),
        median_model_calls=median(trial.usage.model_calls for trial in graded) if graded else None,
        usage=_total_usage([trial.usage for trial in graded]),
        seconds=round(sum(trial.seconds for trial in graded), 2),
        median_seconds=round(median(trial.seconds for trial in graded), 2) if graded else None,
    )


def compare_configurations(trials: Sequence[EvalTrial], configurations: Sequence[str]) -> Comparison:
    graded = [
        {trial.task for trial in trials if trial.is_graded and trial.configuration == name} for name in configurations
    ]
    solved = [trial for trial in trials if trial.status == "solved"]
    in_both = set.intersection(*graded)

    def solved_only_by(name: str) -> list[str]:
        by_another = {trial.task for trial in solved if trial.configuration != name}
        return [trial.task for trial in solved if trial.task in in_both and trial.task not in by_another]

    return Comparison(
        graded_in_both=len(in_both), solved_only_by={name: solved_only_by(name) for name in configurations}
    )


def _total_usage(spends: Sequence[Spend]) -> Spend:
    """Adds up what runs used. The cost is known only if that of every run is."""
    costs = [spend.cost_usd for spend in spends if spend.cost_usd is not None]
    counts = {name: sum(getattr(spend, name) for spend in spends) for name in Spend.model_fields if name != "cost_usd"}
    return Spend(**counts, cost_usd=sum(costs) if costs and len(costs) == len(spends) else None)
