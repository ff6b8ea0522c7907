"""Defines the graph's nodes. Each does only what the log does not yet show as done, so it is safe to run one again."""

import asyncio
from functools import partial

from resolve.agent.supervisor import review_request
from resolve.core import events
from resolve.core.changes import LOST_REASONS, LeftOut, covers, lost_among
from resolve.core.citations import find_citations
from resolve.core.errors import OutOfBudget, ProviderError, Waiting
from resolve.core.gate_result import GateResult
from resolve.core.role import Plan
from resolve.core.run import Run
from resolve.core.text_files import TextFiles
from resolve.tools.paths import is_scratch
from resolve.workflow import briefs, classifier, continuation, evaluations, revised_tests, rounds, sign_offs, stages
from resolve.workflow.context import Context
from resolve.workflow.precondition import check_precondition
from resolve.workflow.turns import take_turn


async def prepare(context: Context) -> None:
    """Waits for the base and a sandbox, checks a schedule's preconditions, and starts the gate."""
    await context.prepared
    await check_precondition(context)
    await context.gate.begin()
    run = context.run
    if run.start.is_review and not run.attempt(1).stages:  # The user's change takes the place of a solver's work.
        work = events.StageEnded(
            attempt=1,
            stage=0,
            checkpoint=run.first_checkpoint,
            conflicts=(),
            summary="",
            is_reply=False,
            obstacle=None,
            left_out=(),
        )
        context.journal.record(work)


async def planner(context: Context) -> None:
    """Gets a plan from the planner, and with `--review-plan` the user's approval of it."""
    run = context.run
    context.enter_phase("planning", "planner")
    checkpoint = stages.round_start(run)
    refusals = [answer for answer in run.decisions.values() if answer.comment and _is_refusal_of_plan(run, answer)]
    job = ", ".join([f"plan {len(run.plans) + 1}", *("again" for _ in refusals)])
    conversation = run.conversations.get("planner")
    last_ending = conversation.ended if conversation else None
    new_refusal = next((refusal for refusal in refusals if last_ending and refusal.seq > last_ending.seq), None)
    brief = partial(briefs.for_planner, context, new_refusal)
    ended = await take_turn(context, "planner", "planner", job, checkpoint, brief)
    if ended.ending != "submit_plan":
        return
    submitted = Plan.model_validate(ended.result)
    plan = _approved_plan(context, submitted, ended.seq, checkpoint) if run.options.review_plan else submitted
    if plan:
        context.journal.record(events.Planned(**dict(plan)), role="planner")
    else:
        refused = events.TurnEnded.stuck("The user refused the plan.")
        context.journal.record(refused, role="planner", conversation="planner")


def _is_refusal_of_plan(run: Run, decision: events.ReviewDecision) -> bool:
    return decision.decision == "deny" and run.requests[decision.review].about == "plan"


def _approved_plan(context: Context, plan: Plan, since: int, checkpoint: str) -> Plan | None:
    """Returns the plan as the user approved it, or None if they refused it. Raises `Waiting` until they decide."""
    run = context.run
    requests = [request for request in run.requests.values() if request.about == "plan" and request.seq > since]
    if not requests:
        request = review_request("plan", checkpoint, "--review-plan asks about every plan.", plan=plan)
        context.journal.record(request, role="planner")
        raise Waiting
    answer = run.decisions.get(requests[0].review)
    if not answer:
        raise Waiting
    if answer.decision == "deny":
        return None
    return answer.plan or plan


async def solver(context: Context, attempt: int, lane: int) -> None:
    """Runs the solver on one of the parallel jobs of the attempt's current stage."""
    run = context.run
    context.enter_phase("editing", "solver")
    job = stages.jobs_due(run, attempt)[lane]
    may_be_question = not run.options.multi_agent or any(plan.kind == "question" for plan in run.plans)
    may_just_reply = run.kind == "question" or (may_be_question and not run.options.kind)
    brief = partial(briefs.for_solver, context, job)
    await take_turn(context, "solver", job.conversation, job.name, job.start, brief, may_just_reply=may_just_reply)


async def merge(context: Context, attempt: int) -> None:
    """Merges the work of a stage's jobs, and ends the stage."""
    jobs = stages.jobs_due(context.run, attempt)
    conversations = [context.run.conversations[job.conversation] for job in jobs]
    checkpoint, conflicts = conversations[0].checkpoint, list[str]()
    for other in conversations[1:]:
        checkpoint, new_conflicts = await asyncio.to_thread(
            context.checkpoints.merge, jobs[0].start, checkpoint, other.checkpoint
        )
        conflicts += new_conflicts
    still_lost = await _files_still_lost(context, attempt, jobs[0].start, checkpoint)
    endings = [conversation.ended for conversation in conversations if conversation.ended]
    ended = events.StageEnded(
        attempt=attempt,
        stage=jobs[0].stage,
        checkpoint=checkpoint,
        conflicts=tuple(dict.fromkeys(conflicts)),
        summary="\n\n".join(filter(None, (ending.result.get("summary") for ending in endings))),
        title=next(filter(None, (ending.result.get("title") for ending in endings)), ""),
        is_reply=endings[0].ending == "reply",
        obstacle=next(filter(None, map(rounds.blocked_reason, endings)), None),
        left_out=(*still_lost, *(file for conversation in conversations for file in conversation.left_out.values())),
    )
    context.journal.record(ended, role="solver")


async def _files_still_lost(context: Context, attempt: int, start: str, checkpoint: str) -> tuple[LeftOut, ...]:
    """Returns the files that were lost with earlier turns' sandboxes, and that this stage did not make again."""
    history = reversed(context.run.history)
    earlier = (event for event in history if isinstance(event, events.StageEnded) and event.attempt == attempt)
    is_first = not (context.run.rounds or context.run.attempt(attempt).stages)
    previous = None if is_first else next((stage for stage in earlier if stage.checkpoint == start), None)
    lost = lost_among(previous.left_out) if previous else ()
    if not lost:
        return ()
    changed = await asyncio.to_thread(context.checkpoints.differing, start, checkpoint)
    return tuple(file for file in lost if not any(covers(file, path) for path in changed))


async def gate(context: Context, attempt: int) -> None:
    """Verifies the attempt's patch. A model is asked for the task's kind only if that could change the verdict."""
    run = context.run
    if run.attempt(attempt).gate:
        return
    context.enter_phase("testing", "gate")
    stage, kind = run.attempt(attempt).stages[-1], run.kind

    async def verify() -> GateResult:
        is_answer = run.kind == "question" and not _has_tried_an_edit(run)
        left_out = [*run.left_out_of_users_change, *lost_among(stage.left_out)]
        return await context.gate.verify(stage.checkpoint, left_out, is_answer)

    result = await verify()
    # A follow-up may only have asked a question, such as why the earlier work fails.
    has_only_replied = run.start.has_only_kept_checks and stage.is_reply and stage.checkpoint == run.first_checkpoint
    may_be_answer = has_only_replied or (result.verdict == "fail" and run.start.carried and not _has_tried_an_edit(run))
    if not kind and (may_be_answer or classifier.kind_could_matter(run, result)):
        await classifier.classify(context)
        if run.kind not in (None, "fix"):
            result = await verify()
    result = await asyncio.to_thread(revised_tests.with_sign_offs, run, context.checkpoints, result)
    result = await asyncio.to_thread(sign_offs.accept_approved, run, context.checkpoints, result)
    context.journal.record(events.GateFinished(attempt=attempt, judgement=result), role="gate")


def _has_tried_an_edit(run: Run) -> bool:
    calls = (event for event in run.history if isinstance(event, events.ToolCall))
    paths = (call.subject for call in calls if call.tool in ("write_file", "edit_file"))
    return any(run.touched_files.values()) or any(not is_scratch(path) for path in paths)


async def evaluator(context: Context, attempt: int) -> None:
    """Has the evaluator review the attempt's patch. If it is called only for sign-offs, no run ends for lack of it."""
    run = context.run
    context.enter_phase("reviewing", "evaluator")
    result, conversation = run.attempt(attempt).gate, evaluations.evaluator_id(run, attempt)
    assert result
    brief = partial(briefs.for_evaluator, context, attempt, result)
    if "evaluator" not in context.models:
        cause = "Its model cannot be used"
    else:
        try:
            await take_turn(context, "evaluator", conversation, "review", result.checkpoint, brief)
            return
        except (ProviderError, OutOfBudget) as error:
            if run.options.multi_agent:
                raise
            cause = error.cause
    ended = events.TurnEnded.stuck(f"The evaluator gave no verdict, so the sign-offs stay open. {cause}.")
    context.journal.record(ended, role="evaluator", conversation=conversation)


async def second_gate(context: Context, attempt: int) -> None:
    """Runs the evaluators' tests with the attempt's patch and without it."""
    run = context.run
    context.enter_phase("testing", "gate")
    result = run.attempt(attempt).gate
    assert result
    tried = []
    for evaluation in evaluations.with_tests_due(run, attempt):
        files = {test.path: test.content for test in evaluation.tests}
        tried.append((evaluation, await context.gate.run_evaluator_tests(result.checkpoint, files)))
    result = evaluations.with_test_results(run, attempt, result, tried)
    context.journal.record(events.GateFinished(attempt=attempt, judgement=result, is_second=True), role="gate")


async def verdict(context: Context) -> None:
    """Proposes the best attempt's patch, and either gives the run its verdict or starts another round."""
    run = context.run
    if rounds.needs_plan(run):
        reason = rounds.blocked_reason(run.conversations["planner"].ended) or ""
        context.journal.record(events.VerdictGiven(checkpoint=run.head, verdict="blocked", reasons=(reason,)))
        return
    attempt, result = rounds.best_attempt(run)
    proposed = await _propose_patch(context, attempt, result)
    next_action = rounds.next_action(run, result)
    is_continued = next_action == "end" and await continuation.should_continue(context, result)
    context.journal.drain_inbox()
    new_messages = run.undelivered_messages(stages.solver_id(attempt) if run.options.attempts > 1 else None)
    is_stopped_by_rule = result.verdict == "blocked" and run.is_forbidden
    can_go_on = new_messages and run.start.has_solver and not is_stopped_by_rule
    if next_action == "end" and not is_continued and not can_go_on:
        context.journal.record(proposed, events.VerdictGiven(**dict(result)))
    else:
        replan = next_action == "replan"
        round_ended = events.RoundEnded(attempt=attempt, judgement=result, replan=replan, is_continued=is_continued)
        context.journal.record(proposed, round_ended)


async def _propose_patch(context: Context, attempt: int, result: GateResult) -> events.PatchProposed:
    ended_stages = context.run.attempt(attempt).stages
    files = await asyncio.to_thread(context.assess, context.run.base, result.checkpoint, context.run.planned_files)
    harmless = (file for stage in ended_stages for file in stage.left_out if file.why not in LOST_REASONS)
    given = context.run.users_change.left_out if context.run.users_change else ()
    title, summary = rounds.account_of_change(context.run, attempt)
    answer = summary if result.verdict == "answered" else ""
    cited = TextFiles(context.checkpoints, result.checkpoint)
    return events.PatchProposed(
        checkpoint=result.checkpoint,
        files=tuple(files),
        title=title,
        summary=summary,
        citations=await asyncio.to_thread(find_citations, answer, cited) if answer else (),
        left_out=(*given, *lost_among(ended_stages[-1].left_out), *dict.fromkeys(harmless)),
    )
