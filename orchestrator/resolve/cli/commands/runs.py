"""`resolve runs`: lists, shows, resumes, supervises and removes runs.

`resolve runs list` must not wait for pydantic, so the other handlers import what they need themselves.
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from resolve.app import App
from resolve.cli.arguments import RUN_HELP, Actions, add_run_argument, parse_positive
from resolve.cli.exports import print_patch, write_export
from resolve.cli.io import print_json, say, show
from resolve.cli.place import add_place_flags, chosen_server, connect, find_run, open_client, open_run
from resolve.cli.run_flags import add_report_flags, add_resume_flags, wants_delivery
from resolve.core.enums import ExportFormat, Status, Verdict
from resolve.core.errors import StorageError, UsageError
from resolve.core.listing import RunFilter, RunSummary
from resolve.core.role_table import ROLES
from resolve.core.text import fix_surrogates, one_line, pluralize

if TYPE_CHECKING:
    from resolve.core.approvals import Decision
    from resolve.core.result import Result
    from resolve.runs.client import RunClient
    from resolve.runs.store import Runs


def define(parser: ArgumentParser) -> None:
    actions = Actions(parser, add_place_flags)
    listing = actions.add("list", "list runs, newest first", list_action)
    listing.add_argument(
        "--limit", type=parse_positive, default=20, metavar="N", help="list at most N runs (default: 20)"
    )
    listing.add_argument("--cursor", help="list the next page, from the cursor that the previous page gave")
    listing.add_argument(
        "--status",
        action="append",
        default=[],
        choices=get_args(Status),
        metavar="STATUS",
        help=f"list only runs with this status: {', '.join(get_args(Status))} (can be repeated)",
    )
    listing.add_argument(
        "--verdict",
        choices=get_args(Verdict),
        metavar="VERDICT",
        help=f"list only runs with this verdict: {', '.join(get_args(Verdict))}",
    )
    listing.add_argument("--by", metavar="NAME", help="list only runs that this person started on a server")

    showing = actions.add("show", "show a run's result", show_action)
    add_run_argument(showing)
    showing.add_argument("--all", action="store_true", help="show every finding and every changed function")
    add_report_flags(showing)
    add_run_argument(actions.add("cancel", "stop a run", cancel_action))

    transcript = actions.add("transcript", "show what was sent to the models, and their replies", transcript_action)
    add_run_argument(transcript)
    transcript.add_argument("role", nargs="?", metavar="ROLE", help=f"one of {', '.join(ROLES)} (default: all)")

    add_run_argument(actions.add("diff", "print a run's patch", diff_action))

    export = actions.add("export", "export a whole run as Markdown, JSONL or ATIF", export_action)
    add_run_argument(export)
    export.add_argument(
        "--format",
        choices=get_args(ExportFormat),
        help="the format; --json means atif (default: chosen by the file's extension, or else markdown)",
    )
    export.add_argument("--output", default="-", metavar="FILE", help="write to this file (default: stdout)")

    resume = actions.add("resume", "resume a run that stopped before it finished", resume_action, with_json=False)
    add_run_argument(resume)
    add_resume_flags(resume)

    _define_supervision(actions)

    remove = actions.add("rm", "delete runs and everything that they stored", rm_action)
    remove.add_argument("runs", nargs="+", metavar="RUN", help=RUN_HELP)


def _define_supervision(actions: Actions) -> None:
    approve = actions.add("approve", "approve the request that a run is waiting on", approve_action)
    add_run_argument(approve)
    approve.add_argument("--ack", action="store_true", help="acknowledge the risk, which a high-risk request requires")
    approve.add_argument("--plan", metavar="FILE", help="replace the planner's plan with this JSON file")

    deny = actions.add("deny", "deny the request, and restore the files that it changed", deny_action)
    add_run_argument(deny)
    deny.add_argument(
        "comment", nargs="?", default="", metavar="COMMENT", help="your reason, which is sent to the model"
    )
    for action in (approve, deny):
        action.add_argument(
            "--review",
            default="next",
            metavar="ID",
            help="the request to decide, if there are several (default: the oldest)",
        )

    accept = actions.add("accept", "accept sign-offs, and update the verdict without a new run", accept_action)
    add_run_argument(accept, is_required=True)
    accept.add_argument("ids", nargs="+", metavar="ID", help="a sign-off's id, as `resolve runs show` prints it")

    tell = actions.add("say", "send a message to a run that has not finished", say_action)
    add_run_argument(tell, is_required=True)
    tell.add_argument("text", metavar="TEXT", help="the message")

    add_run_argument(actions.add("checkpoints", "list the states that a run can be rolled back to", checkpoints_action))

    back = actions.add("rollback", "return a run's files and conversation to a checkpoint", rollback_action)
    add_run_argument(back, is_required=True)
    back.add_argument(
        "checkpoint",
        metavar="CHECKPOINT",
        help="a number or an id from `resolve runs checkpoints`; `undo` reverts the last rollback",
    )


def list_action(arguments: Namespace) -> int:
    app, address = App(), chosen_server(arguments)
    listing = app.listing if address is None else connect(app.runs, address)
    run_filter = RunFilter(tuple(arguments.status), arguments.verdict, started_by=fix_surrogates(arguments.by or ""))
    if arguments.json:
        print_json(listing.results(arguments.limit, arguments.cursor, run_filter).model_dump(mode="json"))
        return 0
    runs, next_cursor = listing.page(arguments.limit, arguments.cursor, run_filter)
    if runs:
        show(_format_table(runs))
    elif not next_cursor:
        is_filtered = arguments.status or arguments.verdict or arguments.cursor or arguments.by
        say("No run matches." if is_filtered else "No runs yet." if address else "No runs yet. Try `resolve demo`.")
    if next_cursor:
        say(f"For older runs, add --cursor {next_cursor}")
    return 0


def _format_table(runs: list[RunSummary]) -> str:
    """Returns a row for each run. Who started them has a column only if that is known of any."""
    people = [one_line(run.started_by or "", 32) for run in runs]
    width = max(len("BY"), *map(len, people)) + 2 if any(people) else 0
    rows = [f"{'RUN':14}{'STARTED':18}{'BY'[:width].ljust(width)}{'OUTCOME':13}{'FILES':7}TASK"]
    for run, person in zip(runs, people, strict=True):
        started = f"{run.started.astimezone():%Y-%m-%d %H:%M}" if run.started else ""
        outcome = run.verdict if run.status == "done" and run.verdict else run.status
        rows.append(
            f"{run.run_id:14}{started:18}{person.ljust(width)}{outcome:13}{run.files:<7}{one_line(run.task, 48)}"
        )
    return "\n".join(rows)


def show_action(arguments: Namespace) -> int:
    from resolve.cli.outputs import OutputFiles
    from resolve.cli.views.summary import show_summary

    with open_run(App().runs, arguments) as (client, run_id):
        result, advice, outputs = client.result(run_id), client.advice(run_id), OutputFiles(arguments)
        is_written = outputs.write(lambda: client.patch(run_id), lambda: result, lambda: client.load(run_id), advice)
        if arguments.json:
            _print_result(client, result)
        else:
            pending = client.load(run_id).pending if result.reviews else ()
            show_summary(result, True, pending, in_full=arguments.all, advice=advice)
    return 0 if is_written else StorageError.exit_code


def transcript_action(arguments: Namespace) -> int:
    roles = [arguments.role] if arguments.role else list(ROLES)
    with open_run(App().runs, arguments) as (client, run_id):
        messages = [(role, message) for role in roles for message in client.transcript(run_id, role)]
    if not arguments.json:
        show("\n\n".join(_format_message(role, message) for role, message in messages))
    elif arguments.role:
        print_json({"messages": [message for _, message in messages]})
    else:
        print_json({"messages": [message | {"agent": role} for role, message in messages]})
    return 0


def diff_action(arguments: Namespace) -> int:
    with open_run(App().runs, arguments) as (client, run_id):
        return print_patch(
            client.patch(run_id), {"run_id": run_id}, f"Run {run_id} has not changed any files.", arguments
        )


def export_action(arguments: Namespace) -> int:
    from resolve.reports.export import export, format_of

    if arguments.json and arguments.format not in (None, "atif"):
        raise UsageError(f"--json means --format atif, not {arguments.format}", "Leave out one of them.")
    output = arguments.output
    export_format = "atif" if arguments.json else arguments.format or format_of(output)
    with open_run(App().runs, arguments) as (client, run_id):
        text = export(client.events(run_id), export_format, client.result(run_id))
    if output != "-":
        write_export(text, output, f"run {run_id}")
    elif sys.stdout.isatty():
        show(text.rstrip("\n"))
    else:
        sys.stdout.buffer.write(text.encode())
    return 0


def cancel_action(arguments: Namespace) -> int:
    with open_run(App().runs, arguments, changes_it=True) as (client, run_id):
        result = client.cancel(run_id)
    if arguments.json:
        _print_result(client, result)
    elif result.is_under_way:
        say(f"Run {run_id} was asked to stop, but is still running.")
    else:
        hint = " To continue it, run `resolve runs resume`." if result.resumable else ""
        say(client.advice(run_id).text(f"Run {run_id} is {result.status}.{hint}"))
    return 0


def rm_action(arguments: Namespace) -> int:
    from resolve.cleanup.erase import erase_runs

    client = open_client(App().runs, arguments, arguments.runs)
    run_ids = list(dict.fromkeys(find_run(client, name, changes_it=True) for name in arguments.runs))
    with client.advice(run_ids[0] if len(run_ids) == 1 else None).in_errors():
        client.remove(run_ids)
        sessions = erase_runs(client.runs, run_ids)  # For a server's runs, these are this machine's copies.
    for run_id in run_ids:
        say(f"Removed run {run_id}.")
    for session in sessions:
        say(
            f"The conversation {session} keeps its files. To erase them, use `resolve sessions rm` "
            "or `resolve workspaces rm`."
        )
    if arguments.json:
        print_json({"removed": run_ids})
    return 0


def _format_message(role: str, message: dict[str, Any]) -> str:
    heading = {"system": f"prompt of the {role}", "user": f"to the {role}", "assistant": role, "tool": "result"}
    calls = [f"-> {call['function']['name']} {call['function']['arguments']}" for call in message.get("tool_calls", ())]
    return "\n".join(filter(None, [f"--- {heading[message['role']]} ---", message["content"].rstrip(), *calls]))


def resume_action(arguments: Namespace) -> int:
    from resolve.runs.remote.client import ServerClient

    with open_run(App().runs, arguments, changes_it=True) as (client, run_id):
        if not isinstance(client, ServerClient):
            return _resume_here(client.runs, run_id, arguments)
        from resolve.cli.remote import resume_on_server

        return resume_on_server(client, run_id, _resume_flags(arguments), arguments)


def _resume_flags(arguments: Namespace) -> dict[str, Any]:
    from resolve.cli.inputs import option_flags
    from resolve.config.files import validate
    from resolve.core.options import Options

    flags = option_flags(arguments)
    validate(Options, flags, "The command line")
    return flags


def _resume_here(runs: Runs, run_id: str, arguments: Namespace) -> int:
    from resolve.cli.foreground import print_finished_run, resume_in_foreground
    from resolve.cli.outputs import print_event
    from resolve.core import events
    from resolve.runs.start import local_folder

    past, result = runs.load(run_id), runs.result(run_id)
    if result.exit_code is not None and not result.resumable:
        if wants_delivery(arguments):
            raise UsageError(f"Run {run_id} has finished", f"Use `resolve apply {run_id}`.")
        if arguments.events:
            finished = past.current(events.RunFinished)
            print_event(finished.model_copy(update={"result": result}) if finished else past.last)
        return print_finished_run(runs, result, result.exit_code, arguments)
    runs.require_resumable(past)
    is_for_its_pull_request = past.start.job == "revise" and not (arguments.apply or arguments.branch)
    if wants_delivery(arguments) and not is_for_its_pull_request and not local_folder(past):
        raise UsageError(f"The folder of run {run_id} is not here: {past.start.repo}", "Use --patch instead.")
    return resume_in_foreground(runs, past, _resume_flags(arguments), arguments)


def approve_action(arguments: Namespace) -> int:
    from resolve.cli.approvals import parse_plan
    from resolve.config.files import read_text
    from resolve.core.approvals import Decision

    plan = parse_plan(read_text(Path(arguments.plan)), arguments.plan) if arguments.plan else None
    return _decide(arguments, Decision(decision="approve", ack=arguments.ack, plan=plan), "Approved.")


def deny_action(arguments: Namespace) -> int:
    from resolve.core.approvals import Decision
    from resolve.runs import control

    comment = fix_surrogates(arguments.comment)[: control.MAX_MESSAGE_CHARACTERS]
    return _decide(arguments, Decision(decision="deny", comment=comment), "Denied.")


def accept_action(arguments: Namespace) -> int:
    from resolve.cli.views.summary import show_summary

    with open_run(App().runs, arguments, changes_it=True) as (client, run_id):
        result = client.accept(run_id, list(map(fix_surrogates, arguments.ids)))
    if arguments.json:
        _print_result(client, result)
    else:
        show_summary(result, advice=client.advice(run_id))
    return 0


def say_action(arguments: Namespace) -> int:
    with open_run(App().runs, arguments, changes_it=True) as (client, run_id):
        result = client.say(run_id, fix_surrogates(arguments.text))
    return _print_outcome(client, arguments, result, "The run will read your message at its next step.")


def checkpoints_action(arguments: Namespace) -> int:
    from resolve.runs import rollback

    with open_run(App().runs, arguments) as (client, run_id):
        points = rollback.checkpoints(client.load(run_id))
    if arguments.json:
        print_json(rollback.RollbackPoints(checkpoints=points).model_dump(mode="json"))
        return 0
    for point in points:
        label = one_line(point.label, 70) + ("" if point.is_current else "  (rolled back)")
        show(f"{point.number:>4}  {point.checkpoint[:8]}  {point.time.astimezone():%H:%M:%S}  {label}")
    return 0


def rollback_action(arguments: Namespace) -> int:
    with open_run(App().runs, arguments, changes_it=True) as (client, run_id):
        result = client.roll_back(run_id, fix_surrogates(arguments.checkpoint))
    undo = f"`resolve runs rollback {run_id} undo` reverts this rollback."
    done = f"Its patch now changes {pluralize(len(result.files), 'file')}; {undo}"
    return _print_outcome(client, arguments, result, done)


def _decide(arguments: Namespace, decision: Decision, done: str) -> int:
    with open_run(App().runs, arguments, changes_it=True) as (client, run_id):
        result = client.decide(run_id, arguments.review, decision)
    return _print_outcome(client, arguments, result, done)


def _print_result(client: RunClient, result: Result) -> None:
    print_json(client.advice(result.run_id).result(result).model_dump(mode="json"))


def _print_outcome(client: RunClient, arguments: Namespace, result: Result, done: str) -> int:
    """Says what was `done` to a run, and what the person has to do for it to go on."""
    run_id = result.run_id or ""
    if arguments.json:
        _print_result(client, result)
        return 0
    if result.reviews:
        done += f" Still waiting: {pluralize(len(result.reviews), 'request')}; see `resolve runs show {run_id}`."
    elif result.resumable and not client.is_attended(run_id):
        done += f" To continue: resolve runs resume {run_id}"
    elif client.server and result.is_under_way:
        done += f" To follow it: resolve runs resume {run_id}"
    say(client.advice(run_id).text(done))
    return 0
