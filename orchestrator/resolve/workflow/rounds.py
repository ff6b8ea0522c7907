"""Works out the state of a round from the folded run. These functions are pure, so any edge may call them."""

from typing import Literal

from resolve.core import events
from resolve.core.enums import Verdict
from resolve.core.gate_result import GateResult
from resolve.core.role import EvaluatorVerdict
from resolve.core.run import Run
from resolve.workflow.stages import attempts_due

SUCCESSFUL_VERDICTS = ("pass", "answered")
_VERDICTS_BEST_FIRST = ("pass", "answered", "unverified", "partial", "fail", "blocked")


def evaluator_id(run: Run, attempt: int) -> str:
    """Returns the id of the conversation in which the evaluator reviews the attempt's patch.

    Each patch gets exactly one new conversation, because asking again until the evaluator agrees would make its
    verdict worthless. A further message from the user makes it a different question, with a different id.
    """
    stage = run.attempt(attempt).stages[-1]
    name = f"evaluator.{stage.checkpoint[:12]}"
    message_count = sum(message.seq < stage.seq for message in run.user_messages)
    return f"{name}.{message_count}" if message_count else name


def blocked_reason(ended: events.TurnEnded | None) -> str | None:
    """Returns why a turn ended with no work to pass on, or None if it did not."""
    if not ended or ended.ending not in ("give_up", "stuck"):
        return None
    reason = str(ended.result["reason"])
    return f"The solver gave up: {reason}" if ended.ending == "give_up" else reason


def needs_plan(run: Run) -> bool:
    return run.options.multi_agent and len(run.plans) <= sum(ended.replan for ended in run.rounds)


def needs_review(run: Run, attempt: int) -> bool:
    """Tells whether the evaluator must review the attempt.

    The evaluator can only veto, so it is not asked about work that goes back to the solver anyway.
    """
    gate = run.attempt(attempt).gate
    if not gate or not run.options.multi_agent or gate.checkpoint == run.base:
        return False
    is_contender = len(attempts_due(run)) > 1 or next_action(run, gate) == "end"
    return gate.verdict == "pass" or (gate.verdict == "unverified" and is_contender)


def outcome(run: Run, attempt: int) -> GateResult | None:
    """Returns the gate's result, which the evaluator may lower but never raise, or None if the attempt has none yet."""
    state = run.attempt(attempt)
    if state.stages and state.stages[-1].obstacle:
        return GateResult(
            checkpoint=state.stages[-1].checkpoint, verdict="blocked", reasons=(state.stages[-1].obstacle,)
        )
    gate = state.gate
    if not gate:
        return None
    evaluator = run.conversations.get(evaluator_id(run, attempt))
    if not (evaluator and evaluator.ended) or gate.verdict not in ("pass", "unverified"):
        return None if needs_review(run, attempt) else gate
    if reason := blocked_reason(evaluator.ended):
        return _with_verdict(gate, "blocked", (reason, *gate.reasons))
    evaluation = EvaluatorVerdict.model_validate(evaluator.ended.result)
    gate = gate.model_copy(update={"evaluated": True})
    reasons = tuple(f"Evaluator: {reason}" for reason in evaluation.reasons)
    if evaluation.verdict == "pass":
        return _with_verdict(gate, gate.verdict, gate.reasons + reasons)
    return _with_verdict(gate, evaluation.verdict, reasons + gate.reasons)


def _with_verdict(result: GateResult, verdict: Verdict, reasons: tuple[str, ...]) -> GateResult:
    return result.model_copy(update={"verdict": verdict, "reasons": reasons})


def best_attempt(run: Run) -> tuple[int, GateResult]:
    """Returns the best attempt with its outcome, ranked by verdict and then by the tests that it fixed and broke."""
    outcomes = {attempt: outcome(run, attempt) for attempt in attempts_due(run)}
    finished = [(attempt, result) for attempt, result in outcomes.items() if result]

    def rank(entry: tuple[int, GateResult]) -> tuple[bool, bool, int, int]:
        _, result = entry
        is_unsuccessful = result.verdict not in SUCCESSFUL_VERDICTS
        is_empty = result.checkpoint == run.base
        net_broken = sum(len(check.broken) - len(check.fixed) for check in result.checks)
        return is_unsuccessful, is_empty, _VERDICTS_BEST_FIRST.index(result.verdict), net_broken

    return min(finished, key=rank)


def next_action(run: Run, result: GateResult) -> Literal["end", "replan", "again"]:
    """Returns what follows if the current round ends with this result."""
    if result.verdict in (*SUCCESSFUL_VERDICTS, "blocked") or len(run.recent_rounds) + 1 >= run.options.max_rounds:
        return "end"
    is_unchanged = any(ended.judgement.checkpoint == result.checkpoint for ended in run.rounds)
    is_stalled = is_unchanged or any(ended.judgement.reasons == result.reasons for ended in run.rounds)
    # If the checks cannot run, only the planner can name others.
    cannot_check = result.verdict == "unverified" and result.proof == "none" and bool(result.checks)
    needs_new_plan = is_stalled or (cannot_check and result.checkpoint != run.base)
    may_replan = run.options.multi_agent and not any(ended.replan for ended in run.rounds)
    if needs_new_plan and may_replan:
        return "replan"
    return "end" if is_unchanged else "again"
