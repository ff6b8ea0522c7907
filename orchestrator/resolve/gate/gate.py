"""Runs the checks on the base and on a checkpoint, each on a clean copy in a fresh sandbox."""

import asyncio
import time

from resolve.core import events
from resolve.core.evidence import CheckOutcome, CheckResult, Judgement, Proof, Verdict
from resolve.core.journal import Journal
from resolve.core.ports import Workspaces
from resolve.core.text import shortened


class Gate:
    def __init__(self, journal: Journal, workspaces: Workspaces) -> None:
        self._journal, self._run, self._workspaces = journal, journal.run, workspaces
        self._baseline: asyncio.Task[list[events.CheckRun]] | None = None

    def begin_baseline(self) -> "asyncio.Task[list[events.CheckRun]]":
        """Runs while the models think."""
        self._baseline = self._baseline or asyncio.create_task(self._check(self._run.base, "base"))
        return self._baseline

    async def close(self) -> None:
        if self._baseline:
            self._baseline.cancel()
            await asyncio.gather(self._baseline, return_exceptions=True)

    async def judge(self, checkpoint: str, is_answer: bool) -> Judgement:
        before = await self.begin_baseline()
        after = await self._check(checkpoint, "patched")
        failing = [each for each in after if each.exit_code != 0]
        verdict, proof, reasons = self._decide(before, failing, checkpoint != self._run.base, is_answer)
        checks = tuple(
            CheckResult(
                command=old.command,
                before=CheckOutcome(exit_code=old.exit_code),
                after=CheckOutcome(exit_code=new.exit_code),
            )
            for old, new in zip(before, after, strict=True)
        )
        feedback = "\n\n".join(f"$ {each.command}\n{shortened(each.output, 3000)}" for each in failing)
        return Judgement(
            checkpoint=checkpoint, verdict=verdict, proof=proof, reasons=reasons, checks=checks, feedback=feedback
        )

    def _decide(
        self, before: list[events.CheckRun], failing: list[events.CheckRun], changed: bool, is_answer: bool
    ) -> tuple[Verdict, Proof, tuple[str, ...]]:
        if failing:
            return "fail", "none", tuple(f"`{each.command}` fails." for each in failing)
        if not changed:
            return ("answered", "none", ()) if is_answer else ("unverified", "none", ("No file was changed.",))
        if red := [each.command for each in before if each.exit_code != 0]:
            return "pass", "red_to_green", tuple(f"`{each}` fails on the base and passes now." for each in red)
        unproven = "No check fails on the base, so nothing shows the task done. Pass a --check that does."
        return "unverified", "no_regression" if before else "none", (unproven,)

    async def _check(self, checkpoint: str, tree: str) -> list[events.CheckRun]:
        options = self._run.options
        async with self._workspaces.open("gate", checkpoint, "scratch") as workspace:
            for command in options.checks:
                if (checkpoint, command) not in self._run.check_runs:
                    began = time.monotonic()
                    output = await workspace.run(command, options.check_timeout)
                    ran = events.CheckRun(
                        command=command,
                        checkpoint=checkpoint,
                        tree=tree,
                        exit_code=output.exit_code,
                        output=output.text(),
                        seconds=round(time.monotonic() - began, 2),
                    )
                    self._journal.record(ran, role="gate")
        return [self._run.check_runs[checkpoint, command] for command in options.checks]
