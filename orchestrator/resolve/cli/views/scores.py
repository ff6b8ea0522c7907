"""An evaluation's scores, for a person."""

from collections.abc import Iterator, Sequence

from resolve.cli.io import show
from resolve.core.text import join_names, one_line, pluralize
from resolve.evaluation.scores import Score, Scores
from resolve.evaluation.trial import EvalTrial
from resolve.reports.figures import duration

_MAX_TRIALS = 60


def standing(trial: EvalTrial) -> str:
    if trial.is_false_pass:
        return "FALSE PASS"
    return "solved, FALSE REFUSAL" if trial.is_false_refusal else trial.status


def show_scores(scores: Scores) -> None:
    parts = (_trials(scores.trials), _totals(scores.configurations), _comparison(scores), _places(scores))
    show("\n\n".join(text for part in parts if (text := "\n".join(part))))


def _trials(trials: Sequence[EvalTrial]) -> Iterator[str]:
    """Of a long list, only those where the verdict was wrong."""
    if len(trials) > _MAX_TRIALS:
        trials = [trial for trial in trials if trial.is_false_pass or trial.is_false_refusal]
    if trials:
        heading = ("task", "configuration", "result", "verdict", "run", "")
        yield from _aligned([heading, *map(_trial_row, sorted(trials, key=lambda trial: trial.task))])


def _trial_row(trial: EvalTrial) -> tuple[str, ...]:
    run = (trial.verdict or "-", trial.run_id or "-")
    return one_line(trial.task), trial.configuration, standing(trial), *run, one_line(trial.reason, 80)


def _totals(scores: Sequence[Score]) -> Iterator[str]:
    columns = [_figures(score) for score in scores]
    return _aligned([(label, *(column[label] for column in columns)) for label in columns[0]])


def _figures(score: Score) -> dict[str, str]:
    usage, calls = score.usage, score.median_model_calls
    share = f" ({score.solved / score.graded:.0%})" if score.graded else ""
    return {
        "": score.configuration,
        "solved": f"{score.solved} of {score.graded}{share}",
        "proven red to green": str(score.proven),
        "false passes": str(score.false_passes),
        "false refusals": str(score.false_refusals),
        "skipped": str(score.skipped),
        "errors": str(score.errors),
        "not yet run": str(score.pending),
        "median model calls": "-" if calls is None else f"{calls:g}",
        "tokens in (cached)": f"{usage.input_tokens:,} ({usage.cached_tokens:,})",
        "tokens out": f"{usage.output_tokens:,}",
        "cost": "unknown" if usage.cost_usd is None else f"${usage.cost_usd:,.4f}",
        "median time": "-" if score.median_seconds is None else duration(score.median_seconds),
        "total time": duration(score.seconds),
    }


def _comparison(scores: Scores) -> Iterator[str]:
    if scores.comparison:
        yield f"Of {pluralize(scores.comparison.graded_in_both, 'task')} graded under both:"
        for name, tasks in scores.comparison.solved_only_by.items():
            yield f"  only {name} solved {len(tasks)}" + f": {join_names(tasks)}" * bool(tasks)


def _places(scores: Scores) -> Iterator[str]:
    yield f"Results: {scores.out}"
    yield from (f"Predictions: {score.predictions}" for score in scores.configurations)


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
