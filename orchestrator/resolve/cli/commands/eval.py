"""`resolve eval`."""

import asyncio
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from resolve.bootstrap.evaluating import open_ledger, refuse_leaks, settle_configurations, wire_evaluation
from resolve.cli.inputs import folder_of, option_flags
from resolve.cli.io import print_json, say
from resolve.cli.signals import Interruption
from resolve.cli.views.scores import show_scores
from resolve.cli.views.trials import watching_trials
from resolve.core.errors import ResolveError, UsageError
from resolve.core.text import pluralize
from resolve.evaluation.results_folder import ResultsFolder
from resolve.evaluation.scores import Scores
from resolve.evaluation.task_file import read_tasks


def evaluate(arguments: Namespace) -> int:
    results_folder, interruption = _ledger(arguments), Interruption()
    with results_folder.opened():
        total = len(results_folder.tasks) * len(results_folder.configurations)
        done = total - sum(len(results_folder.missing(task)) for task in results_folder.tasks)
        with watching_trials(done, total) as view, suppress(asyncio.CancelledError):
            evaluation = wire_evaluation(results_folder, view, view.on_progress)
            asyncio.run(interruption.around(evaluation.execute(arguments.jobs)))
        scores = results_folder.publish()
    if arguments.json:
        print_json(scores.model_dump(mode="json"))
    else:
        show_scores(scores)
    code = _ending(scores)
    return interruption.exit_code or code


def _ledger(arguments: Namespace) -> ResultsFolder:
    task_file = Path(arguments.tasks).expanduser()
    tasks = read_tasks(task_file, folder_of(arguments.repos, "--repos") if arguments.repos else None)
    out = Path(arguments.out or f"{task_file.stem}-results").expanduser().resolve()
    refuse_leaks(tasks, task_file, out)
    return open_ledger(out, tasks, settle_configurations(option_flags(arguments), arguments.compare))


def _ending(scores: Scores) -> int:
    """Unsolved tasks are a finding, not a failure."""
    if left := sum(score.errors + score.pending for score in scores.configurations):
        say(f"resolve: {pluralize(left, 'run')} still to do. The same command carries on from here.")
        return ResolveError.exit_code
    if not any(score.graded for score in scores.configurations):
        say("resolve: Every task was skipped.")
        return UsageError.exit_code
    return 0
