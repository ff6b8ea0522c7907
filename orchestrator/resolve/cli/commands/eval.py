"""`resolve eval`: scores runs on a file of tasks against hidden tests."""

import asyncio
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from resolve.app import App
from resolve.cli.arguments import parse_positive, set_handler
from resolve.cli.inputs import option_flags
from resolve.cli.io import print_json, say
from resolve.cli.run_flags import add_option_flag, add_work_flags
from resolve.cli.signals import Interruption
from resolve.cli.views.evaluation import open_trials_view, show_scores
from resolve.config.load import load_config
from resolve.config.paths import existing_folder
from resolve.core.errors import ResolveError, UsageError
from resolve.core.text import pluralize
from resolve.evaluation.results_folder import ResultsFolder
from resolve.evaluation.runner import EvaluationRunner
from resolve.evaluation.scores import Scores
from resolve.evaluation.settings import digest_other_settings, options_to_try, refuse_leaks
from resolve.evaluation.sources import TaskSources
from resolve.evaluation.tasks import read_tasks


def define(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s TASKS [OPTIONS]"
    add = parser.add_argument
    add("tasks", metavar="TASKS", help="a JSONL or JSON file of tasks, or of SWE-bench records")
    add("--jobs", type=parse_positive, default=2, metavar="N", help="work on N tasks at a time (default: 2)")
    add("--out", metavar="DIR", help="write the results to this folder, and resume from it (default: ./NAME-results)")
    add("--repos", metavar="DIR", help="the folder that holds the cloned repositories of SWE-bench records")
    add("--json", action="store_true", help="print the scores as JSON")
    options = parser.add_argument_group("options for each run")
    roles = options.add_mutually_exclusive_group()
    roles.add_argument("--compare", action="store_true", help="run each task twice: with and without --multi-agent")
    add_option_flag(roles, "--multi-agent")
    add_option_flag(roles, "--no-multi-agent")
    add_option_flag(options, "--model")
    add_option_flag(options, "--image", help="the image for tasks that do not name one")
    add_work_flags(options)
    add_option_flag(
        options, "--check-timeout", help="the time limit of each check, and of the hidden tests (default: 900)"
    )
    set_handler(parser, evaluate)


def evaluate(arguments: Namespace) -> int:
    task_file = Path(arguments.tasks).expanduser()
    tasks = read_tasks(task_file, existing_folder(arguments.repos, "--repos") if arguments.repos else None)
    out = Path(arguments.out or f"{task_file.stem}-results").expanduser().resolve()
    refuse_leaks(tasks, task_file, out)

    app, config = App(), load_config()
    configurations = options_to_try(app, config, option_flags(arguments), compare=arguments.compare)
    sources = TaskSources(
        sandboxes=app.docker_sandboxes(),
        images=app.task_images(),
        repositories=app.task_repositories(),
        default_image=configurations[0].image,
        home=app.home.root,
    )
    other_settings = digest_other_settings(config, app.find_skills([]).skills.values())
    results = ResultsFolder(out, tasks, configurations, sources.read_inputs, other_settings)

    interruption = Interruption()
    with results.locked():
        total = len(tasks) * len(configurations)
        done = total - sum(len(results.missing(task)) for task in tasks)
        with open_trials_view(done, total) as view, suppress(asyncio.CancelledError):
            runner = EvaluationRunner(runs=app.runs, config=config, results=results, sources=sources, observer=view)
            interruption.run(runner.execute(arguments.jobs))
        scores = results.publish()
    if arguments.json:
        print_json(scores.model_dump(mode="json"))
    else:
        show_scores(scores)
    exit_code = _report_outcome(scores)
    return interruption.exit_code or exit_code


def _report_outcome(scores: Scores) -> int:
    """Says if the evaluation is incomplete, and returns its exit code. Unsolved tasks are a finding, not a failure."""
    if remaining := sum(score.errors + score.pending for score in scores.configurations):
        say(f"resolve: {pluralize(remaining, 'run')} still to do. Run the same command again to continue.")
        return ResolveError.exit_code
    if not any(score.graded for score in scores.configurations):
        say("resolve: Every task was skipped.")
        return UsageError.exit_code
    return 0
