"""`--pr`: decides whether a run's work may go to a forge, and takes it there."""

from contextlib import closing
from pathlib import Path

from resolve.core import events
from resolve.core.errors import ConflictError, UsageError
from resolve.core.ports import Progress, UserRepository
from resolve.core.run import Run
from resolve.gate.rules.files import credential
from resolve.pull_requests.opening import (
    Proposal,
    branch_for,
    forge_of_folder,
    open_destination,
    open_from_folder,
    open_from_url,
)
from resolve.pull_requests.projects import address_of
from resolve.pull_requests.revising import push_revision
from resolve.runs.apply import not_proven, repository_of, require_committable, stopped_run
from resolve.runs.deliver import WholeWork, branch_start
from resolve.runs.store import Runs
from resolve.secret_scan import secrets_in_checkpoint


def check_before_run(
    runs: Runs, start: events.RunStarted, repository: UserRepository, proposal: Proposal, warn: Progress
) -> None:
    """Raises for all that can be known to stand in the way of a new pull request, before a model is paid."""
    commit = repository.head()
    with open_destination(runs, start, repository, commit, proposal.branch or branch_for(start)) as to:
        if to.base_tip != commit:
            warn(f"Your checkout is behind {to.base}. If the patch changes the same files, no pull request opens.")


def publish(runs: Runs, run_id: str, proposal: Proposal, repo: Path | None = None) -> list[str]:
    """Opens, updates or revises the pull request of a run that has finished. Returns the warnings for the user."""
    with stopped_run(runs, run_id) as journal:
        run, result = journal.run, journal.run.result()
        _require_finished(runs, run, proposal.work)
        if proposal.is_draft and _adds_credential(runs, run, proposal.work):
            raise ConflictError(f"The patch of run {run_id} holds a credential", "It is not pushed, even as a draft.")
        if run.start.job == "revise" and (address := address_of(run)):
            if proposal.branch:
                raise UsageError("A pull request has its branch already", "Leave out --branch.")
            return push_revision(runs, journal, address, proposal.is_draft, proposal.by)
        repository = _repository_to_commit_in(runs, run, repo, proposal.work)
        if result.verdict != "pass" and not proposal.is_draft:
            raise ConflictError(f"The verdict of run {run_id} is {result.verdict}", "To open a draft, add --draft.")
        if proposal.work and proposal.work.doubts and not proposal.is_draft:
            remedy = "Add --draft to open a draft, or have the whole change checked with `resolve continue`."
            raise ConflictError(not_proven(proposal.work.doubts).removesuffix("."), remedy)
        if repository:
            return open_from_folder(runs, journal, repository, proposal)
        return open_from_url(runs, journal, proposal)


def check_publishable(runs: Runs, run: Run, work: WholeWork | None = None) -> None:
    """Raises for what stands in the way of even a draft, as far as that is known without asking the forge."""
    _require_finished(runs, run, work)
    if run.start.job == "revise" and (address := address_of(run)):
        forge = runs.backends.forge(address)
    elif repository := _repository_to_commit_in(runs, run, None, work):
        if not branch_start(run).commit:
            raise ConflictError(f"A pull request builds on a commit, and {repository.folder} had none")
        forge = forge_of_folder(runs, run.start, repository.folder)
    else:
        forge = runs.backends.forge(run.start.repo)
    with closing(forge):
        forge.require_token()


def _require_finished(runs: Runs, run: Run, work: WholeWork | None) -> None:
    if not (result := run.result()).verdict:
        raise ConflictError(f"Run {run.id} has no verdict ({result.status})", "See `resolve runs show`.")
    require_committable(runs, run, work)


def _repository_to_commit_in(runs: Runs, run: Run, repo: Path | None, work: WholeWork | None) -> UserRepository | None:
    """Returns None for a run on a git URL, whose commit is made from the forge's own copy."""
    if run.start.origin == "git" and not (repo or run.start.verify_against):
        return None
    return repository_of(runs, run, repo, work)


def _adds_credential(runs: Runs, run: Run, work: WholeWork | None) -> bool:
    """Searches work that this run's gate may not have seen: what was `blocked`, and a session's earlier work."""
    result, base = run.result(), branch_start(run, work).base
    if result.verdict != "blocked" and base == run.base:
        return any(finding.rule == credential.name for finding in result.findings)
    checkpoints = runs.checkpoints(run.id)
    changed = checkpoints.differing(base, run.head)
    old, new = ({each.value for each in secrets_in_checkpoint(checkpoints, at, changed)} for at in (base, run.head))
    return bool(new - old)
