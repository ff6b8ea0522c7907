"""The routes that deliver a run's patch: to a folder under the server's roots, or to a forge as a pull request."""

import shlex
from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field

from resolve.api.access import Approver, Caller, Reader
from resolve.core.errors import BusyError, ConflictError, DeliveryError, UsageError
from resolve.core.result import Result
from resolve.core.run import Run, top_above
from resolve.core.text import fix_surrogates
from resolve.delivery.job import is_read_only, read_only_error
from resolve.pull_requests.opening import Proposal
from resolve.pull_requests.publishing import check_publishable, publish
from resolve.runs import apply as applying
from resolve.runs.apply import Application
from resolve.runs.deliver import refuse_in_session
from resolve.runs.store import Runs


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
            can_open_pull_request=not no_pull_request,
            why_not_apply=no_apply,
            why_not_pull_request=no_pull_request,
        )

    @router.post("/{run_id}/apply")
    def apply(caller: Approver, request: Request, run_id: str, selection: FileSelection | None = None) -> Application:
        """Applies the patch to the run's folder, all or nothing. A conflict is a 409 that names its files."""
        run = runs.load(caller.find_run(run_id))
        _require_writable_folder(caller, run, _server_url(request))
        return applying.apply(runs, run.id, _paths(selection), by=caller.person.name)

    @router.post("/{run_id}/undo")
    def undo(caller: Approver, run_id: str, selection: FileSelection | None = None) -> Application:
        """Reverts what was applied, all or nothing."""
        run = runs.load(caller.find_run(run_id))
        remedy = "Take the patch off where it was applied, as with `git apply --reverse`."
        if is_read_only(folder := _folder_of(caller, run, remedy)):
            raise read_only_error(folder, remedy)
        return applying.undo(runs, run.id, _paths(selection), by=caller.person.name)

    @router.post("/{run_id}/pull-request")
    def open_pull_request(caller: Approver, run_id: str, options: PullRequestOptions | None = None) -> Result:
        """Pushes the patch with the server's token, and opens or updates its pull request. It writes to no folder."""
        run, options = runs.load(caller.find_run(run_id)), options or PullRequestOptions()
        _check_pull_request(caller, run)
        proposal = Proposal(options.branch, options.draft, by=caller.person.name, makes_local_branch=False)
        warnings = tuple(map(fix_surrogates, publish(runs, run.id, proposal)))
        result = runs.result(run.id)
        return result.replace(warnings=(*result.warnings, *warnings))

    return router


def _paths(selection: FileSelection | None) -> list[str]:
    return [fix_surrogates(path) for path in (selection and selection.files) or ()]


def _server_url(request: Request) -> str:
    """Returns the address by which the client knows this server, which may be behind a proxy for TLS."""
    is_secure = request.headers.get("x-forwarded-proto") == "https"
    return f"{'https' if is_secure else request.url.scheme}://{request.url.netloc}"


def _folder_of(caller: Caller, run: Run, remedy: str) -> Path:
    """Returns the top of the run's files, and refuses a folder that is not under a root."""
    refuse_in_session(run)
    if run.start.origin != "folder":
        raise ConflictError(f"Run {run.id} has no folder on the server", remedy)
    return caller.roots.folder(str(top_above(Path(run.start.repo), run.workdir)))


def _require_writable_folder(caller: Caller, run: Run, server_url: str) -> None:
    pull_request = "" if _refusal(lambda: _check_pull_request(caller, run)) else ", open a pull request,"
    command = f"resolve apply {run.id} --server {shlex.quote(server_url)}"
    remedy = f"Download the patch{pull_request} or run `{command}` in a checkout of your own."
    if is_read_only(folder := _folder_of(caller, run, remedy)):
        raise read_only_error(folder, remedy)


def _check_apply(caller: Caller, run: Run, server_url: str) -> None:
    _require_writable_folder(caller, run, server_url)
    result = caller.runs.cached_result(run.id)
    if result.is_under_way:
        raise BusyError(run.id)
    applying.require_no_review(result)
    if not result.files:
        raise ConflictError(f"Run {run.id} has changed no file")


def _check_pull_request(caller: Caller, run: Run) -> None:
    if run.start.origin == "git":
        caller.roots.url(run.start.repo)
    else:
        _folder_of(caller, run, "Apply its patch in your checkout, and push it from there.")
    try:
        check_publishable(caller.runs, run)
    except UsageError as error:  # It is no fault of the request.
        raise ConflictError(error.cause, error.remedy) from error


def _refusal(check: Callable[[], None]) -> str | None:
    try:
        check()
    except (UsageError, DeliveryError) as error:
        return fix_surrogates(str(error))
    return None
