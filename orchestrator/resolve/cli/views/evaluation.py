"""Shows an evaluation's progress, and its scores as tables."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress

from rich.console import Console, Group
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn
from rich.text import Text

from resolve.cli.io import say, show
from resolve.core import events
from resolve.core.escaping import for_log
from resolve.core.text import join_names, one_line, pluralize
from resolve.evaluation.scores import Score, Scores
from resolve.evaluation.trial import EvalTrial
from resolve.reports.describe import progress_lines
from resolve.reports.formatting import format_duration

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
        "median time": "-" if score.median_seconds is None else format_duration(score.median_seconds),
        "total time": format_duration(score.seconds),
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


class PlainTrials:
    """Prints a line when a run starts, and another when its task has been graded."""

    def __init__(self, done: int, total: int) -> None:
        self._done, self._total = done, total

    def on_task(self, task: str) -> None:
        pass

    def on_event(self, task: str, event: events.Event) -> None:
        if isinstance(event, events.RunStarted):
            self.on_progress(f"{one_line(task)}: started run {event.run_id}")

    def on_trial(self, trial: EvalTrial) -> None:
        self._done += 1
        line = f"[{self._done}/{self._total}] {trial.task} ({trial.configuration}): {trial_status(trial)}"
        if trial.run_id:
            line += f", {pluralize(trial.usage.model_calls, 'model call')}, {format_duration(trial.seconds)}"
        self.on_progress(one_line(f"{line}. {trial.reason}", 500))

    def on_progress(self, text: str) -> None:
        with suppress(OSError):  # a closed stderr does not stop the evaluation
            say(text)


class LiveTrials(PlainTrials):
    """Draws a progress bar, under the latest step of each task that is under way."""

    def __init__(self, done: int, total: int) -> None:
        super().__init__(done, total)
        self._activities: dict[str, str] = {}
        self._bar = Progress(SpinnerColumn(), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
        self._bar_task = self._bar.add_task("", total=total, completed=done)
        self.live = Live(console=Console(stderr=True, highlight=False), get_renderable=self._render, transient=True)

    def on_task(self, task: str) -> None:
        self._activities[task] = "trying the hidden tests on the base"

    def on_event(self, task: str, event: events.Event) -> None:
        for line in progress_lines(event):
            self._activities[task] = f"{line.who}: {line.text}"
        if isinstance(event, events.RunFinished):
            self._activities[task] = "running the hidden tests"

    def on_trial(self, trial: EvalTrial) -> None:
        self._activities.pop(trial.task, None)
        self._bar.advance(self._bar_task)
        super().on_trial(trial)

    def on_progress(self, text: str) -> None:
        with suppress(OSError):
            self.live.console.print(Text(for_log(text)), soft_wrap=True)

    def _render(self) -> Group:
        lines = (one_line(f"{task}  {activity}", 200) for task, activity in self._activities.copy().items())
        return Group(*(Text(for_log(line), "dim", no_wrap=True, overflow="ellipsis") for line in lines), self._bar)


@contextmanager
def open_trials_view(done: int, total: int) -> Iterator[PlainTrials]:
    """Opens the view that suits stderr, for an evaluation with `done` of its `total` runs behind it."""
    is_live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    view = LiveTrials(done, total) if is_live else PlainTrials(done, total)
    if done:
        view.on_progress(f"{done} of {pluralize(total, 'run')} done already.")
    with view.live if isinstance(view, LiveTrials) else nullcontext():
        yield view
