"""A run's work, from wherever its log has got to until a verdict: the fast path, or preparing and the graph."""

import asyncio
import importlib
import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from resolve.agent.budget import Budget
from resolve.agent.supervisor import Supervisor
from resolve.core import events
from resolve.core.concurrency import in_daemon_thread
from resolve.core.errors import (
    OutOfBudget,
    ProviderError,
    SandboxError,
    SetupError,
    StoreDownError,
)
from resolve.core.extension import Extension
from resolve.core.journal import Journal
from resolve.core.lost_work import with_lost_work
from resolve.core.ports import Checkpoints, Model, Progress, Sandboxes, SetupSandboxes, UserRepository
from resolve.core.role import Role
from resolve.environments.builder import EnvironmentBuilder
from resolve.filesystem import remove_folder
from resolve.gate.gate import Gate
from resolve.runs.codegen import Codegen
from resolve.runs.fast_path import computed_for, is_untouched, record_answer
from resolve.runs.prepare import prepare
from resolve.runs.sandbox_copies import RunSandboxCopies
from resolve.runs.store import Runs, risk_assessor
from resolve.workflow.context import Context

_MAX_DOUBLINGS = 5


async def with_retries(journal: Journal, work: Callable[[], Awaitable[None]]) -> None:
    """A refusal that waiting cannot mend, such as of a key, is not retried."""
    run, options = journal.run, journal.run.options
    allowed = (2 if options.auto_continue else 0) if options.auto_retries is None else options.auto_retries
    while True:
        try:
            return await work()
        except (ProviderError, SandboxError) as error:
            made = sum(not each.checkpoint for each in run.continuations)
            is_lasting = isinstance(error, SetupError) or (isinstance(error, ProviderError) and not error.retries)
            if is_lasting or made >= allowed:
                raise
            seconds = options.retry_wait * 2 ** min(made, _MAX_DOUBLINGS)
            reason = f"{error.cause}. Retry {made + 1} of {allowed} comes in {seconds:g} s."
        between_steps = (
            each for each in run.conversations.values() if not (each.ended or each.unanswered or each.denied)
        )
        told = [
            events.Message(speaker="user", text=options.recover_prompt, role=each.role, conversation=each.id)
            for each in between_steps
            if each.role == "solver"
        ]
        journal.record(events.Continuation(decision="continue", reason=reason, round=len(run.rounds)), *told)
        await asyncio.sleep(seconds)


@dataclass(frozen=True)
class Means:
    """What a run works with. `resolve verify` has no roles and no models."""

    runs: Runs
    checkpoints: Checkpoints
    sandboxes: Sandboxes
    setup_sandboxes: SetupSandboxes
    user_repository: UserRepository
    roles: Mapping[str, Role]
    models: Mapping[str, Model]
    extensions: Sequence[Extension]
    codegen_role: Callable[[], Role]


class Work:
    """Leaves no container, however it ends. One that `sweeps` also removes those of runs that died."""

    def __init__(self, means: Means, journal: Journal, progress: Progress, sweeps: bool) -> None:
        self._means, self._journal, self._run, self._progress = means, journal, journal.run, progress
        self._sweeps, self._has_extensions = sweeps, False

    async def do(self) -> None:
        """A budget that runs out is a verdict."""
        means, run = self._means, self._run
        try:
            async with AsyncExitStack() as stack, asyncio.timeout(run.options.timeout) as deadline:
                for close in {each.close for each in means.models.values()} | {each.close for each in means.extensions}:
                    stack.push_async_callback(close)
                return await with_retries(self._journal, self._try)
        except TimeoutError:
            if not deadline.expired():
                raise
            reason = str(OutOfBudget(f"{run.options.timeout:g} s", "--timeout"))
        except OutOfBudget as error:
            reason = str(error)
        if not run.newest(events.VerdictGiven):
            head = run.head if run.newest(events.Prepared) else ""
            blocked = events.VerdictGiven(checkpoint=head, verdict="blocked", reasons=(reason,), out_of_budget=True)
            self._journal.record(blocked)
        return None

    async def _try(self) -> None:
        means, journal, run, checkpoints = self._means, self._journal, self._run, self._means.checkpoints
        codegen = Codegen(journal, means.runs, means.sandboxes, means.user_repository, self._progress)
        if await self._is_answered_at_once(codegen):
            return
        async with AsyncExitStack() as stack:
            trees = await asyncio.to_thread(self._clear_the_way)
            environments = EnvironmentBuilder(
                journal, trees, checkpoints, means.sandboxes, means.setup_sandboxes, self._progress
            )
            workspaces = RunSandboxCopies(run.id, trees, checkpoints, means.sandboxes, environments, means.extensions)
            stack.push_async_callback(workspaces.close)
            gate = Gate(journal, workspaces, checkpoints)
            stack.push_async_callback(gate.close)
            prepared = asyncio.create_task(self._prepare(workspaces, environments))
            stack.push_async_callback(abandon, prepared)
            if run.start.verify_against:
                await prepared
                journal.record(events.PhaseChanged(phase="testing"), role="gate")
                judgement = with_lost_work(await gate.verify(run.head), run.result().left_out)
                journal.record(events.VerdictGiven(**dict(judgement)))
                return
            graph = await in_daemon_thread(lambda: importlib.import_module("resolve.workflow.graph"))
            assess = risk_assessor(run, checkpoints)
            parts = (workspaces, checkpoints, gate, Budget(run), Supervisor(run, checkpoints, assess), assess)
            await graph.run_graph(Context(journal, means.roles, means.models, *parts, means.extensions, prepared))
            await codegen.learn(means.models["solver"], means.codegen_role)

    async def _is_answered_at_once(self, codegen: Codegen) -> bool:
        run = self._run
        if not is_untouched(run):
            return False
        if not (computed := await asyncio.to_thread(computed_for, run.start) or await codegen.answer()):
            return False
        self._journal.drain_inbox()
        if not is_untouched(run):  # a person has had something to say meanwhile
            return False
        record_answer(self._journal, computed)
        return True

    def _clear_the_way(self) -> Path:
        """A folder for workspaces that no earlier owner of the run, should it wake, will touch."""
        runs, run = self._means.runs, self._run
        if run.had_another_owner:
            with suppress(SandboxError):
                self._means.sandboxes.evict(run.id)
        runs.checkpoints(run.id)
        remove_folder(runs.home.trees(run.id))
        return runs.home.trees(run.id) / secrets.token_hex(4)

    async def _prepare(self, workspaces: RunSandboxCopies, environments: EnvironmentBuilder) -> None:
        means, journal, run = self._means, self._journal, self._run
        journal.record(*await prepare(run, means.runs.home.root, means.user_repository, environments))
        if not self._has_extensions:
            await asyncio.gather(*(extension.start(journal, means.checkpoints) for extension in means.extensions))
            self._has_extensions = True
        if "solver" in means.roles:
            await workspaces.warm("solver", run.head, means.roles["solver"].access)
        if self._sweeps:
            with suppress(SandboxError, StoreDownError):
                await asyncio.to_thread(means.sandboxes.sweep, means.runs.locks.is_live)


async def abandon(task: "asyncio.Task[None]") -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
