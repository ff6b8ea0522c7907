"""`resolve "task"`, `resolve demo`, `resolve verify` and `resolve runs resume`."""

import asyncio
import sys
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path

from resolve.bootstrap.launching import Carrier, launch, launch_verification, opening, tidy_after
from resolve.bootstrap.storage import open_runs
from resolve.bootstrap.wiring import own_folder, wire_again, wire_run
from resolve.cli.inputs import config_of, folder_of, option_flags, warn_of_untrusted
from resolve.cli.io import say
from resolve.cli.outputs import OutputFiles, print_event, print_result
from resolve.cli.signals import Interruption
from resolve.cli.views.progress import watching
from resolve.config.files import validated
from resolve.config.load import resolve_options
from resolve.core import events
from resolve.core.errors import StorageError, UsageError
from resolve.core.options import Options
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.runs.apply_on_pass import Delivery, refuse_in_session
from resolve.runs.control import resumed_options
from resolve.runs.executor import Watcher
from resolve.runs.remote.executor import RemoteExecutor
from resolve.runs.store import Runs, new_run_id


def run_task(task: str, repo: Path, arguments: Namespace) -> int:
    return _follow(*launch(task, repo, option_flags(arguments), arguments.server, _warn, "The command line"), arguments)


def demo(arguments: Namespace) -> int:
    from resolve import demo as bundled_demo

    runs, run_id, flags = open_runs(), new_run_id(), option_flags(arguments)
    repo = runs.home.results(run_id) / "demo"
    options = resolve_options(repo, {"multi_agent": True, "checks": [bundled_demo.DEMO_CHECK]} | flags)
    replayed = not any(name.endswith("model") for name in flags)
    if replayed:
        # A recording has no price, and cannot answer a person.
        options = options.model_copy(update={"max_cost": None, "ask": "never", "review_plan": False, "rules": ()})
    if arguments.branch:
        raise UsageError("The demo works in a plain folder, which has no branches", "Leave out --branch.")
    models = bundled_demo.replayed_models(options) if replayed else None
    executor = wire_run(runs, config_of(repo), run_id, repo, options, models)
    bundled_demo.copy_demo_repository(repo)
    if replayed:
        say("The model's replies in this demo are replayed from a recording. Sandbox, checks and verdict are real.")
    return _follow(executor, opening(bundled_demo.demo_task(), repo, options), arguments)


def verify(arguments: Namespace) -> int:
    repo = folder_of(arguments.repo)
    if arguments.apply or arguments.branch:
        raise UsageError("The change that `resolve verify` judges is in your files already", "Leave out that option.")
    ready = launch_verification(arguments.base, repo, option_flags(arguments), _warn, "The command line")
    return _follow(*ready, arguments)


def resume_action(arguments: Namespace) -> int:
    runs = open_runs()
    run_id = runs.find(arguments.run)
    past, result = runs.load(run_id), runs.result(run_id)
    if result.exit_code is not None and not result.resumable:
        if arguments.apply or arguments.branch:
            raise UsageError(f"Run {run_id} has finished", f"Use `resolve apply {run_id}`.")
        if arguments.events:
            print_event(past.current(events.RunFinished) or past.last)
        return _conclude(runs, result, OutputFiles(arguments), arguments, result.exit_code)
    runs.require_resumable(past)
    if arguments.apply or arguments.branch:
        refuse_in_session(past)
    validated(Options, option_flags(arguments), "The command line")
    options = resumed_options(past, option_flags(arguments))
    if folder := own_folder(past):
        warn_of_untrusted(folder, past.start.verify_against)
    elif arguments.apply or arguments.branch:
        raise UsageError(f"The folder of run {run_id} is not here: {past.start.repo}", "Use --patch instead.")
    return _follow(wire_again(runs, past, options), events.Resumed(options=options), arguments, past)


def _follow(
    executor: Carrier, start: events.RunStarted | events.Resumed, arguments: Namespace, past: Run | None = None
) -> int:
    outputs = OutputFiles(arguments)
    if arguments.branch is not None:
        executor.user_repository.check_branch(arguments.branch)
    result, interruption = _watch(executor, start, arguments, past)
    while (
        result.status == "waiting" and not isinstance(executor, RemoteExecutor) and _is_decided(executor.runs, result)
    ):
        past = executor.runs.load(executor.run_id)
        if arguments.events and (finished := past.newest(events.RunFinished)):
            for event in past.history[finished.seq :]:
                print_event(event)
        executor = wire_again(executor.runs, past, past.options)
        result, interruption = _watch(executor, events.Resumed(options=past.options), arguments, past)
    tidy_after(executor)
    code = interruption.exit_code if result.exit_code is None else result.exit_code
    if not isinstance(executor, RemoteExecutor):
        return _conclude(executor.runs, result, outputs, arguments, code)
    is_written = outputs.write(lambda: executor.replica.patch, lambda: result, lambda: executor.replica.run)
    print_result(result, arguments, executor.replica.is_stored)
    return (interruption.exit_code or code) if is_written else StorageError.exit_code


def _watch(
    executor: Carrier, start: events.RunStarted | events.Resumed, arguments: Namespace, past: Run | None
) -> tuple[Result, Interruption]:
    delivery, interruption = Delivery(arguments.apply, arguments.branch), Interruption()
    warnings: list[str] = []
    with ExitStack() as stack:
        stack.callback(lambda: list(map(_warn, warnings)))  # once the view has gone, and also after a failure
        view = stack.enter_context(watching(silent=arguments.quiet or arguments.verbose, past=past))

        def listener(event: events.Event) -> None:
            view.on_event(event)
            if arguments.events:
                print_event(event)

        watcher = Watcher(listener, view.on_progress, warnings.append, [sys.stderr] * arguments.verbose)
        return asyncio.run(interruption.around(executor.execute(start, delivery, watcher))), interruption


def _is_decided(runs: Runs, result: Result) -> bool:
    """The decision may have come from elsewhere while the run was stopping."""
    from resolve.cli import approvals

    return not result.reviews or (approvals.is_someone_there() and approvals.settle(runs, result.run_id or ""))


def _warn(text: str) -> None:
    say(f"resolve: {text}")


def _conclude(runs: Runs, result: Result, outputs: OutputFiles, arguments: Namespace, code: int) -> int:
    run_id = result.run_id or ""
    is_written = outputs.write(lambda: runs.patch(run_id), lambda: runs.result(run_id), lambda: runs.load(run_id))
    print_result(result, arguments)
    return code if is_written else StorageError.exit_code
