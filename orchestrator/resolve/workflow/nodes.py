"""The graph's nodes. Each does only what the log does not yet show done, so running one again is safe."""

import asyncio

from resolve.core import events
from resolve.core.conversation import Conversation
from resolve.workflow import briefs, rounds
from resolve.workflow.context import Context
from resolve.workflow.turns import take_turn


async def prepare(context: Context) -> None:
    await context.prepared
    context.gate.begin_baseline()


async def planner(context: Context) -> None:
    run = context.run
    context.enter("planning", "planner")
    ended = await take_turn(
        context, "planner", "planner", run.base, lambda: briefs.for_planner(run, context.checkpoints)
    )
    if ended.ending == "submit_plan":
        context.journal.record(events.Planned.model_validate(ended.result), role="planner")


async def solver(context: Context) -> None:
    run = context.run
    context.enter("editing", "solver")

    def brief() -> str:
        return briefs.for_another_round(run.rounds[-1]) if run.rounds else briefs.for_solver(run, context.checkpoints)

    may_just_reply = run.kind == "question" or not (run.kind or run.options.multi_agent)
    await take_turn(context, "solver", "solver", run.head, brief, may_just_reply=may_just_reply)
    await _propose(context, run.conversations["solver"])


async def gate(context: Context) -> None:
    run = context.run
    context.enter("testing", "gate")
    ended = run.conversations["solver"].ended
    is_answer = run.kind == "question" or bool(ended and ended.ending == "reply")
    context.journal.record(events.GateJudged(judgement=await context.gate.judge(run.head, is_answer)), role="gate")


async def evaluator(context: Context) -> None:
    run = context.run
    context.enter("reviewing", "evaluator")
    judged = run.this_round(events.GateJudged)
    assert judged
    await take_turn(
        context,
        "evaluator",
        rounds.evaluator_id(run),
        judged.judgement.checkpoint,
        lambda: briefs.for_evaluator(run, context.checkpoints, judged.judgement),
    )


async def verdict(context: Context) -> None:
    judgement = rounds.outcome(context.run)
    if rounds.is_last(context.run, judgement):
        context.journal.record(events.VerdictGiven(**dict(judgement)))
    else:
        context.journal.record(events.RoundEnded(judgement=judgement))


async def _propose(context: Context, work: Conversation) -> None:
    changes = await asyncio.to_thread(context.checkpoints.changes, context.run.base, work.checkpoint)
    proposed = events.Proposed(
        checkpoint=work.checkpoint,
        files=tuple(file for file, _ in changes),
        summary=work.ended.result.get("summary", "") if work.ended else "",
        left_out=tuple(work.left_out.values()),
    )
    context.journal.record(proposed, role="solver")
