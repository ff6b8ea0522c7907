"""Gives a role its turn, in a sandbox of its own."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from resolve.agent.edits import denial_events
from resolve.agent.loop import Turn
from resolve.core import events
from resolve.core.role import FinishWithReplies, Role
from resolve.core.tool import AnyTool
from resolve.tools.registry import tools_by_name
from resolve.workflow.briefs import system_prompt
from resolve.workflow.context import Context
from resolve.workflow.recall import can_recall, recall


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
    """Runs the conversation's turn for `job`, and returns how it ended.

    A new turn starts from `checkpoint` with the text of `brief`. An interrupted turn continues, and one that has ended
    is not run again.
    """
    run, role = context.run, context.roles[role_name]
    async with context.conversation_locks[conversation_id]:
        earlier = run.conversations.get(conversation_id)
        if not earlier or earlier.job != job:
            opening: list[events.Event] = [events.TurnStarted(job=job, checkpoint=checkpoint)]
            if not earlier:
                prompt = await asyncio.to_thread(system_prompt, context, role)
                opening.append(events.Message(speaker="system", text=prompt))
            pictures = () if earlier else run.start.pictures
            opening.append(events.Message(speaker="user", text=await asyncio.to_thread(brief), pictures=pictures))
            context.journal.record(*opening, role=role.name, conversation=conversation_id)
            context.journal.warn_once(*context.guidance.warnings)
        conversation = run.conversations[conversation_id]
        if conversation.ended:
            return conversation.ended
        if role.name == "solver" and can_recall(run.start) and not conversation.recalled:
            masker, prompt, model = context.journal.masker, conversation.messages[0].content, context.models[role.name]
            conversation.recalled = await asyncio.to_thread(recall, context.store, run.start, masker, prompt, model)
        denial = await denial_events(context.checkpoints, conversation)
        context.journal.record(*denial, role=role.name, conversation=conversation_id)
        tools = await _load_tools(context, role)
        async with (
            context.supervisor.working(),
            context.sandbox_copies.open(role.name, conversation.checkpoint, role.access) as sandbox_copy,
        ):
            turn = Turn(
                log=context.journal,
                role=role,
                conversation=conversation,
                models=[context.models[name] for name in (role.name, "fallback") if name in context.models],
                tools=tools,
                sandbox_copy=sandbox_copy,
                checkpoints=context.checkpoints,
                budget=context.budget,
                supervisor=context.supervisor,
                find_guidance=context.guidance.text_for,
                workdir=run.workdir,
                may_reply_at=(run.first_checkpoint if run.start.carried else run.base) if may_just_reply else None,
            )
            ended = await turn.take()
        context.journal.warn_once(*context.guidance.warnings)
        return ended


async def _load_tools(context: Context, role: Role) -> dict[str, AnyTool]:
    """Returns the role's own tools and those of the extensions. A tool that ends the turn cannot be turned off."""
    for extension in context.extensions:
        await extension.ready(role)
    built_in = tools_by_name(context.journal.masker, has_shell="shell" in role.tools)
    if context.run.start.threads:
        built_in["finish"] = replace(built_in["finish"], arguments=FinishWithReplies)
    tools = [built_in[name] for name in role.tools]
    for extension in context.extensions:
        tools += extension.tools(role)
    return {tool.name: tool for tool in tools if tool.ends_turn or tool.name not in context.run.options.tools_off}
