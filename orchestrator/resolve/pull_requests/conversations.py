"""Opens the pull request of any run. That of a session's run holds all of the session's work."""

from dataclasses import replace
from pathlib import Path

from resolve.pull_requests.opening import Proposal
from resolve.pull_requests.publishing import publish
from resolve.runs.store import Runs
from resolve.sessions.delivery import RunsWork


def publish_work(runs: Runs, run_id: str, proposal: Proposal, repo: Path | None = None) -> list[str]:
    """Opens or updates the pull request, and returns the warnings for the user."""
    runs_work = RunsWork(runs, run_id, repo)
    last_run, work, notes = runs_work.to_commit()
    warnings = publish(runs, last_run, replace(proposal, work=work), repo)
    if last_run != run_id and (published := runs.cached_result(last_run)).branch:
        runs_work.record_published(published.branch, published.pull_request, proposal.by)
    return [*notes, *warnings]
