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
        """Where the only proof is an old failure that nobody named, it must be there on the base every time."""
        proving = [
            trial
            for trial in trials
            if trial.counts and (trial.proven_by or (trial.check.origin != "plan" and trial.turned_green()))
        ]
        if not all(_is_unnamed_old_proof(trial) for trial in proving):
            return list(trials)
        flaky: set[str] = set()
        for trial in proving:
            flaky |= await self._passing_on_the_base(trial)
        return [replace(each, flaky=each.flaky | (flaky & {*each.proven_by, each.check.command})) for each in trials]

    async def _passing_on_the_base(self, trial: Trial) -> set[str]:
        """Single tests are cheap to repeat. A whole command, or one that follows others, is run once more."""
        can_select = set(trial.base.report.runners) <= _CAN_SELECT and self._group_of(trial)[0] == trial.check
        if trial.proven_by and can_select:
            reports = await self._rows.retest(trial.base.checkpoint, trial.check, trial.proven_by, _RETESTS)
            return trial.proven_by & set().union(*(report.passed for report in reports))
        second = await self._again(trial, trial.base)
        return trial.proven_by & second.report.passed or ({second.command} if is_green(second) else set())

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
        if not (shaky and surprises <= shaky and second.report.failed <= after.failed):
            return run
        flaky |= after.failed & second.report.passed  # what passes only at the second try proves nothing
        return second

    async def _made_unsteady(self, trial: Trial, run: CheckRun, tests: set[str]) -> set[str]:
        """Those that go on failing now and then with the patch, and never on the base: the patch broke them."""
        unsteady = await self._ever_failing(run, trial, tests)
        return unsteady and unsteady - await self._ever_failing(trial.base, trial, unsteady)

    async def _ever_failing(self, run: CheckRun, trial: Trial, tests: set[str]) -> set[str]:
        reports = await self._rows.retest(run.checkpoint, trial.check, tests, 2 * _RETESTS)
        return tests & set().union(*(report.failed for report in reports))

    async def _again(self, trial: Trial, run: CheckRun) -> CheckRun:
        return (await self._rows.run(run.checkpoint, run.tree, [self._group_of(trial)], again=1))[run.command]

    def _group_of(self, trial: Trial) -> Group:
        return next(group for group in self._groups if trial.check in group)


def _is_unnamed_old_proof(trial: Trial) -> bool:
    """A base that ran out of time is not waited for again."""
    base = trial.base
    is_old = trial.proven_by <= base.report.having("failed") and not is_green(base) and base.exit_code is not None
    return trial.check.origin in ("guard", "suite") and is_old
