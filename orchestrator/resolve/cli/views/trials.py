"""Shows an evaluation as it goes, on stderr."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from rich.console import Console, Group
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn
from rich.text import Text

from resolve.cli.io import say
from resolve.cli.views.scores import trial_status
from resolve.core import events
from resolve.core.escaping import for_log
from resolve.core.text import one_line, pluralize
from resolve.evaluation.trial import EvalTrial
from resolve.reports.describe import lines_for
from resolve.reports.figures import duration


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
            line += f", {pluralize(trial.usage.model_calls, 'model call')}, {duration(trial.seconds)}"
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
        for line in lines_for(event):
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
def watching_trials(done: int, total: int) -> Iterator[PlainTrials]:
    """Opens the view that suits stderr, for an evaluation with `done` of its `total` runs behind it."""
    is_live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    view = LiveTrials(done, total) if is_live else PlainTrials(done, total)
    if done:
        view.on_progress(f"{done} of {pluralize(total, 'run')} done already.")
    with view.live if isinstance(view, LiveTrials) else nullcontext():
        yield view
