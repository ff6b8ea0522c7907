"""Gets the answer to one question, with the loop that every role uses. The loop's events are not stored."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

from resolve.agent.budget import Budget
from resolve.agent.loop import Turn
from resolve.chat.briefs import final_brief
from resolve.chat.records import ChatStep
from resolve.chat.tools import ChatTools
from resolve.config.load import load_config
from resolve.config.roles import load_role
from resolve.config.secrets import known_secrets
from resolve.core import events
from resolve.core.changes import Snapshot
from resolve.core.command_output import OnBytes, Output
from resolve.core.concurrency import in_daemon_thread
from resolve.core.conversation import Conversation
from resolve.core.errors import OutOfBudget, ProviderError, ResolveError, SandboxLostError
from resolve.core.files import Files
from resolve.core.journal import OnConversationDelta, WatchShell
from resolve.core.masking import Masker, Secret
from resolve.core.options import Options
from resolve.core.ports import KEEP_BYTES, Model, Progress, Sandbox, Sandboxes
from resolve.core.result import Spend
from resolve.core.role import Role
from resolve.core.run import add_usage
from resolve.core.text import pluralize, shorten
from resolve.core.tool import AnyTool
from resolve.knowledge.guidance import Guidance
from resolve.runs.quotas import Quota
from resolve.runs.scratch_sandbox import ShieldedStart
from resolve.runs.store import Runs
from resolve.tools.registry import TOOLS

MAX_STEPS = 8
_MAX_STORED_OUTPUT_CHARACTERS = 2000

OnSteps = Callable[[tuple[ChatStep, ...], Spend], None]


@dataclass(frozen=True)
class ChatDependencies:
    """What answering a question needs. `models` are the role's model, and then the fallback."""

    runs: Runs
    role: Role
    models: Sequence[Model]
    sandboxes: Sandboxes
    secrets: Sequence[Secret]
    quota: Quota

    @classmethod
    def build(cls, runs: Runs, folder: Path | None, options: Options, quota: Quota) -> Self:
        """Connects them as the configuration of `folder` says. The caller closes them."""
        config = load_config(folder)
        names = [options.model, options.fallback_model] if options.fallback_model else [options.model]
        needs_price = bool(options.max_cost) or quota.has_budget
        models = [runs.backends.model(config, name, needs_price) for name in names]
        without_image = options.model_copy(update={"image": None})
        sandboxes, _ = runs.backends.sandboxes(config, folder or runs.home.work("elsewhere"), without_image)
        role = load_role("chat", TOOLS)
        return cls(runs=runs, role=role, models=models, sandboxes=sandboxes, secrets=known_secrets(config), quota=quota)

    async def close(self) -> None:
        for model in self.models:
            await model.close()


async def answer_question(
    brief: str,
    *,
    key: str,
    tools: ChatTools,
    dependencies: ChatDependencies,
    options: Options,
    on_steps: OnSteps,
    progress: Progress,
) -> str:
    """Lets the model read for all steps but the last, which has no tools and so can only be an answer.

    `key` is a locked work folder, which labels the sandbox. `on_steps` is given the tool calls and the cost so far.
    """
    role, files, quota = dependencies.role, tools.files, dependencies.quota
    step_limit = min(MAX_STEPS, options.max_steps)
    guidance = Guidance(Files(files.checkpoints, files.checkpoint))
    prompt = f"{role.prompt}\n\n{guidance.text_for([''])}".strip()
    log = _ChatLog(tools.masker, on_steps, partial(dependencies.runs.spending.add, quota.person), progress)
    copy = _ReadOnlyCopy(dependencies.sandboxes, tools.copy, key, files.checkpoint, progress)

    async def take_turn(name: str, text: str, offered: Mapping[str, AnyTool], max_steps: int) -> str | None:
        log.conversations[name] = Conversation(name, role.name)
        log.record(
            events.TurnStarted(job=name, checkpoint=files.checkpoint),
            events.Message(speaker="system", text=prompt),
            events.Message(speaker="user", text=text),
            role=role.name,
            conversation=name,
        )
        limits = options.model_copy(update={"max_steps": min(max_steps, options.max_steps)})
        turn = Turn(
            log=log,
            role=role,
            conversation=log.conversations[name],
            models=dependencies.models,
            tools=offered,
            sandbox_copy=copy,
            checkpoints=files.checkpoints,
            budget=Budget(limits, lambda: log.spend, quota.require_budget_for_call),
            find_guidance=guidance.text_for,
            may_reply_at=files.checkpoint,
        )
        with suppress(OutOfBudget):
            ended = await turn.take()
            return ended.result.get("summary")
        return None

    try:
        if answer := await take_turn("reading", brief, tools.select(_tool_names(role, options)), step_limit - 1):
            return answer
        answer = await take_turn("answering", final_brief(log.conversations["reading"]), {}, log.spend.model_calls + 1)
    finally:
        await copy.close()
    last_reply = log.conversations["answering"].last_reply
    if not last_reply:
        quota.require_budget()
        raise ProviderError("The budget ran out before there was an answer", "Raise `max_cost` or `max_tokens`.")
    answer = answer or last_reply.text.strip()
    if not answer:
        raise ProviderError(f"The model gave no answer in {pluralize(step_limit, 'step')}", "Ask a narrower question.")
    return answer


def _tool_names(role: Role, options: Options) -> set[str]:
    """Returns the tools to offer. Only `chat_edit` decides on `edit_file`, whatever the role says."""
    names = set(role.tools) - {"edit_file"}
    if options.chat_edit:
        names.add("edit_file")
    return names - set(options.tools_off)


@dataclass
class _ChatLog:
    """A `TurnLog` in memory, which passes on only the tool calls and the cost."""

    masker: Masker
    on_steps: OnSteps
    on_usage: Callable[[events.Usage], None]
    progress: Progress
    on_delta: OnConversationDelta | None = None
    watch_shell: WatchShell | None = None
    conversations: dict[str, Conversation] = field(default_factory=dict)
    spend: Spend = field(default_factory=Spend)
    _steps: tuple[ChatStep, ...] = ()
    _calls: dict[str, tuple[str, str]] = field(default_factory=dict)  # The tool and the subject, by the call's id.

    def record(self, *new_events: events.Event, role: str, conversation: str) -> None:
        for event in map(self.masker.masked, new_events):
            self.conversations[conversation].apply(event)
            if isinstance(event, events.Message):
                self._calls |= {call.id: (call.name[:100], "") for call in event.calls}
            elif isinstance(event, events.ToolCall):
                self._calls[event.call_id] = event.tool, event.subject
                self.progress(f"{event.tool} {event.subject}")
            elif isinstance(event, events.Answer):
                tool, subject = self._calls[event.call_id]
                output = shorten(event.output, _MAX_STORED_OUTPUT_CHARACTERS)
                self._steps += (ChatStep(tool=tool, subject=subject, output=output, is_error=event.is_error),)
            elif isinstance(event, events.Usage):
                self.spend = add_usage(self.spend, event)
                self.on_usage(event)
            elif isinstance(event, events.Note):
                self.progress(event.text)
        if any(isinstance(event, events.Answer | events.Usage) for event in new_events):
            self.on_steps(self._steps, self.spend)

    def fetch_user_messages(self, conversation: Conversation) -> list[events.UserMessage]:
        return []


@dataclass
class _ReadOnlyCopy:
    """A `SandboxCopy` whose sandbox starts with the first script, in the default image: reading needs no set-up."""

    sandboxes: Sandboxes
    folder: Path
    key: str
    base: str
    progress: Progress
    _sandbox: ShieldedStart[Sandbox] | None = None

    async def run(
        self,
        script: str,
        timeout: float,
        *,
        stdin: bytes = b"",
        keep: int = KEEP_BYTES,
        quick: bool = False,
        on_bytes: OnBytes | None = None,
    ) -> Output:
        if not self._sandbox:  # The image is prepared outside the shield, so that Ctrl-C never waits for a build.
            image = await in_daemon_thread(lambda: self.sandboxes.prepare(None, self.progress))
            self._sandbox = ShieldedStart(lambda: self.sandboxes.start(image, self.folder, self.key, "chat", False))
        sandbox = await self._sandbox.get()
        try:
            return await sandbox.run(script, timeout, stdin=stdin, keep=keep, quick=quick, on_bytes=on_bytes)
        except SandboxLostError:
            await self.close()
            raise

    async def checkpoint(self, written: str | None = None) -> Snapshot:
        return Snapshot(self.base)

    async def close(self) -> None:
        sandbox, self._sandbox = self._sandbox, None
        if sandbox:
            with suppress(ResolveError, OSError):
                await sandbox.close()
