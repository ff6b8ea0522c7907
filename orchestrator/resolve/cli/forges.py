"""Does what the command line asks of a forge, before a run and after it."""

import shlex
from argparse import Namespace
from pathlib import Path

from resolve.core import events
from resolve.core.errors import ConflictError, ResolveError, UsageError
from resolve.core.forge import ForgeError
from resolve.core.ports import Progress
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.pull_requests.opening import Proposal
from resolve.pull_requests.projects import address_of
from resolve.pull_requests.publishing import check_before_run, publish
from resolve.pull_requests.reviewing import conclude_review
from resolve.runs.executor import LocalExecutor
from resolve.runs.store import Runs


def check_proposal(runs: Runs, executor: LocalExecutor, past: Run | None, arguments: Namespace, warn: Progress) -> None:
    """Refuses a `--pr` that cannot work, before the run begins."""
    start = past.start if past else executor.first_event
    assert isinstance(start, events.RunStarted)
    if not start.verify_against:
        check_before_run(runs, start, executor.user_repository, Proposal(arguments.branch, arguments.draft), warn)


def conclude(runs: Runs, run: Run, arguments: Namespace, repo: Path | None = None) -> Result:
    """Does on the forge what follows a run that has a verdict, and returns the result with what came of that.

    A review that cannot be posted, as on a fork, still has its verdict. A patch that cannot be pushed is an error.
    """
    if run.start.session:
        from resolve.cli.message_delivery import deliver_message

        return deliver_message(runs, run, arguments)
    address, result, warnings = address_of(run), run.result(), []
    if address and not run.start.has_solver:
        try:
            warnings = conclude_review(runs, run, address)
        except (ForgeError, UsageError) as error:
            warnings = [f"The verdict was not posted. {error}"]
    elif arguments.pr and result.files and (result.verdict == "pass" or arguments.draft or run.start.verify_against):
        try:
            warnings = publish(runs, run.id, Proposal(arguments.branch, arguments.draft), repo)
        except ResolveError as error:
            again = "" if isinstance(error, ConflictError) else f" To try again: {_apply_command(run, arguments)}"
            return runs.result(run.id).replace(error=f"{error} The patch is kept.{again}", exit_code=error.exit_code)
    elif arguments.pr and result.files:
        warnings = [
            f"Only a run that passes opens a pull request. For a draft: {_apply_command(run, arguments)} --draft"
        ]
    result = runs.result(run.id)
    return result.replace(warnings=(*result.warnings, *warnings))


def _apply_command(run: Run, arguments: Namespace) -> str:
    branch = ["--branch", arguments.branch] if arguments.branch else []
    return shlex.join(["resolve", "apply", run.id, "--pr", *branch, *(["--draft"] if arguments.draft else [])])
