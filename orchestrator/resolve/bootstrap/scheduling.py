"""Puts together what fires schedules."""

import glob
import os
from functools import partial
from pathlib import Path

from resolve.config.files import validated
from resolve.config.load import resolve_options
from resolve.core.errors import GoneError, NotFoundError
from resolve.core.events import Trigger
from resolve.core.ports import Progress
from resolve.core.submission import Submission
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.store import Runs
from resolve.runs.submissions import Submissions
from resolve.schedules.records import Schedule
from resolve.schedules.scheduler import Scheduler
from resolve.schedules.store import ScheduleStore
from resolve.sessions.named import NamedWorkspaces


def wire_scheduler(runs: Runs, say: Progress) -> Scheduler:
    return Scheduler(ScheduleStore(runs), partial(_start, runs), say)


def _start(runs: Runs, schedule: Schedule, run_id: str, trigger: Trigger) -> None:
    (_start_in_workspace if schedule.workspace else _start_on_repository)(runs, schedule, run_id, trigger)


def _start_in_workspace(runs: Runs, schedule: Schedule, run_id: str, trigger: Trigger) -> None:
    workspaces = NamedWorkspaces(runs)
    try:
        workspace = workspaces.named(schedule.workspace or "")
    except NotFoundError:
        raise GoneError(f"Its workspace is gone: {schedule.repo.partition(':')[2]}", is_certain=True) from None
    options = workspaces.options(
        workspace, schedule.options, partial(resolve_options, source=f"The schedule {schedule.id}")
    )
    session = workspaces.session_in(workspace)
    workspaces.send(session, schedule.message, options, queue=True, run_id=run_id, marks={"trigger": trigger})


def _start_on_repository(runs: Runs, schedule: Schedule, run_id: str, trigger: Trigger) -> None:
    """It may reach just what it was made for, even if a link has since taken that folder's place."""
    asked = schedule.options | {"task": schedule.message, "repo": schedule.repo}
    submission = validated(Submission, asked, f"The schedule {schedule.id}")
    if not (submission.is_url or os.path.isdir(schedule.repo)):
        raise GoneError(f"Its repository is gone: {schedule.repo}")
    roots = [Path(each) for each in (schedule.repo, submission.holdout) if each]
    Submissions(runs, AllowedRoots(roots, [glob.escape(schedule.repo)]), max_queued=0).submit_scheduled(
        submission, run_id, trigger
    )
