"""A person's terminal in a workspace. It is a run with no model, and so is locked, stored and swept as any run is."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress

from resolve.core import events
from resolve.core.changes import LeftOut
from resolve.core.errors import ResolveError, StorageError, StoreDownError
from resolve.core.journal import Journal
from resolve.core.ports import Progress, SandboxCopy, Terminal
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.core.text import join_names
from resolve.environments.builder import EnvironmentBuilder
from resolve.runs.executor import LocalExecutor
from resolve.runs.finalize import RunFinalizer
from resolve.runs.prepare import prepare
from resolve.runs.sandbox_copies import RunSandboxCopies
from resolve.runs.store import Runs
from resolve.sessions import records
from resolve.sessions.terminal_archives import TerminalArchives

TASK = records.TERMINAL_TASK
CHECKPOINT_SECONDS = 3

Person = Callable[[Terminal], Awaitable[None]]
"""Carries keys and output between the terminal and someone, until either leaves."""


async def attend(
    executor: LocalExecutor, person: Person, term: str, size: tuple[int, int], progress: Progress
) -> Result:
    """Cancelling this is a hang-up: what was changed is still kept. `size` is columns and rows."""
    with executor.runs.writing(executor.run_id) as (journal, is_ours):
        left_out: list[LeftOut] = []
        try:
            with suppress(asyncio.CancelledError):
                async with AsyncExitStack() as stack:
                    workspaces = await _prepared(stack, executor, journal, progress)
                    workspace = await stack.enter_async_context(workspaces.open("terminal", journal.run.base, "write"))
                    sandbox, store = await workspace.sandbox(), _store_of(executor.runs, journal.run)
                    archives = TerminalArchives(
                        executor.runs,
                        store,
                        journal.run.base,
                        executor.dependencies.checkpoints,
                        workspace,
                        sandbox,
                        progress,
                    )
                    await archives.restore()
                    sitting = asyncio.ensure_future(person(await sandbox.terminal(term, *size)))
                    stack.push_async_callback(lambda: asyncio.wait([sitting]))
                    stack.callback(sitting.cancel)
                    keeping = asyncio.ensure_future(_keep(journal, workspace, archives, sitting, is_ours))
                    with suppress(asyncio.CancelledError):
                        await asyncio.wait([keeping])
                    sitting.cancel()
                    left_out += await keeping
        except ResolveError as error:
            (ending := RunFinalizer(executor.runs, journal)).fail(error)
            ending.record()
            raise
        return _conclude(executor, journal, tuple(left_out))


async def _prepared(
    stack: AsyncExitStack, executor: LocalExecutor, journal: Journal, progress: Progress
) -> RunSandboxCopies:
    run, home, checkpoints, sandboxes = (
        journal.run,
        executor.runs.home,
        executor.dependencies.checkpoints,
        executor.dependencies.sandboxes,
    )
    trees = home.trees(run.id) / secrets.token_hex(4)
    journal.listener = lambda event: progress(event.text) if isinstance(event, events.Note) else None
    environments = EnvironmentBuilder(
        journal, trees, checkpoints, sandboxes, executor.dependencies.setup_sandboxes, progress
    )
    workspaces = RunSandboxCopies(run.id, trees, checkpoints, sandboxes, environments, ())
    stack.push_async_callback(workspaces.close)
    journal.record(*await prepare(run, home.root, executor.user_repository, environments))
    return workspaces


async def _keep(
    journal: Journal,
    workspace: SandboxCopy,
    archives: TerminalArchives,
    sitting: "asyncio.Future[None]",
    is_ours: Callable[[], bool],
) -> tuple[LeftOut, ...]:
    """Checkpoints now and then, and once more after the person has left. Gives what is not kept."""
    while True:
        await asyncio.wait([sitting], timeout=CHECKPOINT_SECONDS)
        if not is_ours():
            raise StorageError("This terminal lost its hold on the workspace", "Open it again.")
        with suppress(StoreDownError):
            journal.drain_inbox()
        is_over = sitting.done() or bool(journal.run.current(events.CancelRequested))
        snapshot = await workspace.checkpoint()
        # In this order, a stash is stored before the checkpoint from which it took the changes away.
        await archives.save_git(snapshot.checkpoint, is_final=is_over)
        if snapshot.checkpoint != journal.run.head:
            journal.record(events.Checkpoint(checkpoint=snapshot.checkpoint, label="by hand"))
        if sitting.done() and not sitting.cancelled():
            sitting.result()
        if is_over:
            return await archives.save_ignored(snapshot.left_out)


def _store_of(runs: Runs, run: Run) -> str:
    session = records.Session.read(runs.record_store, run.start.session or "")
    return records.Workspace.read(runs.record_store, session.workspace).store


def _conclude(executor: LocalExecutor, journal: Journal, left_out: tuple[LeftOut, ...]) -> Result:
    run, reasons = journal.run, ("A person made these changes, and no check has judged them.",)
    files = executor.runs.files_of(run)
    summary = f"They changed {join_names([each.path for each in files], 20) or 'nothing'}."
    journal.record(
        events.PatchProposed(checkpoint=run.head, files=files, summary=summary, left_out=left_out),
        events.VerdictGiven(checkpoint=run.head, verdict="unverified", reasons=reasons),
    )
    (ending := RunFinalizer(executor.runs, journal)).set_status("done")
    return ending.record()
