"""`resolve "task"`, `resolve demo`, `resolve verify` and `resolve runs resume`."""

from argparse import Namespace

from resolve.app import App
from resolve.cli.foreground import execute_in_foreground, print_finished_run, resume_in_foreground
from resolve.cli.inputs import option_flags, task_of
from resolve.cli.io import say, warn
from resolve.cli.outputs import OutputFiles, print_event
from resolve.config.files import validated
from resolve.config.paths import folder_of
from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.runs.apply_on_pass import refuse_in_session
from resolve.runs.start import RunRequest, answer_without_model, local_folder, start_run, start_verification


def run(arguments: Namespace) -> int:
    if arguments.workspace is not None:
        from resolve.cli.messages import send_to_workspace

        return send_to_workspace(App(), arguments)
    runs = App().runs
    request = RunRequest(
        task_of(arguments), folder_of(arguments.repo), option_flags(arguments), server=arguments.server
    )
    OutputFiles(arguments)  # This refuses a file that cannot be written, before a run is stored.
    answered = answer_without_model(runs, request, warn)
    if not answered:
        return execute_in_foreground(runs, start_run(runs, request, warn), arguments)
    if arguments.events:
        for event in answered.history:
            print_event(event)
    return print_finished_run(runs, answered.result(), 0, arguments)


def demo(arguments: Namespace) -> int:
    from resolve.demo import is_replayed, start_demo

    if arguments.branch:
        raise UsageError("The demo works in a plain folder, which has no branches", "Leave out --branch.")
    runs, flags = App().runs, option_flags(arguments)
    executor = start_demo(runs, flags)
    if is_replayed(flags):
        say("The model's replies in this demo are replayed from a recording. Sandbox, checks and verdict are real.")
    return execute_in_foreground(runs, executor, arguments)


def verify(arguments: Namespace) -> int:
    repo = folder_of(arguments.repo)
    if arguments.apply or arguments.branch:
        raise UsageError("The change that `resolve verify` judges is in your files already", "Leave out that option.")
    runs = App().runs
    executor = start_verification(runs, repo, arguments.base, option_flags(arguments), warn)
    return execute_in_foreground(runs, executor, arguments)


def resume_action(arguments: Namespace) -> int:
    runs = App().runs
    run_id = runs.find(arguments.run)
    past, result = runs.load(run_id), runs.result(run_id)
    wants_delivery = arguments.apply or arguments.branch
    if result.exit_code is not None and not result.resumable:
        if wants_delivery:
            raise UsageError(f"Run {run_id} has finished", f"Use `resolve apply {run_id}`.")
        if arguments.events:
            print_event(past.current(events.RunFinished) or past.last)
        return print_finished_run(runs, result, result.exit_code, arguments)
    runs.require_resumable(past)
    if wants_delivery:
        refuse_in_session(past)
        if not local_folder(past):
            raise UsageError(f"The folder of run {run_id} is not here: {past.start.repo}", "Use --patch instead.")
    flags = option_flags(arguments)
    validated(Options, flags, "The command line")
    return resume_in_foreground(runs, past, flags, arguments)
