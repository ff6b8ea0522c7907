"""Works out the state of a round from the folded run. These functions are pure, so any edge may call them."""

from typing import Literal

from resolve.core import events
from resolve.core.gate_result import GateResult
from resolve.core.run import Run
from resolve.core.task_words import plain_kind
from resolve.workflow import evaluations, sign_offs
from resolve.workflow.stages import attempts_due

SUCCESSFUL_VERDICTS = ("pass", "answered")
_VERDICTS_BEST_FIRST = ("pass", "answered", "unverified", "partial", "fail", "blocked")


def blocked_reason(ended: events.TurnEnded | None) -> str | None:
    """Returns why a turn ended with no work to pass on, or None if it did not."""
    if not ended or ended.ending not in ("give_up", "stuck"):
        return None
    reason = str(ended.result["reason"])
    return f"The solver gave up: {reason}" if ended.ending == "give_up" else reason


def needs_plan(run: Run) -> bool:
    """Tells whether the planner works next. A typo in a document needs no first plan, unless the user wants one."""
    if not run.start.has_solver:
        return False
    skips_first_plan = plain_kind(run.start.task) == "docs" and not (run.options.review_plan or run.options.kind)
    return run.options.multi_agent and len(run.plans) + skips_first_plan <= sum(ended.replan for ended in run.rounds)


def next_judge(run: Run, attempt: int) -> Literal["gate", "evaluator", "second_gate"] | None:
    """Returns the node that judges the attempt's patch next, or None if all have."""
    state = run.attempt(attempt)
    if not state.gate:
        return "gate"
    if state.gate.checkpoint == run.base or state.gate.verdict in ("fail", "answered") or state.has_second_gate:
        return None
    if _needs_review(run, state.gate) and not evaluations.ending_of(run, attempt):
        return "evaluator"
    return "second_gate" if evaluations.with_tests_due(run, attempt) else None


def _needs_review(run: Run, gate: GateResult) -> bool:
    """Tells whether the evaluator must review a patch. It is not asked about work that goes back anyway."""
    if not (run.options.multi_agent or sign_offs.on_changes(gate)):
        return False
    is_contender = len(attempts_due(run)) > 1 or next_action(run, gate) == "end"
    return gate.verdict == "pass" or sign_offs.are_all_that_is_open(gate) or is_contender


def outcome(run: Run, attempt: int) -> GateResult | None:
    """Returns the gate's result with the evaluator's applied, or None if the attempt has none yet."""
    state = run.attempt(attempt)
    if state.stages and state.stages[-1].obstacle:
        return GateResult(
            checkpoint=state.stages[-1].checkpoint, verdict="blocked", reasons=(state.stages[-1].obstacle,)
        )
    if not state.gate or next_judge(run, attempt):
        return None
    ended = evaluations.ending_of(run, attempt)
    return evaluations.with_evaluation(run, state.gate, ended) if ended else state.gate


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


def account_of_change(run: Run, attempt: int) -> tuple[str, str]:
    """Returns the title and the summary of all the attempt's work, to which each round adds what its solver says.

    A round that changed no file adds nothing, unless the solver was asked why it keeps a sign-off, or the user spoke.
    """
    stages = run.attempt(attempt).stages
    title = next((stage.title for stage in stages if stage.title), "")
    summaries = [stage.summary for stage in stages]
    earlier = run.newest(events.PatchProposed)
    if run.rounds and earlier and run.first_checkpoint not in (earlier.checkpoint, stages[-1].checkpoint):
        last = run.rounds[-1]
        has_news = stages[-1].checkpoint != earlier.checkpoint or last.judgement.open_sign_offs or run.user_messages
        title = earlier.title or title
        summaries = [earlier.summary, *(each for each in summaries if has_news and each not in earlier.summary)]
    return title, "\n\n".join(dict.fromkeys(filter(None, summaries)))


def next_action(run: Run, result: GateResult) -> Literal["end", "replan", "again"]:
    """Returns what follows if the current round ends with this result."""
    if result.verdict in (*SUCCESSFUL_VERDICTS, "blocked") or len(run.recent_rounds) + 1 >= run.options.max_rounds:
        return "end"
    if _waits_for_a_person(run, result):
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


def _waits_for_a_person(run: Run, result: GateResult) -> bool:
    """Tells whether the solver has asked the user something, or has kept sign-offs after its chance to undo them."""
    stages = (attempt.stages[-1] for attempt in run.attempts.values() if attempt.stages)
    if result.checkpoint == run.first_checkpoint and run.start.is_message:
        return any(stage.is_reply and stage.summary.endswith("?") for stage in stages)
    told = {finding.id for ended in run.rounds for finding in ended.judgement.open_sign_offs}
    return sign_offs.are_all_that_is_open(result) and all(finding.id in told for finding in result.open_sign_offs)
