"""Executes a run in this terminal: shows its progress, asks for approvals, and prints its result.

What only a model's run needs is imported late, so that an answer of the fast path is printed without it.
"""

import sys
from argparse import Namespace
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from resolve.cli.io import warn
from resolve.cli.outputs import OutputFiles, print_event, print_result
from resolve.cli.run_flags import refuse_lone_draft, wants_delivery
from resolve.core import events
from resolve.core.errors import StorageError
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.runs.advice import Advice
from resolve.runs.control import resumed_options
from resolve.runs.deliver import Delivery
from resolve.runs.start import load_configuration, local_folder, resume_run
from resolve.runs.store import Runs

if TYPE_CHECKING:
    from resolve.runs.client import RunClient
    from resolve.runs.executor import Executor, LocalExecutor
    from resolve.runs.remote.resumption import RemoteResumption


def execute_in_foreground(runs: Runs, executor: "LocalExecutor", arguments: Namespace, past: Run | None = None) -> int:
    """Executes the run, resumes it after each decision of a person, and returns the exit code.

    `past` is the run so far, if it is being resumed.
    """
    from resolve.cleanup.clean import clean_after_run

    outputs, advice = OutputFiles(arguments), Advice.about(executor.run_id)
    refuse_lone_draft(arguments)
    is_message = bool(past and past.start.session)  # Its sender has checked the delivery.
    if arguments.pr and not is_message:
        from resolve.cli.forges import check_proposal

        check_proposal(runs, executor, past, arguments, warn)
    elif arguments.branch is not None and not is_message:
        executor.user_repository.check_branch(arguments.branch)
    result, signal_code = execute_once(executor, arguments, past, advice)
    while result.status == "waiting" and _wait_for_local_decisions(runs, result):
        if runs.cached_result(executor.run_id).status != "waiting":  # Another process has taken it on.
            break
        past = executor.load_run()
        finished = past.newest(events.RunFinished)
        if arguments.events and finished:
            for event in past.history[finished.seq :]:
                print_event(event)
        executor = resume_run(runs, past, events.Resumed(options=past.options))
        result, signal_code = execute_once(executor, arguments, past, advice)
    clean_after_run(executor)
    if _goes_on_at_forge(result, arguments):
        from resolve.cli.forges import conclude

        run = executor.load_run()
        result = conclude(runs, run, arguments)
        if arguments.events and (finished := run.newest(events.RunFinished)):
            print_event(advice.event(finished.model_copy(update={"result": result})))
    exit_code = signal_code if result.exit_code is None else result.exit_code
    return _print_stored(runs, result, exit_code, outputs, arguments)


def resume_in_foreground(runs: Runs, past: Run, flags: Mapping[str, Any], arguments: Namespace) -> int:
    """Continues a stored run with `flags` laid over its options, and returns the exit code."""
    resumed = events.Resumed(options=resumed_options(past, flags))
    if warning := load_configuration(runs, local_folder(past), past.start.verify_against).warning:
        warn(warning)
    return execute_in_foreground(runs, resume_run(runs, past, resumed), arguments, past)


def print_finished_run(runs: Runs, result: Result, exit_code: int, arguments: Namespace) -> int:
    """Writes the files that were asked for and prints the result. Returns `exit_code`, unless a file failed."""
    return _print_stored(runs, result, exit_code, OutputFiles(arguments), arguments)


def _goes_on_at_forge(result: Result, arguments: Namespace) -> bool:
    """Tells whether a forge or a session's delivery may still change the result, so that the last event must wait."""
    is_sessions_delivery = result.session and wants_delivery(arguments)
    return result.status == "done" and bool(arguments.pr or result.forge_url or is_sessions_delivery)


def _print_stored(runs: Runs, result: Result, exit_code: int, outputs: OutputFiles, arguments: Namespace) -> int:
    run_id = result.run_id or ""
    advice = Advice.about(run_id, runs.start_of(run_id).server if result.status == "done" else None)
    is_written = outputs.write(
        lambda: runs.patch(run_id), lambda: runs.result(run_id), lambda: runs.load(run_id), advice
    )
    print_result(result, arguments, advice)
    return exit_code if is_written else StorageError.exit_code


def execute_once(
    executor: "Executor | RemoteResumption",
    arguments: Namespace,
    past: Run | None,
    advice: Advice,
    holds_back_end: bool = True,
) -> tuple[Result, int]:
    """Returns the result when the run stops, and the exit code of the signal that stopped it, or 0.

    If it `holds_back_end`, the caller prints the last event of a run whose result a forge may still change.
    """
    from resolve.cli.signals import Interruption
    from resolve.cli.views.progress import open_progress_view
    from resolve.runs.executor import Watcher

    interruption = Interruption()
    warnings: list[str] = []
    try:
        with open_progress_view(silent=arguments.quiet or arguments.verbose, past=past) as view:

            def listener(event: events.Event) -> None:
                event = advice.event(event)
                view.on_event(event)
                is_early = isinstance(event, events.RunFinished) and _goes_on_at_forge(event.result, arguments)
                if arguments.events and not (is_early and holds_back_end):
                    print_event(event)

            log_to = [sys.stderr] if arguments.verbose else []
            watcher = Watcher(listener, progress=view.on_progress, warn=warnings.append, log_to=log_to)
            work = executor.execute(watcher, Delivery(arguments.apply, None if arguments.pr else arguments.branch))
            return interruption.run(work), interruption.exit_code
    finally:
        for warning in warnings:  # They are printed once the live view has gone.
            warn(advice.text(warning))


def _wait_for_local_decisions(runs: Runs, result: Result) -> bool:
    from resolve.runs.client import LocalClient

    return wait_for_decisions(LocalClient(runs), result)


def wait_for_decisions(client: "RunClient", result: Result) -> bool:
    """Returns whether nothing waits any longer. A decision may have come from elsewhere while the run was stopping."""
    from resolve.cli import approvals

    run_id = result.run_id or ""
    return not result.reviews or (approvals.can_prompt() and approvals.prompt_for_decisions(client, run_id))
