"""`resolve "task"`, `resolve demo` and `resolve verify`."""

import asyncio
import sys
from argparse import Namespace

from resolve.bootstrap.config import settle_options
from resolve.bootstrap.storage import open_runs
from resolve.bootstrap.wiring import base_commit, wire_run
from resolve.cli.inputs import folder_of, holdout_folder, option_flags, task_of
from resolve.cli.outputs import OutputFiles, print_event, print_result
from resolve.cli.signals import Interruption
from resolve.cli.terminal import say
from resolve.cli.views.progress import watching
from resolve.core import events
from resolve.core.errors import StorageError, UsageError
from resolve.core.options import Options
from resolve.core.text import well_formed
from resolve.service.delivery import Delivery
from resolve.service.execution import Execution, Watcher, new_run_id


def run(arguments: Namespace) -> int:
    task, repo = task_of(arguments), folder_of(arguments.repo)
    options = settle_options(repo, option_flags(arguments))
    return _carry_out(wire_run(open_runs(), new_run_id(), repo, options), task, options, arguments)


def demo(arguments: Namespace) -> int:
    from resolve.bootstrap import demo as bundled_demo

    runs, run_id, flags = open_runs(), new_run_id(), option_flags(arguments)
    repo = runs.home.results(run_id) / "demo"
    options = settle_options(repo, {"multi_agent": True, "checks": [bundled_demo.DEMO_CHECK]} | flags)
    replayed = not any(name.endswith("model") for name in flags)
    if arguments.branch:
        raise UsageError("The demo works in a plain folder, which has no branches", "Leave out --branch.")
    execution = wire_run(runs, run_id, repo, options, bundled_demo.replayed_models(options) if replayed else None)
    bundled_demo.copy_demo_repository(repo)
    if replayed:
        say("The model's replies in this demo are replayed from a recording. Sandbox, checks and verdict are real.")
    return _carry_out(execution, bundled_demo.demo_task(), options, arguments)


def verify(arguments: Namespace) -> int:
    repo = folder_of(arguments.repo)
    if arguments.apply or arguments.branch:
        raise UsageError("The change that `resolve verify` judges is in your files already", "Leave out that option.")
    commit = base_commit(repo, arguments.base)
    options = settle_options(repo, option_flags(arguments) | {"multi_agent": False, "max_rounds": 1}, commit)
    execution = wire_run(open_runs(), new_run_id(), repo, options, models={})
    return _carry_out(execution, f"Verify the change since {well_formed(arguments.base)}", options, arguments, commit)


def _carry_out(
    execution: Execution, task: str, options: Options, arguments: Namespace, verify_against: str | None = None
) -> int:
    outputs, repo = OutputFiles(arguments), execution.users_tree.folder
    if arguments.branch is not None:
        execution.users_tree.check_branch(arguments.branch)
    if options.holdout is not None:
        options = options.model_copy(update={"holdout": str(holdout_folder(options.holdout, repo))})
    start = events.RunStarted(task=task, repo=well_formed(str(repo)), options=options, verify_against=verify_against)
    delivery, interruption = Delivery(arguments.apply, arguments.branch), Interruption()
    with watching(silent=arguments.quiet or arguments.verbose) as view:

        def listener(event: events.Event) -> None:
            view.on_event(event)
            if arguments.events:
                print_event(event)

        watcher = Watcher(listener, view.on_progress, [sys.stderr] * arguments.verbose)
        result = asyncio.run(interruption.around(execution.carry_out(start, delivery, watcher)))
    is_written = outputs.write(execution.runs, execution.run_id)
    print_result(result, arguments)
    if result.exit_code is None:
        return interruption.exit_code
    return result.exit_code if is_written else StorageError.exit_code
