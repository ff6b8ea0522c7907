"""A schedule's gate: what must agree before a run asks any model."""

from resolve.agent.supervisor import review_request
from resolve.core import events
from resolve.core.errors import PreconditionRefused, Waiting
from resolve.workflow.context import Context


async def check_precondition(context: Context) -> None:
    """Raises `PreconditionRefused` if it refuses, or has refused: the worker may have gone before the run ended."""
    run = context.run
    if run.is_declined:
        raise PreconditionRefused
    if not (trigger := run.start.trigger) or run.newest(events.Precondition):
        return
    if trigger.gate and not run.requests:
        async with context.workspaces.open("gate", run.base, "scratch") as workspace:
            command = context.journal.masker.users_command(trigger.gate)
            output = await workspace.run(command, run.options.check_timeout)
        if output.exit_code != 0:
            how = "ran out of time" if output.exit_code is None else f"exited with {output.exit_code}"
            _conclude(context, f"The gate `{trigger.gate}` {how}.", output.text())
    if trigger.needs_approval:
        if not run.requests:
            why = f"The schedule {trigger.schedule} asks before each run."
            context.journal.record(review_request("start", run.base, why), role="gate")
        if not (answer := next(iter(run.decisions.values()), None)):
            raise Waiting
        if answer.decision == "deny":
            _conclude(context, f"A person refused it. {answer.comment}".strip())
    context.journal.record(events.Precondition(), role="gate")


def _conclude(context: Context, refusal: str, output: str = "") -> None:
    context.journal.record(events.Precondition(refusal=refusal, output=output), role="gate")
    raise PreconditionRefused
