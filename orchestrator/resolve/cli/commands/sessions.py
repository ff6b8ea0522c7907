"""`resolve sessions`: sends messages to sessions, and manages them, without the workbench."""

from argparse import ArgumentParser, Namespace

from resolve.app import App
from resolve.cleanup.erase import erase_session
from resolve.cli.arguments import Actions, Handler, add_repo_flag
from resolve.cli.exports import print_patch, write_export
from resolve.cli.inputs import option_flags, read_task
from resolve.cli.io import print_json, say, show
from resolve.cli.messages import file_lines, print_changes, send_and_execute, send_to_workspace
from resolve.cli.outputs import OutputFiles
from resolve.cli.run_flags import add_attach_flag, add_run_flags
from resolve.config.paths import existing_folder
from resolve.core.errors import UsageError
from resolve.core.text import one_line, pluralize
from resolve.reports.formatting import format_spend
from resolve.sessions.archive import is_path
from resolve.sessions.options import folder_options
from resolve.sessions.records import Scope
from resolve.sessions.results import SessionDetail, SessionList, SessionSummary
from resolve.sessions.rollback import roll_back_session, undo_session_rollback
from resolve.sessions.service import Sessions

_SESSION_HELP = "an index, a name, an id or a saved file (default: last)"


def define(parser: ArgumentParser) -> None:
    actions = Actions(parser)

    def add(name: str, summary: str, handler: Handler) -> ArgumentParser:
        action = actions.add(name, summary, handler)
        _add_scope_flags(action)
        return action

    add("list", "list this repository's conversations, most recent first", list_action)
    add("new", "start a new conversation", new_action).add_argument("name", nargs="?", metavar="NAME")

    send = actions.add("send", "send a message, and execute its run", send_action, with_json=False)
    add_attach_flag(add_run_flags(send))
    _add_scope_flags(send)
    send.add_argument("task", nargs="*", metavar="MESSAGE")
    send.add_argument("--task-file", metavar="FILE", help="read the message from a file; a message of - reads stdin")

    _add_session_argument(add("show", "show its messages, cost and unaccepted changes", show_action))
    _add_session_argument(add("open", "make it the default conversation", open_action))
    _add_session_argument(add("diff", "print its unaccepted changes as a patch", diff_action))
    _add_session_argument(add("accept", "apply its changes to your files", accept_action))
    _add_session_argument(add("undo", "revert the last accept on your files", undo_action))
    _add_session_argument(add("clear", "forget its messages, and keep its files", clear_action))

    rollback = add("rollback", "drop a message and those after it, with their work", rollback_action)
    rollback.add_argument("message", metavar="MESSAGE", help="its number in `sessions show`, its run, or `undo`")
    rollback.add_argument(
        "checkpoint", nargs="?", metavar="CHECKPOINT", help="keep its run up to this one of `runs checkpoints`"
    )

    save = add("save", "save a snapshot, even during a run", save_action)
    save.add_argument(
        "target", nargs="?", metavar="NAME|PATH", help="a name, or a path with a slash or a dot to save it as a file"
    )
    for action in (send, rollback, save):
        action.add_argument("--session", default="last", metavar="SESSION", help=_SESSION_HELP)

    export = add("export", "print the conversation as Markdown", export_action)
    _add_session_argument(export)
    export.add_argument("--output", default="-", metavar="FILE", help="write it to this file (default: stdout)")

    remove = add("rm", "erase conversations, with their runs and their unaccepted work", rm_action)
    remove.add_argument("sessions", nargs="+", metavar="SESSION")


def _add_scope_flags(parser: ArgumentParser) -> None:
    scope = parser.add_mutually_exclusive_group()
    add_repo_flag(scope)
    scope.add_argument("--workspace", metavar="NAME", help="use the conversations of this workspace")


def _add_session_argument(parser: ArgumentParser) -> None:
    parser.add_argument("session", nargs="?", default="last", metavar="SESSION", help=_SESSION_HELP)


def list_action(arguments: Namespace) -> int:
    sessions, scope = _open_scope(arguments)
    summaries = sessions.store.listing(scope)
    if arguments.json:
        print_json(SessionList(sessions=summaries).model_dump(mode="json"))
    elif summaries:
        show("\n".join([f"{'#':4}{'NAME':20}{'USED':18}{'MESSAGES':10}FIRST MESSAGE", *map(_format_row, summaries)]))
    else:
        say("There are no conversations here yet. `resolve` starts one.")
    return 0


def new_action(arguments: Namespace) -> int:
    sessions, scope = _open_scope(arguments)
    return _print_session(sessions, sessions.store.create(scope, arguments.name), arguments)


def open_action(arguments: Namespace) -> int:
    sessions, scope = _open_scope(arguments)
    return _print_session(sessions, sessions.open(scope, arguments.session), arguments)


def show_action(arguments: Namespace) -> int:
    sessions, session_id = _find_session(arguments)
    return _print_session(sessions, sessions.store.show(session_id), arguments)


def clear_action(arguments: Namespace) -> int:
    sessions, session_id = _find_session(arguments)
    return _print_session(sessions, sessions.clear(session_id), arguments)


def send_action(arguments: Namespace) -> int:
    if arguments.workspace is not None:
        return send_to_workspace(App(), arguments)
    runs, task, folder = App().runs, read_task(arguments), existing_folder(arguments.repo)
    OutputFiles(arguments)  # This refuses a bad path before anything is stored.
    options = folder_options(runs, folder, option_flags(arguments))
    return send_and_execute(Sessions(runs), Scope.of_folder(folder), task, options, arguments)


def diff_action(arguments: Namespace) -> int:
    sessions, session_id = _find_session(arguments)
    patch = sessions.patch(session_id)
    return print_patch(patch, {"session": session_id}, "The conversation has no unaccepted changes.", arguments)


def accept_action(arguments: Namespace) -> int:
    sessions, session_id = _find_session(arguments)
    changes = sessions.accept(session_id)
    return print_changes(changes, "Changed {} in your checkout. `resolve undo` reverts that.", arguments)


def undo_action(arguments: Namespace) -> int:
    sessions, session_id = _find_session(arguments)
    return print_changes(sessions.undo(session_id), "Restored {}. The work is still in the conversation.", arguments)


def rollback_action(arguments: Namespace) -> int:
    sessions, session_id = _find_session(arguments)
    if arguments.message == "undo":
        return _print_session(sessions, undo_session_rollback(sessions.runs, session_id), arguments)
    messages = sessions.store.show(session_id).turns
    run_ids = {str(number): message.run_id for number, message in enumerate(messages, 1)}
    run_id = run_ids.get(arguments.message, arguments.message)
    session = roll_back_session(sessions.runs, session_id, run_id, arguments.checkpoint)
    say(f"{session.notice} Until the next message, `resolve sessions rollback undo` brings the work back.")
    return _print_session(sessions, session, arguments)


def save_action(arguments: Namespace) -> int:
    sessions, session_id = _find_session(arguments)
    saved = sessions.save(session_id, arguments.target)
    if arguments.json:
        print_json({"saved": saved})
    else:
        say(f"Saved as {saved}.")
    return 0


def export_action(arguments: Namespace) -> int:
    sessions, session_id = _find_session(arguments)
    markdown = sessions.markdown(session_id)
    if arguments.output != "-":
        write_export(markdown, arguments.output, "the session")
    if arguments.json:
        print_json({"session": session_id, "markdown": markdown})
    elif arguments.output == "-":
        show(markdown.rstrip("\n"))
    return 0


def rm_action(arguments: Namespace) -> int:
    sessions, scope = _open_scope(arguments)
    if paths := [address for address in arguments.sessions if is_path(address)]:
        raise UsageError(f"{paths[0]} is a path", "Give an index or a name; delete a saved file as any other.")
    # All are found first, because each removal moves the indexes.
    session_ids = list(dict.fromkeys(sessions.store.find(scope, address) for address in arguments.sessions))
    for session_id in session_ids:
        erase_session(sessions.runs, session_id)
        say(f"Removed session {session_id}.")
    if arguments.json:
        print_json({"removed": session_ids})
    return 0


def _open_scope(arguments: Namespace) -> tuple[Sessions, Scope]:
    sessions = Sessions(App().runs)
    if arguments.workspace is None:
        return sessions, Scope.of_folder(existing_folder(arguments.repo))
    return sessions, sessions.store.find_workspace(arguments.workspace).scope


def _find_session(arguments: Namespace) -> tuple[Sessions, str]:
    sessions, scope = _open_scope(arguments)
    return sessions, sessions.find(scope, arguments.session)


def _print_session(sessions: Sessions, session: SessionDetail, arguments: Namespace) -> int:
    changes = sessions.changes(session.id)
    if arguments.json:
        print_json(session.model_dump(mode="json") | {"changes": changes.model_dump(mode="json")})
        return 0
    lines = [
        f"Session {session.name or session.id}: {pluralize(len(session.turns), 'message')}, "
        f"{format_spend(session.cost)}"
    ]
    for number, message in enumerate(session.turns, 1):
        lines.append(f"{number:3}  {message.run_id}  {message.outcome:12}{one_line(message.result.task, 48)}")
    if changes.files:
        lines += ["", "Not yet accepted:", *file_lines(changes), changes.warning]
    show("\n".join(lines).rstrip())
    return 0


def _format_row(row: SessionSummary) -> str:
    used = f"{row.used.astimezone():%Y-%m-%d %H:%M}"
    return f"{row.index:<4}{row.name or row.id:19} {used:18}{row.messages:<10}{one_line(row.title, 40)}"
