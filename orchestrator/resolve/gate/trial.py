"""One check across the gate's four trees: what is wrong, and what is proven. Pure."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property

from resolve.core.events import CheckRun
from resolve.core.evidence import CheckOutcome, CheckResult
from resolve.core.report import Report
from resolve.core.text import join_names, pluralize
from resolve.gate.comparison import Difference, aligned, cannot_start, compare, is_green, is_void
from resolve.gate.rows import Check


@dataclass(frozen=True)
class Trial:
    """`original` is the patched source under the base's judges, and `red` the base's source under the patched ones.

    Where no judge changed they are `patched` and `base` again. `flaky` tests count neither for nor against.
    """

    check: Check
    base: CheckRun
    original: CheckRun
    patched: CheckRun
    red: CheckRun
    flaky: frozenset[str] = frozenset()
    tests_may_change: bool = False
    has_untried_tests: bool = False

    @property
    def name(self) -> str:
        return f"`{self.check.command}`"

    @cached_property
    def difference(self) -> Difference:
        return compare(self.base.report, self.patched.report, self.flaky)

    @cached_property
    def counts(self) -> bool:
        """A planner's check counts only if it fails without the patch, and can run with it."""
        if self.check.origin != "plan":
            return True
        return not (is_green(self.base) and is_green(self.red)) and not cannot_start(self.patched)

    def faults(self) -> list[str]:
        """With the patch as it is. A test may be gone if it passed under the base's judges."""
        excused = self.difference.gone | self.difference.skipped if self.tests_may_change else set()
        vouched_for = aligned(self.base.report, self.original.report).passed & self.difference.gone
        return list(self._faults_of(self.patched, excused | vouched_for)) if self.counts else []

    def faults_under_original_judges(self) -> list[str]:
        if self.original is self.patched or not self.counts:
            return []
        run = _forgiving_unexpected_passes(self.original)
        faults = list(self._faults_of(run, set()))
        patched = aligned(self.base.report, self.patched.report)
        bent = aligned(self.base.report, run.report).failed - patched.failed - self.flaky
        if not faults and bent:
            faults.append(f"{_tests(bent)} still {'fails' if len(bent) == 1 else 'fail'} in {self.name}.")
        elif not faults and is_void(run) and not is_void(self.patched) and not self.patched.report.runners:
            faults.append(f"{self.name} still fails.")
        return faults

    def is_unmet(self) -> bool:
        """A planner's check that still fails, and shows no progress either."""
        return self.check.origin == "plan" and self.counts and not is_green(self.patched) and not self.proven_by

    @cached_property
    def proven_by(self) -> set[str]:
        """The tests that fail without the patch's source, and pass with it."""
        base, red, patched = self.base.report, self.red.report, self.patched.report
        fixed = compare(base, _forgiving_unexpected_passes(self.original).report).fixed & aligned(base, patched).passed
        if self.tests_may_change:
            fixed |= self.difference.fixed
        if self.red is not self.base:
            fixed |= red.having("failed", "xfailed") & patched.passed
        is_hidden = red.having("unloadable") - patched.having("unloadable") or (is_void(self.red) and not red.tests)
        if self.has_untried_tests or (is_hidden and (self.red is not self.base or not base.unfinished)):
            fixed |= aligned(base, patched).passed - base.passed - red.tests.keys()
        return fixed - self.flaky

    def turned_green(self) -> bool:
        """The command as a whole fails without the patch's source and holds with it, with no test to name."""
        if not is_green(self.patched) or self.flaky or (self.patched.report.runners and not self.patched.report.ran):
            return False
        was_red = not is_green(self.base) and not self.base.report.failed
        if was_red and (is_green(self.original) or (self.tests_may_change and self.check.origin == "check")):
            return True
        return not self.patched.report.runners and not is_green(self.red)

    def shows_no_harm(self) -> bool:
        if self.check.origin == "plan" or is_void(self.patched):
            return False
        return bool(self.patched.report.passed) if self.patched.report.runners else is_green(self.patched)

    def result(self) -> CheckResult:
        difference = self.difference
        return CheckResult(
            command=self.check.command,
            origin=self.check.origin,
            runners=self.patched.report.runners or self.base.report.runners,
            before=_outcome(self.base),
            after=_outcome(self.patched),
            fixed=tuple(sorted(self.proven_by)),
            broken=tuple(sorted(difference.broken)),
            flaky=tuple(sorted(self.flaky)),
            vanished=tuple(sorted(difference.gone)),
            newly_skipped=tuple(sorted(difference.skipped)),
            already_failing=tuple(sorted(difference.still_failing)),
        )

    def _faults_of(self, run: CheckRun, excused: Set[str]) -> Iterator[str]:
        before, after = self.base.report, run.report
        for sign in set(after.tampering) - set(before.tampering):
            yield f"The test runner was tampered with in {self.name}: {sign}."
        if collapse := self._collapse(run):
            yield collapse
            return
        difference = compare(before, after, self.flaky)
        if difference.broken:
            yield f"{self.name}: {_tests(difference.broken)} now {'fails' if len(difference.broken) == 1 else 'fail'}."
        for lost, how in ((difference.gone - excused, "no longer run"), (difference.skipped - excused, "now skipped")):
            if lost:
                yield f"{self.name}: {how}: {_tests(lost)}."
        if is_green(run) or difference.broken:
            return
        # On the base its failure lay in tests, or it had none; so a failure outside any test is new.
        fails_anew = not after.failed and (is_green(self.base) or bool(before.failed and after.ran))
        if self.check.origin == "check" or (fails_anew and self.check.origin != "plan"):
            failing = after.failed
            yield f"{self.name} fails: {_tests(failing) if failing else after.admits_failure or _ending(run)}."

    def _collapse(self, run: CheckRun) -> str | None:
        """Why no test of this run can be compared, where the base did better or the check must pass."""
        before, after, must_pass = self.base.report, run.report, self.check.origin == "check"
        if run.exit_code is None and (must_pass or self.base.exit_code is not None):
            return f"{self.name} ran out of time."
        if after.unfinished and (must_pass or not before.unfinished or run.exit_code == 0):
            return f"{self.name}: the test runner was cut short ({_ending(run)})."
        if before.runners and not after.runners and (before.ran or run.exit_code == 0):
            return f"{self.name} no longer runs {before.runners[0]} ({_ending(run)})."
        return None


def _forgiving_unexpected_passes(run: CheckRun) -> CheckRun:
    """A fix makes a strict `xfail` of the base's tests fail; taking that mark away is part of the fix."""
    if not (surprises := run.report.having("xpassed")):
        return run
    report: Report = run.report.model_copy(update={"tests": run.report.tests | dict.fromkeys(surprises, "passed")})
    return run.model_copy(update={"report": report, "exit_code": run.exit_code if report.failed else 0})


def _outcome(run: CheckRun) -> CheckOutcome:
    report = run.report
    skipped = len(report.having("skipped", "xfailed"))
    return CheckOutcome(exit_code=run.exit_code, passed=len(report.passed), failed=len(report.failed), skipped=skipped)


def _tests(tests: Set[str]) -> str:
    names = join_names(sorted(tests), 3)
    return names if len(tests) <= 3 else f"{pluralize(len(tests), 'test')} ({names})"


def _ending(run: CheckRun) -> str:
    return "out of time" if run.exit_code is None else f"exit code {run.exit_code}"
