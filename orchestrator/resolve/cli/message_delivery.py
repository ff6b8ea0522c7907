"""`--apply`, `--branch` and `--pr` for a message. They take all of the conversation's work, if it is proven."""

import shlex
from argparse import Namespace

from resolve.cli.io import warn
from resolve.cli.run_flags import refuse_lone_draft, wants_delivery
from resolve.core import events
from resolve.core.errors import ResolveError, UsageError
from resolve.core.options import Options
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.runs.store import Runs, new_run_id
from resolve.sessions.delivery import RunsWork, pull_request_branch
from resolve.sessions.own_branch import OwnBranch
from resolve.sessions.service import Sessions
from resolve.sessions.upstream.branches import BaseBranches

_NOT_PROVEN_EXIT_CODE = 1


def check_delivery(sessions: Sessions, session_id: str, task: str, arguments: Namespace) -> None:
    """Refuses a delivery that cannot work, before the message is stored and a model is paid."""
    refuse_lone_draft(arguments)
    if not (wants_delivery(arguments) or arguments.branch is not None):
        return
    runs, workspace = sessions.runs, sessions.store.workspace_of(session_id)
    record, folder = workspace.record, workspace.local_folder
    if record.name and not arguments.pr:
        BaseBranches(workspace).check_accept(arguments.branch)
        return
    if not folder:
        remedy = "Leave out --apply, --branch and --pr, and take the patch afterwards."
        raise UsageError("This conversation has no single folder on this machine to deliver to", remedy)
    repository = runs.open_files(new_run_id(), folder, Options())[1]
    if arguments.pr:
        from resolve.pull_requests.opening import Proposal
        from resolve.pull_requests.publishing import check_before_run

        branch = arguments.branch or pull_request_branch(sessions.store.show(session_id).turns, runs)
        start = events.RunStarted(task=task, repo=str(folder), options=Options())
        check_before_run(runs, start, repository, Proposal(branch, arguments.draft), warn)
    elif arguments.branch is not None and not OwnBranch(workspace, arguments.branch).earlier_commit():
        repository.check_branch(arguments.branch)


def deliver_message(runs: Runs, run: Run, arguments: Namespace) -> Result:
    """Delivers the work of a message that has its verdict, and returns the result with what came of that."""
    result, work = runs.result(run.id), RunsWork(runs, run.id)
    if not (wants_delivery(arguments) and result.files):
        return result
    doubts = work.doubts()
    is_proven = result.verdict == "pass" and not doubts
    if result.verdict == "pass" and doubts and not arguments.draft:
        error = (
            f"This message passed, but nothing was delivered, because earlier work is not proven. {' '.join(doubts)} "
            "To have the whole change checked, follow up with `resolve continue`. "
            f"To take it as it is, run `{_apply_command(run, arguments)}`."
        )
        return result.replace(error=error, exit_code=_NOT_PROVEN_EXIT_CODE)
    warnings: list[str] = []
    is_applied = result.applied
    try:
        if arguments.apply and is_proven:
            warnings += filter(None, [work.apply().warning])
            is_applied = True
        if arguments.pr and (is_proven or arguments.draft):
            from resolve.pull_requests.conversations import publish_work
            from resolve.pull_requests.opening import Proposal

            warnings += publish_work(runs, run.id, Proposal(arguments.branch, arguments.draft))
        elif arguments.pr:
            warnings.append(
                f"Only a run that passes opens a pull request. For a draft: {_apply_command(run, arguments)}"
            )
        elif arguments.branch and is_proven:
            warnings += work.commit(arguments.branch)
    except ResolveError as error:
        exit_code = ResolveError.exit_code if isinstance(error, UsageError) else error.exit_code  # A run has been made.
        return runs.result(run.id).replace(error=f"{error} The work is kept.", exit_code=exit_code)
    result = runs.result(run.id)
    return result.replace(applied=is_applied, warnings=(*result.warnings, *warnings))


def _apply_command(run: Run, arguments: Namespace) -> str:
    branch = ["--branch", arguments.branch] if arguments.branch else []
    return shlex.join(["resolve", "apply", run.id, *branch, *(["--pr", "--draft"] if arguments.pr else [])])
