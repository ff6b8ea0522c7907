"""`resolve workspaces …` and `resolve --workspace NAME "task"`."""

import json
import os
import tomllib
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from resolve.app import App
from resolve.cli.arguments import (
    Actions,
)
from resolve.cli.documents import print_patch
from resolve.cli.inputs import option_flags
from resolve.cli.io import print_json, say, show
from resolve.cli.messages import file_lines, print_done
from resolve.cli.run_flags import (
    add_unattended_run_flags,
)
from resolve.config.files import read_text, validated
from resolve.config.load import resolve_options
from resolve.config.paths import folder_of, holdout_folder
from resolve.core import events
from resolve.core.errors import UsageError
from resolve.core.issue import Issue
from resolve.core.options import Options
from resolve.core.submission import is_url
from resolve.core.text import fix_surrogates, join_names, one_line, pluralize
from resolve.reports.figures import spend
from resolve.runs.start import resume_run
from resolve.sessions import terminal
from resolve.sessions.answers import WorkspaceRow
from resolve.sessions.locks import sending
from resolve.sessions.named import NamedWorkspaces
from resolve.sessions.records import Workspace, outcome_of


def define(command: ArgumentParser) -> None:
    actions = Actions(command)
    new = actions.add("new", 'make one; then run in it with resolve --workspace NAME "task"', new_action)
    actions.add("list", "every workspace", list_action)
    parsers = {
        "show": actions.add("show", "its repositories, settings, sessions, cost and changes", show_action),
        "set": actions.add("set", "change the options that its runs get", set_action),
        "diff": actions.add("diff", "its changes against the base branch, as a patch", diff_action),
        "update": actions.add("update", "take in the base branch's new commits", update_action),
        "shell": actions.add("shell", "a terminal in its sandbox; what you change is kept", shell_action),
        "accept": actions.add("accept", "put its work on your files, or on a new branch", accept_action),
        "undo": actions.add("undo", "take the last accept off your files", undo_action),
        "rm": actions.add("rm", "erase it with its work, sessions, runs and chats", rm_action),
    }
    for parser in (new, *parsers.values()):
        parser.add_argument("name", metavar="NAME")
    add = new.add_argument
    add("--repo", action="append", metavar="PLACE[#REF]", help="a folder or a git URL; repeatable (the current folder)")
    add("--base", metavar="REF", help="the base branch, where no #REF is given (the one checked out)")
    add("--issue", metavar="FILE|URL", help="a text file, or an issue on GitHub or GitLab")
    for parser in (new, parsers["set"]):
        told = "any key of resolve.toml, such as judge=true"
        parser.add_argument("--option", action="append", default=[], metavar="KEY=VALUE", help=told)
        add_unattended_run_flags(parser)
    parsers["set"].add_argument("--unset", action="append", default=[], metavar="KEY", help="drop that setting")
    for name in ("diff", "update", "accept"):
        parsers[name].add_argument("--only", metavar="REPOSITORY", help="one of its repositories (all)")
    parsers["update"].add_argument("--markers", action="store_true", help="go on despite conflicts, and mark them")
    parsers["accept"].add_argument("--branch", metavar="NAME", help="commit to a new branch, and leave your files")


def new_action(arguments: Namespace) -> int:
    places = [_place(each, arguments.base) for each in arguments.repo or ["."]]
    settings, issue = _settings(arguments, [place for place, _ in places]), _issue(arguments.issue)
    workspaces = NamedWorkspaces(App().runs)
    workspace = workspaces.make(arguments.name, places, issue, settings)
    _show(workspaces, workspace, arguments)
    say(f"To work in it: resolve --workspace {workspace.name}" + ' "task"' * (not issue))
    return 0


def list_action(arguments: Namespace) -> int:
    workspaces = NamedWorkspaces(App().runs)
    listing = workspaces.rows(workspaces.every())
    if arguments.json:
        print_json(listing.model_dump(mode="json"))
    elif listing.workspaces:
        show("\n".join([f"{'NAME':20}{'LAST RUN':13}{'COST':9}REPOSITORIES", *map(_row, listing.workspaces)]))
    else:
        say("No workspaces yet. `resolve workspaces new NAME` makes one.")
    return 0


def show_action(arguments: Namespace) -> int:
    return _show(*_found(arguments.name), arguments)


def set_action(arguments: Namespace) -> int:
    workspaces, workspace = _found(arguments.name)
    settings = _settings(arguments, [each.place for each in workspace.repositories])
    unset = [key.replace("-", "_") for key in arguments.unset]
    return _show(workspaces, workspaces.configure(workspace, settings, unset), arguments)


def diff_action(arguments: Namespace) -> int:
    workspaces, workspace = _found(arguments.name)
    patch = workspaces.diff(workspace, arguments.only)
    return print_patch(patch, {"workspace": workspace.name or ""}, "It does not differ from its base.", arguments)


def update_action(arguments: Namespace) -> int:
    workspaces, workspace = _found(arguments.name)
    updated = workspaces.update(workspace, arguments.only, arguments.markers)
    if arguments.json:
        print_json(updated.model_dump(mode="json"))
    else:
        show("\n".join(f"{name} is now on {commit[:12]}." for name, commit in updated.moved.items()) or "Nothing new.")
    if updated.conflicts:
        say(f"resolve: Settle the conflicts in {join_names(list(updated.conflicts), 20)}, in a run or in `shell`.")
    return 1 if updated.conflicts else 0


def accept_action(arguments: Namespace) -> int:
    workspaces, workspace = _found(arguments.name)
    changes = workspaces.deliver(workspace, arguments.only, arguments.branch)
    words = f"Changed {{}} of yours; `resolve workspaces undo {workspace.name}` takes that back."
    words = words if arguments.branch is None else "Committed {} to the new branch."
    return print_done(changes, words, arguments)


def undo_action(arguments: Namespace) -> int:
    workspaces, workspace = _found(arguments.name)
    return print_done(
        workspaces.undo_accept(workspace.id), "Restored {}. The work is still in the workspace.", arguments
    )


def shell_action(arguments: Namespace) -> int:
    from resolve.cli.workspace_shell import sit_at

    workspaces, workspace = _found(arguments.name)
    if not (os.isatty(0) and os.isatty(1)):
        raise UsageError("A workspace's shell needs a terminal", "Run it in one, with no pipe or redirection.")
    runs, options = workspaces.runs, workspaces.options(workspace, {}, resolve_options)
    session = workspaces.session_in(workspace)
    try:
        with sending(runs) as run_id:
            workspaces.send(session, terminal.TASK, options, run_id=run_id, marks={"by_hand": True})
            say(f"A shell in the sandbox of {workspace.name}. What you change in /workspace is kept; `exit` leaves.")
            result = sit_at(resume_run(runs, runs.load(run_id), events.Resumed(options=options)))
    finally:
        workspaces.leave_terminal(session)
    if not os.isatty(1):  # it was hung up
        return 0
    if arguments.json:
        print_json(result.model_dump(mode="json"))
    say(f"Kept your changes to {pluralize(len(result.files), 'file')}." if result.files else "No file was changed.")
    if passed_over := [f"{each.path} ({each.why})" for each in result.left_out if each.why != "cache"]:
        say(f"Not kept: {join_names(passed_over, 20)}.")
    return 0


def rm_action(arguments: Namespace) -> int:
    workspaces, workspace = _found(arguments.name)
    workspaces.delete(workspace)
    print_json({"removed": [workspace.name]}) if arguments.json else say(f"Removed {workspace.name}.")
    return 0


def _found(name: str) -> tuple[NamedWorkspaces, Workspace]:
    return (workspaces := NamedWorkspaces(App().runs)), workspaces.named(name)


def _place(given: str, base: str | None) -> tuple[str, str | None]:
    place, _, ref = (given, "", "") if os.path.isdir(given) else given.partition("#")
    return place if is_url(place) and not os.path.isdir(place) else str(folder_of(place)), ref or base


def _issue(given: str | None) -> Issue | None:
    if given is None:
        return None
    return App().fetch_issue(given) if "://" in given else Issue.of(read_text(Path(given).expanduser()))


def _settings(arguments: Namespace, places: list[str]) -> dict[str, Any]:
    given = dict(map(_option, arguments.option)) | option_flags(arguments)
    settings = validated(Options, given, "The command line").model_dump(mode="json", exclude_unset=True)
    for place in places if settings.get("holdout") else ():
        settings["holdout"] = str(holdout_folder(settings["holdout"], Path(place)))
    return settings


def _option(given: str) -> tuple[str, Any]:
    """A value that is no TOML is text."""
    key, equals, value = fix_surrogates(given).partition("=")
    if not equals:
        raise UsageError(f"--option {given[:80]} has no value", "Write KEY=VALUE, as in judge=true.")
    try:
        return key.strip().replace("-", "_"), tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key.strip().replace("-", "_"), value


def _show(workspaces: NamedWorkspaces, workspace: Workspace, arguments: Namespace) -> int:
    shown = workspaces.shown(workspace)
    if arguments.json:
        print_json(shown.model_dump(mode="json"))
        return 0
    lines = [f"Workspace {shown.name}: {pluralize(len(shown.sessions), 'session')}, {spend(shown.cost)}"]
    for each in shown.repositories:
        lines.append(f"  {each.name}: {each.place}, {each.base} at {shown.commits.get(each.name, '?')[:12]}")
    lines += [f"Issue: {one_line(shown.issue.title, 72)}"] if shown.issue else []
    lines += [f"Setting: {key} = {json.dumps(value, ensure_ascii=False)}" for key, value in shown.settings.items()]
    if run := shown.last_run:
        lines.append(f"Last run: {run.run_id}, {_outcome(shown)}: {one_line(run.task, 48)}")
    if shown.changes.files:
        lines += ["", "Against the base:", *file_lines(shown.changes), shown.changes.warning]
    show("\n".join(lines).rstrip())
    return 0


def _outcome(row: WorkspaceRow) -> str:
    return outcome_of(row.last_run) if row.last_run else ""


def _row(row: WorkspaceRow) -> str:
    cost = "" if row.cost.cost_usd is None else f"${row.cost.cost_usd:.3f}"
    return (
        f"{row.name:19} {_outcome(row):13}{cost:9}{', '.join(f'{each.name}#{each.base}' for each in row.repositories)}"
    )
