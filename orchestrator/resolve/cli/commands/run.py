"""`resolve "task"` and `resolve demo`."""

import asyncio
import os
import sys
from argparse import Namespace
from pathlib import Path

from resolve.bootstrap import demo as bundled_demo
from resolve.bootstrap.config import settle_options
from resolve.bootstrap.storage import open_runs
from resolve.bootstrap.wiring import wire_run
from resolve.cli.inputs import folder_of, option_flags, output_file, task_of
from resolve.cli.signals import Interruption
from resolve.cli.terminal import print_json, say
from resolve.cli.views.progress import watching
from resolve.cli.views.summary import show_summary
from resolve.core import events
from resolve.core.errors import StorageError, UsageError
from resolve.core.options import Options
from resolve.core.result import Result, exit_code
from resolve.core.text import well_formed
from resolve.service.delivery import Delivery
from resolve.service.execution import Execution, Watcher, new_run_id


def run(arguments: Namespace) -> int:
    task, repo = task_of(arguments), folder_of(arguments.repo)
    options = settle_options(repo, option_flags(arguments))
    return _carry_out(wire_run(open_runs(), new_run_id(), repo, options), task, options, arguments)


def demo(arguments: Namespace) -> int:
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


def _carry_out(execution: Execution, task: str, options: Options, arguments: Namespace) -> int:
    patch_file = output_file(arguments.patch, "--patch")
    if arguments.branch is not None:
        execution.users_tree.check_branch(arguments.branch)
    start = events.RunStarted(task=task, repo=well_formed(str(execution.users_tree.folder)), options=options)
    delivery, interruption = Delivery(arguments.apply, arguments.branch), Interruption()
    with watching(silent=arguments.quiet or arguments.verbose) as view:

        def listener(event: events.Event) -> None:
            view.on_event(event)
            if arguments.events:
                _print_event(event)

        watcher = Watcher(listener, view.on_progress, [sys.stderr] * arguments.verbose)
        result = asyncio.run(interruption.around(execution.carry_out(start, delivery, watcher)))
    code = interruption.exit_code if result.status == "interrupted" else exit_code(result)
    if patch_file and not _written(patch_file, execution.runs.patch(execution.run_id)):
        code = StorageError.exit_code
    _report(result, arguments)
    return code


def _print_event(event: events.Event) -> None:
    """A reader that goes away does not stop the run."""
    try:
        sys.stdout.buffer.write(event.model_dump_json().encode() + b"\n")
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _written(path: Path, content: bytes) -> bool:
    try:
        path.write_bytes(content)
    except OSError as error:
        say(f"resolve: Cannot write {path}: {error.strerror}. The run is stored; see `resolve runs show`.")
        return False
    return True


def _report(result: Result, arguments: Namespace) -> None:
    if arguments.json:
        print_json(result.model_dump(mode="json"))
    elif not arguments.events and (result.verdict or result.files or not result.error):
        show_summary(result.model_copy(update={"error": None}))
    if result.error:
        say(f"resolve: {result.error}")
