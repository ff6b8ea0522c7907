"""`resolve runs show`, `transcript`, `diff`, `export`, `cancel` and `rm`."""

import sys
from argparse import Namespace
from typing import Any

from resolve.app import App
from resolve.cli.documents import print_patch, write_export
from resolve.cli.io import print_json, say, show
from resolve.core.errors import UsageError
from resolve.runs.store import ROLES


def show_action(arguments: Namespace) -> int:
    from resolve.cli.views.summary import show_summary

    runs = App().runs
    result = runs.result(runs.find(arguments.run))
    if arguments.json:
        print_json(result.model_dump(mode="json"))
    else:
        show_summary(result, True, runs.load(result.run_id or "").pending if result.reviews else ())
    return 0


def transcript_action(arguments: Namespace) -> int:
    runs = App().runs
    run_id, role = runs.find(arguments.run), arguments.role
    said = [(each, message) for each in ([role] if role else ROLES) for message in runs.transcript(run_id, each)]
    if arguments.json:
        print_json({"messages": [message | ({} if role else {"agent": each}) for each, message in said]})
    else:
        show("\n\n".join(_message(each, message) for each, message in said))
    return 0


def diff_action(arguments: Namespace) -> int:
    runs = App().runs
    run_id = runs.find(arguments.run)
    return print_patch(runs.patch(run_id), {"run_id": run_id}, f"Run {run_id} has changed no file.", arguments)


def export_action(arguments: Namespace) -> int:
    from resolve.reports.export import export, format_of

    if arguments.json and arguments.format not in (None, "atif"):
        raise UsageError(f"--json means --format atif, not {arguments.format}", "Leave out one of them.")
    runs, output = App().runs, arguments.output
    run_id, form = runs.find(arguments.run), "atif" if arguments.json else arguments.format or format_of(output)
    text = export(runs.store.events(run_id), form, runs.result(run_id))
    if output != "-":
        write_export(text, output, f"run {run_id}")
    elif sys.stdout.isatty():
        show(text.rstrip("\n"))
    else:
        sys.stdout.buffer.write(text.encode())
    return 0


def cancel_action(arguments: Namespace) -> int:
    from resolve.runs.control import cancel

    runs = App().runs
    result = cancel(runs, runs.find(arguments.run))
    if arguments.json:
        print_json(result.model_dump(mode="json"))
    elif result.is_under_way:
        say(f"Run {result.run_id} has been asked to stop, and has not yet.")
    else:
        say(f"Run {result.run_id} is {result.status}." + " `resolve runs resume` carries on." * result.resumable)
    return 0


def rm_action(arguments: Namespace) -> int:
    from resolve.cleanup.erase import erase_runs

    runs = App().runs
    doomed = list(dict.fromkeys(map(runs.find, arguments.runs)))
    sessions = erase_runs(runs, doomed)
    for run_id in doomed:
        say(f"Removed run {run_id}.")
    for session in sessions:
        say(f"The session {session} keeps its files. `resolve sessions rm` or `resolve workspaces rm` erases those.")
    if arguments.json:
        print_json({"removed": doomed})
    return 0


def _message(role: str, message: dict[str, Any]) -> str:
    heading = {"system": f"prompt of the {role}", "user": f"to the {role}", "assistant": role, "tool": "result"}
    calls = [f"-> {call['function']['name']} {call['function']['arguments']}" for call in message.get("tool_calls", ())]
    return "\n".join(filter(None, [f"--- {heading[message['role']]} ---", message["content"].rstrip(), *calls]))
