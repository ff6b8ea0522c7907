"""`resolve`, `resolve --tui` and `resolve --resume`."""

import os
from argparse import Namespace
from contextlib import suppress

from resolve.app import App
from resolve.bootstrap.sessions import wire_workbench
from resolve.cli.inputs import option_flags, read_task
from resolve.cli.io import say
from resolve.config.paths import folder_of
from resolve.core.errors import UsageError

_OF_ONE_RUN = ("apply", "branch", "json", "events", "patch", "report", "junit", "server", "quiet", "verbose")


def workbench(arguments: Namespace) -> int:
    if misplaced := next((name for name in _OF_ONE_RUN if getattr(arguments, name)), None):
        raise UsageError(f"The workbench does not take --{misplaced}", "Leave it out, or give the task without --tui.")
    if not (os.isatty(0) and os.isatty(1) and os.isatty(2)) or os.environ.get("TERM") == "dumb":
        raise UsageError("The workbench needs a terminal", 'Without one, use `resolve "task"` or `resolve sessions`.')
    message = read_task(arguments) if arguments.task or arguments.task_file else ""
    bench, repo = wire_workbench(App()), folder_of(arguments.repo)
    opened = bench.open(repo, arguments.resume) if arguments.resume else bench.last(repo)
    from resolve.tui.app import WorkbenchApp

    app = WorkbenchApp(bench, opened, option_flags(arguments), message)
    try:
        app.run()
    finally:
        parting = app.desk.close()
    if parting:
        with suppress(OSError):  # the terminal may have been closed
            say(parting)
    return app.return_code or 0
