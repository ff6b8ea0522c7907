"""`resolve "task"`. What a model's run needs is imported only when the fast path has no answer."""

from argparse import Namespace

from resolve.bootstrap.answering import shortcut
from resolve.cli.inputs import folder_of, option_flags, task_of
from resolve.cli.io import say
from resolve.cli.outputs import OutputFiles, print_event, print_result
from resolve.core.errors import StorageError


def run(arguments: Namespace) -> int:
    if arguments.workspace is not None:
        from resolve.cli.commands.workspaces import run_in

        return run_in(arguments)
    task, repo = task_of(arguments), folder_of(arguments.repo)
    found = shortcut(task, repo, option_flags(arguments), "The command line") if arguments.server is None else None
    if not found:
        from resolve.cli.commands.run import run_task

        return run_task(task, repo, arguments)
    outputs = OutputFiles(arguments)
    answered = found.take(lambda text: say(f"resolve: {text}"))
    for event in answered.history if arguments.events else ():
        print_event(event)
    is_written = outputs.write(lambda: b"", answered.result, lambda: answered)
    print_result(answered.result(), arguments)
    return 0 if is_written else StorageError.exit_code
