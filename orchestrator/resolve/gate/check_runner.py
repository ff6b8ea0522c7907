"""Runs checks on a clean copy of a checkpoint, in a fresh sandbox."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from resolve.core import events
from resolve.core.check_report import Report
from resolve.core.command_output import Output
from resolve.core.environment import SERVICE_CONTROL
from resolve.core.errors import SandboxError, SandboxLostError
from resolve.core.gate_result import Origin, Tree
from resolve.core.journal import Journal
from resolve.core.masking import MASK_LABEL
from resolve.core.ports import CheckpointReader, SandboxCopies, SandboxCopy, Shell
from resolve.gate.probe import configure_probe, install_probe, run_check
from resolve.languages.paths import is_check_setting

_SANDBOX_DIED = Output(137, b"The sandbox died while this ran.")
_MAX_PRODUCTS = 1000
_STOP_SERVICES = f"[ ! -r {SERVICE_CONTROL} ] || /bin/sh {SERVICE_CONTROL} stop"
_STOP_SECONDS = 60


@dataclass(frozen=True)
class Check:
    """A command that the gate runs. If the stored `command` holds a mask, `unmasked` is as the user gave it.

    Every command starts at the top of the repository. `folder` is the one that it goes on to work in.
    """

    command: str
    origin: Origin
    unmasked: str = field(default="", repr=False)
    folder: str = ""

    @property
    def real_command(self) -> str:
        return self.unmasked or self.command


# Checks that share a sandbox, in order: one may build what the next needs.
CheckGroup = tuple[Check, ...]
# The runs of some checks on one tree, by command.
TreeResults = dict[str, events.CheckRun]


class CheckRunner:
    """Runs checks, and records each run in the journal. A run that the journal has is not repeated."""

    def __init__(self, journal: Journal, copies: SandboxCopies, checkpoints: CheckpointReader) -> None:
        self._journal, self._run = journal, journal.run
        self._copies, self._checkpoints = copies, checkpoints
        self._tasks: dict[tuple[str, CheckGroup, int], asyncio.Task[None]] = {}
        self._sandbox_slots = asyncio.Semaphore(max(2, (os.cpu_count() or 1) // 2))

    async def run(self, checkpoint: str, tree: Tree, groups: Sequence[CheckGroup], again: int = 0) -> TreeResults:
        """Returns the runs of the checks on the checkpoint. `again` counts deliberate repeats."""
        results: TreeResults = {}
        for group in groups:
            if not self.has_run(checkpoint, group, again):
                await asyncio.shield(self.start(checkpoint, tree, group, again))  # attempts may share it
            results |= {check.command: self._run.check_runs[checkpoint, check.command, again] for check in group}
        return results

    def has_run(self, checkpoint: str, group: CheckGroup, again: int = 0) -> bool:
        return all((checkpoint, check.command, again) in self._run.check_runs for check in group)

    def start(self, checkpoint: str, tree: Tree, group: CheckGroup, again: int = 0) -> asyncio.Task[None]:
        """Starts a group in the background, unless it has been started."""
        if (checkpoint, group, again) not in self._tasks:
            self._tasks[checkpoint, group, again] = asyncio.create_task(self._run_group(checkpoint, tree, group, again))
        return self._tasks[checkpoint, group, again]

    async def rerun_tests(self, checkpoint: str, check: Check, tests: Collection[str], times: int) -> list[Report]:
        """Runs only those tests of the check, each time in a new process and with fresh services."""
        async with self.open_copy(checkpoint) as copy:
            # The runner knows no test by a masked id, so then the whole check is run.
            await configure_probe(copy, only=None if any(MASK_LABEL in test for test in tests) else tests)
            reports = []
            for _ in range(times):
                output, report = await self.run_in(copy, [check])
                if output.service_failure and not self._has_lost_a_service(checkpoint):
                    # No rerun is recorded, so the verdict could not take the failure into account.
                    raise SandboxError(
                        f"A service failed while tests were run again: {output.service_failure}", "Run again."
                    )
                reports.append(report)
            return reports

    @asynccontextmanager
    async def open_copy(self, checkpoint: str) -> AsyncIterator[SandboxCopy]:
        """Yields a clean copy in a fresh sandbox that has the probe, once there is room for one."""
        async with self._sandbox_slots, self._copies.open("gate", checkpoint, "scratch") as copy:
            await install_probe(copy)
            yield copy

    async def run_in(
        self, copy: SandboxCopy, checks: Sequence[Check], seconds: int | None = None
    ) -> tuple[Output, Report]:
        """Runs checks without recording them, and returns the last one's result. The next run has fresh services."""
        for check in checks:
            output, report = await self._run_one(copy, check, blames_check=False, seconds=seconds)
        await copy.run(_STOP_SERVICES, _STOP_SECONDS, quick=True)
        return output, self._journal.masker.masked(report)

    async def run_check_in(
        self, copy: SandboxCopy, check: Check, checkpoint: str, tree: Tree, blames_check: bool = False
    ) -> events.CheckRun:
        """Runs a check in a copy of the checkpoint, and returns the event without recording it."""
        began = time.monotonic()
        output, report = await self._run_one(self._watched(copy, check, tree), check, blames_check)
        return events.CheckRun(
            command=check.command,
            checkpoint=checkpoint,
            tree=tree,
            exit_code=output.exit_code,
            output=output.text(),
            seconds=round(time.monotonic() - began, 2),
            report=report,
            rewrote=await self._changed_files(copy, checkpoint),
            out_of_memory=output.out_of_memory,
            service_failure=output.service_failure,
        )

    async def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    def _has_lost_a_service(self, checkpoint: str) -> bool:
        return any(run.service_failure for run in self._run.check_runs.values() if run.checkpoint == checkpoint)

    async def _run_group(self, checkpoint: str, tree: Tree, group: CheckGroup, again: int) -> None:
        """Runs a group, twice if its sandbox dies: it may have been removed from outside, which is no failing check."""
        try:
            await self._run_in_one_sandbox(checkpoint, tree, group, again, blames_check=False)
        except SandboxLostError:
            await self._run_in_one_sandbox(checkpoint, tree, group, again, blames_check=True)

    async def _run_in_one_sandbox(
        self, checkpoint: str, tree: Tree, group: CheckGroup, again: int, blames_check: bool
    ) -> None:
        async with self.open_copy(checkpoint) as copy:
            for check in group:
                run = await self.run_check_in(copy, check, checkpoint, tree, blames_check)
                self._journal.record(run.model_copy(update={"again": again}), role="gate")

    def _watched(self, copy: SandboxCopy, check: Check, tree: Tree) -> Shell:
        """Returns a shell that shows the check while it runs, unless nobody watches or the tree has held-out tests."""
        watch = self._journal.watch_shell
        return watch(copy, "gate", check.command, tree) if watch and not tree.startswith("holdout") else copy

    async def _run_one(
        self, copy: Shell, check: Check, blames_check: bool, seconds: int | None = None
    ) -> tuple[Output, Report]:
        options = self._run.options
        limit = min(options.check_timeout, options.suite_timeout) if check.origin == "suite" else options.check_timeout
        seconds = seconds or limit
        try:
            return await run_check(copy, check.real_command, seconds, check.folder)
        except SandboxLostError:
            if not blames_check:
                raise
            await install_probe(copy)
            return _SANDBOX_DIED, Report(unfinished=True)

    async def _changed_files(self, copy: SandboxCopy, checkpoint: str) -> tuple[str, ...]:
        """Returns the files of the tree that running it changed, removed or added."""
        after = (await copy.checkpoint()).checkpoint
        changes = await asyncio.to_thread(self._checkpoints.differing, checkpoint, after)
        if len(changes) <= _MAX_PRODUCTS:
            return tuple(changes)
        # Any file of the base may be a test file, so only a build's products are cut short.
        old = set(await asyncio.to_thread(self._checkpoints.paths, self._run.base))
        products = [path for path in changes if path not in old and not is_check_setting(path)]
        return tuple(sorted(set(changes).difference(products[_MAX_PRODUCTS:])))
