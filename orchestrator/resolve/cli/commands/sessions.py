"""`resolve sessions …`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from resolve.app import App
from resolve.bootstrap.sessions import wire_workbench
from resolve.cli.arguments import (
    Actions,
    Handler,
    add_repo_flag,
)
from resolve.cli.documents import print_patch, write_export
from resolve.cli.inputs import option_flags, read_task
from resolve.cli.io import print_json, say, show
from resolve.cli.messages import file_lines, print_done, send_message, send_to_workspace
from resolve.cli.outputs import OutputFiles
from resolve.cli.run_flags import (
    add_run_flags,
)
from resolve.config.paths import folder_of
from resolve.core.errors import UsageError
from resolve.core.text import one_line, pluralize
from resolve.reports.figures import spend
from resolve.sessions.answers import Listed, Opened, SessionList
from resolve.sessions.files import is_path
from resolve.sessions.named import NamedWorkspaces
from resolve.sessions.workbench import Workbench

_SESSION_HELP = "an index, a name, an id or a saved file (last)"


def define(parser: ArgumentParser) -> None:
    actions = Actions(parser)

    def add(name: str, summary: str, handler: Handler) -> ArgumentParser:
        action = actions.add(name, summary, handler)
        _add_scope_flags(action)
        return action

    add("list", "this repository's sessions, the last used first", list_action)
    add("new", "start another, and keep the last", new_action).add_argument("name", nargs="?", metavar="NAME")

    send = actions.add("send", "carry out a message", send_action, with_json=False)
    add_run_flags(send)
    _add_scope_flags(send)
    send.add_argument("task", nargs="*", metavar="MESSAGE")
    send.add_argument("--task-file", metavar="FILE", help="read the message there; a message of - reads stdin")

    _add_session_argument(add("show", "its messages, cost and unaccepted changes", show_action))
    _add_session_argument(add("open", "make it the last", open_action))
    _add_session_argument(add("diff", "its unaccepted changes as a patch", diff_action))
    _add_session_argument(add("accept", "put its changes on your files", accept_action))
    _add_session_argument(add("undo", "take the last accept off your files", undo_action))
    _add_session_argument(add("clear", "forget its conversation, and keep its files", clear_action))

    back = add("rollback", "drop a message and those after it, with their work", rollback_action)
    back.add_argument("message", metavar="MESSAGE", help="its number in `sessions show`, its run, or `undo`")
    back.add_argument(
        "checkpoint", nargs="?", metavar="CHECKPOINT", help="keep its run up to this one of `runs checkpoints`"
    )

    save = add("save", "take a snapshot, even of a run under way", save_action)
    save.add_argument(
        "target", nargs="?", metavar="NAME|PATH", help="with a slash or a dot, a file that opens elsewhere"
    )
    for action in (send, back, save):
        action.add_argument("--session", default="last", metavar="SESSION", help=_SESSION_HELP)

    export = add("export", "the conversation as Markdown", export_action)
    _add_session_argument(export)
    export.add_argument("--output", default="-", metavar="FILE", help="write it there (stdout)")

    remove = add("rm", "erase sessions, with their runs and their unaccepted work", rm_action)
    remove.add_argument("sessions", nargs="+", metavar="SESSION")


def _add_scope_flags(parser: ArgumentParser) -> None:
    scope = parser.add_mutually_exclusive_group()
    add_repo_flag(scope)
    scope.add_argument("--workspace", metavar="NAME", help="the sessions of that workspace instead")


def _add_session_argument(parser: ArgumentParser) -> None:
    parser.add_argument("session", nargs="?", default="last", metavar="SESSION", help=_SESSION_HELP)


def list_action(arguments: Namespace) -> int:
    rows = _workbench().listing(_place(arguments))
    if arguments.json:
        print_json(SessionList(sessions=rows).model_dump(mode="json"))
    elif rows:
        show("\n".join([f"{'#':4}{'NAME':20}{'USED':18}{'MESSAGES':10}FIRST MESSAGE", *map(_row, rows)]))
    else:
        say("No sessions here yet. `resolve` starts one.")
    return 0


def new_action(arguments: Namespace) -> int:
    bench = _workbench()
    return _show(bench, bench.create(_place(arguments), arguments.name), arguments)


def open_action(arguments: Namespace) -> int:
    bench = _workbench()
    return _show(bench, bench.open(_place(arguments), arguments.session), arguments)


def show_action(arguments: Namespace) -> int:
    bench, session = _found(arguments)
    return _show(bench, bench.show(session), arguments)


def clear_action(arguments: Namespace) -> int:
    bench, session = _found(arguments)
    return _show(bench, bench.clear(session), arguments)


def send_action(arguments: Namespace) -> int:
    if arguments.workspace is not None:
        return send_to_workspace(App(), arguments)
    if arguments.apply or arguments.branch:
        raise UsageError("A message's patch rests on the session's earlier work", "Use `resolve sessions accept`.")
    bench, task, repo = _workbench(), read_task(arguments), _place(arguments)
    OutputFiles(arguments)
    options = bench.settle(repo, option_flags(arguments))
    session = bench.last(repo).id if arguments.session == "last" else bench.find(repo, arguments.session)
    return send_message(bench, session, task, options, arguments)


def diff_action(arguments: Namespace) -> int:
    bench, session = _found(arguments)
    return print_patch(bench.patch(session), {"session": session}, "The session has no unaccepted changes.", arguments)


def accept_action(arguments: Namespace) -> int:
    bench, session = _found(arguments)
    return print_done(bench.accept(session), "Changed {} of yours; `resolve sessions undo` takes that back.", arguments)


def undo_action(arguments: Namespace) -> int:
    bench, session = _found(arguments)
    return print_done(bench.undo(session), "Restored {}. The work is still in the session.", arguments)


def rollback_action(arguments: Namespace) -> int:
    bench, session = _found(arguments)
    if arguments.message == "undo":
        return _show(bench, bench.undo_roll_back(session), arguments)
    numbered = {str(number): turn.run_id for number, turn in enumerate(bench.show(session).turns, 1)}
    run_id = numbered.get(arguments.message, arguments.message)
    rolled_back = bench.roll_back(session, run_id, checkpoint=arguments.checkpoint)
    say(f"{rolled_back.notice} Until the next message, `resolve sessions rollback undo` brings the work back.")
    return _show(bench, rolled_back, arguments)


def save_action(arguments: Namespace) -> int:
    bench, session = _found(arguments)
    saved = bench.save(session, arguments.target)
    print_json({"saved": saved}) if arguments.json else say(f"Saved as {saved}.")
    return 0


def export_action(arguments: Namespace) -> int:
    bench, session = _found(arguments)
    text, output = bench.export(session), arguments.output
    if output != "-":
        write_export(text, output, "the session")
    if arguments.json:
        print_json({"session": session, "markdown": text})
    elif output == "-":
        show(text.rstrip("\n"))
    return 0


def rm_action(arguments: Namespace) -> int:
    bench, repo = _workbench(), _place(arguments)
    if paths := [each for each in arguments.sessions if is_path(each)]:
        raise UsageError(f"{paths[0]} is a path", "Give an index or a name; delete a saved file as any other.")
    doomed = list(dict.fromkeys(bench.find(repo, each) for each in arguments.sessions))  # before any index moves
    for session in doomed:
        bench.remove(session)
        say(f"Removed session {session}.")
    if arguments.json:
        print_json({"removed": doomed})
    return 0


def _workbench() -> Workbench:
    return wire_workbench(App())


def _place(arguments: Namespace) -> Path:
    """What the sessions that are meant are listed under."""
    if arguments.workspace is None:
        return folder_of(arguments.repo)
    return Path(NamedWorkspaces(App().runs).named(arguments.workspace).repo)


def _found(arguments: Namespace) -> tuple[Workbench, str]:
    bench = _workbench()
    return bench, bench.find(_place(arguments), arguments.session)


def _show(bench: Workbench, session: Opened, arguments: Namespace) -> int:
    changes = bench.changes(session.id)
    if arguments.json:
        print_json(session.model_dump(mode="json") | {"changes": changes.model_dump(mode="json")})
        return 0
    lines = [f"Session {session.name or session.id}: {pluralize(len(session.turns), 'message')}, {spend(session.cost)}"]
    for number, turn in enumerate(session.turns, 1):
        lines.append(f"{number:3}  {turn.run_id}  {turn.outcome:12}{one_line(turn.result.task, 48)}")
    lines += ["", "Not yet accepted:", *file_lines(changes), changes.warning] if changes.files else []
    show("\n".join(lines).rstrip())
    return 0


def _row(row: Listed) -> str:
    used = f"{row.used.astimezone():%Y-%m-%d %H:%M}"
    return f"{row.index:<4}{row.name or row.id:19} {used:18}{row.messages:<10}{one_line(row.title, 40)}"
