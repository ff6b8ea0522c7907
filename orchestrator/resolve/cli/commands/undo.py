"""`resolve undo`: takes a run's patch, an accept or a chat's edit off the user's files."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from resolve.app import App
from resolve.cli.arguments import RUN_HELP, add_json_flag, add_patch_arguments, set_handler
from resolve.cli.io import print_json, say, warn
from resolve.cli.outputs import print_application
from resolve.cli.place import add_place_flags, chosen_server, find_run, open_client
from resolve.config.paths import existing_folder
from resolve.core.errors import ConflictError, UsageError
from resolve.core.text import fix_surrogates, join_names
from resolve.runs import apply as applying
from resolve.runs.client import LocalClient, is_only_here
from resolve.runs.store import Runs
from resolve.undo import AcceptedWork, AppliedEdit, AppliedRun, find_delivery


def define(parser: ArgumentParser) -> None:
    meaning = f"{RUN_HELP}, or a chat's edit (default: the last change that resolve made to this folder)"
    parser.add_argument("run", nargs="?", metavar="RUN", help=meaning)
    add_patch_arguments(parser)
    add_place_flags(parser, "use a run on this server")
    add_json_flag(parser)
    set_handler(parser, undo)


def undo(arguments: Namespace) -> int:
    runs, here = App().runs, existing_folder(arguments.repo or ".")
    name = arguments.run and fix_surrogates(arguments.run)
    if name and "." not in name and chosen_server(arguments) is not None:
        name = _find_among_servers_runs(runs, name, arguments)
    target = find_delivery(runs, name, here)
    if isinstance(target, AppliedRun):
        repo = target.folder or (None if arguments.repo is None else here)
        is_on_server = chosen_server(arguments) and not is_only_here(runs, target.run_id)
        if not repo and (is_on_server or runs.start_of(target.run_id).server):
            repo = _applied_folder(runs, target.run_id, here)
        with LocalClient(runs).advice(target.run_id).in_errors():
            outcome = applying.undo(runs, target.run_id, arguments.files, repo)
        print_application(outcome, arguments, changed=f"Undid run {target.run_id} in", unchanged="Already undone")
        return 0
    if target and arguments.files:
        raise UsageError(
            "A conversation's work or a chat's edit can only be undone as a whole", "Leave out the names of files."
        )
    files = _undo_accept_or_edit(runs, target) if target else []
    warning = target.warning if isinstance(target, AcceptedWork) else None
    if arguments.json:
        run_id = target.run_id if isinstance(target, AcceptedWork) else None
        fields = {"repo": fix_surrogates(str(here)), "files": files, "unchanged": [], "applied": False}
        print_json({"run_id": run_id, **fields, "warning": warning})
    elif target:
        what = f"the edit {target.edit_id}" if isinstance(target, AppliedEdit) else "the last change"
        say(f"Undid {what}: {join_names(list(files), 10) or 'no file had to change'}")
    if warning:
        warn(warning)
    return 0


def _find_among_servers_runs(runs: Runs, name: str, arguments: Namespace) -> str:
    """Returns the id of a run. This machine has all that an undo needs, so a whole id is not looked up."""
    if name.isalnum() and runs.store.length(name):
        return name
    run_id = find_run(open_client(runs, arguments, [name]), name, changes_it=True)
    if not runs.store.length(run_id):
        raise ConflictError(f"No part of run {run_id} is applied on this machine", "Check the run's id.")
    return run_id


def _applied_folder(runs: Runs, run_id: str, here: Path) -> Path | None:
    """Returns the checkout to take a server's run off: the one around `here`, or else the only one that has it."""
    folders = sorted({file.folder for file in runs.deliveries.log(run_id).files})
    if around := [folder for folder in folders if here.resolve().is_relative_to(folder)]:
        return around[-1]
    if len(folders) > 1:
        names = join_names([fix_surrogates(str(folder)) for folder in folders])
        raise UsageError(f"Run {run_id} is applied to several folders: {names}", "Name one with --repo.")
    return folders[0] if folders else None


def _undo_accept_or_edit(runs: Runs, target: AcceptedWork | AppliedEdit) -> Sequence[str]:
    """Undoes it, and returns the files that changed. The imports are here because undoing a run needs none."""
    from resolve.chat.service import Chats
    from resolve.sessions.service import Sessions

    if isinstance(target, AppliedEdit):
        return [Chats(runs).decide(target.edit_id, "undo").path]
    return [file.path for file in Sessions(runs).undo_accept(target.workspace).files]
