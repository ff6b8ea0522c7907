"""Decides whether a run that would end without a pass gets more rounds, under `--auto-continue`."""

import asyncio
from dataclasses import dataclass
from functools import partial
from typing import Literal

from resolve.agent.supervisor import review_request
from resolve.core import events
from resolve.core.errors import Waiting
from resolve.core.gate_result import CheckResult, GateResult
from resolve.core.role import JudgeRuling
from resolve.core.run import Run
from resolve.core.text import pluralize
from resolve.languages.project import in_folder
from resolve.workflow import briefs
from resolve.workflow.context import Context
from resolve.workflow.rounds import SUCCESSFUL_VERDICTS
from resolve.workflow.turns import take_turn


@dataclass(frozen=True, kw_only=True)
class _Progress:
    """The measures of how far the work has got. `failing` is None if no check was run."""

    failing_on_base: int
    failing: int | None
    fixed: int
    steps_done: int
    steps: int


async def should_continue(context: Context, result: GateResult) -> bool:
    """Tells whether the run gets more rounds, and records that decision once.

    If the judge pauses the run, the user decides, and this raises `Waiting` until they have.
    """
    run = context.run
    if not run.options.auto_continue or result.verdict in SUCCESSFUL_VERDICTS:
        return False
    continuation = next((earlier for earlier in _earlier_decisions(run) if earlier.round == len(run.rounds)), None)
    if not continuation:
        continuation = await _decide(context, result)
        new_events: list[events.Event] = [continuation]
        if continuation.decision == "pause":
            reason = f"The judge pauses the run: {continuation.reason}"
            new_events.append(review_request("continuation", result.checkpoint, reason))
        context.journal.record(*new_events, role="judge" if continuation.by == "judge" else "gate")
    if continuation.decision != "pause":
        return continuation.decision == "continue"
    requests = [request for request in run.requests.values() if request.about == "continuation"]
    answer = run.decisions.get(requests[-1].review)
    if not answer:
        raise Waiting
    return answer.decision == "approve"


def _earlier_decisions(run: Run) -> list[events.Continuation]:
    return [continuation for continuation in run.continuations if not continuation.is_retry]


async def _decide(context: Context, result: GateResult) -> events.Continuation:
    run = context.run
    earlier = _earlier_decisions(run)
    changed = set(await asyncio.to_thread(context.checkpoints.differing, run.base, result.checkpoint))
    if result.verdict == "blocked" and not result.checks and changed:  # Blocked work has not been to the gate.
        verified = await context.gate.verify(result.checkpoint)
        result = result.model_copy(update={"checks": verified.checks})
    progress = _measure_progress(run, result, changed)

    gains: list[str] = []
    decided_by: Literal["rule", "judge"] = "rule"
    cost: float | None = 0
    if reason := _reason_to_stop(run, result, earlier):
        ruling = JudgeRuling(decision="stop", reason=reason)
    else:
        gains = _describe_gains(progress, earlier)
        summary = " ".join(gains) or _describe_standstill(progress)
        has_stalled_twice = bool(earlier) and not earlier[-1].has_progress and not gains
        if run.options.judge and not has_stalled_twice:
            decided_by = "judge"
            ruling, cost = await _ask_judge(context, f"judge.{len(earlier) + 1}", result, summary)
        else:
            ruling = JudgeRuling(decision="continue" if gains else "stop", reason=summary)
    return events.Continuation(
        decision=ruling.decision,
        reason=ruling.reason,
        by=decided_by,
        cost_usd=cost,
        round=len(run.rounds),
        checkpoint=result.checkpoint,
        failing=progress.failing,
        fixed=progress.fixed,
        steps_done=progress.steps_done,
        has_progress=bool(gains),
    )


def _measure_progress(run: Run, result: GateResult, changed: set[str]) -> _Progress:
    steps = [step for step in run.plans[-1].steps if step.files] if run.plans else []
    return _Progress(
        failing_on_base=sum(check.before.failed or check.before.exit_code != 0 for check in result.checks),
        failing=sum(map(_count_failures, result.checks)) if result.checks else None,
        fixed=sum(len(check.fixed) for check in result.checks),
        steps_done=sum(set(step.files) <= changed for step in steps),
        steps=len(steps),
    )


def _count_failures(check: CheckResult) -> int:
    """Counts a check's failures. A failing test that is now skipped, removed or no longer collected still counts."""
    return max(check.after.failed or check.after.exit_code != 0, check.before.failed - len(check.fixed))


def _describe_gains(progress: _Progress, earlier: list[events.Continuation]) -> list[str]:
    """Describes each measure that beats its best so far, so that going back and forth is no progress."""
    fewest_failing = min(
        (past.failing for past in earlier if past.failing is not None), default=progress.failing_on_base
    )
    gains = []
    if progress.failing is not None and progress.failing < fewest_failing:
        gains.append(f"Failures fell from {fewest_failing:,} to {progress.failing:,}.")
    elif progress.fixed > max((past.fixed for past in earlier), default=0):
        gains.append(f"It has fixed {pluralize(progress.fixed, 'test')}, more than before.")
    if progress.steps_done > max((past.steps_done for past in earlier), default=0):
        done = pluralize(progress.steps_done, "step")
        gains.append(f"{done} of the plan's {progress.steps} now have their files changed.")
    return gains


def _describe_standstill(progress: _Progress) -> str:
    failures = "no check was run" if progress.failing is None else f"{pluralize(progress.failing, 'failure')} left"
    return f"No progress: {failures}, and no further step of the plan."


def _reason_to_stop(run: Run, result: GateResult, earlier: list[events.Continuation]) -> str | None:
    """Returns why the run must end whatever the judge would say, if it must."""
    options = run.options
    if len(earlier) >= options.auto_continue:
        return f"It has had its {pluralize(options.auto_continue, 'continuation')}."
    if run.is_forbidden:
        return "A rule stopped the run."
    if result.checkpoint in (run.base, *(past.checkpoint for past in earlier)):
        return "No progress: the files are as they were before."
    passes = {check.command: check.after.exit_code == 0 and not check.after.failed for check in result.checks}
    for command, must_pass in ((options.continue_if_passes, True), (options.continue_if_fails, False)):
        if command and passes.get(in_folder(run.workdir, command)) is not must_pass:
            return f"It goes on only while `{command}` {'passes' if must_pass else 'fails'}."
    return None


async def _ask_judge(
    context: Context, conversation_id: str, result: GateResult, progress: str
) -> tuple[JudgeRuling, float | None]:
    """Returns the judge's ruling, and its cost if that is known. A judge that gets stuck stops the run."""
    brief = partial(briefs.for_judge, context, result, progress)
    ended = await take_turn(context, "judge", conversation_id, "decide", result.checkpoint, brief)
    ruling = JudgeRuling.model_validate({"decision": "stop"} | ended.result)
    costs = [
        event.cost_usd
        for event in context.run.history
        if isinstance(event, events.Usage) and event.conversation == conversation_id
    ]
    return ruling, None if None in costs else sum(filter(None, costs))
