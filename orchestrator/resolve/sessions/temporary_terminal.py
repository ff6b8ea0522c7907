"""A terminal on a temporary copy of a workspace's files, for while a run is using them. Nothing of it is stored."""

import asyncio
import hashlib
from collections.abc import Iterator
from contextlib import AsyncExitStack, ExitStack, contextmanager, suppress
from dataclasses import dataclass

from resolve.core import events
from resolve.core.errors import BusyError, ConflictError
from resolve.core.journal import Journal
from resolve.core.options import Options
from resolve.core.people import Person
from resolve.core.ports import Progress
from resolve.environments.builder import EnvironmentBuilder
from resolve.runs.executor import LocalExecutor
from resolve.runs.prepare import prepare
from resolve.runs.sandbox_copies import RunSandboxCopies
from resolve.runs.start import resume_run
from resolve.runs.store import Runs, new_run_id
from resolve.runs.unstored_log import UnstoredLog
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.messages import prepare_base
from resolve.sessions.records import TERMINAL_TASK, WorkspaceRecord, Writer
from resolve.sessions.terminal import Relay
from resolve.sessions.upstream import upstream_of

_LOCK_SECONDS = 5


@dataclass(frozen=True)
class TemporaryTerminal:
    executor: LocalExecutor
    journal: Journal

    async def run(self, relay: Relay, term: str, size: tuple[int, int], progress: Progress) -> None:
        """Runs a shell in a sandbox until the person leaves, or this is cancelled."""
        journal, home, dependencies = self.journal, self.executor.runs.home, self.executor.dependencies
        run, checkpoints, sandboxes = journal.run, dependencies.checkpoints, dependencies.sandboxes
        trees = home.trees(run.id) / "terminal"
        journal.listener = lambda event: progress(event.text) if isinstance(event, events.Note) else None
        builder = EnvironmentBuilder(journal, trees, checkpoints, sandboxes, dependencies.setup_sandboxes, progress)
        copies = RunSandboxCopies(run.id, trees, checkpoints, sandboxes, builder, ())
        with suppress(asyncio.CancelledError):
            async with AsyncExitStack() as stack:
                stack.push_async_callback(copies.close)
                journal.record(*await prepare(run, home.root, dependencies.user_repository, builder))
                copy = await stack.enter_async_context(copies.open("terminal", run.base, "write"))
                sandbox = await copy.sandbox()
                await relay(await sandbox.terminal(term, *size))


@contextmanager
def open_temporary_terminal(
    runs: Runs, record: WorkspaceRecord, options: Options, person: Person
) -> Iterator[TemporaryTerminal]:
    """Copies the files with the work so far, but without an edit that waits for approval. It blocks."""
    owner = f"terminal-{new_run_id()}"
    with _only_one_for(runs, person), runs.scratch_work_folder(owner):
        workspace = WorkspaceFiles(runs, record)
        state, _ = workspace.follow_writer(workspace.require_state())
        shown = upstream_of(workspace).withhold(state.head, options)
        writer = Writer(session="", run_id=owner, seq=0, whole=state.head if shown else None, shown=shown)
        started = events.RunStarted(
            task=TERMINAL_TASK,
            repo=str(record.only_folder or record.repo),
            options=options,
            origin="session" if record.only_folder else "git",
            workspace=record.name,
            by_hand=True,
        ).by(person)
        journal = Journal.begin(UnstoredLog(), owner, started, masker=runs.masker())
        journal.record(prepare_base(workspace, state, writer, options, (), is_carried=False))
        yield TemporaryTerminal(resume_run(runs, journal.run, events.Resumed(options=options)), journal)


@contextmanager
def _only_one_for(runs: Runs, person: Person) -> Iterator[None]:
    """Allows each person one such terminal, since the limit on their runs does not count it."""
    key = f"terminal-of-{hashlib.sha256(person.name.encode()).hexdigest()[:16]}"
    with ExitStack() as stack:
        try:
            stack.enter_context(runs.locks.lock(key, timeout=_LOCK_SECONDS))
        except BusyError as error:
            raise ConflictError("You already have a terminal on a temporary copy", "Close that one first.") from error
        yield
