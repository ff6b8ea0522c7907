"""`resolve sessions …`."""

from argparse import Namespace
from pathlib import Path

from resolve.app import App
from resolve.bootstrap.sessions import wire_workbench
from resolve.cli.documents import print_patch, write_export
from resolve.cli.inputs import folder_of, option_flags, task_of
from resolve.cli.io import print_json, say, show
from resolve.cli.messages import send_message, send_to_workspace
from resolve.cli.outputs import OutputFiles
from resolve.core.errors import UsageError
from resolve.core.text import one_line, pluralize
from resolve.reports.figures import spend
from resolve.sessions.answers import Changes, Listed, Opened, SessionList
from resolve.sessions.files import is_path
from resolve.sessions.named import NamedWorkspaces
from resolve.sessions.workbench import Workbench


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
    bench, task, repo = _workbench(), task_of(arguments), _place(arguments)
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


def _row(row: Listed) -> str:
    used = f"{row.used.astimezone():%Y-%m-%d %H:%M}"
    return f"{row.index:<4}{row.name or row.id:19} {used:18}{row.messages:<10}{one_line(row.title, 40)}"
