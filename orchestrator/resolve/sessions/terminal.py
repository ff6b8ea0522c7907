"""A person's terminal in a named workspace. It is a run with no model, and is locked, stored and cleaned like one."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, contextmanager, suppress

from resolve.core import events
from resolve.core.changes import LeftOut
from resolve.core.errors import ResolveError, StorageError, StoreDownError
from resolve.core.journal import Journal
from resolve.core.options import Options
from resolve.core.people import Person
from resolve.core.ports import Progress, Sandbox, SandboxCopy, Terminal
from resolve.core.result import Result
from resolve.core.text import join_names
from resolve.environments.builder import EnvironmentBuilder
from resolve.runs.executor import LocalExecutor
from resolve.runs.finalize import RunFinalizer
from resolve.runs.prepare import prepare
from resolve.runs.sandbox_copies import RunSandboxCopies
from resolve.runs.start import resume_run
from resolve.runs.store import Runs
from resolve.sessions.locks import reserve_run
from resolve.sessions.records import TERMINAL_TASK, WorkspaceRecord
from resolve.sessions.service import Sessions
from resolve.sessions.store import SessionStore
from resolve.sessions.terminal_archives import TerminalArchives

CHECKPOINT_SECONDS = 3

Relay = Callable[[Terminal], Awaitable[None]]
"""Carries keys and output between a terminal and a person, until either one leaves."""


@contextmanager
def open_terminal_run(
    runs: Runs, workspace: WorkspaceRecord, options: Options, person: Person | None = None
) -> Iterator[LocalExecutor]:
    """Adds a terminal's run to the workspace's last session, and yields its executor for `run_terminal`. It blocks."""
    sessions = Sessions(runs)
    session_id = sessions.store.last(workspace.scope).id
    try:
        with reserve_run(runs) as run_id:
            sessions.send(session_id, TERMINAL_TASK, options, run_id=run_id, by_hand=True, person=person)
            run = runs.load(run_id)
            yield resume_run(runs, run, events.Resumed(options=run.options))
    finally:
        close_terminal_run(runs, session_id)


def close_terminal_run(runs: Runs, session_id: str) -> None:
    """Saves the terminal's work in the workspace.

    A terminal that changed nothing leaves no trace, so the run before it can still be resumed in the workspace.
    """
    store = SessionStore(runs)
    with suppress(ResolveError), store.edit(session_id) as (workspace, history):
        state = workspace.state
        run_id = state.writer.run_id if state and state.writer else ""
        before = history.before.get(run_id)
        if before and history.turns[-1].is_void and runs.load(run_id).start.by_hand:
            workspace.save(before)
            history = history.without({run_id})
            store.write_history(history, history.turns, history.rollbacks)
            runs.remove(run_id)


async def run_terminal(
    executor: LocalExecutor, relay: Relay, term: str, size: tuple[int, int], progress: Progress
) -> Result:
    """Runs a shell in a sandbox until the person leaves. `term` is its `TERM`, and `size` is columns and rows.

    Cancelling this is a hang-up, and what was changed is still saved.
    """
    with executor.runs.writing(executor.run_id) as (journal, is_ours):
        left_out: tuple[LeftOut, ...] = ()
        try:
            with suppress(asyncio.CancelledError):
                async with AsyncExitStack() as stack:
                    copy, sandbox, archives = await _open_sandbox(stack, executor, journal, progress)
                    relaying = asyncio.ensure_future(relay(await sandbox.terminal(term, *size)))
                    stack.push_async_callback(lambda: asyncio.wait([relaying]))
                    stack.callback(relaying.cancel)
                    saving = asyncio.ensure_future(_save_until_done(journal, copy, archives, relaying, is_ours))
                    with suppress(asyncio.CancelledError):
                        await asyncio.wait([saving])
                    relaying.cancel()
                    left_out = await saving
        except ResolveError as error:
            finalizer = RunFinalizer(executor.runs, journal)
            finalizer.fail(error)
            finalizer.record()
            raise
        return finish_run_by_hand(executor.runs, journal, left_out)


async def _open_sandbox(
    stack: AsyncExitStack, executor: LocalExecutor, journal: Journal, progress: Progress
) -> tuple[SandboxCopy, Sandbox, TerminalArchives]:
    """Builds the environment, starts a sandbox on the run's base, and restores what the last terminal left."""
    runs, run, dependencies = executor.runs, journal.run, executor.dependencies
    checkpoints, sandboxes = dependencies.checkpoints, dependencies.sandboxes
    trees = runs.home.trees(run.id) / secrets.token_hex(4)
    journal.listener = lambda event: progress(event.text) if isinstance(event, events.Note) else None
    environments = EnvironmentBuilder(journal, trees, checkpoints, sandboxes, dependencies.setup_sandboxes, progress)
    copies = RunSandboxCopies(run.id, trees, checkpoints, sandboxes, environments, ())
    stack.push_async_callback(copies.close)
    journal.record(*await prepare(run, runs.home.root, executor.user_repository, environments))
    copy = await stack.enter_async_context(copies.open("terminal", run.base, "write"))
    sandbox = await copy.sandbox()
    archives = TerminalArchives(
        runs=runs,
        store=SessionStore(runs).workspace_of(run.start.session or "").record.store,
        base=run.base,
        checkpoints=checkpoints,
        copy=copy,
        shell=sandbox,
        progress=progress,
    )
    await archives.restore()
    return copy, sandbox, archives


async def _save_until_done(
    journal: Journal,
    copy: SandboxCopy,
    archives: TerminalArchives,
    relaying: "asyncio.Future[None]",
    is_ours: Callable[[], bool],
) -> tuple[LeftOut, ...]:
    """Takes a checkpoint every few seconds, and once more after the person has left. Returns what is not saved."""
    while True:
        await asyncio.wait([relaying], timeout=CHECKPOINT_SECONDS)
        if not is_ours():
            raise StorageError("This terminal has lost its lock on the workspace", "Open it again.")
        with suppress(StoreDownError):
            journal.drain_inbox()
        is_over = relaying.done() or bool(journal.run.current(events.CancelRequested))
        snapshot = await copy.checkpoint()
        # In this order, a `git stash` is stored before the checkpoint from which it took the changes away.
        await archives.save_git(snapshot.checkpoint, is_final=is_over)
        if snapshot.checkpoint != journal.run.head:
            journal.record(events.Checkpoint(checkpoint=snapshot.checkpoint, label=events.BY_HAND))
        if relaying.done() and not relaying.cancelled():
            relaying.result()
        if is_over:
            return await archives.save_ignored(snapshot.left_out)


def finish_run_by_hand(runs: Runs, journal: Journal, left_out: tuple[LeftOut, ...]) -> Result:
    """Ends a run that had no model and no checks, with the verdict `unverified`."""
    run = journal.run
    files = runs.files_of(run)
    summary = f"They changed {join_names([file.path for file in files], 20) or 'nothing'}."
    reason = "These changes were made by hand, and have not been checked."
    journal.record(
        events.PatchProposed(checkpoint=run.head, files=files, summary=summary, left_out=left_out),
        events.VerdictGiven(checkpoint=run.head, verdict="unverified", reasons=(reason,)),
    )
    finalizer = RunFinalizer(runs, journal)
    finalizer.set_status("done")
    return finalizer.record()
