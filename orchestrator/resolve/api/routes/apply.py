"""The routes that write to a folder under the server's roots."""

from collections.abc import Callable

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from resolve.core import events
from resolve.core.errors import ConflictError
from resolve.core.text import fix_surrogates
from resolve.runs import apply as applying
from resolve.runs.apply import Application
from resolve.runs.submissions import Submissions


class Choice(BaseModel):
    """Without `files`, all of them. An empty list is refused, so that choosing none never means all."""

    model_config = ConfigDict(extra="forbid")
    files: list[str] | None = Field(None, min_length=1, max_length=10_000)


def applying_routes(submissions: Submissions) -> APIRouter:
    router, runs = APIRouter(), submissions.runs

    def act(action: Callable[..., Application], name: str, choice: Choice | None) -> Application:
        start = runs.store.events(run_id := runs.find(name), limit=1)[0]
        if not isinstance(start, events.RunStarted) or start.origin not in ("folder", "session"):
            raise ConflictError(f"Run {run_id} has no folder on the server", "Fetch its patch instead.")
        submissions.roots.folder(start.repo)  # refuses one that is not under a root
        return action(runs, run_id, [fix_surrogates(each) for each in (choice and choice.files) or ()])

    @router.post("/{run_id}/apply")
    def apply(run_id: str, choice: Choice | None = None) -> Application:
        """Puts the patch on the run's folder, all or nothing. A conflict is a 409 that names its files."""
        return act(applying.apply, run_id, choice)

    @router.post("/{run_id}/undo")
    def undo(run_id: str, choice: Choice | None = None) -> Application:
        """Takes off what was put on."""
        return act(applying.undo, run_id, choice)

    return router
