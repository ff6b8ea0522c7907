"""Tries the fast path for the command line and the Python API, before anything heavy is imported."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from resolve.bootstrap.observing import observers
from resolve.bootstrap.storage import open_runs
from resolve.config.load import UserConfig, given_options, load_config, trust_warning
from resolve.core import events
from resolve.core.ports import Progress
from resolve.core.run import Run
from resolve.core.text import fix_surrogates
from resolve.fastpath.computing import Computed, compute
from resolve.runs.fast_path import end_with, is_open_to_shortcuts
from resolve.runs.store import new_run_id


@dataclass(frozen=True)
class Shortcut:
    config: UserConfig
    start: events.RunStarted
    computed: Computed

    def take(self, warn: Progress) -> Run:
        """Stores the run, and gives it finished."""
        if warning := trust_warning(Path(self.start.repo)):
            warn(warning)
        runs = open_runs()
        with runs.writing(new_run_id(), self.start) as (journal, _):
            journal.observers = observers(self.config)
            ending = end_with(runs, journal, self.computed)
        ending.notify_observers(warn)
        if journal.failure:
            raise journal.failure
        return journal.run


def shortcut(task: str, repo: Path, flags: Mapping[str, Any], source: str) -> Shortcut | None:
    """Reads no configuration unless the task can be computed."""
    if not (computed := compute(task)):
        return None
    config, options = load_config(repo), given_options(repo, flags, source)
    start = events.RunStarted(task=task, repo=fix_surrogates(str(repo)), options=options)
    return Shortcut(config, start, computed) if is_open_to_shortcuts(start) else None
