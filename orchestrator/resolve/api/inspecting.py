"""The routes under `/v1/workspaces/{name}` that only look."""

from typing import Annotated

from fastapi import APIRouter, Query

from resolve.service.intake import Intake
from resolve.service.sessions.inspecting import Costs, FileText, Inspection, Tree


def inspecting_routes(intake: Intake) -> APIRouter:
    router = APIRouter(prefix="/v1/workspaces/{name}")

    def inspection(name: str) -> Inspection:
        return Inspection(intake.workspaces, intake.workspace(name))

    @router.get("/tree")
    def get_workspace_tree(name: str) -> Tree:
        """With the work so far of a run under way."""
        return inspection(name).tree()

    @router.get("/file")
    def get_workspace_file(name: str, path: Annotated[str, Query(max_length=4096)]) -> FileText:
        return inspection(name).file(path)

    @router.get("/costs")
    def get_workspace_costs(name: str) -> Costs:
        return inspection(name).costs()

    return router
