"""Runs commands on a clean copy of a checkpoint, in a fresh sandbox. Nothing is run twice on one tree unasked."""

import asyncio
import os
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from resolve.core import events
from resolve.core.errors import SandboxLostError
from resolve.core.evidence import Origin, Tree
from resolve.core.journal import Journal
from resolve.core.masking import MASK_LABEL
from resolve.core.output import Output
from resolve.core.ports import Checkpoints, SandboxCopies, SandboxCopy
from resolve.core.report import Report
from resolve.gate.probing import install_probe, run_check
from resolve.languages.paths import is_runner_setting

_LOST = Output(137, b"The sandbox died while this ran.")
_MAX_PRODUCTS = 1000


@dataclass(frozen=True)
class Check:
    """`command` is as it is stored. If that holds a mask, `unmasked` is as the user gave it."""

    command: str
    origin: Origin
    unmasked: str = field(default="", repr=False)

    @property
    def real_command(self) -> str:
        return self.unmasked or self.command


# Checks that share a sandbox, in order: one may build what the next needs.
Group = tuple[Check, ...]
Row = dict[str, events.CheckRun]


class Rows:
    def __init__(self, journal: Journal, workspaces: SandboxCopies, checkpoints: Checkpoints) -> None:
        self._journal, self._run = journal, journal.run
        self._workspaces, self._checkpoints = workspaces, checkpoints
        self._under_way: dict[tuple[str, Group, int], asyncio.Task[None]] = {}
        self._places = asyncio.Semaphore(max(2, (os.cpu_count() or 1) // 2))

    async def run(self, checkpoint: str, tree: Tree, groups: Sequence[Group], again: int = 0) -> Row:
        """`again` counts deliberate repeats."""
        row: Row = {}
        for group in groups:
            keys = [(checkpoint, check.command, again) for check in group]
            if not all(key in self._run.check_runs for key in keys):
                if (checkpoint, group, again) not in self._under_way:
                    work = asyncio.create_task(self._run_group(checkpoint, tree, group, again))
                    self._under_way[checkpoint, group, again] = work
                await asyncio.shield(self._under_way[checkpoint, group, again])  # attempts may share it
            row |= {key[1]: self._run.check_runs[key] for key in keys}
        return row

    async def retest(self, checkpoint: str, check: Check, tests: Collection[str], times: int) -> list[Report]:
        """Run only those tests of the check, each time in a new process."""
        async with self._places, self._workspaces.open("gate", checkpoint, "scratch") as workspace:
            # The runner knows no test by a masked id, so then the whole check is run.
            await install_probe(workspace, only=None if any(MASK_LABEL in test for test in tests) else tests)
            reports = [(await self._attempt(workspace, check, blames_check=False))[1] for _ in range(times)]
            return self._journal.masker.masked(reports)

    async def close(self) -> None:
        for work in self._under_way.values():
            work.cancel()
        await asyncio.gather(*self._under_way.values(), return_exceptions=True)

    async def _run_group(self, checkpoint: str, tree: Tree, group: Group, again: int) -> None:
        """A sandbox that dies once may have been removed from outside, which must not pass for a failing check."""
        try:
            await self._run_in_one_sandbox(checkpoint, tree, group, again, blames_check=False)
        except SandboxLostError:
            await self._run_in_one_sandbox(checkpoint, tree, group, again, blames_check=True)

    async def _run_in_one_sandbox(
        self, checkpoint: str, tree: Tree, group: Group, again: int, blames_check: bool
    ) -> None:
        async with self._places, self._workspaces.open("gate", checkpoint, "scratch") as workspace:
            await install_probe(workspace)
            for check in group:
                began = time.monotonic()
                output, report = await self._attempt(workspace, check, blames_check)
                ran = events.CheckRun(
                    command=check.command,
                    checkpoint=checkpoint,
                    tree=tree,
                    again=again,
                    exit_code=output.exit_code,
                    output=output.text(),
                    seconds=round(time.monotonic() - began, 2),
                    report=report,
                    rewrote=await self._rewritten(workspace, checkpoint),
                )
                self._journal.record(ran, role="gate")

    async def _attempt(self, workspace: SandboxCopy, check: Check, blames_check: bool) -> tuple[Output, Report]:
        options = self._run.options
        seconds = (
            min(options.check_timeout, options.suite_timeout) if check.origin == "suite" else options.check_timeout
        )
        try:
            return await run_check(workspace, check.real_command, seconds)
        except SandboxLostError:
            if not blames_check:
                raise
            await install_probe(workspace)
            return _LOST, Report(unfinished=True)

    async def _rewritten(self, workspace: SandboxCopy, checkpoint: str) -> tuple[str, ...]:
        """The files of the tree that running it changed, removed or added."""
        left = (await workspace.checkpoint()).checkpoint
        changes = await asyncio.to_thread(self._checkpoints.differing, checkpoint, left)
        if len(changes) <= _MAX_PRODUCTS:
            return tuple(changes)
        # Any file of the base may be a judge, so only a build's products are cut short.
        old = set(await asyncio.to_thread(self._checkpoints.paths, self._run.base))
        products = [path for path in changes if path not in old and not is_runner_setting(path)]
        return tuple(sorted(set(changes).difference(products[_MAX_PRODUCTS:])))
