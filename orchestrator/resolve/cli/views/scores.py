"""Shows an evaluation's scores as tables."""

from collections.abc import Iterator, Sequence

from resolve.cli.io import show
from resolve.core.text import join_names, one_line, pluralize
from resolve.evaluation.scores import Score, Scores
from resolve.evaluation.trial import EvalTrial
from resolve.reports.figures import duration

_MAX_TRIALS = 60


def trial_status(trial: EvalTrial) -> str:
    """Returns a trial's status, with a wrong verdict in capitals."""
    if trial.is_false_pass:
        return "FALSE PASS"
    return "solved, FALSE REFUSAL" if trial.is_false_refusal else trial.status


def show_scores(scores: Scores) -> None:
    sections = (
        _trials_table(scores.trials),
        _totals_table(scores.configurations),
        _comparison_lines(scores),
        _output_paths(scores),
    )
    paragraphs = ["\n".join(lines) for lines in sections]
    show("\n\n".join(filter(None, paragraphs)))


def _trials_table(trials: Sequence[EvalTrial]) -> Iterator[str]:
    """Yields a row for each trial; if there are many, only for those whose verdict was wrong."""
    if len(trials) > _MAX_TRIALS:
        trials = [trial for trial in trials if trial.is_false_pass or trial.is_false_refusal]
    if trials:
        heading = ("task", "configuration", "result", "verdict", "run", "")
        yield from _align_columns([heading, *map(_trial_row, sorted(trials, key=lambda trial: trial.task))])


def _trial_row(trial: EvalTrial) -> tuple[str, ...]:
    return (
        one_line(trial.task),
        trial.configuration,
        trial_status(trial),
        trial.verdict or "-",
        trial.run_id or "-",
        one_line(trial.reason, 80),
    )


def _totals_table(scores: Sequence[Score]) -> Iterator[str]:
    columns = [_totals_column(score) for score in scores]
    return _align_columns([(label, *(column[label] for column in columns)) for label in columns[0]])


def _totals_column(score: Score) -> dict[str, str]:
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


def _comparison_lines(scores: Scores) -> Iterator[str]:
    if scores.comparison:
        yield f"Of {pluralize(scores.comparison.graded_in_both, 'task')} graded under both:"
        for name, tasks in scores.comparison.solved_only_by.items():
            line = f"  only {name} solved {len(tasks)}"
            yield f"{line}: {join_names(tasks)}" if tasks else line


def _output_paths(scores: Scores) -> Iterator[str]:
    yield f"Results: {scores.out}"
    yield from (f"Predictions: {score.predictions}" for score in scores.configurations)


def _align_columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
