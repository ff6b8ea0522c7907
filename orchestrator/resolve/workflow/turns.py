"""Gives a role its turn, in a workspace of its own."""

import asyncio
from collections.abc import Callable

from resolve.agent.edits import denial
from resolve.agent.loop import Turn
from resolve.core import events
from resolve.tools.catalogue import tools_by_name
from resolve.workflow.briefs import prompt_of
from resolve.workflow.context import Context


async def take_turn(
    context: Context,
    role_name: str,
    conversation_id: str,
    job: str,
    checkpoint: str,
    brief: Callable[[], str],
    *,
    may_just_reply: bool = False,
) -> events.TurnEnded:
    """Open that conversation's turn at `job` with `brief`, or carry on with it, or give how it ended."""
    run, role = context.run, context.roles[role_name]
    async with context.floors[conversation_id]:
        earlier = run.conversations.get(conversation_id)
        if not earlier or earlier.job != job:
            system = (
                []
                if earlier
                else [events.Message(speaker="system", text=await asyncio.to_thread(prompt_of, context, role))]
            )
            opening = events.Message(speaker="user", text=await asyncio.to_thread(brief))
            started = events.TurnStarted(job=job, checkpoint=checkpoint)
            context.journal.record(started, *system, opening, role=role.name, conversation=conversation_id)
        conversation = run.conversations[conversation_id]
        if conversation.ended:
            return conversation.ended
        told = await denial(context.checkpoints, conversation)
        context.journal.record(*told, role=role.name, conversation=conversation_id)
        for extension in context.extensions:
            await extension.ready(role)
        built_in = tools_by_name(context.journal.masker)
        offered = [
            *(built_in[name] for name in role.tools),
            *(tool for each in context.extensions for tool in each.tools(role)),
        ]
        tools = {tool.name: tool for tool in offered if not (tool.use and tool.name in run.options.tools_off)}
        async with (
            context.supervisor.working(),
            context.workspaces.open(role.name, conversation.checkpoint, role.access) as workspace,
        ):
            turn = Turn(
                journal=context.journal,
                role=role,
                conversation=conversation,
                models=[context.models[name] for name in (role.name, "fallback") if name in context.models],
                tools=tools,
                workspace=workspace,
                checkpoints=context.checkpoints,
                budget=context.budget,
                supervisor=context.supervisor,
                may_just_reply=may_just_reply,
            )
            return await turn.take()
