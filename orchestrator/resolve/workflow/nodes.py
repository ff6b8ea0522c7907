"""The graph's nodes. Each does only what the log does not yet show done, so running one again is safe."""

import asyncio
from functools import partial

from resolve.agent.supervisor import review_request
from resolve.core import events
from resolve.core.changes import LeftOut
from resolve.core.errors import Waiting
from resolve.core.evidence import GateResult
from resolve.core.lost_work import LOST_REASONS, covers, lost_among, with_lost_work
from resolve.core.role import Plan
from resolve.core.run import Run
from resolve.workflow import briefs, continuing, rounds, stages
from resolve.workflow.context import Context
from resolve.workflow.precondition import check_precondition
from resolve.workflow.turns import take_turn


async def prepare(context: Context) -> None:
    await context.prepared
    await check_precondition(context)
    await context.gate.begin()


async def planner(context: Context) -> None:
    run = context.run
    context.enter("planning", "planner")
    checkpoint = run.rounds[-1].judgement.checkpoint if run.rounds else run.base
    refusals = [each for each in run.decisions.values() if each.comment and _is_refusal_of_plan(run, each)]
    job, planning = f"plan {len(run.plans) + 1}" + ", again" * len(refusals), run.conversations.get("planner")
    refusal = next((each for each in refusals if planning and planning.ended and each.seq > planning.ended.seq), None)
    ended = await take_turn(
        context, "planner", "planner", job, checkpoint, partial(briefs.for_planner, context, refusal)
    )
    if ended.ending != "submit_plan":
        return
    submitted = Plan.model_validate(ended.result)
    if plan := _reviewed(context, submitted, ended.seq, checkpoint) if run.options.review_plan else submitted:
        context.journal.record(events.Planned(**dict(plan)), role="planner")
    else:
        refused = events.TurnEnded(ending="stuck", result={"reason": "The user refused the plan."})
        context.journal.record(refused, role="planner", conversation="planner")


def _is_refusal_of_plan(run: Run, decision: events.ReviewDecision) -> bool:
    return decision.decision == "deny" and run.requests[decision.review].about == "plan"


def _reviewed(context: Context, plan: Plan, since: int, checkpoint: str) -> Plan | None:
    """The plan as a person approved it, or None if they refused it."""
    run = context.run
    request = next((each for each in run.requests.values() if each.about == "plan" and each.seq > since), None)
    if not request:
        asking = review_request("plan", checkpoint, "--review-plan asks about every plan.", plan=plan)
        context.journal.record(asking, role="planner")
    if not (request and (decision := run.decisions.get(request.review))):
        raise Waiting
    return decision.plan or plan if decision.decision == "approve" else None


async def solver(context: Context, attempt: int, lane: int) -> None:
    run = context.run
    context.enter("editing", "solver")
    job = stages.jobs_due(run, attempt)[lane]
    may_just_reply = run.kind == "question" or not (run.kind or run.options.multi_agent)
    brief = partial(briefs.for_solver, context, job)
    await take_turn(context, "solver", job.conversation, job.name, job.start, brief, may_just_reply=may_just_reply)


async def merge(context: Context, attempt: int) -> None:
    jobs = stages.jobs_due(context.run, attempt)
    work = [context.run.conversations[job.conversation] for job in jobs]
    checkpoint, conflicts = work[0].checkpoint, list[str]()
    for other in work[1:]:
        checkpoint, more = await asyncio.to_thread(
            context.checkpoints.merge, jobs[0].start, checkpoint, other.checkpoint
        )
        conflicts += more
    still_lost = await _still_lost(context, attempt, jobs[0].start, checkpoint)
    endings = [each.ended for each in work if each.ended]
    ended = events.StageEnded(
        attempt=attempt,
        stage=jobs[0].stage,
        checkpoint=checkpoint,
        conflicts=tuple(dict.fromkeys(conflicts)),
        summary="\n\n".join(filter(None, (each.result.get("summary") for each in endings))),
        is_reply=endings[0].ending == "reply",
        obstacle=next(filter(None, map(rounds.obstacle, endings)), None),
        left_out=(*still_lost, *(file for each in work for file in each.left_out.values())),
    )
    context.journal.record(ended, role="solver")


async def _still_lost(context: Context, attempt: int, start: str, checkpoint: str) -> tuple[LeftOut, ...]:
    """Return the work that earlier turns lost and this stage did not make again. It went with their workspaces."""
    history = reversed(context.run.history)
    earlier = (event for event in history if isinstance(event, events.StageEnded) and event.attempt == attempt)
    is_first = not (context.run.rounds or context.run.attempt(attempt).stages)
    previous = None if is_first else next((stage for stage in earlier if stage.checkpoint == start), None)
    if not (previous and (lost := lost_among(previous.left_out))):
        return ()
    changed = await asyncio.to_thread(context.checkpoints.differing, start, checkpoint)
    return tuple(file for file in lost if not any(covers(file, path) for path in changed))


async def gate(context: Context, attempt: int) -> None:
    context.enter("testing", "gate")
    work = context.run.attempt(attempt).stages[-1]
    judgement = await context.gate.verify(work.checkpoint, is_answer=work.is_reply or context.run.kind == "question")
    if judgement.verdict != "answered" or context.run.kind != "question":
        judgement = with_lost_work(judgement, work.left_out)
    context.journal.record(events.GateFinished(attempt=attempt, judgement=judgement), role="gate")


async def evaluator(context: Context, attempt: int) -> None:
    context.enter("reviewing", "evaluator")
    judged = context.run.attempt(attempt).gate
    assert judged
    brief = partial(briefs.for_evaluator, context, judged)
    await take_turn(context, "evaluator", rounds.evaluator_id(context.run, attempt), "review", judged.checkpoint, brief)


async def verdict(context: Context) -> None:
    run = context.run
    if rounds.needs_plan(run):
        reason = rounds.obstacle(run.conversations["planner"].ended) or ""
        context.journal.record(events.VerdictGiven(checkpoint=run.head, verdict="blocked", reasons=(reason,)))
        return
    attempt, judgement = rounds.best(run)
    proposed, next_action = await _proposal(context, attempt, judgement), rounds.next_action(run, judgement)
    is_continued = next_action == "end" and await continuing.should_continue(context, judgement)
    context.journal.drain_inbox()
    unheard = run.unheard(stages.solver_id(attempt) if run.options.attempts > 1 else None)
    is_stopped = judgement.verdict == "blocked" and run.is_forbidden
    if next_action == "end" and not is_continued and (not unheard or is_stopped):
        context.journal.record(proposed, events.VerdictGiven(**dict(judgement)))
    else:
        replan = next_action == "replan"
        again = events.RoundEnded(attempt=attempt, judgement=judgement, replan=replan, is_continued=is_continued)
        context.journal.record(proposed, again)


async def _proposal(context: Context, attempt: int, judgement: GateResult) -> events.PatchProposed:
    work = context.run.attempt(attempt).stages
    files = await asyncio.to_thread(context.assess, context.run.base, judgement.checkpoint, context.run.planned_files)
    passed_over = (file for stage in work for file in stage.left_out if file.why not in LOST_REASONS)
    return events.PatchProposed(
        checkpoint=judgement.checkpoint,
        files=tuple(files),
        summary="\n\n".join(dict.fromkeys(each.summary for each in work if each.summary)),
        left_out=(*lost_among(work[-1].left_out), *dict.fromkeys(passed_over)),
    )
