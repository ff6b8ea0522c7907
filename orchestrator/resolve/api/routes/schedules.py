"""The routes under `/v1/schedules`."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query

from resolve.api.access import Caller, Reader, Submitter
from resolve.api.workspace_access import find_workspace, requested_options
from resolve.runs.store import Runs
from resolve.schedules.records import Schedule
from resolve.schedules.store import (
    MAX_FIRINGS,
    NewSchedule,
    ScheduleHistory,
    ScheduleList,
    ScheduleStore,
    ScheduleSummary,
    no_schedule,
)
from resolve.sessions.records import Scope


def _may_see(caller: Caller, schedule: Schedule) -> bool:
    """A schedule outlives its workspace, whose name another may take. So the workspace is found by its id."""
    return caller.may_see(Scope.of_workspace(schedule.workspace).key if schedule.workspace else schedule.repo)


def schedule_routes(runs: Runs) -> APIRouter:
    router, schedules = APIRouter(), ScheduleStore(runs)

    def find(caller: Caller, name: str) -> Schedule:
        schedule = schedules.find(name)
        if not _may_see(caller, schedule):
            raise no_schedule(name)
        return schedule

    def find_own(caller: Caller, name: str) -> str:
        owner = find(caller, name).owner
        caller.require_owner(owner.name if owner else None, f"the schedule {name}")
        return name

    @router.get("")
    def list_schedules(caller: Reader) -> ScheduleList:
        """Lists the schedules."""
        return schedules.listing(partial(_may_see, caller))

    @router.post("", status_code=201)
    def add_schedule(caller: Submitter, new: NewSchedule) -> ScheduleSummary:
        """Adds a schedule. Its `run` may reach only what a submission may."""
        submissions, caller.subject = caller.submissions, new.name
        if new.workspace is None:
            return schedules.add(new.model_copy(update={"run": submissions.validate(new.run)}), owner=caller.person)
        workspace, flags = find_workspace(submissions, new.workspace), submissions.allowed_flags(new.run)
        requested_options(submissions, workspace, flags, needs_model=False)  # This refuses bad options now.
        return schedules.add(new.in_workspace(workspace, flags.get("holdout")), owner=caller.person)

    @router.get("/{name}/history")
    def get_history(
        caller: Reader, name: str, limit: Annotated[int, Query(ge=1, le=MAX_FIRINGS)] = 50
    ) -> ScheduleHistory:
        """Returns the outcomes of a schedule's runs."""
        return schedules.history(find(caller, name).id, limit)

    @router.post("/{name}/enable")
    def enable_schedule(caller: Submitter, name: str) -> ScheduleSummary:
        """Turns a schedule on."""
        return schedules.enable(find_own(caller, name))

    @router.post("/{name}/disable")
    def disable_schedule(caller: Submitter, name: str) -> ScheduleSummary:
        """Turns a schedule off."""
        return schedules.disable(find_own(caller, name))

    @router.delete("/{name}", status_code=204)
    def remove_schedule(caller: Submitter, name: str) -> None:
        """Deletes a schedule and its history."""
        schedules.remove(find_own(caller, name))

    return router
