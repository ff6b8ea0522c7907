"""Reads the folded run to say how a round stands. Pure, so every edge of the graph can ask."""

from resolve.core import events
from resolve.core.evidence import Judgement
from resolve.core.role import Review
from resolve.core.run import Run

_STOPS = ("give_up", "stuck", "budget")


def evaluator_id(run: Run) -> str:
    """Each round gets a fresh evaluator."""
    return f"evaluator.{len(run.rounds) + 1}"


def obstacle(run: Run) -> str | None:
    """Why a role could not end its turn with work to hand on."""
    ended = run.this_round(events.TurnEnded)
    if not ended or ended.ending not in _STOPS:
        return None
    return f"{'The solver gave up: ' * (ended.ending == 'give_up')}{ended.result['reason']}"


def seen_before(run: Run, checkpoint: str) -> Judgement | None:
    return next((each for each in reversed(run.rounds) if each.checkpoint == checkpoint), None)


def needs_review(run: Run) -> bool:
    """The evaluator can only veto, so it is not asked about work that is already refused, or asked twice."""
    gate = run.this_round(events.GateJudged)
    if not gate or not run.options.multi_agent or gate.judgement.checkpoint == run.base:
        return False
    return gate.judgement.verdict in ("pass", "unverified") and not seen_before(run, gate.judgement.checkpoint)


def outcome(run: Run) -> Judgement:
    """This round's verdict: the gate's, lowered by the evaluator and never raised."""
    gate = run.this_round(events.GateJudged)
    if reason := obstacle(run):
        found = gate.judgement if gate else Judgement(checkpoint=run.head, verdict="blocked")
        return found.model_copy(update={"verdict": "blocked", "reasons": (reason, *found.reasons)})
    assert gate
    if gate.judgement.checkpoint != run.base and (earlier := seen_before(run, gate.judgement.checkpoint)):
        return earlier
    if not needs_review(run):
        return gate.judgement
    ended = run.conversations[evaluator_id(run)].ended
    assert ended
    review = Review.model_validate(ended.result)
    said = tuple(f"Evaluator: {reason}" for reason in review.reasons)
    if review.verdict == "pass":
        return gate.judgement.model_copy(update={"reasons": gate.judgement.reasons + said})
    return gate.judgement.model_copy(update={"verdict": review.verdict, "reasons": said + gate.judgement.reasons})


def is_last(run: Run, judgement: Judgement) -> bool:
    """Asked before `judgement` joins the run's rounds."""
    settled = judgement.verdict in ("pass", "answered", "blocked")
    return settled or len(run.rounds) + 1 >= run.options.max_rounds or bool(seen_before(run, judgement.checkpoint))
