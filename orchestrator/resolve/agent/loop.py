"""One role's turn: ask the model, run its calls, and repeat until a tool ends it.

The loop keeps nothing that the log lacks. It reads the folded conversation to find what comes next,
so a turn that was cut off carries on where it stopped.
"""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from resolve.agent.asking import Asker
from resolve.agent.budget import Budget
from resolve.agent.calls import command_of, parse_call, subject_of
from resolve.agent.edits import record_edits
from resolve.agent.schemas import spec_of
from resolve.agent.supervisor import Forbidden, Supervisor
from resolve.core import events
from resolve.core.conversation import Conversation
from resolve.core.errors import SandboxLostError, StoreDownError
from resolve.core.journal import Journal
from resolve.core.masking import MASK_LABEL
from resolve.core.messages import Call
from resolve.core.ports import Checkpoints, Model, SandboxCopy
from resolve.core.record import Record
from resolve.core.role import Role
from resolve.core.tool import AnyTool, ToolError

MAX_REPLIES_WITHOUT_CALLS = 3
MAX_STALE_STEPS = 8
MAX_CUT_REPLIES = 4
_ANSWER = "Your reply was empty, or hit the output limit. Give a short answer."
_CIRCLING = "You are repeating steps and getting the same results. Try another way, or end your turn."
_CUT = "Your reply hit the output limit, so this call was not run. Send the work in smaller pieces."
_HOLDS_MASK = (
    "This call was not run, because it holds a mask, which only stands for a secret. The real value is in the file. "
    "edit_file and write_file keep it there if you leave the mask as it is."
)
_NOT_YET = "Your turn is not over: the user has had something to say or to decide. Call this again when you are done."
_UNKNOWN = "This call was cut off, and its outcome is unknown. The files are as they were before it."
_UNKNOWN_OUTSIDE = "This call was cut off, and its outcome is unknown. Find out before you make it again."


@dataclass
class Turn:
    """`models` are the role's, then the fallback. With `may_just_reply`, prose ends a turn that changed nothing."""

    journal: Journal
    role: Role
    conversation: Conversation
    models: Sequence[Model]
    tools: Mapping[str, AnyTool]
    workspace: SandboxCopy
    checkpoints: Checkpoints
    budget: Budget
    supervisor: Supervisor
    may_just_reply: bool = False

    async def take(self) -> events.TurnEnded:
        conversation = self.conversation
        on_delta = partial(self.journal.on_delta, conversation.id) if self.journal.on_delta else None
        asker = Asker(conversation, self.models, self.budget, self._record, on_delta)
        while not conversation.ended:
            self.supervisor.pause_if_due(conversation)
            if conversation.unanswered:
                await self._answer(self._next_call(), asker.unmasked_calls)
            elif unheard := self._unheard():
                text = "\n\n".join(f"The user says: {each.text}" for each in unheard)
                self._record(events.Message(speaker="user", text=text, relays=unheard[-1].seq))
            elif conversation.messages[-1].role == "assistant":
                self._meet_prose()
            elif conversation.cut_replies >= MAX_CUT_REPLIES:
                self._end_stuck(f"{MAX_CUT_REPLIES} replies in a row hit the output limit")
            elif conversation.stale_steps >= MAX_STALE_STEPS:
                self._end_stuck("it repeats the same steps with the same results")
            elif conversation.stale_steps == MAX_STALE_STEPS // 2 and conversation.messages[-1].role == "tool":
                self._record(events.Message(speaker="user", text=_CIRCLING))
            else:
                await asker.ask([spec_of(tool) for tool in self.tools.values()])
        return conversation.ended

    def _unheard(self) -> list[events.UserMessage]:
        with suppress(StoreDownError):
            self.journal.drain_inbox()
        return [each for each in self.journal.run.said if each.seq > self.conversation.heard]

    def _end_stuck(self, how: str) -> None:
        self._record(events.TurnEnded(ending="stuck", result={"reason": f"The {self.role.name} is stuck: {how}."}))

    def _meet_prose(self) -> None:
        reply = self.conversation.last_reply
        assert reply
        untouched = self.conversation.checkpoint == self.journal.run.base
        if self.may_just_reply and untouched and reply.text.strip() and not reply.cut:
            self._record(events.TurnEnded(ending="reply", result={"summary": reply.text.strip()}))
        elif self.conversation.replies_without_calls >= MAX_REPLIES_WITHOUT_CALLS:
            self._end_stuck(f"it called no tool in {MAX_REPLIES_WITHOUT_CALLS} replies")
        else:
            endings = " or ".join(tool.name for tool in self.tools.values() if not tool.use)
            text = f"Reply with a tool call. To end, call {endings}." if endings else _ANSWER
            self._record(events.Message(speaker="user", text=text))

    def _next_call(self) -> Call:
        """In the order given, but a call that ends the turn waits for the others."""
        return min(self.conversation.unanswered.values(), key=self._ends_turn)

    def _ends_turn(self, call: Call) -> bool:
        return call.name in self.tools and not self.tools[call.name].use

    async def _answer(self, call: Call, unmasked_calls: Mapping[str, Call]) -> None:
        reply = self.conversation.last_reply
        try:
            if reply and reply.cut and call is reply.calls[-1]:
                raise ToolError(_CUT)
            self._refuse_to_repeat(call)
            tool, arguments = self._parse(call, unmasked_calls.get(call.id, call))
            if request := self._request_before(call, tool, arguments):
                return self._record(request)
            self._record(events.ToolCall(call_id=call.id, tool=tool.name, subject=subject_of(arguments)))
            self._record(*await (self._use(call, tool, arguments) if tool.use else self._end(call, arguments)))
        except ToolError as error:
            self._record(events.ToolResult(call_id=call.id, output=f"Error: {error}", is_error=True))
        except Forbidden as rule:  # what the call changed is in no checkpoint, and goes with the workspace
            refusals = (
                events.ToolResult(call_id=each, output=f"Error: {rule}", is_error=True)
                for each in self.conversation.unanswered
            )
            self._record(
                *refusals, events.TurnEnded(ending="stuck", result={"reason": f"{rule}.", "is_forbidden": True})
            )
        except SandboxLostError:
            output = f"Error: The sandbox died and was replaced. {_UNKNOWN}"
            self._record(events.ToolResult(call_id=call.id, output=output, is_error=True))

    def _parse(self, call: Call, unmasked: Call) -> tuple[AnyTool, Record]:
        """Reads a call. If the model happened to write a secret's value, the files get that and not the log's mask."""
        tool = self.tools.get(call.name)
        used = unmasked if tool and tool.changes_files else call
        if tool and (tool.runs_command or tool.acts_outside) and MASK_LABEL in used.arguments:
            raise ToolError(_HOLDS_MASK)
        return parse_call(used, self.tools)

    def _refuse_to_repeat(self, call: Call) -> None:
        if call.id not in self.conversation.begun:
            return
        tool = self.tools.get(call.name)
        if not tool or tool.acts_outside:
            raise ToolError(_UNKNOWN_OUTSIDE)
        if tool.changes_files:
            raise ToolError(_UNKNOWN)

    def _request_before(self, call: Call, tool: AnyTool, arguments: Record) -> events.ReviewRequest | None:
        if tool.acts_outside:
            words = f"{tool.name} {arguments.model_dump_json()}"
            return self.supervisor.before_acting_outside(self.conversation, call.id, words)
        command = command_of(tool, arguments)
        return self.supervisor.before_command(self.conversation, call.id, command) if command else None

    async def _use(self, call: Call, tool: AnyTool, arguments: Record) -> list[events.Event]:
        """The checkpoint and the result are stored together: the log never holds one without the other."""
        assert tool.use
        answer = await tool.use(self.workspace, arguments)
        written = tool.writes(arguments) if tool.writes else None
        edits, warning = await self._edits(command_of(tool, arguments), written) if tool.changes_files else ([], "")
        return [answer.model_copy(update={"call_id": call.id, "output": answer.output + warning}), *edits]

    async def _end(self, call: Call, arguments: Record) -> list[events.Event]:
        if len(self.conversation.unanswered) > 1:
            return [events.ToolResult(call_id=call.id, output="Passed over: the last call that ends a turn counts.")]
        if self.conversation.failed_calls and call.name == "finish":
            raise ToolError("Not finished, because another call in that reply failed.")
        edits, _ = await self._edits()  # a process in the background may have written since the last step
        if any(isinstance(each, events.ReviewRequest) for each in edits) or (
            self.role.access == "write" and self._unheard()
        ):
            return [events.ToolResult(call_id=call.id, output=_NOT_YET), *edits]
        ended = events.TurnEnded(ending=call.name, result=arguments.model_dump(mode="json"))
        return [*edits, events.ToolResult(call_id=call.id, output="Received."), ended]

    async def _edits(self, command: str | None = None, written: str | None = None) -> tuple[list[events.Event], str]:
        if self.role.access != "write":
            return [], ""
        edits, warning = await record_edits(self.workspace, self.checkpoints, self.conversation, written)
        if self.supervisor.is_watching and edits and isinstance(after := edits[0], events.Checkpoint):
            request = await asyncio.to_thread(self.supervisor.after_edit, self.conversation, after.checkpoint, command)
            edits += [request] if request else []
        return edits, warning

    def _record(self, *facts: events.Event) -> None:
        self.journal.record(*facts, role=self.role.name, conversation=self.conversation.id)
