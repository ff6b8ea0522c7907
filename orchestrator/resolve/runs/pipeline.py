"""Takes a run from wherever its log has got to until it has a verdict: by the fast path, the gate or the graph."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from resolve.agent.supervisor import Supervisor
from resolve.config.load import UserConfig
from resolve.config.roles import load_role
from resolve.config.secrets import known_secrets
from resolve.core import events
from resolve.core.concurrency import cancel_and_wait, in_daemon_thread
from resolve.core.errors import OutOfBudget, ProviderError, SandboxError, SetupError, StoreDownError
from resolve.core.extension import Extension
from resolve.core.journal import Journal, Observer
from resolve.core.masking import Secret
from resolve.core.options import Options
from resolve.core.ports import Checkpoints, Model, Progress, Sandboxes, SetupSandboxes, UserRepository
from resolve.core.role import Role
from resolve.core.role_table import ROLES
from resolve.environments.builder import EnvironmentBuilder
from resolve.filesystem import remove_folder
from resolve.knowledge.extensions import LearningsExtension, MemoryExtension
from resolve.runs.codegen import Codegen
from resolve.runs.fast_path import compute_answer, is_untouched, record_answer
from resolve.runs.prepare import name_needed_ignored_files, prepare
from resolve.runs.quotas import run_budget
from resolve.runs.sandbox_copies import RunSandboxCopies
from resolve.runs.store import Runs, risk_assessor
from resolve.tools.registry import TOOLS
from resolve.workflow.context import Context

if TYPE_CHECKING:
    from resolve.gate.baselines import Baselines
    from resolve.gate.gate import Gate

_MAX_DOUBLINGS = 5  # Of the wait before a retry.
_RETRIES_WHEN_UNATTENDED = 2


@dataclass(frozen=True, kw_only=True)
class RunDependencies:
    """What one run works with. `resolve verify` has no roles, no models and no extensions."""

    checkpoints: Checkpoints
    user_repository: UserRepository
    sandboxes: Sandboxes
    setup_sandboxes: SetupSandboxes
    roles: Mapping[str, Role]
    models: Mapping[str, Model]
    extensions: Sequence[Extension]
    observers: Sequence[Observer]
    secrets: Sequence[Secret]

    @classmethod
    def build(
        cls,
        runs: Runs,
        run_id: str,
        repo: Path,
        config: UserConfig,
        options: Options,
        models: Mapping[str, Model],
        own_folder: Path | None = None,
    ) -> Self:
        """Raises `UsageError` for all that can be known to be wrong before the run begins.

        Only the roles that have one of the `models` are loaded. If `repo` holds other people's work, MCP servers are
        given the user's `own_folder` instead, because they may run its files outside the sandbox.
        """
        backends = runs.backends
        checkpoints, user_repository = runs.open_files(run_id, repo, options)
        sandboxes, setup_sandboxes = backends.sandboxes(config, repo, options)
        extensions: list[Extension] = []
        if models:
            extensions = [MemoryExtension(), backends.skills_extension(), LearningsExtension(runs.learnings)]
            if config.mcp_servers:
                extensions.append(backends.mcp_extension(config.mcp_servers, own_folder or repo))
        return cls(
            checkpoints=checkpoints,
            user_repository=user_repository,
            sandboxes=sandboxes,
            setup_sandboxes=setup_sandboxes,
            roles={name: load_role(name, TOOLS) for name in ROLES if name in models},
            models=models,
            extensions=extensions,
            observers=backends.observers(config),
            secrets=known_secrets(config),
        )

    @asynccontextmanager
    async def open_copies(
        self, journal: Journal, trees: Path, progress: Progress
    ) -> AsyncIterator[tuple[RunSandboxCopies, EnvironmentBuilder]]:
        """Yields the sandbox copies that a run makes in `trees`, and the builder of their images."""
        checkpoints, sandboxes = self.checkpoints, self.sandboxes
        environments = EnvironmentBuilder(journal, trees, checkpoints, sandboxes, self.setup_sandboxes, progress)
        copies = RunSandboxCopies(journal.run.id, trees, checkpoints, sandboxes, environments, self.extensions)
        try:
            yield copies, environments
        finally:
            await copies.close()


def new_gate(
    copies: RunSandboxCopies, environments: EnvironmentBuilder, baselines: "Baselines | None" = None
) -> "Gate":
    """Returns a run's gate, which must be closed. It is imported only now, so that a sandbox can start first."""
    from resolve.gate.gate import Gate

    return Gate(environments.journal, copies, environments.checkpoints, environments.readings, baselines)


class RunPipeline:
    """Leaves no container behind, however it ends. One that `sweeps` also removes those of runs that died."""

    def __init__(
        self, runs: Runs, dependencies: RunDependencies, journal: Journal, progress: Progress, *, sweeps: bool
    ) -> None:
        self._runs = runs
        self._dependencies = dependencies
        self._journal = journal
        self._run = journal.run
        self._progress = progress
        self._sweeps = sweeps
        self._are_extensions_started = False
        self._is_waiting_for_sandbox = asyncio.Event()

    async def run(self) -> None:
        """Works until there is a verdict. If a budget runs out, the verdict is `blocked`."""
        run, dependencies = self._run, self._dependencies
        try:
            async with AsyncExitStack() as stack, asyncio.timeout(run.options.timeout) as deadline:
                closers = {model.close for model in dependencies.models.values()}  # Roles may share a model.
                for close in closers | {extension.close for extension in dependencies.extensions}:
                    stack.push_async_callback(close)
                await self._work_with_retries()
        except TimeoutError:
            if not deadline.expired():
                raise
            self._record_blocked(OutOfBudget.of_flag(f"{run.options.timeout:g} s", "--timeout"))
        except OutOfBudget as error:
            self._record_blocked(error)

    def _record_blocked(self, error: OutOfBudget) -> None:
        if not self._run.newest(events.VerdictGiven):
            head = self._run.head if self._run.newest(events.Prepared) else ""
            blocked = events.VerdictGiven(checkpoint=head, verdict="blocked", reasons=(str(error),), out_of_budget=True)
            self._journal.record(blocked)

    async def _work_with_retries(self) -> None:
        """Retries after a failure that may pass. A refusal that waiting cannot fix, as of a key, is not retried."""
        run, options = self._run, self._run.options
        allowed = options.auto_retries
        if allowed is None:
            allowed = _RETRIES_WHEN_UNATTENDED if options.auto_continue else 0
        while True:
            try:
                return await self._work()
            except (ProviderError, SandboxError) as error:
                retries = sum(continuation.is_retry for continuation in run.continuations)
                is_permanent = isinstance(error, SetupError) or (isinstance(error, ProviderError) and not error.retries)
                if is_permanent or retries >= allowed:
                    raise
                seconds = options.retry_wait * 2 ** min(retries, _MAX_DOUBLINGS)
                self._record_retry(f"{error.cause}. Retry {retries + 1} of {allowed} comes in {seconds:g} s.")
            await asyncio.sleep(seconds)

    def _record_retry(self, reason: str) -> None:
        """Records the retry, and tells each solver that is between two steps about the outage."""
        run = self._run
        messages = [
            events.Message(speaker="user", text=run.options.recover_prompt, role="solver", conversation=conversation.id)
            for conversation in run.conversations.values()
            if conversation.role == "solver"
            and not (conversation.ended or conversation.unanswered or conversation.denied)
        ]
        self._journal.record(events.Continuation(decision="continue", reason=reason, round=len(run.rounds)), *messages)

    async def _work(self) -> None:
        dependencies, journal, run = self._dependencies, self._journal, self._run
        checkpoints, sandboxes = dependencies.checkpoints, dependencies.sandboxes
        codegen = Codegen(journal, self._runs, sandboxes, dependencies.user_repository, self._progress)
        if await self._try_fast_path(codegen):
            return
        async with AsyncExitStack() as stack:
            trees = await asyncio.to_thread(self._new_folder_for_copies)
            opened = dependencies.open_copies(journal, trees, self._progress)
            copies, environments = await stack.enter_async_context(opened)
            preparation = asyncio.create_task(self._prepare(copies, environments))
            stack.push_async_callback(cancel_and_wait, preparation)
            # The gate and LangGraph are imported while the sandbox starts. Any earlier, they would hold that up.
            preparation.add_done_callback(lambda _: self._is_waiting_for_sandbox.set())
            await self._is_waiting_for_sandbox.wait()
            gate = await in_daemon_thread(lambda: self._new_gate(copies, environments))
            stack.push_async_callback(gate.aclose)
            if run.start.roles(run.options):
                await self._run_graph(copies, gate, preparation)
            else:
                await preparation
                await self._verify(gate)
            if not run.start.verify_against:
                await codegen.learn(dependencies.models["solver"])
            home, user_repository = self._runs.home.root, dependencies.user_repository
            journal.record(*await asyncio.to_thread(name_needed_ignored_files, run, home, user_repository, checkpoints))

    def _new_gate(self, copies: RunSandboxCopies, environments: EnvironmentBuilder) -> "Gate":
        from resolve.gate.baselines import Baselines

        return new_gate(copies, environments, Baselines(self._runs.record_store, self._runs.store))

    async def _verify(self, gate: "Gate") -> None:
        self._journal.record(events.PhaseChanged(phase="testing"), role="gate")
        gate_result = await gate.verify(self._run.head, self._run.left_out_of_users_change)
        self._journal.record(events.VerdictGiven(**dict(gate_result)))

    async def _run_graph(self, copies: RunSandboxCopies, gate: "Gate", preparation: "asyncio.Task[None]") -> None:
        """Runs the graph, whose first node waits for `preparation`."""
        run_graph = await in_daemon_thread(import_graph)
        run, dependencies = self._run, self._dependencies
        assess = risk_assessor(run, dependencies.checkpoints)
        context = Context(
            journal=self._journal,
            store=self._runs.store,
            roles=dependencies.roles,
            models=dependencies.models,
            sandbox_copies=copies,
            checkpoints=dependencies.checkpoints,
            gate=gate,
            budget=run_budget(self._runs, run),
            supervisor=Supervisor(run, dependencies.checkpoints, assess),
            assess=assess,
            extensions=dependencies.extensions,
            prepared=preparation,
        )
        await run_graph(context)

    async def _try_fast_path(self, codegen: Codegen) -> bool:
        """Records the answer and returns True if the task can be computed, by built-in code or by a detector."""
        if not is_untouched(self._run):
            return False
        computed = await asyncio.to_thread(compute_answer, self._run.start) or await codegen.answer()
        if not computed:
            return False
        self._journal.drain_inbox()
        if not is_untouched(self._run):  # A person sent a message meanwhile.
            return False
        record_answer(self._journal, computed)
        return True

    def _new_folder_for_copies(self) -> Path:
        """Removes what an earlier owner of the run left, and names a folder that it cannot touch should it wake."""
        runs, run = self._runs, self._run
        if run.had_another_owner:
            with suppress(SandboxError):
                self._dependencies.sandboxes.evict(run.id)
        runs.checkpoints(run.id)  # With a shared database, this fetches them.
        remove_folder(runs.home.trees(run.id))
        return runs.home.trees(run.id) / secrets.token_hex(4)

    async def _prepare(self, copies: RunSandboxCopies, environments: EnvironmentBuilder) -> None:
        dependencies, journal, run = self._dependencies, self._journal, self._run
        journal.record(*await prepare(run, self._runs.home.root, dependencies.user_repository, environments))
        if not self._are_extensions_started:
            starts = (extension.start(journal, dependencies.checkpoints) for extension in dependencies.extensions)
            await asyncio.gather(*starts)
            self._are_extensions_started = True
        self._is_waiting_for_sandbox.set()
        if "solver" in dependencies.roles:
            await copies.warm("solver", run.head, dependencies.roles["solver"].access)
        if self._sweeps:
            with suppress(SandboxError, StoreDownError):
                await asyncio.to_thread(dependencies.sandboxes.sweep, self._runs.locks.is_live)


def import_graph() -> Callable[[Context], Awaitable[None]]:
    """Imports LangGraph, which takes about a second, and returns the function that runs the graph."""
    from resolve.workflow.graph import run_graph

    return run_graph
