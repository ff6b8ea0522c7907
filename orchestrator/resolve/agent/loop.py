"""Runs one role's turn: calls the model, runs its tool calls, and repeats until a tool ends the turn.

The loop keeps no state that the log lacks. It reads the folded conversation to find what comes next,
so a turn that was interrupted continues where it stopped.
"""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from resolve.agent.budget import Budget
from resolve.agent.model_call import ModelCaller
from resolve.agent.supervisor import Supervisor
from resolve.agent.tool_calls import FindGuidance, ToolRunner
from resolve.agent.tool_specs import spec_of
from resolve.core import events
from resolve.core.conversation import Conversation
from resolve.core.journal import TurnLog
from resolve.core.mentions import quote_mentioned_files
from resolve.core.ports import CheckpointReader, Model, SandboxCopy
from resolve.core.role import Role
from resolve.core.tool import AnyTool

MAX_REPLIES_WITHOUT_CALLS = 3
MAX_REPEATED_STEPS = 8
MAX_TRUNCATED_REPLIES = 4
_ASK_FOR_ANSWER = "Your reply was empty, or hit the output limit. Give a short answer."
_REPETITION_WARNING = "You are repeating steps and getting the same results. Try another way, or end your turn."


@dataclass(kw_only=True)
class Turn:
    """One role's turn in a conversation.

    `models` holds the role's model and then the fallback. A reply without a tool call ends the turn only while its
    files are at the checkpoint `may_reply_at`. Without a `supervisor`, nothing waits for approval.
    """

    log: TurnLog
    role: Role
    conversation: Conversation
    models: Sequence[Model]
    tools: Mapping[str, AnyTool]
    sandbox_copy: SandboxCopy
    checkpoints: CheckpointReader
    budget: Budget
    supervisor: Supervisor | None = None
    find_guidance: FindGuidance | None = None
    may_reply_at: str | None = None
    workdir: str = ""  # The paths in the user's messages may count from this folder.

    async def take(self) -> events.TurnEnded:
        """Runs the turn to its end, and returns how it ended."""
        conversation = self.conversation
        model_caller = ModelCaller(log=self.log, conversation=conversation, models=self.models, budget=self.budget)
        tool_runner = self._make_tool_runner()
        while not conversation.ended:
            if self.supervisor:
                self.supervisor.pause_if_due(conversation)
            if conversation.unanswered:
                await tool_runner.run_next(model_caller.unmasked_calls)
            elif messages := self.log.fetch_user_messages(conversation):
                await self._relay(messages)
            elif conversation.messages[-1].role == "assistant":
                self._handle_reply_without_calls()
            elif conversation.truncated_replies >= MAX_TRUNCATED_REPLIES:
                self._end_as_stuck(f"{MAX_TRUNCATED_REPLIES} replies in a row hit the output limit")
            elif conversation.repeated_steps >= MAX_REPEATED_STEPS:
                self._end_as_stuck("it repeats the same steps with the same results")
            elif conversation.repeated_steps == MAX_REPEATED_STEPS // 2 and conversation.messages[-1].role == "tool":
                self._record(events.Message(speaker="user", text=_REPETITION_WARNING))
            else:
                await model_caller.call([spec_of(tool) for tool in self.tools.values()])
        return conversation.ended

    async def _relay(self, messages: Sequence[events.UserMessage]) -> None:
        """Passes the user's messages on, with the present content of the files that they mention."""
        text = "\n\n".join(f"The user says: {message.text}" for message in messages)
        checkpoint = self.conversation.checkpoint
        files = await asyncio.to_thread(quote_mentioned_files, text, self.checkpoints, checkpoint, self.workdir)
        self._record(
            events.Message(speaker="user", text=f"{text}\n\n{files}" if files else text, relays=messages[-1].seq)
        )

    def _handle_reply_without_calls(self) -> None:
        reply = self.conversation.last_reply
        assert reply
        if self.conversation.checkpoint == self.may_reply_at and reply.text.strip() and not reply.cut:
            self._record(events.TurnEnded(ending="reply", result={"summary": reply.text.strip()}))
        elif self.conversation.replies_without_calls >= MAX_REPLIES_WITHOUT_CALLS:
            self._end_as_stuck(f"it called no tool in {MAX_REPLIES_WITHOUT_CALLS} replies")
        else:
            endings = " or ".join(tool.name for tool in self.tools.values() if tool.ends_turn)
            text = f"Reply with a tool call. To end, call {endings}." if endings else _ASK_FOR_ANSWER
            self._record(events.Message(speaker="user", text=text))

    def _end_as_stuck(self, reason: str) -> None:
        self._record(events.TurnEnded.stuck(f"The {self.role.name} is stuck: {reason}."))

    def _record(self, *new_events: events.Event) -> None:
        self.log.record(*new_events, role=self.role.name, conversation=self.conversation.id)

    def _make_tool_runner(self) -> ToolRunner:
        return ToolRunner(
            log=self.log,
            role=self.role,
            conversation=self.conversation,
            tools=self.tools,
            sandbox_copy=self.sandbox_copy,
            checkpoints=self.checkpoints,
            supervisor=self.supervisor,
            find_guidance=self.find_guidance,
        )
