"""Checks a scheduled run's preconditions, its `--gate` command and a person's approval, before any model is called."""

from typing import NoReturn

from resolve.agent.supervisor import review_request
from resolve.core import events
from resolve.core.errors import PreconditionRefused, Waiting
from resolve.workflow.context import Context


async def check_precondition(context: Context) -> None:
    """Raises `PreconditionRefused` if a precondition refuses the run, and `Waiting` until a person has decided.

    An earlier refusal is raised again, because the worker that recorded it may have died before the run ended.
    """
    run = context.run
    if run.is_declined:
        raise PreconditionRefused
    trigger = run.start.trigger
    if not trigger or run.newest(events.Precondition):
        return
    if trigger.gate and not run.requests:
        async with context.sandbox_copies.open("gate", run.base, "scratch") as sandbox_copy:
            command = context.journal.masker.unmask_command(trigger.gate)
            output = await sandbox_copy.run(command, run.options.check_timeout)
        if output.exit_code != 0:
            how = "ran out of time" if output.exit_code is None else f"exited with {output.exit_code}"
            _refuse(context, f"The gate `{trigger.gate}` {how}.", output.text())
    if trigger.needs_approval:
        if not run.requests:
            why = f"The schedule {trigger.schedule} asks before each run."
            context.journal.record(review_request("start", run.base, why), role="gate")
        answer = next(iter(run.decisions.values()), None)
        if not answer:
            raise Waiting
        if answer.decision == "deny":
            _refuse(context, f"A person refused it. {answer.comment}".strip())
    context.journal.record(events.Precondition(), role="gate")


def _refuse(context: Context, refusal: str, output: str = "") -> NoReturn:
    context.journal.record(events.Precondition(refusal=refusal, output=output), role="gate")
    raise PreconditionRefused
