"""Sends a message to a session or a named workspace, and executes its run in this terminal."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from resolve.app import App
from resolve.bootstrap.sessions import settle_message, wire_workbench
from resolve.cli.foreground import resume_in_foreground
from resolve.cli.inputs import option_flags, read_task
from resolve.cli.io import print_json, say, show
from resolve.cli.outputs import OutputFiles, print_event
from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.options import Options
from resolve.core.text import one_line, pluralize
from resolve.sessions.answers import Changes
from resolve.sessions.locks import sending
from resolve.sessions.named import NamedWorkspaces, task_in
from resolve.sessions.workbench import Workbench


def send_to_workspace(app: App, arguments: Namespace) -> int:
    workspaces = NamedWorkspaces(app.runs)
    workspace = workspaces.named(arguments.workspace)
    if arguments.apply or arguments.branch:
        remedy = f"Afterwards, use `resolve workspaces accept {workspace.name}`."
        raise UsageError("A run's patch rests on the workspace's earlier work", remedy)
    if arguments.repo != "." or getattr(arguments, "server", None) is not None:
        raise UsageError("--workspace goes with neither --repo nor --server", "Leave one out.")
    task = read_task(arguments) if arguments.task or arguments.task_file else task_in(workspace)
    OutputFiles(arguments)
    options = workspaces.options(workspace, option_flags(arguments), partial(settle_message, app.runs))
    address = getattr(arguments, "session", "last")
    session = workspaces.session_in(workspace) if address == "last" else workspaces.find(Path(workspace.repo), address)
    return send_message(wire_workbench(app), session, task, options, arguments)


def send_message(bench: Workbench, session: str, task: str, options: Options, arguments: Namespace) -> int:

    with sending(bench.runs) as run_id:
        for event in bench.events(bench.send(session, task, options, run_id=run_id)):
            if arguments.events:
                print_event(event)
            if isinstance(event, events.Note):
                say(f"resolve: {event.text}")
        code = resume_in_foreground(bench.runs, bench.runs.load(run_id), {}, arguments)
    bench.catch_up(session)
    return code


def print_done(changes: Changes, words: str, arguments: Namespace) -> int:
    if arguments.json:
        print_json(changes.model_dump(mode="json"))
    else:
        show("\n".join([*file_lines(changes), words.format(pluralize(len(changes.files), "file"))]))
    if changes.doubts:
        say(f"resolve: {changes.warning}")
    return 0


def file_lines(changes: Changes) -> list[str]:
    return [f"  {one_line(each.path, 300)}  +{each.added} -{each.removed}  ({each.change})" for each in changes.files]
