"""Decides whether a run that would end without a pass gets more rounds."""

import asyncio
from functools import partial

from resolve.agent.supervisor import review_request
from resolve.core import events
from resolve.core.errors import Waiting
from resolve.core.evidence import CheckResult, GateResult
from resolve.core.role import JudgeRuling
from resolve.core.run import Run
from resolve.core.text import pluralize
from resolve.workflow import briefs
from resolve.workflow.context import Context
from resolve.workflow.rounds import SETTLED
from resolve.workflow.turns import take_turn


async def should_continue(context: Context, judgement: GateResult) -> bool:
    """Records the decision once. After a pause, it is the person's."""
    run = context.run
    if not run.options.auto_continue or judgement.verdict in SETTLED:
        return False
    decided = next((each for each in run.continuations if each.round == len(run.rounds) and each.checkpoint), None)
    if not decided:
        decided = await _decide(context, judgement)
        why = f"The judge pauses the run: {decided.reason}"
        asking = [review_request("continuation", judgement.checkpoint, why)] if decided.decision == "pause" else []
        context.journal.record(decided, *asking, role="judge" if decided.by == "judge" else "gate")
    if decided.decision != "pause":
        return decided.decision == "continue"
    request = [each for each in run.requests.values() if each.about == "continuation"][-1]
    if not (answer := run.decisions.get(request.review)):
        raise Waiting
    return answer.decision == "approve"


async def _decide(context: Context, judgement: GateResult) -> events.Continuation:
    run = context.run
    earlier = [each for each in run.continuations if each.checkpoint]
    last = earlier[-1] if earlier else None
    changed = set(await asyncio.to_thread(context.checkpoints.differing, run.base, judgement.checkpoint))
    steps = [step for plan in run.plans[-1:] for step in plan.steps if step.files]
    if judgement.verdict == "blocked" and not judgement.checks and changed:  # such work has not been to the gate
        judgement = judgement.model_copy(update={"checks": (await context.gate.verify(judgement.checkpoint)).checks})
    failing = sum(map(_failures, judgement.checks)) if judgement.checks else None
    fixed = sum(len(each.fixed) for each in judgement.checks)
    done = sum(set(step.files) <= changed for step in steps)
    decision = partial(
        events.Continuation,
        round=len(run.rounds),
        checkpoint=judgement.checkpoint,
        failing=failing,
        fixed=fixed,
        steps_done=done,
    )
    if bar := _bar(run, judgement, earlier):
        return decision(decision="stop", reason=bar)
    # Against the best so far, so that going back and forth is no progress.
    at_first = sum(each.before.failed or each.before.exit_code != 0 for each in judgement.checks)
    fewest = min([each.failing for each in earlier if each.failing is not None], default=at_first)
    most = max([each.steps_done for each in earlier], default=0)
    gains = []
    if failing is not None and failing < fewest:
        gains.append(f"Failures fell from {fewest:,} to {failing:,}.")
    elif fixed > max([each.fixed for each in earlier], default=0):
        gains.append(f"It has fixed {pluralize(fixed, 'test')}, more than before.")
    gains += [f"{pluralize(done, 'step')} of the plan's {len(steps)} now have their files changed."] * (done > most)
    left = "no check was run" if failing is None else f"{pluralize(failing, 'failure')} left"
    progress = " ".join(gains) or f"No progress: {left}, and no further step of the plan."
    if not run.options.judge or (last and not gains and not last.has_progress):
        return decision(decision="continue" if gains else "stop", reason=progress, has_progress=bool(gains))
    name, brief = f"judge.{len(earlier) + 1}", partial(briefs.for_judge, context, judgement, progress)
    ended = await take_turn(context, "judge", name, "decide", judgement.checkpoint, brief)
    ruling = JudgeRuling.model_validate({"decision": "stop"} | ended.result)
    costs = [each.cost_usd for each in run.history if isinstance(each, events.Usage) and each.conversation == name]
    cost = None if None in costs else sum(filter(None, costs))
    return decision(**dict(ruling), by="judge", cost_usd=cost, has_progress=bool(gains))


def _failures(check: CheckResult) -> int:
    """A failing test that is skipped, removed or no longer collected still counts."""
    return max(check.after.failed or check.after.exit_code != 0, check.before.failed - len(check.fixed))


def _bar(run: Run, judgement: GateResult, earlier: list[events.Continuation]) -> str | None:
    """What ends the run whatever a judge would say."""
    options = run.options
    if len(earlier) >= options.auto_continue:
        return f"It has had its {pluralize(options.auto_continue, 'continuation')}."
    if run.is_forbidden:
        return "A rule stopped the run."
    if judgement.checkpoint in (run.base, *(each.checkpoint for each in earlier)):
        return "No progress: the files are as they were before."
    passes = {each.command: each.after.exit_code == 0 and not each.after.failed for each in judgement.checks}
    for command, wanted in ((options.continue_if_passes, True), (options.continue_if_fails, False)):
        if command and passes.get(command) is not wanted:
            return f"It goes on only while `{command}` {'passes' if wanted else 'fails'}."
    return None
