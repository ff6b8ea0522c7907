"""The routes under `/v1/runs` with which a person steers, approves, accepts sign-offs and rolls back."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from resolve.api.access import Approver, Reader, Submitter
from resolve.core import events
from resolve.core.approvals import Decision
from resolve.core.result import Result
from resolve.runs import control, rollback
from resolve.runs.sign_offs import accept_sign_offs
from resolve.runs.store import Runs


class _StrictBody(BaseModel):
    model_config = ConfigDict(extra="forbid")


class MessageRequest(_StrictBody):
    text: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=control.MAX_MESSAGE_CHARACTERS)
    ]


class RollbackRequest(_StrictBody):
    checkpoint: str | int = Field(description="A checkpoint's number or id, or `undo`.")
    resume: bool = Field(False, description="Queue the run to go on from there.")


class SignOffRequest(_StrictBody):
    ids: list[str] = Field(min_length=1, description="The ids of the sign-offs, from the result's `findings`.")
    checkpoint: str | None = Field(
        None,
        description="The `checkpoint` of the result that you read. If the patch has changed since, this is refused.",
    )


class PendingReviews(BaseModel):
    reviews: list[events.ReviewRequest]


class Checkpoints(rollback.RollbackPoints):
    is_cleaned: bool = Field(description="Their files were cleaned up, so the run cannot be rolled back or resumed.")


def supervision_routes(runs: Runs) -> APIRouter:
    router = APIRouter()

    @router.post("/{run_id}/messages", status_code=202)
    def say(caller: Submitter, run_id: str, message: MessageRequest) -> Result:
        """Sends a message, which the run reads at its next step."""
        return control.say(runs, caller.find_own_run(run_id), message.text, caller.person.name)

    @router.get("/{run_id}/reviews")
    def list_reviews(caller: Reader, run_id: str) -> PendingReviews:
        """Lists the reviews that wait for a decision, each with its whole diff."""
        return PendingReviews(reviews=runs.load(caller.find_run(run_id)).pending)

    @router.post("/{run_id}/reviews/{review}")
    def decide(caller: Approver, run_id: str, review: str, decision: Decision) -> Result:
        """Decides a review, which is named by its id or as `next`. When none is left, the run goes on."""
        caller.action = decision.decision
        return control.decide(runs, caller.find_run(run_id), review, decision, has_workers=True, by=caller.person.name)

    @router.post("/{run_id}/accept")
    def accept(caller: Approver, run_id: str, request: SignOffRequest) -> Result:
        """Accepts sign-offs, and works the verdict out again with no new run."""
        return accept_sign_offs(runs, caller.find_run(run_id), request.ids, request.checkpoint, caller.person.name)

    @router.get("/{run_id}/checkpoints")
    def list_checkpoints(caller: Reader, run_id: str) -> Checkpoints:
        """Lists the states that the run can be rolled back to."""
        run = runs.load(caller.find_run(run_id))
        points = rollback.checkpoints(run)
        return Checkpoints(checkpoints=points, is_cleaned=bool(points) and not runs.has_checkpoints(run.id))

    @router.post("/{run_id}/rollback")
    def roll_back(caller: Submitter, run_id: str, request: RollbackRequest) -> Result:
        """Takes the run's files and conversations back to a checkpoint."""
        run_id = caller.find_own_run(run_id)
        result = rollback.roll_back(runs, run_id, str(request.checkpoint), by=caller.person.name)
        return control.enqueue_again(runs, run_id, {}, caller.person) if request.resume else result

    return router
