"""Runs a person's own command on a conversation's files. Like a terminal, it is a run with no model."""

import asyncio
import secrets
import shlex
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from typing import TypeVar

from resolve.core import events
from resolve.core.changes import LeftOut
from resolve.core.command_output import MAX_OUTPUT_CHARACTERS, Output
from resolve.core.errors import ResolveError, UsageError
from resolve.core.journal import Journal, LiveOutput, OnOutput
from resolve.core.masking import Masker
from resolve.core.options import Options
from resolve.core.text import fix_surrogates, join_names, shorten
from resolve.environments.builder import EnvironmentBuilder
from resolve.runs.executor import LocalExecutor
from resolve.runs.finalize import RunFinalizer
from resolve.runs.live_output import WatchedShell
from resolve.runs.prepare import prepare
from resolve.runs.sandbox_copies import RunSandboxCopies
from resolve.runs.start import resume_run
from resolve.runs.store import Runs
from resolve.sessions.locks import reserve_run
from resolve.sessions.service import Sessions
from resolve.sessions.store import SessionStore
from resolve.sessions.terminal import close_terminal_run, finish_run_by_hand
from resolve.tools.shell import MAX_SECONDS, needed_network

ROLE = "user"
MAX_REMEMBERED_COMMANDS = 5
_MAX_REMEMBERED_CHARACTERS = 4000
_MAX_SHOWN_CHARACTERS = MAX_OUTPUT_CHARACTERS - 1000  # This leaves room for masks and notes.

T = TypeVar("T")


async def run_command(runs: Runs, session_id: str, command: str, options: Options, on_output: OnOutput) -> Output:
    """Runs a command in a sandbox on the conversation's files, and returns its output with secrets masked.

    Files that it changes are kept as unverified work, and the output then ends in a line that says so. A command that
    changes nothing adds no message to the conversation. Either way, the next message tells the model about it.
    Cancelling this stops the command and discards its changes. Like a message, it is refused with a `ConflictError`
    while a run of the conversation is under way or waits for a person.
    """
    command = fix_surrogates(command).strip()
    if not command:
        raise UsageError("There is no command to run", "Type one after the `!`, such as `!ls`.")
    if "\0" in command:
        raise UsageError("A command cannot contain a NUL character", "Remove it and try again.")

    def add_run(run_id: str) -> LocalExecutor:
        Sessions(runs).send(session_id, events.COMMAND_PREFIX + command, options, run_id=run_id, by_hand=True)
        run = runs.load(run_id)
        return resume_run(runs, run, events.Resumed(options=run.options))

    ran: events.UserCommand | None = None
    try:
        with reserve_run(runs) as run_id:
            executor = await _despite_cancellation(asyncio.ensure_future(asyncio.to_thread(add_run, run_id)))
            output, ran = await _execute(executor, command, on_output)
    finally:
        await _despite_cancellation(asyncio.ensure_future(asyncio.to_thread(_close, runs, session_id, ran)))
    return output


async def _despite_cancellation(work: "asyncio.Future[T]") -> T:
    """Returns the result of work that cannot be interrupted. A cancellation takes effect once the work is over."""
    try:
        return await asyncio.shield(work)
    finally:
        await asyncio.gather(work, return_exceptions=True)


async def _execute(executor: LocalExecutor, command: str, on_output: OnOutput) -> tuple[Output, events.UserCommand]:
    runs, masker = executor.runs, Masker(executor.dependencies.secrets)
    with runs.writing(executor.run_id, masker=masker) as (journal, _):
        finalizer = RunFinalizer(runs, journal)
        try:
            output, left_out = await _run_in_sandbox(executor, journal, command, on_output)
        except asyncio.CancelledError:
            finalizer.set_status("cancelled")
            finalizer.record()
            raise
        except Exception as error:
            finalizer.fail(error)
            finalizer.record()
            raise
        changed = [file.path for file in finish_run_by_hand(runs, journal, left_out).files]
    shown_command, text = masker.text(command), masker.text(output.text(_MAX_SHOWN_CHARACTERS))
    if notes := masker.text(_notes(output, changed)):
        notes = notes if text.endswith("\n") or not text else f"\n{notes}"
        on_output(LiveOutput(ROLE, shown_command, notes, is_last=True))
    ran = events.UserCommand(
        command=shorten(shown_command, _MAX_REMEMBERED_CHARACTERS),
        exit_code=output.exit_code,
        output=shorten(text + notes, _MAX_REMEMBERED_CHARACTERS),
        exclude=journal.run.options.exclude,
        holdout=journal.run.options.holdout,
    )
    failure = masker.text(output.service_failure)
    return replace(output, head=(text + notes).encode(), tail=b"", skipped=0, service_failure=failure), ran


async def _run_in_sandbox(
    executor: LocalExecutor, journal: Journal, command: str, on_output: OnOutput
) -> tuple[Output, tuple[LeftOut, ...]]:
    """Runs the command in the user's folder, and records what it changed. Also returns what could not be stored."""
    runs, run, dependencies, masker = executor.runs, journal.run, executor.dependencies, journal.masker
    checkpoints, sandboxes = dependencies.checkpoints, dependencies.sandboxes
    loop = asyncio.get_running_loop()

    def progress(text: str) -> None:
        loop.call_soon_threadsafe(on_output, LiveOutput(ROLE, masker.text(command), f"[{masker.text(text)}]\n"))

    journal.listener = lambda event: progress(event.text) if isinstance(event, events.Note) else None
    trees = runs.home.trees(run.id) / secrets.token_hex(4)
    environments = EnvironmentBuilder(journal, trees, checkpoints, sandboxes, dependencies.setup_sandboxes, progress)
    copies = RunSandboxCopies(run.id, trees, checkpoints, sandboxes, environments, ())
    async with AsyncExitStack() as stack:
        stack.callback(loop.call_soon, on_output, LiveOutput(ROLE, masker.text(command), "", is_last=True))
        stack.push_async_callback(copies.close)
        journal.record(*await prepare(run, runs.home.root, executor.user_repository, environments))
        copy = await stack.enter_async_context(copies.open(ROLE, run.base, "write"))
        script = f"cd {shlex.quote(f'./{run.workdir}')} || exit; {command}" if run.workdir else command
        output = await WatchedShell(on_output, masker, copy, ROLE, command).run(script, MAX_SECONDS)
        snapshot = await copy.checkpoint()
    if snapshot.checkpoint != run.head:
        journal.record(events.Checkpoint(checkpoint=snapshot.checkpoint, label=events.BY_HAND))
    return output, snapshot.left_out


def _notes(output: Output, changed: list[str]) -> str:
    notes = []
    if needed_network(output.exit_code, output.text()):
        notes.append("This command needed the network, and the sandbox has none.")
    if changed:
        notes.append(f"This command changed {join_names(changed)}. The change is kept, and has not been verified.")
    return "".join(f"[{note}]\n" for note in notes)


def _close(runs: Runs, session_id: str, ran: events.UserCommand | None) -> None:
    """Saves the command's work in the conversation, and keeps the command for the next message."""
    close_terminal_run(runs, session_id)
    if ran:
        with suppress(ResolveError), SessionStore(runs).edit(session_id) as (_, history):
            history.write(runs.record_store, commands=(*history.commands, ran)[-MAX_REMEMBERED_COMMANDS:])
