"""The routes under `/v1/workspaces`."""

from collections.abc import Collection
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from resolve.api.access import Admin, Approver, Caller, Reader, Submitter
from resolve.api.routes.runs import text_response
from resolve.api.workspace_access import find_workspace, is_workspace_allowed, requested_options
from resolve.cleanup.erase import erase_workspace
from resolve.core.errors import ForbiddenError, UsageError
from resolve.core.forge import ForgeAddress
from resolve.core.issue import Issue
from resolve.core.submission import MAX_TASK_CHARACTERS, Name, RequestedOptions, is_url
from resolve.runs.store import Runs
from resolve.sessions import inspection
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.records import SessionMessage, WorkspaceRecord
from resolve.sessions.results import SessionDetail, UpdateResult, WorkspaceChanges, WorkspaceDetail, WorkspaceList
from resolve.sessions.workspaces import NamedWorkspaces, default_task

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TASK_CHARACTERS)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class RequestedRepository(_Strict):
    repo: Name = Field(".", description="A folder under one of the server's roots, or a git URL that it allows.")
    base: Name | None = Field(None, description="The base branch; by default, the one that is checked out.")


class NewWorkspace(_Strict):
    name: Name
    repositories: list[RequestedRepository] = Field(
        [RequestedRepository(repo=".", base=None)], min_length=1, max_length=32
    )
    issue: Text | None = Field(None, description="The text of an issue.")
    issue_url: Name | None = Field(None, description="Or its address, on a host of `resolve serve --issue-host`.")
    settings: RequestedOptions | None = None


class SettingsChange(_Strict):
    settings: RequestedOptions | None = None
    unset: list[Name] = []


class WorkspaceMessage(RequestedOptions):
    """A task, and any options of a run."""

    task: Text | None = Field(None, description="By default, the workspace's issue.")


class NewWorkspaceSession(_Strict):
    name: Name | None = None


class WorkspaceUpdate(_Strict):
    only: Name | None = Field(None, description="One of its repositories.")
    markers: bool = Field(False, description="Go on despite conflicts, and mark them in the files.")


class WorkspaceAcceptance(_Strict):
    only: Name | None = Field(None, description="One of its repositories.")
    branch: Name | None = Field(None, description="Commit to this branch instead of changing the folder's files.")


def workspace_routes(runs: Runs, issue_hosts: Collection[str]) -> APIRouter:
    router, workspaces = APIRouter(), NamedWorkspaces(runs)

    def allowed_workspace(caller: Reader, name: str) -> WorkspaceRecord:
        return find_workspace(caller.submissions, name)

    def place_of(caller: Caller, repo: str) -> str:
        return caller.roots.url(repo) if is_url(repo) else str(caller.roots.repository(repo))

    @router.get("")
    def list_workspaces(caller: Reader) -> WorkspaceList:
        """Lists the workspaces."""
        allowed = [record for record in workspaces.all() if is_workspace_allowed(caller.roots, record)]
        return workspaces.listing(allowed)

    @router.post("", status_code=201)
    def create_workspace(caller: Submitter, new: NewWorkspace) -> WorkspaceDetail:
        """Creates a workspace."""
        if new.issue and new.issue_url:
            raise UsageError("There is both an `issue` and an `issue_url`", "Give one of them.")
        caller.subject = new.name
        places = [(place_of(caller, repository.repo), repository.base) for repository in new.repositories]
        settings = caller.submissions.allowed_flags(new.settings) if new.settings else {}
        issue = Issue.of(new.issue) if new.issue else None
        if new.issue_url:
            _require_visible_issue(caller, new.issue_url)
            issue = runs.backends.fetch_issue(new.issue_url, issue_hosts)
        return workspaces.show(workspaces.create(new.name, places, issue, settings))

    @router.get("/{name}")
    def get_workspace(workspace: Annotated[WorkspaceRecord, Depends(allowed_workspace)]) -> WorkspaceDetail:
        """Returns a workspace."""
        return workspaces.show(workspace)

    @router.get("/{name}/patch", response_class=Response, responses=text_response("text/x-diff"))
    def get_workspace_patch(
        workspace: Annotated[WorkspaceRecord, Depends(allowed_workspace)], only: str | None = None
    ) -> Response:
        """Returns the changes against the base branch."""
        patch = workspaces.patch(workspace, only)
        return Response(patch, media_type="text/x-diff", headers={"X-Content-Type-Options": "nosniff"})

    _add_changing_routes(router, runs, Depends(allowed_workspace))
    _add_inspection_routes(router, runs, Depends(allowed_workspace))
    return router


def _require_visible_issue(caller: Caller, url: str) -> None:
    """The server reads an issue with its own token, which may reach more projects than the person may."""
    address = ForgeAddress.parse(url)
    if caller.person.repos and not (address and caller.may_see(f"{address.site}/{address.path}")):
        raise ForbiddenError("That issue is not in a repository that you may use", "Give its text as `issue`.")


def _add_changing_routes(router: APIRouter, runs: Runs, allowed_workspace: object) -> None:
    workspaces = NamedWorkspaces(runs)

    @router.patch("/{name}")
    def configure_workspace(
        caller: Submitter, workspace: Annotated[WorkspaceRecord, allowed_workspace], change: SettingsChange
    ) -> WorkspaceDetail:
        """Changes a workspace's settings."""
        settings = caller.submissions.allowed_flags(change.settings) if change.settings else {}
        return workspaces.show(workspaces.configure(workspace, settings, change.unset))

    @router.delete("/{name}", status_code=204)
    def remove_workspace(_caller: Admin, workspace: Annotated[WorkspaceRecord, allowed_workspace]) -> None:
        """Erases a workspace."""
        erase_workspace(runs, workspace.id)

    @router.post("/{name}/messages", status_code=202)
    def send_workspace_message(
        caller: Submitter, workspace: Annotated[WorkspaceRecord, allowed_workspace], message: WorkspaceMessage
    ) -> SessionMessage:
        """Queues a run in the session that was used last. It is followed and supervised under `/v1/runs`."""
        options = requested_options(
            caller.submissions, workspace, caller.submissions.allowed_flags(message), needs_model=True
        )
        task = message.task or default_task(workspace)
        return workspaces.sessions.send(
            workspaces.last_session(workspace), task, options, queue=True, person=caller.person
        )

    @router.post("/{name}/sessions", status_code=201)
    def create_workspace_session(
        _caller: Submitter, workspace: Annotated[WorkspaceRecord, allowed_workspace], new: NewWorkspaceSession
    ) -> SessionDetail:
        """Starts another conversation on the same files, which is then used under `/v1/sessions`."""
        return workspaces.sessions.store.create(workspace.scope, new.name)

    @router.post("/{name}/update")
    def update_workspace(
        _caller: Submitter,
        workspace: Annotated[WorkspaceRecord, allowed_workspace],
        request: WorkspaceUpdate | None = None,
    ) -> UpdateResult:
        """Merges the latest commits of the base branches into the workspace."""
        return workspaces.update(workspace, **dict(request or {}))

    @router.post("/{name}/accept")
    def accept_workspace(
        caller: Approver,
        workspace: Annotated[WorkspaceRecord, allowed_workspace],
        request: WorkspaceAcceptance | None = None,
    ) -> WorkspaceChanges:
        """Puts the work on the folders or on a branch. With `doubts`, the work was not proven."""
        return workspaces.accept(workspace, **dict(request or {}), by=caller.person.name)

    @router.post("/{name}/undo")
    def undo_workspace_accept(
        _caller: Approver, workspace: Annotated[WorkspaceRecord, allowed_workspace]
    ) -> WorkspaceChanges:
        """Takes the last accept off the folders again."""
        return workspaces.sessions.undo_accept(workspace.id)


def _add_inspection_routes(router: APIRouter, runs: Runs, allowed_workspace: object) -> None:
    @router.get("/{name}/tree")
    def get_workspace_tree(workspace: Annotated[WorkspaceRecord, allowed_workspace]) -> inspection.WorkspaceTree:
        """Lists the files, with the work so far of a run that is under way."""
        return inspection.list_files(WorkspaceFiles(runs, workspace))

    @router.get("/{name}/file")
    def get_workspace_file(
        workspace: Annotated[WorkspaceRecord, allowed_workspace], path: Annotated[str, Query(max_length=4096)]
    ) -> inspection.FileText:
        """Returns one of the workspace's files."""
        return inspection.read_file(WorkspaceFiles(runs, workspace), path)

    @router.get("/{name}/costs")
    def get_workspace_costs(workspace: Annotated[WorkspaceRecord, allowed_workspace]) -> inspection.CostCurve:
        """Returns what the work in the workspace has cost."""
        return inspection.cost_curve(WorkspaceFiles(runs, workspace))
