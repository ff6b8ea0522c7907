"""A run's work, from wherever its log has got to until a verdict: the fast path, or preparing and the graph."""

import asyncio
import importlib
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from resolve.agent.budget import Budget
from resolve.agent.supervisor import Supervisor
from resolve.core import events
from resolve.core.errors import (
    OutOfBudget,
    SandboxError,
    StoreDownError,
)
from resolve.core.extension import Extension
from resolve.core.journal import Journal
from resolve.core.lost_work import with_lost_work
from resolve.core.ports import Checkpoints, Model, Progress, Sandboxes, UsersTree, Workshops
from resolve.core.role import Role
from resolve.gate.gate import Gate
from resolve.service.answering import computed_for, is_untouched, record_answer
from resolve.service.codegen import Codegen
from resolve.service.environments import RunEnvironments
from resolve.service.home import remove_folder
from resolve.service.preparation import prepare
from resolve.service.recovering import with_retries
from resolve.service.runs import Runs, assessor
from resolve.service.threads import detached
from resolve.service.workspaces import RunWorkspaces
from resolve.workflow.context import Context


@dataclass(frozen=True)
class Means:
    """What a run works with. `resolve verify` has no roles and no models."""

    runs: Runs
    checkpoints: Checkpoints
    sandboxes: Sandboxes
    workshops: Workshops
    users_tree: UsersTree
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
        codegen = Codegen(journal, means.runs, means.sandboxes, means.users_tree, self._progress)
        if await self._is_answered_at_once(codegen):
            return
        async with AsyncExitStack() as stack:
            trees = await asyncio.to_thread(self._clear_the_way)
            environments = RunEnvironments(
                journal, trees, checkpoints, means.sandboxes, means.workshops, self._progress
            )
            workspaces = RunWorkspaces(run.id, trees, checkpoints, means.sandboxes, environments, means.extensions)
            stack.push_async_callback(workspaces.close)
            gate = Gate(journal, workspaces, checkpoints)
            stack.push_async_callback(gate.close)
            prepared = asyncio.create_task(self._prepare(workspaces, environments))
            stack.push_async_callback(abandon, prepared)
            if run.start.verify_against:
                await prepared
                journal.record(events.PhaseChanged(phase="testing"), role="gate")
                judgement = with_lost_work(await gate.judge(run.head), run.result().left_out)
                journal.record(events.VerdictGiven(**dict(judgement)))
                return
            graph = await detached(lambda: importlib.import_module("resolve.workflow.graph"))
            assess = assessor(run, checkpoints)
            parts = (workspaces, checkpoints, gate, Budget(run), Supervisor(run, checkpoints, assess), assess)
            await graph.run_graph(Context(journal, means.roles, means.models, *parts, means.extensions, prepared))
            await codegen.learn(means.models["solver"], means.codegen_role)

    async def _is_answered_at_once(self, codegen: Codegen) -> bool:
        run = self._run
        if not is_untouched(run):
            return False
        if not (computed := await asyncio.to_thread(computed_for, run.start) or await codegen.answer()):
            return False
        self._journal.take_post()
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

    async def _prepare(self, workspaces: RunWorkspaces, environments: RunEnvironments) -> None:
        means, journal, run = self._means, self._journal, self._run
        journal.record(*await prepare(run, means.runs.home.root, means.users_tree, environments))
        if not self._has_extensions:
            await asyncio.gather(*(extension.start(journal, means.checkpoints) for extension in means.extensions))
            self._has_extensions = True
        if "solver" in means.roles:
            await workspaces.warm("solver", run.head, means.roles["solver"].access)
        if self._sweeps:
            with suppress(SandboxError, StoreDownError):
                await asyncio.to_thread(means.sandboxes.sweep, means.runs.owners.is_live)


async def abandon(task: "asyncio.Task[None]") -> None:
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
