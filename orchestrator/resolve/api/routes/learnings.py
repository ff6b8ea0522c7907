"""The routes under `/v1/learnings`."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from resolve.core.enums import LearningKind
from resolve.core.errors import UsageError
from resolve.core.learning import Learning, LearningList, ProjectIdentity
from resolve.runs.submissions import Submissions

_REPO_HELP = "A folder under one of the server's roots, or a git URL that it allows."
_RUN_HELP = "In place of `repo`: a run on the project."


class NewLearning(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: LearningKind
    text: str
    repo: str | None = Field(None, max_length=4096, description=_REPO_HELP)
    run: str | None = Field(None, max_length=64, description=_RUN_HELP)


class LearningEdit(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: LearningKind | None = None
    text: str | None = None


def learning_routes(submissions: Submissions) -> APIRouter:
    router, runs, learnings = APIRouter(prefix="/v1/learnings"), submissions.runs, submissions.runs.learnings

    def project_of(repo: str | None, run: str | None) -> ProjectIdentity:
        if repo and run:
            raise UsageError("`repo` and `run` both name the project", "Give one.")
        return learnings.project_of_run(runs.find(run)) if run else submissions.project(repo or ".")

    @router.get("")
    def list_learnings(
        repo: Annotated[str | None, Query(max_length=4096, description=_REPO_HELP)] = None,
        run: Annotated[str | None, Query(max_length=64, description=_RUN_HELP)] = None,
    ) -> LearningList:
        """Lists a project's learnings or, with neither parameter, those of every project."""
        return LearningList(learnings=learnings.of(project_of(repo, run) if repo or run else None))

    @router.post("", status_code=201)
    def add_learning(new: NewLearning) -> Learning:
        """Adds a learning. With neither `repo` nor `run`, it is for the server's first root."""
        return learnings.write(project_of(new.repo, new.run), new.kind, new.text)

    @router.patch("/{learning_id}")
    def edit_learning(learning_id: str, edit: LearningEdit) -> Learning:
        """Changes a learning, which then counts as a person's."""
        return learnings.edit(learning_id, edit.kind, edit.text)

    @router.delete("/{learning_id}", status_code=204)
    def delete_learning(learning_id: str) -> None:
        learnings.delete(learning_id)

    return router
