"""`resolve apply` and `resolve undo`."""

from argparse import Namespace
from collections.abc import Sequence

from resolve.app import App
from resolve.cli.inputs import folder_of
from resolve.cli.io import print_json, say
from resolve.core.errors import UsageError
from resolve.core.text import fix_surrogates, join_names
from resolve.runs import apply as applying
from resolve.runs.store import Runs
from resolve.undo import AcceptedWork, AppliedEdit, AppliedRun, find_delivery


def apply(arguments: Namespace) -> int:
    runs = App().runs
    run_id, repo = runs.find(arguments.run), None if arguments.repo is None else folder_of(arguments.repo)
    outcome = applying.apply(runs, run_id, arguments.files, repo)
    return _print(outcome, f"Applied run {run_id} to", "Applied already", arguments)


def undo(arguments: Namespace) -> int:
    runs, here = App().runs, folder_of(arguments.repo or ".")
    target = find_delivery(runs, arguments.run and fix_surrogates(arguments.run), here)
    if isinstance(target, AppliedRun):
        repo = target.folder or (None if arguments.repo is None else here)
        outcome = applying.undo(runs, target.run_id, arguments.files, repo)
        return _print(outcome, f"Took run {target.run_id} off", "Taken off already", arguments)
    if target and arguments.files:
        raise UsageError("An accept or a chat's edit comes off whole", "Name no files.")
    files = _undo_other(runs, target) if target else []
    if arguments.json:
        run_id = target.run_id if isinstance(target, AcceptedWork) else None
        fields = {"repo": fix_surrogates(str(here)), "files": files, "unchanged": [], "applied": False, "warning": None}
        print_json({"run_id": run_id, **fields})
    elif target:
        what = f"the edit {target.edit_id}" if isinstance(target, AppliedEdit) else "the last accept"
        say(f"Took {what} off your files: {join_names(list(files), 10) or 'none had to change'}")
    return 0


def _undo_other(runs: Runs, target: AcceptedWork | AppliedEdit) -> Sequence[str]:
    """Returns the files that changed. The imports are here because undoing a run does without them."""
    from resolve.bootstrap.chat import wire_chats
    from resolve.sessions.named import NamedWorkspaces

    if isinstance(target, AppliedEdit):
        return [wire_chats(runs).decide(target.edit_id, "undo").path]
    return [file.path for file in NamedWorkspaces(runs).undo_accept(target.workspace).files]


def _print(outcome: applying.Application, done: str, needless: str, arguments: Namespace) -> int:
    if arguments.json:
        print_json(outcome.model_dump(mode="json"))
    else:
        for heading, files in ((f"{done} {outcome.repo}", outcome.files), (needless, outcome.unchanged)):
            if files:
                say(f"{heading}: {join_names(list(files), 10)}")
    if outcome.warning:
        say(f"resolve: {outcome.warning}")
    return 0
