"""Reads the folded run to say how a round stands. Pure, so every edge of the graph can ask."""

from typing import Literal

from resolve.core import events
from resolve.core.evidence import GateResult
from resolve.core.role import EvaluatorVerdict
from resolve.core.run import Run
from resolve.workflow.stages import attempts_due

SETTLED = ("pass", "answered")
_BEST_FIRST = ("pass", "answered", "unverified", "partial", "fail", "blocked")


def evaluator_id(run: Run, attempt: int) -> str:
    """Each patch gets a fresh evaluator, and only one: asking again until it agrees would make its word worthless.

    What a person has said since makes it another question.
    """
    work = run.attempt(attempt).stages[-1]
    words = sum(each.seq < work.seq for each in run.said)
    return f"evaluator.{work.checkpoint[:12]}" + f".{words}" * bool(words)


def obstacle(ended: events.TurnEnded | None) -> str | None:
    """Why a turn ended with no work to hand on."""
    if not ended or ended.ending not in ("give_up", "stuck"):
        return None
    return f"{'The solver gave up: ' * (ended.ending == 'give_up')}{ended.result['reason']}"


def needs_plan(run: Run) -> bool:
    return run.options.multi_agent and len(run.plans) <= sum(each.replan for each in run.rounds)


def needs_review(run: Run, attempt: int) -> bool:
    """The evaluator can only veto, so it is not asked about work that is going back to the solver anyway."""
    gate = run.attempt(attempt).gate
    if not gate or not run.options.multi_agent or gate.checkpoint == run.base:
        return False
    is_contender = len(attempts_due(run)) > 1 or next_action(run, gate) == "end"
    return gate.verdict == "pass" or (gate.verdict == "unverified" and is_contender)


def outcome(run: Run, attempt: int) -> GateResult | None:
    """The gate's verdict, lowered by the evaluator and never raised. None for an attempt that has not got so far."""
    state = run.attempt(attempt)
    if state.stages and (reason := state.stages[-1].obstacle):
        return GateResult(checkpoint=state.stages[-1].checkpoint, verdict="blocked", reasons=(reason,))
    if not (gate := state.gate):
        return None
    reviewer = run.conversations.get(evaluator_id(run, attempt))
    if not (reviewer and reviewer.ended) or gate.verdict not in ("pass", "unverified"):
        return None if needs_review(run, attempt) else gate
    if reason := obstacle(reviewer.ended):
        return gate.model_copy(update={"verdict": "blocked", "reasons": (reason, *gate.reasons)})
    review = EvaluatorVerdict.model_validate(reviewer.ended.result)
    said = tuple(f"Evaluator: {reason}" for reason in review.reasons)
    if review.verdict == "pass":
        return gate.model_copy(update={"reasons": gate.reasons + said})
    return gate.model_copy(update={"verdict": review.verdict, "reasons": said + gate.reasons})


def best(run: Run) -> tuple[int, GateResult]:
    """By verdict, which holds the evaluator's say; then by evidence."""
    judged = [(attempt, found) for attempt in attempts_due(run) if (found := outcome(run, attempt))]

    def rank(entry: tuple[int, GateResult]) -> tuple[bool, bool, int, int]:
        found = entry[1]
        balance = sum(len(check.broken) - len(check.fixed) for check in found.checks)
        return found.verdict not in SETTLED, found.checkpoint == run.base, _BEST_FIRST.index(found.verdict), balance

    return min(judged, key=rank)


def next_action(run: Run, judgement: GateResult) -> Literal["end", "replan", "again"]:
    """What follows if this round ends so."""
    if judgement.verdict in (*SETTLED, "blocked") or len(run.recent_rounds) + 1 >= run.options.max_rounds:
        return "end"
    is_unchanged = any(each.judgement.checkpoint == judgement.checkpoint for each in run.rounds)
    is_stalled = is_unchanged or any(each.judgement.reasons == judgement.reasons for each in run.rounds)
    # Where the checks cannot run, only the planner can name others.
    cannot_check = (judgement.verdict, judgement.proof) == ("unverified", "none") and bool(judgement.checks)
    if (
        (is_stalled or (cannot_check and judgement.checkpoint != run.base))
        and run.options.multi_agent
        and not any(each.replan for each in run.rounds)
    ):
        return "replan"
    return "end" if is_unchanged else "again"
