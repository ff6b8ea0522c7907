"""`resolve`, `resolve --tui` and `resolve --resume`: opens the terminal workbench."""

import os
from argparse import Namespace
from contextlib import suppress

from resolve.app import App
from resolve.cli.first_run import require_setup
from resolve.cli.inputs import option_flags, read_task
from resolve.cli.io import say
from resolve.cli.place import chosen_server, connect
from resolve.config.paths import existing_folder
from resolve.core.errors import UsageError
from resolve.core.listing import RunFilter
from resolve.sessions.records import Scope
from resolve.sessions.service import Sessions
from resolve.tui.opening import open_conversation

_SINGLE_RUN_FLAGS = (
    *("apply", "branch", "pr", "draft", "json", "events"),
    *("patch", "report", "junit", "sarif", "quiet", "verbose"),
)


def workbench(arguments: Namespace) -> int:
    if misplaced := next((name for name in _SINGLE_RUN_FLAGS if getattr(arguments, name)), None):
        raise UsageError(f"The workbench does not take --{misplaced}", "Leave it out, or give the task without --tui.")
    if arguments.attach:
        raise UsageError("The workbench does not take --attach", "Use `resolve sessions send --attach FILE`.")
    if option_flags(arguments).get("accept"):  # It would hold for every later message too.
        raise UsageError("The workbench does not take --accept", "Accept a sign-off when its run has ended.")
    if not (os.isatty(0) and os.isatty(1) and os.isatty(2)) or os.environ.get("TERM") == "dumb":
        raise UsageError("The workbench needs a terminal", 'Without one, use `resolve "task"` or `resolve sessions`.')
    message = read_task(arguments) if arguments.task or arguments.task_file else ""
    app, address = App(), chosen_server(arguments)
    server = None if address is None else connect(app.runs, address)
    if server:
        server.results(1, None, RunFilter())  # This refuses a wrong address or token before the screen opens.
    elif not arguments.tui and arguments.resume is None:
        require_setup(app, arguments)
    sessions, scope = Sessions(app.runs), Scope.of_folder(existing_folder(arguments.repo))
    chosen = arguments.resume
    session = open_conversation(sessions, scope, chosen, server) if chosen else sessions.store.last(scope)
    from resolve.tui.app import WorkbenchApp  # Textual is slow to import, so wrong usage is refused first.

    screen = WorkbenchApp(app, session, option_flags(arguments), message, server, was_chosen=bool(chosen))
    try:
        screen.run()
    finally:
        farewell = screen.controller.close()
    if farewell:
        with suppress(OSError):  # The terminal may have been closed.
            say(farewell)
    return screen.return_code or 0
