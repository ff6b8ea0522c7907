"""`resolve workspaces`: makes named workspaces, and manages them."""

import json
import os
import tomllib
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from resolve.app import App
from resolve.cleanup.erase import erase_workspace
from resolve.cli.arguments import Actions
from resolve.cli.exports import print_patch
from resolve.cli.inputs import option_flags
from resolve.cli.io import print_json, say, show
from resolve.cli.messages import file_lines, print_changes
from resolve.cli.run_flags import add_unattended_run_flags
from resolve.config.files import read_text, validate
from resolve.config.paths import existing_folder, holdout_folder
from resolve.core.errors import UsageError
from resolve.core.issue import Issue
from resolve.core.options import Options
from resolve.core.submission import is_url
from resolve.core.text import fix_surrogates, join_names, one_line, pluralize
from resolve.reports.formatting import format_spend
from resolve.sessions.options import workspace_options
from resolve.sessions.records import WorkspaceRecord
from resolve.sessions.results import WorkspaceSummary
from resolve.sessions.workspaces import NamedWorkspaces


def define(command: ArgumentParser) -> None:
    actions = Actions(command)
    new = actions.add("new", 'create a workspace, for use with resolve --workspace NAME "task"', new_action)
    actions.add("list", "list the workspaces", list_action)
    parsers = {
        "show": actions.add("show", "show its repositories, settings, conversations, cost and changes", show_action),
        "set": actions.add("set", "change the options that its runs get", set_action),
        "diff": actions.add("diff", "print its changes against the base branch as a patch", diff_action),
        "update": actions.add("update", "merge in the base branch's new commits", update_action),
        "shell": actions.add("shell", "open a shell in its sandbox, and keep what you change", shell_action),
        "accept": actions.add("accept", "apply its work to your files, or commit it to a branch", accept_action),
        "undo": actions.add("undo", "revert the last accept on your files", undo_action),
        "rm": actions.add("rm", "erase it with its work, conversations, runs and chats", rm_action),
    }
    for parser in (new, *parsers.values()):
        parser.add_argument("name", metavar="NAME")
    add = new.add_argument
    add(
        "--repo",
        action="append",
        metavar="PLACE[#REF]",
        help="a folder or a git URL; repeatable (default: the current folder)",
    )
    add("--base", metavar="REF", help="the base branch if there is no #REF (default: the current one)")
    add("--issue", metavar="FILE|URL", help="a text file, or an issue on GitHub or GitLab")
    for parser in (new, parsers["set"]):
        meaning = "any key of resolve.toml, such as judge=true"
        parser.add_argument("--option", action="append", default=[], metavar="KEY=VALUE", help=meaning)
        add_unattended_run_flags(parser)
    parsers["set"].add_argument("--unset", action="append", default=[], metavar="KEY", help="drop that setting")
    for name in ("diff", "update", "accept"):
        parsers[name].add_argument("--only", metavar="REPOSITORY", help="only this repository (default: all)")
    parsers["update"].add_argument("--markers", action="store_true", help="continue despite conflicts, and mark them")
    parsers["accept"].add_argument(
        "--branch", metavar="NAME", help="commit to this branch instead of changing your files"
    )


def new_action(arguments: Namespace) -> int:
    places = [_parse_place(given, arguments.base) for given in arguments.repo or ["."]]
    settings, issue = _read_settings(arguments, [place for place, _ in places]), _load_issue(arguments.issue)
    workspaces = NamedWorkspaces(App().runs)
    workspace = workspaces.create(arguments.name, places, issue, settings)
    _print_workspace(workspaces, workspace, arguments)
    task = "" if issue else ' "task"'
    say(f"To work in it: resolve --workspace {workspace.name}{task}")
    return 0


def list_action(arguments: Namespace) -> int:
    workspaces = NamedWorkspaces(App().runs)
    listing = workspaces.listing(workspaces.all())
    if arguments.json:
        print_json(listing.model_dump(mode="json"))
    elif listing.workspaces:
        show("\n".join([f"{'NAME':20}{'LAST RUN':13}{'COST':9}REPOSITORIES", *map(_format_row, listing.workspaces)]))
    else:
        say("No workspaces yet. `resolve workspaces new NAME` makes one.")
    return 0


def show_action(arguments: Namespace) -> int:
    return _print_workspace(*_find_workspace(arguments.name), arguments)


def set_action(arguments: Namespace) -> int:
    workspaces, workspace = _find_workspace(arguments.name)
    settings = _read_settings(arguments, [repository.place for repository in workspace.repositories])
    unset = [key.replace("-", "_") for key in arguments.unset]
    return _print_workspace(workspaces, workspaces.configure(workspace, settings, unset), arguments)


def diff_action(arguments: Namespace) -> int:
    workspaces, workspace = _find_workspace(arguments.name)
    patch = workspaces.patch(workspace, arguments.only)
    return print_patch(patch, {"workspace": workspace.name or ""}, "It does not differ from its base.", arguments)


def update_action(arguments: Namespace) -> int:
    workspaces, workspace = _find_workspace(arguments.name)
    updated = workspaces.update(workspace, arguments.only, arguments.markers)
    if arguments.json:
        print_json(updated.model_dump(mode="json"))
    else:
        show("\n".join(f"{name} is now on {commit[:12]}." for name, commit in updated.moved.items()) or "Nothing new.")
    if updated.conflicts:
        say(f"resolve: Settle the conflicts in {join_names(list(updated.conflicts), 20)}, in a run or in `shell`.")
    return 1 if updated.conflicts else 0


def accept_action(arguments: Namespace) -> int:
    workspaces, workspace = _find_workspace(arguments.name)
    changes = workspaces.accept(workspace, arguments.only, arguments.branch)
    if arguments.branch is None:
        summary = f"Changed {{}} in your checkout. `resolve workspaces undo {workspace.name}` reverts that."
    else:
        summary = "Committed {} to the branch."
    return print_changes(changes, summary, arguments)


def undo_action(arguments: Namespace) -> int:
    workspaces, workspace = _find_workspace(arguments.name)
    changes = workspaces.sessions.undo_accept(workspace.id)
    return print_changes(changes, "Restored {}. The work is still in the workspace.", arguments)


def shell_action(arguments: Namespace) -> int:
    from resolve.cli.workspace_shell import run_shell
    from resolve.sessions.terminal import open_terminal_run

    workspaces, workspace = _find_workspace(arguments.name)
    if not (os.isatty(0) and os.isatty(1)):
        raise UsageError("A workspace's shell needs a terminal", "Run it in one, with no pipe or redirection.")
    options = workspace_options(workspaces.runs, workspace, {})
    with open_terminal_run(workspaces.runs, workspace, options) as executor:
        say(f"A shell in the sandbox of {workspace.name}. What you change in /workspace is kept; `exit` leaves.")
        result = run_shell(executor)
    if not os.isatty(1):  # The terminal was hung up.
        return 0
    if arguments.json:
        print_json(result.model_dump(mode="json"))
    say(f"Kept your changes to {pluralize(len(result.files), 'file')}." if result.files else "No file was changed.")
    if not_kept := [f"{file.path} ({file.why})" for file in result.left_out if file.why != "cache"]:
        say(f"Not kept: {join_names(not_kept, 20)}.")
    return 0


def rm_action(arguments: Namespace) -> int:
    workspaces, workspace = _find_workspace(arguments.name)
    erase_workspace(workspaces.runs, workspace.id)
    if arguments.json:
        print_json({"removed": [workspace.name]})
    else:
        say(f"Removed {workspace.name}.")
    return 0


def _find_workspace(name: str) -> tuple[NamedWorkspaces, WorkspaceRecord]:
    workspaces = NamedWorkspaces(App().runs)
    return workspaces, workspaces.find(name)


def _parse_place(given: str, base: str | None) -> tuple[str, str | None]:
    """Splits `PLACE#REF` into a real path or a URL, and its base branch. A folder's own name may hold a `#`."""
    place, _, ref = (given, "", "") if os.path.isdir(given) else given.partition("#")
    if os.path.isdir(place) or not is_url(place):
        place = str(existing_folder(place))
    return place, ref or base


def _load_issue(given: str | None) -> Issue | None:
    if given is None:
        return None
    return App().fetch_issue(given) if "://" in given else Issue.of(read_text(Path(given).expanduser()))


def _read_settings(arguments: Namespace, places: list[str]) -> dict[str, Any]:
    given = dict(map(_parse_option, arguments.option)) | option_flags(arguments)
    settings = validate(Options, given, "The command line").model_dump(mode="json", exclude_unset=True)
    if settings.get("holdout"):
        for place in places:
            settings["holdout"] = str(holdout_folder(settings["holdout"], Path(place)))
    return settings


def _parse_option(given: str) -> tuple[str, Any]:
    """Parses `KEY=VALUE`. A value that is not TOML is taken as text."""
    key, equals, value = fix_surrogates(given).partition("=")
    if not equals:
        raise UsageError(f"--option {given[:80]} has no value", "Write KEY=VALUE, as in judge=true.")
    key = key.strip().replace("-", "_")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key, value


def _print_workspace(workspaces: NamedWorkspaces, workspace: WorkspaceRecord, arguments: Namespace) -> int:
    detail = workspaces.show(workspace)
    if arguments.json:
        print_json(detail.model_dump(mode="json"))
        return 0
    lines = [f"Workspace {detail.name}: {pluralize(len(detail.sessions), 'conversation')}, {format_spend(detail.cost)}"]
    for repository in detail.repositories:
        commit = detail.commits.get(repository.name, "?")
        lines.append(f"  {repository.name}: {repository.place}, {repository.base} at {commit[:12]}")
    if detail.issue:
        lines.append(f"Issue: {one_line(detail.issue.title, 72)}")
    lines += [f"Setting: {key} = {json.dumps(value, ensure_ascii=False)}" for key, value in detail.settings.items()]
    if run := detail.last_run:
        lines.append(f"Last run: {run.run_id}, {_last_outcome(detail)}: {one_line(run.task, 48)}")
    if detail.changes.files:
        lines += ["", "Against the base:", *file_lines(detail.changes), detail.changes.warning]
    show("\n".join(lines).rstrip())
    return 0


def _last_outcome(row: WorkspaceSummary) -> str:
    return row.last_run.outcome if row.last_run else ""


def _format_row(row: WorkspaceSummary) -> str:
    cost = "" if row.cost.cost_usd is None else f"${row.cost.cost_usd:.3f}"
    repositories = ", ".join(f"{repository.name}#{repository.base}" for repository in row.repositories)
    return f"{row.name:19} {_last_outcome(row):13}{cost:9}{repositories}"
