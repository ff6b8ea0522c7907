"""The routes that apply and undo a patch, in a folder under the server's roots."""

from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from resolve.api.access import Approver, Caller
from resolve.core.errors import ConflictError
from resolve.core.run import top_above
from resolve.core.text import fix_surrogates
from resolve.runs import apply as applying
from resolve.runs.apply import Application
from resolve.runs.store import Runs


class FileSelection(BaseModel):
    """Selects files, or all without `files`. An empty list is refused, so that choosing none never means all."""

    model_config = ConfigDict(extra="forbid")
    files: list[str] | None = Field(None, min_length=1, max_length=10_000)


def applying_routes(runs: Runs) -> APIRouter:
    router = APIRouter()

    def change_folder(
        caller: Caller, action: Callable[..., Application], name: str, selection: FileSelection | None
    ) -> Application:
        run_id = caller.find_run(name)
        start = runs.start_of(run_id)
        if start.origin not in ("folder", "session"):
            raise ConflictError(f"Run {run_id} has no folder on the server", "Fetch its patch instead.")
        top = top_above(Path(start.repo), runs.cached_result(run_id).workdir)
        caller.roots.folder(str(top))  # Refuses a folder that is not under a root.
        files = selection.files if selection else None
        return action(runs, run_id, [fix_surrogates(path) for path in files or ()], by=caller.person.name)

    @router.post("/{run_id}/apply")
    def apply(caller: Approver, run_id: str, selection: FileSelection | None = None) -> Application:
        """Applies the patch to the run's folder, all or nothing. A conflict is a 409 that names its files."""
        return change_folder(caller, applying.apply, run_id, selection)

    @router.post("/{run_id}/undo")
    def undo(caller: Approver, run_id: str, selection: FileSelection | None = None) -> Application:
        """Reverts what was applied, all or nothing."""
        return change_folder(caller, applying.undo, run_id, selection)

    return router
