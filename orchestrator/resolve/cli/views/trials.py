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
from resolve.cli.views.scores import standing
from resolve.core import events
from resolve.core.escaping import for_log
from resolve.core.text import one_line, pluralize
from resolve.evaluation.trial import EvalTrial
from resolve.reports.describe import lines_for
from resolve.reports.figures import duration


class PlainTrials:
    """A line when a run starts, and one when its task is settled."""

    def __init__(self, done: int, total: int) -> None:
        self._done, self._total = done, total

    def on_task(self, task: str) -> None:
        pass

    def on_event(self, task: str, event: events.Event) -> None:
        if isinstance(event, events.RunStarted):
            self.on_progress(f"{one_line(task)}: started run {event.run_id}")

    def on_trial(self, trial: EvalTrial) -> None:
        self._done += 1
        spent = f", {pluralize(trial.usage.model_calls, 'model call')}, {duration(trial.seconds)}" * bool(trial.run_id)
        line = f"[{self._done}/{self._total}] {trial.task} ({trial.configuration}): {standing(trial)}{spent}"
        self.on_progress(one_line(f"{line}. {trial.reason}", 500))

    def on_progress(self, text: str) -> None:
        with suppress(OSError):  # a closed stderr does not stop the evaluation
            say(text)


class LiveTrials(PlainTrials):
    """A bar, under the latest step of each task that is under way."""

    def __init__(self, done: int, total: int) -> None:
        super().__init__(done, total)
        self._doing: dict[str, str] = {}
        self._bar = Progress(SpinnerColumn(), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
        self._row = self._bar.add_task("", total=total, completed=done)
        self.live = Live(console=Console(stderr=True, highlight=False), get_renderable=self._drawn, transient=True)

    def on_task(self, task: str) -> None:
        self._doing[task] = "trying the hidden tests on the base"

    def on_event(self, task: str, event: events.Event) -> None:
        for line in lines_for(event):
            self._doing[task] = f"{line.who}: {line.text}"
        if isinstance(event, events.RunFinished):
            self._doing[task] = "running the hidden tests"

    def on_trial(self, trial: EvalTrial) -> None:
        self._doing.pop(trial.task, None)
        self._bar.advance(self._row)
        super().on_trial(trial)

    def on_progress(self, text: str) -> None:
        with suppress(OSError):
            self.live.console.print(Text(for_log(text)), soft_wrap=True)

    def _drawn(self) -> Group:
        lines = (one_line(f"{task}  {doing}", 200) for task, doing in self._doing.copy().items())
        return Group(*(Text(for_log(line), "dim", no_wrap=True, overflow="ellipsis") for line in lines), self._bar)


@contextmanager
def watching_trials(done: int, total: int) -> Iterator[PlainTrials]:
    is_live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    view = LiveTrials(done, total) if is_live else PlainTrials(done, total)
    if done:
        view.on_progress(f"{done} of {pluralize(total, 'run')} done already.")
    with view.live if isinstance(view, LiveTrials) else nullcontext():
        yield view
