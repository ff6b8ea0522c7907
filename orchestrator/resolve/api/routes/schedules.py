"""The routes under `/v1/schedules`."""

from typing import Annotated

from fastapi import APIRouter, Query

from resolve.api.workspace_access import find_workspace, requested_options
from resolve.runs.submissions import Submissions
from resolve.schedules.store import (
    MAX_FIRINGS,
    NewSchedule,
    ScheduleHistory,
    ScheduleList,
    ScheduleStore,
    ScheduleSummary,
)


def schedule_routes(submissions: Submissions) -> APIRouter:
    router, schedules = APIRouter(), ScheduleStore(submissions.runs)

    @router.get("")
    def list_schedules() -> ScheduleList:
        return schedules.listing()

    @router.post("", status_code=201)
    def add_schedule(new: NewSchedule) -> ScheduleSummary:
        """Adds a schedule. Its `run` may reach only what a submission may."""
        if new.workspace is None:
            return schedules.add(new.model_copy(update={"run": submissions.validate(new.run)}))
        workspace, flags = find_workspace(submissions, new.workspace), submissions.allowed_flags(new.run)
        requested_options(submissions, workspace, flags, needs_model=False)  # This refuses bad options now.
        return schedules.add(new.in_workspace(workspace, flags.get("holdout")))

    @router.get("/{name}/history")
    def get_history(name: str, limit: Annotated[int, Query(ge=1, le=MAX_FIRINGS)] = 50) -> ScheduleHistory:
        return schedules.history(name, limit)

    @router.post("/{name}/enable")
    def enable_schedule(name: str) -> ScheduleSummary:
        return schedules.enable(name)

    @router.post("/{name}/disable")
    def disable_schedule(name: str) -> ScheduleSummary:
        return schedules.disable(name)

    @router.delete("/{name}", status_code=204)
    def remove_schedule(name: str) -> None:
        schedules.remove(name)

    return router
