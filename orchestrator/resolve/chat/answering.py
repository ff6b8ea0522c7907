"""Gets one answer, by the loop that every role uses. Its events are folded as a run's are, but it is no stored run."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from resolve.agent.budget import Budget
from resolve.agent.loop import Turn
from resolve.agent.supervisor import Supervisor
from resolve.chat.briefs import last_brief
from resolve.chat.records import Step
from resolve.chat.tools import ChatTools
from resolve.core import events
from resolve.core.changes import Snapshot
from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import OutOfBudget, ProviderError, ResolveError, SandboxLostError
from resolve.core.journal import Journal
from resolve.core.masking import Secret
from resolve.core.options import Options
from resolve.core.output import Output
from resolve.core.ports import KEEP_BYTES, Model, Progress, Sandbox, Sandboxes
from resolve.core.result import Result, Spend
from resolve.core.role import Role
from resolve.core.text import shorten
from resolve.core.tool import AnyTool

MAX_STEPS = 8
_KEPT_CHARACTERS = 2000


@dataclass(frozen=True)
class Means:
    """`models` are the role's, then the fallback."""

    role: Role
    models: Sequence[Model]
    sandboxes: Sandboxes
    secrets: Sequence[Secret]


@dataclass
class Steps:
    """A journal's log that keeps only the tool calls and the cost."""

    keep: Callable[[tuple[Step, ...], Spend], None]
    _steps: tuple[Step, ...] = ()
    _calls: dict[str, tuple[str, str]] = field(default_factory=dict)

    def append(self, facts: Sequence[events.Event], result: Result) -> None:
        for fact in facts:
            if isinstance(fact, events.Message):
                self._calls |= {call.id: (call.name[:100], "") for call in fact.calls}
            elif isinstance(fact, events.ToolCall):
                self._calls[fact.call_id] = fact.tool, fact.subject
            elif isinstance(fact, events.Answer):
                (tool, subject), output = self._calls[fact.call_id], shorten(fact.output, _KEPT_CHARACTERS)
                self._steps += (Step(tool=tool, subject=subject, output=output, is_error=fact.is_error),)
        if any(isinstance(fact, events.Answer | events.Usage) for fact in facts):
            self.keep(self._steps, result.usage)

    def posted(self, run_id: str, after: int) -> list[events.Event]:
        return []


@dataclass
class _ReadOnly:
    """A workspace whose sandbox starts with its first script, in the plain image: reading needs no set-up."""

    sandboxes: Sandboxes
    folder: Path
    owner: str
    base: str
    progress: Progress
    _starting: "asyncio.Future[Sandbox] | None" = None

    async def run(
        self, script: str, timeout: float, *, stdin: bytes = b"", keep: int = KEEP_BYTES, quick: bool = False
    ) -> Output:
        if not self._starting:
            image = await in_daemon_thread(lambda: self.sandboxes.prepare(None, self.progress))
            self._starting = asyncio.ensure_future(self.sandboxes.start(image, self.folder, self.owner, "chat", False))
        sandbox = await asyncio.shield(self._starting)  # an abandoned start would strand its container
        try:
            return await sandbox.run(script, timeout, stdin=stdin, keep=keep, quick=quick)
        except SandboxLostError:
            await self.close()
            raise

    async def checkpoint(self, written: str | None = None) -> Snapshot:
        return Snapshot(self.base)

    async def close(self) -> None:
        starting, self._starting = self._starting, None
        if starting:
            with suppress(ResolveError, OSError):
                await (await starting).close()


async def answer(
    owner: str, brief: str, tools: ChatTools, means: Means, options: Options, steps: Steps, progress: Progress
) -> str:
    """`owner` is a live id for the sandbox. The last step has no tools, so that it can only be an answer."""
    role, tree = means.role, tools.tree
    start = events.RunStarted(task="", repo="", options=options.model_copy(update={"max_steps": MAX_STEPS - 1}))
    journal = Journal.begin(steps, owner, start, lambda event: _tell(event, progress), tools.masker)
    journal.record(events.Prepared(base=tree.checkpoint, prefix="", commit=None, image="", left_out=()))
    run, workspace = journal.run, _ReadOnly(means.sandboxes, tools.copy, owner, tree.checkpoint, progress)

    async def turn(name: str, text: str, offered: Mapping[str, AnyTool]) -> str | None:
        opening = [events.Message(speaker="system", text=role.prompt), events.Message(speaker="user", text=text)]
        started = events.TurnStarted(job=name, checkpoint=tree.checkpoint)
        journal.record(started, *opening, role=role.name, conversation=name)
        parts = (workspace, tree.checkpoints, Budget(run), Supervisor(run, tree.checkpoints, lambda *_: ()))
        with suppress(OutOfBudget):
            ended = await Turn(journal, role, run.conversations[name], means.models, offered, *parts, True).take()
            return ended.result.get("summary")
        return None

    names = (*(name for name in role.tools if name != "edit_file"), *["edit_file"] * options.chat_edit)
    try:
        if said := await turn("reading", brief, tools.offered(tuple(set(names) - set(options.tools_off)))):
            return said
        journal.record(events.Resumed(options=options.model_copy(update={"max_steps": run.spend.model_calls + 1})))
        said = await turn("answering", last_brief(run.conversations["reading"]), {})
    finally:
        await workspace.close()
    if not (last := run.conversations["answering"].last_reply):
        raise ProviderError("The budget ran out before there was an answer", "Raise `max_cost` or `max_tokens`.")
    if not (said := said or last.text.strip()):
        raise ProviderError(f"The model gave no answer in {MAX_STEPS} steps", "Ask something narrower.")
    return said


def _tell(event: events.Event, progress: Progress) -> None:
    if isinstance(event, events.ToolCall):
        progress(f"{event.tool} {event.subject}")
    elif isinstance(event, events.Note):
        progress(event.text)
