"""The routes under `/v1/workspaces`."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from resolve.api.routes.runs import media
from resolve.api.workspace_access import find_workspace, is_allowed
from resolve.core.errors import UsageError
from resolve.core.issue import Issue
from resolve.core.submission import MAX_TASK_CHARACTERS, Name, RequestedOptions, is_url
from resolve.runs.submissions import Submissions
from resolve.sessions.answers import Changes, Opened, ShownWorkspace, Updated, WorkspaceList
from resolve.sessions.inspecting import Costs, FileText, Inspection, Tree
from resolve.sessions.named import NamedWorkspaces, task_in
from resolve.sessions.records import Turn, Workspace

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TASK_CHARACTERS)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class WantedRepository(_Strict):
    repo: Name = Field(".", description="A folder under one of the server's roots, or a git URL that it allows.")
    base: Name | None = Field(None, description="The base branch; by default, the one that is checked out.")


class NewWorkspace(_Strict):
    name: Name
    repositories: list[WantedRepository] = Field([WantedRepository(repo=".", base=None)], min_length=1, max_length=32)
    issue: Text | None = Field(None, description="The text of an issue.")
    issue_url: Name | None = Field(None, description="Or its address, on a host of `resolve serve --issue-host`.")
    settings: RequestedOptions | None = None


class SettingsChange(_Strict):
    settings: RequestedOptions | None = None
    unset: list[Name] = []


class WorkspaceMessage(RequestedOptions):
    """Beside the task, any option of a run."""

    task: Text | None = Field(None, description="By default, the workspace's issue.")


class NewWorkspaceSession(_Strict):
    name: Name | None = None


class WorkspaceUpdate(_Strict):
    only: Name | None = Field(None, description="One of its repositories.")
    markers: bool = Field(False, description="Go on despite conflicts, and mark them in the files.")


class WorkspaceAcceptance(_Strict):
    only: Name | None = Field(None, description="One of its repositories.")
    branch: Name | None = Field(None, description="Commit to this new branch, and leave the folder's files.")


def workspace_routes(submissions: Submissions, issue_hosts: Collection[str]) -> APIRouter:
    router, workspaces = APIRouter(), NamedWorkspaces(submissions.runs)

    def reached(name: str) -> Workspace:
        return find_workspace(submissions, name)

    def place_of(repo: str) -> str:
        return submissions.roots.url(repo) if is_url(repo) else str(submissions.roots.folder(repo))

    @router.get("")
    def list_workspaces() -> WorkspaceList:
        return workspaces.rows([each for each in workspaces.every() if is_allowed(submissions.roots, each)])

    @router.post("", status_code=201)
    def create_workspace(new: NewWorkspace) -> ShownWorkspace:
        if new.issue and new.issue_url:
            raise UsageError("There is both an `issue` and an `issue_url`", "Give one of them.")
        places = [(place_of(each.repo), each.base) for each in new.repositories]
        settings = submissions.allowed_flags(new.settings) if new.settings else {}
        issue = (
            submissions.runs.backends.fetch_issue(new.issue_url, issue_hosts)
            if new.issue_url
            else Issue.of(new.issue)
            if new.issue
            else None
        )
        return workspaces.shown(workspaces.make(new.name, places, issue, settings))

    @router.get("/{name}")
    def get_workspace(workspace: Annotated[Workspace, Depends(reached)]) -> ShownWorkspace:
        return workspaces.shown(workspace)

    @router.get("/{name}/patch", response_class=Response, responses=media("text/x-diff"))
    def get_workspace_patch(workspace: Annotated[Workspace, Depends(reached)], only: str | None = None) -> Response:
        """Against the base branch."""
        patch = workspaces.diff(workspace, only)
        return Response(patch, media_type="text/x-diff", headers={"X-Content-Type-Options": "nosniff"})

    _add_acting(router, submissions, Depends(reached))
    return router


def _add_acting(router: APIRouter, submissions: Submissions, reached: object) -> None:
    workspaces = NamedWorkspaces(submissions.runs)

    @router.patch("/{name}")
    def configure_workspace(workspace: Annotated[Workspace, reached], change: SettingsChange) -> ShownWorkspace:
        settings = submissions.allowed_flags(change.settings) if change.settings else {}
        return workspaces.shown(workspaces.configure(workspace, settings, change.unset))

    @router.delete("/{name}", status_code=204)
    def remove_workspace(workspace: Annotated[Workspace, reached]) -> None:
        workspaces.delete(workspace)

    @router.post("/{name}/messages", status_code=202)
    def send_workspace_message(workspace: Annotated[Workspace, reached], message: WorkspaceMessage) -> Turn:
        """Queues a run in the session that was used last. It is followed and supervised under `/v1/runs`."""
        options = workspaces.options(workspace, submissions.allowed_flags(message), submissions.usable_options)
        task = message.task or task_in(workspace)
        return workspaces.send(workspaces.session_in(workspace), task, options, queue=True)

    @router.post("/{name}/sessions", status_code=201)
    def create_workspace_session(workspace: Annotated[Workspace, reached], new: NewWorkspaceSession) -> Opened:
        """Another conversation on the same files, which is then used under `/v1/sessions`."""
        return workspaces.create(Path(workspace.repo), new.name)

    @router.post("/{name}/update")
    def update_workspace(workspace: Annotated[Workspace, reached], wanted: WorkspaceUpdate | None = None) -> Updated:
        return workspaces.update(workspace, **dict(wanted or {}))

    @router.post("/{name}/accept")
    def accept_workspace(
        workspace: Annotated[Workspace, reached], wanted: WorkspaceAcceptance | None = None
    ) -> Changes:
        """With `doubts`, the work was not proven."""
        return workspaces.deliver(workspace, **dict(wanted or {}))

    @router.post("/{name}/undo")
    def undo_workspace_accept(workspace: Annotated[Workspace, reached]) -> Changes:
        """Takes the last accept off the folders again."""
        return workspaces.undo_accept(workspace.id)


def inspecting_routes(submissions: Submissions) -> APIRouter:
    router = APIRouter(prefix="/v1/workspaces/{name}")

    def inspection(name: str) -> Inspection:
        return Inspection(NamedWorkspaces(submissions.runs), find_workspace(submissions, name))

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
