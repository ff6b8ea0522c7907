"""Runs a surprising result again, to tell flaky from broken and luck from proof."""

from collections.abc import Sequence
from dataclasses import replace

from resolve.core.events import CheckRun
from resolve.gate.comparison import compare, is_green
from resolve.gate.rows import Group, Rows
from resolve.gate.trial import Trial

_RETESTS = 3
_CAN_SELECT = {"pytest", "unittest"}


class SecondLooks:
    def __init__(self, rows: Rows, groups: Sequence[Group]) -> None:
        self._rows, self._groups = rows, groups

    async def at_surprises(self, trial: Trial) -> Trial:
        """What passed on the base and fails now is run once more, in a fresh sandbox."""
        if trial.check.origin == "plan":
            return trial
        flaky: set[str] = set()
        patched = await self._settled(trial, trial.patched, flaky)
        original = patched if trial.original is trial.patched else await self._settled(trial, trial.original, flaky)
        return replace(trial, patched=patched, original=original, flaky=frozenset(flaky))

    async def at_lone_proof(self, trials: Sequence[Trial]) -> list[Trial]:
        """Where the only proof is old tests that nobody named, they must fail on the base every time."""
        proving = [trial for trial in trials if trial.counts and trial.proven_by]
        if not all(_is_unnamed_old_proof(trial) for trial in proving):
            return list(trials)
        flaky: set[str] = set()
        for trial in proving:
            for report in await self._rows.retest(trial.base.checkpoint, trial.check, trial.proven_by, _RETESTS):
                flaky |= report.passed & trial.proven_by
        return [replace(trial, flaky=trial.flaky | (flaky & trial.proven_by)) for trial in trials]

    async def _settled(self, trial: Trial, run: CheckRun, flaky: set[str]) -> CheckRun:
        """The run to go by: the second, if the first owed its failure to chance."""
        before, after = trial.base.report, run.report
        surprises = compare(before, after).broken & before.passed & after.tests.keys()
        is_surprising = surprises or (is_green(trial.base) and not is_green(run) and not after.failed)
        if not is_surprising or run.exit_code is None or after.unfinished or after.tampering:
            return run
        second = await self._again(trial, run)
        shaky = surprises & second.report.passed
        if shaky and set(after.runners) <= _CAN_SELECT:
            shaky -= await self._made_unsteady(trial, run, shaky)
        if not surprises and is_green(second):
            shaky = {trial.check.command}
        flaky |= shaky
        return second if shaky and surprises <= shaky and second.report.failed <= after.failed else run

    async def _made_unsteady(self, trial: Trial, run: CheckRun, tests: set[str]) -> set[str]:
        """Those that go on failing now and then with the patch, and never on the base: the patch broke them."""
        unsteady = await self._ever_failing(run, trial, tests)
        return unsteady and unsteady - await self._ever_failing(trial.base, trial, unsteady)

    async def _ever_failing(self, run: CheckRun, trial: Trial, tests: set[str]) -> set[str]:
        reports = await self._rows.retest(run.checkpoint, trial.check, tests, 2 * _RETESTS)
        return tests & set().union(*(report.failed for report in reports))

    async def _again(self, trial: Trial, run: CheckRun) -> CheckRun:
        group = next(group for group in self._groups if trial.check in group)
        return (await self._rows.run(run.checkpoint, run.tree, [group], again=1))[run.command]


def _is_unnamed_old_proof(trial: Trial) -> bool:
    report = trial.base.report
    is_old = trial.proven_by <= report.having("failed")
    return trial.check.origin in ("guard", "suite") and is_old and set(report.runners) <= _CAN_SELECT
