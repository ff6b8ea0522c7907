"""The routes under `/v1/schedules`."""

from typing import Annotated

from fastapi import APIRouter, Query

from resolve.api.workspace_access import find_workspace
from resolve.runs.submissions import Submissions
from resolve.schedules.store import (
    MAX_FIRINGS,
    NewSchedule,
    ScheduleHistory,
    ScheduleList,
    ScheduleStore,
    ScheduleSummary,
)
from resolve.sessions.named import NamedWorkspaces


def schedule_routes(submissions: Submissions) -> APIRouter:
    router, book = APIRouter(), ScheduleStore(submissions.runs)

    @router.get("")
    def list_schedules() -> ScheduleList:
        return book.listing()

    @router.post("", status_code=201)
    def add_schedule(new: NewSchedule) -> ScheduleSummary:
        """`run` is held to what a submission may reach."""
        if new.workspace is None:
            return book.add(new.model_copy(update={"run": submissions.validate(new.run)}))
        workspace, given = find_workspace(submissions, new.workspace), submissions.allowed_flags(new.run)
        NamedWorkspaces(submissions.runs).options(workspace, given, submissions.read_options)
        return book.add(new.placed_in(workspace, given.get("holdout")))

    @router.get("/{name}/history")
    def get_history(name: str, limit: Annotated[int, Query(ge=1, le=MAX_FIRINGS)] = 50) -> ScheduleHistory:
        return book.history(name, limit)

    @router.post("/{name}/enable")
    def enable_schedule(name: str) -> ScheduleSummary:
        return book.enable(name)

    @router.post("/{name}/disable")
    def disable_schedule(name: str) -> ScheduleSummary:
        return book.disable(name)

    @router.delete("/{name}", status_code=204)
    def remove_schedule(name: str) -> None:
        book.remove(name)

    return router
