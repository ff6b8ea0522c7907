"""The routes under `/v1/runs` that give what surrounds a run: its conversation, and the files that its answer cites."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from resolve.api.access import Reader
from resolve.api.follow_up import require_allowed_origin
from resolve.api.workspace_access import require_session_allowed
from resolve.core.errors import NotFoundError, UsageError
from resolve.core.text import fix_surrogates
from resolve.core.text_files import TextFiles
from resolve.core.tool import ToolError
from resolve.runs.store import Runs
from resolve.sessions.adoption import existing_session, require_followable
from resolve.sessions.records import SessionMessage
from resolve.sessions.store import SessionStore


class CitedFile(BaseModel):
    path: str
    text: str


class RunConversation(BaseModel):
    """The conversation that a run is in. A one-off run that nobody has followed up has no messages."""

    messages: list[SessionMessage] = []
    why_not_follow_up: str | None = Field(None, description="Why this server cannot follow the run up, if it cannot.")


def review_routes(runs: Runs) -> APIRouter:
    router, sessions = APIRouter(), SessionStore(runs)

    @router.get("/{run_id}/conversation")
    def get_conversation(caller: Reader, run_id: str) -> RunConversation:
        """Lists the messages of the run's conversation, oldest first."""
        run = runs.load(caller.find_run(run_id))
        try:
            require_allowed_origin(caller, run)
            session_id = existing_session(runs, run.start)
            if not session_id:
                require_followable(runs, run)
                return RunConversation()
            require_session_allowed(caller.submissions, sessions.workspace_of(session_id).record)
        except UsageError as error:
            return RunConversation(why_not_follow_up=fix_surrogates(str(error)))
        return RunConversation(messages=[message for message in sessions.show(session_id).turns if not message.is_void])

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
