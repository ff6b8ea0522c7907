"""The routes under `/v1/learnings`."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field

from resolve.api.access import Approver, Caller, Reader
from resolve.core.enums import LearningKind
from resolve.core.errors import UsageError
from resolve.core.globs import Glob
from resolve.core.learning import Learning, LearningList, ProjectIdentity, place_of
from resolve.core.submission import is_url
from resolve.knowledge.learnings import no_learning
from resolve.runs.store import Runs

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


def learning_routes(runs: Runs) -> APIRouter:
    router, learnings = APIRouter(prefix="/v1/learnings"), runs.learnings

    def project_of(caller: Caller, repo: str | None, run: str | None) -> ProjectIdentity:
        if repo and run:
            raise UsageError("`repo` and `run` both name the project", "Give one.")
        return learnings.project_of_run(caller.find_run(run)) if run else caller.submissions.project(repo or ".")

    def require_visible(caller: Caller, learning_id: str) -> None:
        if not _visible(caller, [learnings.get(learning_id)]):
            raise no_learning(learning_id)

    @router.get("")
    def list_learnings(
        caller: Reader,
        repo: Annotated[str | None, Query(max_length=4096, description=_REPO_HELP)] = None,
        run: Annotated[str | None, Query(max_length=64, description=_RUN_HELP)] = None,
    ) -> LearningList:
        """Lists a project's learnings or, with neither parameter, those of every project that you may see."""
        if repo or run:
            return LearningList(learnings=learnings.of(project_of(caller, repo, run)))
        return LearningList(learnings=_visible(caller, learnings.of(None)))

    @router.post("", status_code=201)
    def add_learning(caller: Approver, new: NewLearning) -> Learning:
        """Adds a learning. With neither `repo` nor `run`, it is for the server's first root."""
        learning = learnings.write(project_of(caller, new.repo, new.run), new.kind, new.text)
        caller.subject = learning.id
        return learning

    @router.patch("/{learning_id}")
    def edit_learning(caller: Approver, learning_id: str, edit: LearningEdit) -> Learning:
        """Changes a learning, which then counts as a person's."""
        require_visible(caller, learning_id)
        return learnings.edit(learning_id, edit.kind, edit.text)

    @router.delete("/{learning_id}", status_code=204)
    def delete_learning(caller: Approver, learning_id: str) -> None:
        """Deletes a learning."""
        require_visible(caller, learning_id)
        learnings.delete(learning_id)

    return router


def _visible(caller: Caller, learnings: list[Learning]) -> list[Learning]:
    """Keeps the learnings of the projects that the person may use."""
    if not (caller.person.repos and learnings):
        return learnings
    projects = [caller.submissions.project(str(folder)) for folder in caller.roots.repositories()]
    patterns = [Glob(f"/{place_of(pattern)}") for pattern in caller.person.repos if is_url(pattern)]

    def is_visible(project: ProjectIdentity) -> bool:
        whole = project.model_copy(update={"prefix": ""})
        places = project.place.split(" ")  # A workspace has one for each of its repositories.
        has_each_url = all(any(pattern.matches(place) for pattern in patterns) for place in places)
        return has_each_url or any(map(whole.is_same, projects))

    return [learning for learning in learnings if is_visible(learning.project)]
