"""Parses and runs a model's tool calls, and records their results."""

import asyncio
import posixpath
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, takewhile

from pydantic import ValidationError
from pydantic_core import from_json

from resolve.agent.edits import snapshot_edits
from resolve.agent.supervisor import Forbidden, Supervisor
from resolve.core import events
from resolve.core.conversation import OPENING, Conversation
from resolve.core.errors import SandboxLostError
from resolve.core.journal import TurnLog
from resolve.core.masking import MASK_LABEL
from resolve.core.messages import Call
from resolve.core.ports import CheckpointReader, SandboxCopy, Shell
from resolve.core.record import Record
from resolve.core.role import Role
from resolve.core.tool import AnyTool, ToolError

FindGuidance = Callable[[Iterable[str], Iterable[str]], str]
"""Given paths and the texts that a model has seen, returns the repository's guidance for them that is new to it."""

_MAX_SUBJECT_CHARACTERS = 500
_GUIDANCE_INTRO = "\n\n[The repository has guidance for where you are working:]\n"
_MAX_VALIDATION_ERRORS = 5
_TRUNCATED = "Your reply hit the output limit, so this call was not run. Send the work in smaller pieces."
_HOLDS_MASK = (
    "This call was not run, because it holds a mask, which only stands for a secret. The real value is in the file. "
    "edit_file and write_file keep it there if you leave the mask as it is."
)
_NOT_OVER = "Your turn is not over: the user has had something to say or to decide. Call this again when you are done."
_INTERRUPTED = "This call was cut off, and its outcome is unknown. The files are as they were before it."
_INTERRUPTED_OUTSIDE = "This call was cut off, and its outcome is unknown. Find out before you make it again."


@dataclass(kw_only=True)
class ToolRunner:
    """Answers the tool calls of one conversation. A mistake in a call goes back to the model as an error result."""

    log: TurnLog
    role: Role
    conversation: Conversation
    tools: Mapping[str, AnyTool]
    sandbox_copy: SandboxCopy
    checkpoints: CheckpointReader
    supervisor: Supervisor | None
    find_guidance: FindGuidance | None = None

    async def run_next(self, unmasked_calls: Mapping[str, Call]) -> None:
        """Runs the next unanswered call, or records that it needs approval first.

        Calls run in the order given, except that one which ends the turn waits for the others.
        """
        call = min(self.conversation.unanswered.values(), key=self._ends_turn)
        try:
            await self._run(call, unmasked_calls.get(call.id, call))
        except ToolError as error:
            self._record(_error_result(call.id, str(error)))
        except Forbidden as rule:  # What the call changed is in no checkpoint, and is discarded with the sandbox.
            refusals = [_error_result(call_id, str(rule)) for call_id in self.conversation.unanswered]
            self._record(*refusals, events.TurnEnded.stuck(f"{rule}.", is_forbidden=True))
        except SandboxLostError:
            self._record(_error_result(call.id, f"The sandbox died and was replaced. {_INTERRUPTED}"))

    def _ends_turn(self, call: Call) -> bool:
        return call.name in self.tools and self.tools[call.name].ends_turn

    async def _run(self, call: Call, unmasked_call: Call) -> None:
        reply = self.conversation.last_reply
        if reply and reply.cut and call is reply.calls[-1]:
            raise ToolError(_TRUNCATED)
        self._refuse_unsafe_repeat(call)
        tool, arguments = self._parse(call, unmasked_call)
        if request := self._approval_request(call, tool, arguments):
            self._record(request)
            return
        self._record(events.ToolCall(call_id=call.id, tool=tool.name, subject=_subject_of(arguments)))
        if tool.ends_turn:
            await self._end_turn(call, arguments)
        else:
            await self._use_tool(call, tool, arguments)

    def _refuse_unsafe_repeat(self, call: Call) -> None:
        """Raises a `ToolError` for a call that was interrupted, unless it changes nothing and can simply run again."""
        if call.id not in self.conversation.started_calls:
            return
        tool = self.tools.get(call.name)
        if not tool or tool.acts_outside:
            raise ToolError(_INTERRUPTED_OUTSIDE)
        if tool.changes_files:
            raise ToolError(_INTERRUPTED)

    def _parse(self, call: Call, unmasked_call: Call) -> tuple[AnyTool, Record]:
        """Returns the call's tool and its validated arguments.

        If the model happened to write a secret's value, the files get that value and not the log's mask.
        """
        tool = self.tools.get(call.name)
        if tool is None:
            raise ToolError(f"There is no tool {call.name!r}. Yours are: {', '.join(self.tools)}.")
        arguments = unmasked_call.arguments if tool.changes_files else call.arguments
        if (tool.runs_command or tool.acts_outside) and MASK_LABEL in arguments:
            raise ToolError(_HOLDS_MASK)
        try:
            return tool, tool.arguments.model_validate_json(arguments.strip() or "{}")
        except ValidationError as error:
            raise ToolError(f"{call.name} was not run. {_describe_errors(error)}.") from error

    def _approval_request(self, call: Call, tool: AnyTool, arguments: Record) -> events.ReviewRequest | None:
        if not self.supervisor:
            return None
        if tool.acts_outside:
            description = f"{tool.name} {arguments.model_dump_json()}"
            return self.supervisor.before_acting_outside(self.conversation, call.id, description)
        command = _command_of(tool, arguments)
        return self.supervisor.before_command(self.conversation, call.id, command) if command else None

    async def _use_tool(self, call: Call, tool: AnyTool, arguments: Record) -> None:
        """Runs the tool. Its result and its checkpoint are stored together, so the log never holds only one of them."""
        assert tool.use
        shell: Shell = self.sandbox_copy
        command = _command_of(tool, arguments)
        if command and self.log.watch_shell:
            shell = self.log.watch_shell(shell, self.role.name, command, None)
        answer = await tool.use(shell, arguments)
        edits: list[events.Event] = []
        warning = ""
        if tool.changes_files:
            written = tool.writes(arguments) if tool.writes else None
            edits, warning = await self._collect_edits(command=command, written=written)
        output = answer.output + warning + self._new_guidance(tool, arguments, edits)
        self._record(answer.model_copy(update={"call_id": call.id, "output": output}), *edits)

    def _new_guidance(self, tool: AnyTool, arguments: Record, edits: Sequence[events.Event]) -> str:
        """Returns the guidance for the paths that a call names or changes, unless the model has it in view."""
        if not self.find_guidance:
            return ""
        words = re.findall(r"[\w@.+/-]+", _subject_of(arguments)) if tool.runs_command else []
        named = [str(getattr(arguments, "path", None) or ""), *words]
        paths = [posixpath.normpath(path).removeprefix("/workspace/") for path in named if path]
        paths += [edit.path for edit in edits if isinstance(edit, events.FileEdit)]
        messages, masked_before = self.conversation.messages, self.conversation.compaction.masked_before
        in_view = (message.content for message in chain(messages[:OPENING], islice(messages, masked_before, None)))
        guidance = self.find_guidance(paths, in_view)
        return guidance and _GUIDANCE_INTRO + guidance

    def _has_unread_guidance(self) -> bool:
        results = takewhile(lambda message: message.role == "tool", reversed(self.conversation.messages))
        return any(_GUIDANCE_INTRO in result.content for result in results)

    async def _end_turn(self, call: Call, arguments: Record) -> None:
        """Ends the turn, unless a later call also ends it, or the user has something to say or to decide first."""
        if len(self.conversation.unanswered) > 1:
            output = "Passed over: the last call that ends a turn counts."
            self._record(events.ToolResult(call_id=call.id, output=output))
            return
        if self.conversation.failed_calls and call.name == "finish":
            raise ToolError("Not finished, because another call in that reply failed.")
        if self._has_unread_guidance() and call.name == "finish":
            raise ToolError("Not finished. Check your work against the guidance above, and then call finish again.")
        edits, _ = await self._collect_edits()  # A background process may have written since the last step.
        needs_approval = any(isinstance(event, events.ReviewRequest) for event in edits)
        if needs_approval or (self.role.access == "write" and self.log.fetch_user_messages(self.conversation)):
            self._record(events.ToolResult(call_id=call.id, output=_NOT_OVER), *edits)
        else:
            ended = events.TurnEnded(ending=call.name, result=arguments.model_dump(mode="json"))
            self._record(*edits, events.ToolResult(call_id=call.id, output="Received."), ended)

    async def _collect_edits(
        self, *, command: str | None = None, written: str | None = None
    ) -> tuple[list[events.Event], str]:
        """Returns the events for what changed in the files, with any approval request, and a warning for the model."""
        if self.role.access != "write":
            return [], ""
        edits, warning = await snapshot_edits(self.sandbox_copy, self.checkpoints, self.conversation, written)
        if self.supervisor and self.supervisor.is_watching and edits and isinstance(edits[0], events.Checkpoint):
            checkpoint = edits[0].checkpoint
            if request := await asyncio.to_thread(self.supervisor.after_edit, self.conversation, checkpoint, command):
                edits.append(request)
        return edits, warning

    def _record(self, *new_events: events.Event) -> None:
        self.log.record(*new_events, role=self.role.name, conversation=self.conversation.id)


def is_truncated(call: Call) -> bool:
    """Tells whether a call's JSON ends early. Some servers report a normal end although their limit cut the reply."""
    try:
        from_json(call.arguments.strip() or "{}")
    except ValueError as error:
        return str(error).startswith("EOF")  # The parser gives the kind of error in no other way.
    return False


def _error_result(call_id: str, message: str) -> events.ToolResult:
    return events.ToolResult(call_id=call_id, output=f"Error: {message}", is_error=True)


def _describe_errors(error: ValidationError) -> str:
    descriptions = []
    for detail in error.errors()[:_MAX_VALIDATION_ERRORS]:
        location = ".".join(map(str, detail["loc"])) or "arguments"
        descriptions.append(f"{location}: {detail['msg']}")
    return "; ".join(descriptions)


def _command_of(tool: AnyTool, arguments: Record) -> str | None:
    return getattr(arguments, "command", None) if tool.runs_command else None


def _subject_of(arguments: Record) -> str:
    """Returns what a call is about, for a person who is watching."""
    if arguments.model_extra:
        return arguments.model_dump_json()[:_MAX_SUBJECT_CHARACTERS]
    for name in ("command", "pattern", "path"):
        if value := getattr(arguments, name, None):
            return str(value)[:_MAX_SUBJECT_CHARACTERS]
    return ""
