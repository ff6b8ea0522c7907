"""The routes that deliver a run's patch: to a folder under the server's roots, or to a forge as a pull request."""

import shlex
from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field

from resolve.api.access import Approver, Caller, Reader
from resolve.api.workspace_access import require_session_allowed
from resolve.core.errors import BusyError, ConflictError, DeliveryError, UsageError
from resolve.core.result import Result
from resolve.core.run import Run, top_above
from resolve.core.text import fix_surrogates
from resolve.delivery.job import is_read_only, read_only_error
from resolve.pull_requests.conversations import publish_work
from resolve.pull_requests.opening import Proposal
from resolve.pull_requests.publishing import check_publishable
from resolve.runs import apply as applying
from resolve.runs.apply import Application
from resolve.runs.store import Runs
from resolve.sessions.delivery import RunsWork
from resolve.sessions.service import Sessions
from resolve.undo import AcceptedWork, find_delivery, require_undoable


class FileSelection(BaseModel):
    """Selects files, or all without `files`. An empty list is refused, so that choosing none never means all."""

    model_config = ConfigDict(extra="forbid")
    files: list[str] | None = Field(None, min_length=1, max_length=10_000)


class PullRequestOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")
    draft: bool = Field(False, description="Opens a draft. Work that is not a pass can only be one.")
    branch: str | None = Field(None, max_length=200, pattern=r"^[^\x00-\x20]+$", description="The branch to push to.")


class DeliveryOptions(BaseModel):
    """What this server can do with a run's patch. For what it cannot do, there is the reason."""

    can_apply: bool
    can_undo: bool
    can_open_pull_request: bool
    why_not_apply: str | None
    why_not_pull_request: str | None


def applying_routes(runs: Runs) -> APIRouter:
    router = APIRouter()

    @router.get("/{run_id}/delivery")
    def delivery(caller: Reader, request: Request, run_id: str) -> DeliveryOptions:
        """Tells how the patch can be delivered. It merges nothing and asks no forge, so a delivery may still fail."""
        run = runs.load(caller.find_run(run_id))
        no_apply = _refusal(lambda: _check_apply(caller, run, _server_url(request)))
        no_pull_request = _refusal(lambda: _check_pull_request(caller, run))
        return DeliveryOptions(
            can_apply=not no_apply,
            can_undo=not _refusal(lambda: _check_undo(caller, run)),
            can_open_pull_request=not no_pull_request,
            why_not_apply=no_apply,
            why_not_pull_request=no_pull_request,
        )

    @router.post("/{run_id}/apply")
    def apply(caller: Approver, request: Request, run_id: str, selection: FileSelection | None = None) -> Application:
        """Applies the patch to the run's folder, all or nothing. A conflict is a 409 that names its files.

        For a run in a conversation, it applies all the work of that conversation.
        """
        run = runs.load(caller.find_run(run_id))
        _require_writable_folder(caller, run, _server_url(request))
        return RunsWork(runs, run.id).apply(_paths(selection), caller.person.name)

    @router.post("/{run_id}/undo")
    def undo(caller: Approver, run_id: str, selection: FileSelection | None = None) -> Application:
        """Reverts what was applied, all or nothing."""
        run = runs.load(caller.find_run(run_id))
        _require_folder_to_undo(caller, run)
        target = find_delivery(runs, run.id, Path())
        if not isinstance(target, AcceptedWork):
            return applying.undo(runs, run.id, _paths(selection), by=caller.person.name)
        if _paths(selection):
            raise UsageError("A conversation's work is taken back as a whole", "Leave out `files`.")
        undone = Sessions(runs).undo_accept(target.workspace, caller.person.name)
        files = tuple(file.path for file in undone.files)
        return Application(
            run_id=run.id, repo=run.start.repo, files=files, unchanged=(), applied=False, warning=target.warning
        )

    @router.post("/{run_id}/pull-request")
    def open_pull_request(caller: Approver, run_id: str, options: PullRequestOptions | None = None) -> Result:
        """Pushes the patch with the server's token, and opens or updates its pull request. It writes to no folder."""
        run, options = runs.load(caller.find_run(run_id)), options or PullRequestOptions()
        _check_pull_request(caller, run)
        proposal = Proposal(options.branch, options.draft, by=caller.person.name, makes_local_branch=False)
        warnings = tuple(map(fix_surrogates, publish_work(runs, run.id, proposal)))
        result = runs.result(run.id)
        return result.replace(warnings=(*result.warnings, *warnings))

    return router


def _paths(selection: FileSelection | None) -> list[str]:
    return [fix_surrogates(path) for path in (selection and selection.files) or ()]


def _server_url(request: Request) -> str:
    """Returns the address by which the client knows this server, which may be behind a proxy for TLS."""
    is_secure = request.headers.get("x-forwarded-proto") == "https"
    return f"{'https' if is_secure else request.url.scheme}://{request.url.netloc}"


def _folders_of(caller: Caller, run: Run, remedy: str) -> list[Path]:
    """Returns the folders that the run's work is for, and refuses one that is not under a root."""
    workspace = RunsWork(caller.runs, run.id).workspace
    if workspace:
        require_session_allowed(caller.submissions, workspace.record)
    if workspace and workspace.record.name:
        return [Path(repository.place) for repository in workspace.record.repositories if not repository.is_url]
    if run.start.origin not in ("folder", "session"):
        raise ConflictError(f"Run {run.id} has no folder on the server", remedy)
    return [caller.roots.folder(str(top_above(Path(run.start.repo), run.workdir)))]


def _require_writable(folders: list[Path], remedy: str) -> None:
    for folder in filter(is_read_only, folders):
        raise read_only_error(folder, remedy)


def _require_writable_folder(caller: Caller, run: Run, server_url: str) -> None:
    pull_request = "" if _refusal(lambda: _check_pull_request(caller, run)) else ", open a pull request,"
    command = f"resolve apply {run.id} --server {shlex.quote(server_url)}"
    remedy = f"Download the patch{pull_request} or run `{command}` in a checkout of your own."
    _require_writable(_folders_of(caller, run, remedy), remedy)


def _require_folder_to_undo(caller: Caller, run: Run) -> None:
    remedy = "Take the patch off where it was applied, as with `git apply --reverse`."
    _require_writable(_folders_of(caller, run, remedy), remedy)


def _check_undo(caller: Caller, run: Run) -> None:
    _require_folder_to_undo(caller, run)
    require_undoable(caller.runs, run)


def _check_apply(caller: Caller, run: Run, server_url: str) -> None:
    _require_writable_folder(caller, run, server_url)
    result = caller.runs.cached_result(run.id)
    if result.is_under_way:
        raise BusyError(run.id)
    applying.require_no_review(result)
    work = RunsWork(caller.runs, run.id)
    if work.workspace:
        changes = Sessions(caller.runs).changes(work.session_id or "")
        if not changes.files:
            raise ConflictError("The conversation has no changes that are not applied yet")
        work.require_no_unproven_later_work(changes.doubts)
    elif not result.files:
        raise ConflictError(f"Run {run.id} has not changed any files")


def _check_pull_request(caller: Caller, run: Run) -> None:
    if run.start.origin == "git" and not run.start.workspace:
        caller.roots.url(run.start.repo)
    else:
        _folders_of(caller, run, "Apply its patch in your checkout, and push it from there.")
    try:
        last_run, work, _ = RunsWork(caller.runs, run.id).to_commit()
        check_publishable(caller.runs, run if last_run == run.id else caller.runs.load(last_run), work)
    except UsageError as error:  # It is no fault of the request.
        raise ConflictError(error.cause, error.remedy) from error


def _refusal(check: Callable[[], None]) -> str | None:
    try:
        check()
    except (UsageError, DeliveryError) as error:
        return fix_surrogates(str(error))
    return None
