"""`resolve runs list`, apart from the other actions so that it imports none of what they need."""

from argparse import Namespace

from resolve.app import App
from resolve.cli.io import print_json, say, show
from resolve.core.listing import RunFilter, RunSummary
from resolve.core.text import one_line


def list_action(arguments: Namespace) -> int:
    listing = App().listing
    asked = arguments.limit, arguments.cursor, RunFilter(tuple(arguments.status), arguments.verdict)
    if arguments.json:
        print_json(listing.results(*asked).model_dump(mode="json"))
        return 0
    runs, following = listing.page(*asked)
    if runs:
        show("\n".join([f"{'RUN':14}{'STARTED':18}{'OUTCOME':13}{'FILES':7}TASK", *map(_row, runs)]))
    elif not following:
        is_narrowed = arguments.status or arguments.verdict or arguments.cursor
        say("No run matches." if is_narrowed else "No runs yet. Try `resolve demo`.")
    if following:
        say(f"For older runs, add --cursor {following}")
    return 0


def _row(run: RunSummary) -> str:
    started = f"{run.started.astimezone():%Y-%m-%d %H:%M}" if run.started else ""
    outcome = run.verdict if run.status == "done" and run.verdict else run.status
    return f"{run.run_id:14}{started:18}{outcome:13}{run.files:<7}{one_line(run.task, 48)}"
