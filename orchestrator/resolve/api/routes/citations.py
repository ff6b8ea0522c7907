"""The route that gives the files which a run's answer cites."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel

from resolve.api.access import Reader
from resolve.core.errors import NotFoundError
from resolve.core.text_files import TextFiles
from resolve.core.tool import ToolError
from resolve.runs.store import Runs


class CitedFile(BaseModel):
    path: str
    text: str


def citation_routes(runs: Runs) -> APIRouter:
    router = APIRouter()

    @router.get("/{run_id}/cited-file")
    def get_cited_file(caller: Reader, run_id: str, path: Annotated[str, Query(max_length=4096)]) -> CitedFile:
        """Returns a file that the run's answer cites, as the run saw it. Secrets in it are masked."""
        run = runs.load(caller.find_run(run_id))
        result = run.result()
        if not any(citation.path == path and not citation.fault for citation in result.citations):
            raise NotFoundError(f"The answer of run {run.id} does not cite that file", "See the result's `citations`.")
        remedy = "Open the file in the repository instead."
        if not runs.has_checkpoints(run.id):
            raise NotFoundError(f"The files of run {run.id} have been cleaned up", remedy)
        try:
            lines = TextFiles(runs.checkpoints(run.id), result.checkpoint or run.head).lines(path)
        except ToolError as error:
            raise NotFoundError(str(error).removesuffix("."), remedy) from error
        return CitedFile(path=path, text=runs.masker().text("".join(f"{line}\n" for line in lines)))

    return router
