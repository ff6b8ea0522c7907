"""Ties the proof to the diff: finds out whether passing tests run each piece of changed code, and depend on it.

The tests that turned green, and the new ones, are tried first, and mostly settle it. Only what they leave open costs a
run of whole checks.
"""

import asyncio
import posixpath
import time
from collections import defaultdict
from collections.abc import Awaitable, Mapping, Sequence
from contextlib import aclosing, suppress
from dataclasses import replace

from resolve.core.events import CheckRun
from resolve.core.masking import MASK_LABEL
from resolve.gate.changed_code import ChangedCode, find_changed_code
from resolve.gate.check_runner import Check, CheckGroup, CheckRunner
from resolve.gate.comparison import CheckComparison, is_green
from resolve.gate.diff import Diff
from resolve.gate.evidence import Evidence, ProofEvidence
from resolve.gate.measurements import DiffCoverage, Measurement, State
from resolve.gate.proofs import proofs_of
from resolve.gate.task_kinds import differs_only_in_comments
from resolve.gate.test_files.split import replace_inline_tests
from resolve.gate.trials import LOADED, OUTSIDE_TESTS, Coverage, Edits, Trial, TrialRunner
from resolve.languages.functions import Edit, Statement
from resolve.languages.runner_registry import can_select_tests

_MIN_BUDGET_SECONDS = 180
_BUDGET_IN_SUITE_RUNS = 6


EarlyCoverage = Awaitable[dict[Trial, Coverage]]
"""What `watch_failing_tests` finds."""


async def measure_diff(
    runner: CheckRunner, proof: ProofEvidence, groups: Sequence[CheckGroup], early: EarlyCoverage
) -> DiffCoverage:
    """Measures with the visible tests, and then with the held-out ones, whose names are kept out of the result."""
    evidence = proof.evidence
    changed = await asyncio.to_thread(find_changed_code, evidence.diff)

    async def measure(
        comparisons: Sequence[CheckComparison], codes: list[ChangedCode], known: Mapping[Trial, Coverage]
    ) -> DiffCoverage:
        passing = [each for each in comparisons if each.patched.report.passed or is_green(each.patched)]
        if not (passing and codes):
            return DiffCoverage([Measurement(code, "not run") for code in codes if proofs_of(proof)])
        async with aclosing(TrialRunner(runner, passing[0].patched.checkpoint, evidence.diff.head, groups)) as trials:
            return await _Measurer(trials, evidence, changed, passing, known).measure(codes)

    known = _still_valid(await early, evidence)
    visible = await measure(evidence.counted, [code for code in changed if code.needs_test], known)
    if not proof.holdout.comparisons:
        return visible
    still_open = [each.code for each in visible.measurements if each.is_open]
    hidden = await measure(proof.holdout.comparisons, still_open, {})
    better = {each.code: each for each in hidden.measurements if not each.is_open}
    measurements = [
        replace(better.get(each.code, each), tests=each.tests, lines_run=each.lines_run)
        for each in visible.measurements
    ]
    return DiffCoverage(measurements, visible.is_unrelated and not proof.holdout.is_proof)


async def watch_failing_tests(runner: CheckRunner, diff: Diff, check: Check, base: CheckRun) -> dict[Trial, Coverage]:
    """Watches, on the patched tree, the tests that fail in a `--check` on the base. This need not wait for the check.

    The check must pass. So if the patch changes no test, measuring it will begin with just those tests.
    """
    failed = base.report.having("failed")
    changed = await asyncio.to_thread(find_changed_code, diff) if failed and not diff.split.test_files else []
    if not any(code.needs_test and code.can_be_watched for code in changed):
        return {}
    passing = base.report.model_copy(update={"tests": base.report.tests | dict.fromkeys(failed, "passed")})
    expected = base.model_copy(update={"report": passing})
    trial = _trial_of(CheckComparison(check, base=base, original=expected, patched=expected, red=base), failed)
    async with aclosing(TrialRunner(runner, diff.head.checkpoint, diff.head, [(check,)])) as trials:
        coverage = await trials.watch(trial, _spans_of(changed))
    return {} if coverage.failed else {trial: coverage}


def _still_valid(early: dict[Trial, Coverage], evidence: Evidence) -> dict[Trial, Coverage]:
    """Keeps the coverage of a trial only if its check then passed just the tests that were expected."""
    passed = {each.check.command: each.patched.report.passed for each in evidence.counted if not each.flaky}
    return {
        trial: coverage
        for trial, coverage in early.items()
        if trial.comparison.patched.report.passed == passed.get(trial.command)
    }


class _OutOfTimeError(Exception):
    pass


class _Measurer:
    def __init__(
        self,
        runner: TrialRunner,
        evidence: Evidence,
        changed: list[ChangedCode],
        passing: list[CheckComparison],
        known: Mapping[Trial, Coverage],
    ) -> None:
        self._runner, self._evidence, self._changed, self._passing = runner, evidence, changed, passing
        self._known = known
        self._coverage: dict[Trial, Coverage] = {}
        self._taken_branches: set[tuple[ChangedCode, Statement]] = set()
        self._is_order_dependent = False
        suite_seconds = sum(comparison.patched.seconds for comparison in passing)
        self._deadline = time.monotonic() + max(_MIN_BUDGET_SECONDS, _BUDGET_IN_SUITE_RUNS * suite_seconds)

    async def measure(self, codes: list[ChangedCode]) -> DiffCoverage:
        nearest = [self._trial_of(each, tests) for each in self._passing if (tests := _new_passes(each)) is not None]
        whole = [Trial(comparison) for comparison in self._passing]
        results = {code: Measurement(code, "not run") for code in codes}
        for trials, is_last in ((nearest, False), (whole, True)):
            unsettled = [code for code, result in results.items() if result.is_open]
            for trial in trials if any(code.can_be_watched for code in unsettled) else ():
                await self._watch(trial)
            never_run = await self._find_never_run(unsettled, trials) if is_last else ()
            for code in unsettled:
                if code in never_run:
                    results[code] = Measurement(code, "not run")
                    continue
                results[code] = await self._measure(code, trials, is_last)
        return DiffCoverage(list(results.values()), self._is_proof_unrelated())

    async def _find_never_run(self, codes: list[ChangedCode], trials: list[Trial]) -> set[ChangedCode]:
        """Returns code that no test was seen to run, and that can crash with no test failing.

        Each half of it is made to crash at once, so that much such code costs few runs. The search goes on in a half
        that is noticed, unless both are: then tests run much of it unseen, and halving would only use up the time.
        """
        watched = [self._coverage[trial] for trial in trials if trial in self._coverage]
        group = [
            (code, code.new.crash)
            for code in codes
            if code.can_be_watched and code.new.crash and not any(self._tests_running(code, each) for each in watched)
        ]
        never_run = set[ChangedCode]()
        with suppress(_OutOfTimeError):
            while len(group) > 1:
                noticed = []
                for half in (group[: len(group) // 2], group[len(group) // 2 :]):
                    if await self._are_noticed(tuple((code.path, crash) for code, crash in half), trials):
                        noticed.append(half)
                    else:
                        never_run.update(code for code, _ in half)
                group = noticed[0] if len(noticed) == 1 else []
        return never_run

    def _trial_of(self, comparison: CheckComparison, tests: set[str]) -> Trial:
        return Trial(comparison) if self._is_order_dependent else _trial_of(comparison, tests)

    async def _watch(self, trial: Trial) -> None:
        if trial in self._coverage:
            return
        coverage, spans = self._known.get(trial), _spans_of(self._changed)
        if not coverage or coverage.spans != spans:
            coverage = await self._runner.watch(trial, spans)
        if coverage.failed and trial.tests:
            self._is_order_dependent = True
        else:
            self._coverage[trial] = coverage

    def _tests_running(self, code: ChangedCode, coverage: Coverage) -> set[str]:
        return coverage.tests[code.path, code.line if code.is_function else LOADED]

    async def _measure(self, code: ChangedCode, trials: list[Trial], is_last: bool) -> Measurement:
        watched = {trial: self._coverage[trial] for trial in trials if trial in self._coverage}
        reaching = {trial: tests for trial in watched if (tests := self._tests_running(code, watched[trial]))}
        names = {test or trial.command for trial, tests in reaching.items() for test in tests}
        unrun = _unrun(code.path, code.added, list(self._coverage.values())) if reaching else []
        state: State = "not run" if code.can_be_watched and not reaching else "unmeasured"
        try:
            if reaching and code.is_function:
                narrowed = [self._trial_of(trial.comparison, tests) for trial, tests in reaching.items()]
                state = await self._break(code, narrowed, is_watched=True)
                if state == "not missed" and is_last and await self._gives_same_results(code, narrowed):
                    state = "same results"
                elif state != "tested" and is_last:
                    # A test may depend on a call that it does not make, through a shared fixture or a cache.
                    state = await self._break(code, list(reaching), is_watched=True)
            elif reaching:
                state = await self._break(code, list(reaching), is_watched=True)
            elif is_last or not code.can_be_watched:
                # A test may run watched code unseen, as in a program that it starts with an empty environment.
                state = await self._break_unwatched(code, trials)
                for branch in code.added if state in ("tested", "unmeasured") else ():
                    if not await self._may_be_taken(code, branch, trials):
                        unrun.append(branch)
        except _OutOfTimeError:
            state = "unmeasured" if state == "tested" else state
        lines_run = _lines_run(code, list(self._coverage.values())) if reaching else frozenset()
        return Measurement(code, state, frozenset(names), unrun, lines_run)

    async def _break_unwatched(self, code: ChangedCode, trials: list[Trial]) -> State:
        """Learns whether the code is run by making it crash, unless breaking it in a milder way shows that too."""
        if not trials:
            return "not run"
        crash, is_refactor = code.new.crash, self._evidence.kind == "refactor"
        needs_crash = code.can_be_watched or is_refactor or self._may_be_only_read(code, trials)
        if crash and needs_crash and not await self._is_noticed(code, crash, trials):
            return "not run"
        if is_refactor:
            return "tested" if crash else "unmeasured"
        state = await self._break(code, trials, is_watched=False)
        if crash and state != "tested" and not await self._is_noticed(code, crash, trials):
            return "not run"
        return state

    async def _may_be_taken(self, code: ChangedCode, branch: Statement, trials: list[Trial]) -> bool:
        """A branch that reports an error is not tried: a test that expects the error may take the crash for it."""
        if not branch.crash or branch.raises or (code, branch) in self._taken_branches:
            return True
        if is_taken := await self._is_noticed(code, branch.crash, trials):
            self._taken_branches.add((code, branch))
        return is_taken

    def _may_be_only_read(self, code: ChangedCode, trials: list[Trial]) -> bool:
        """Tells whether a check or a changed test might look at the file's text, and not run it."""
        diff, name = self._evidence.diff, posixpath.basename(code.path)
        has_only_exit_code = any(not trial.expected for trial in trials)
        return has_only_exit_code or any(name in diff.head.text(path) for path in diff.split.test_files)

    async def _break(self, code: ChangedCode, trials: list[Trial], is_watched: bool) -> State:
        """Puts changed code back, or has a new function return dummy values, and sees whether a test fails."""
        is_refactor = self._evidence.kind == "refactor"
        is_other_expression = code.old and not code.is_function and code.old.shape != code.new.shape
        if self._is_whole_proof(code) or (is_refactor and (is_other_expression or not code.put_back)):
            return "tested"
        for edit in [code.put_back] if code.put_back else self._dummies(code):
            if not await self._is_noticed(code, edit, trials):
                return "not missed" if code.put_back else "dummy passes"
            if not (is_watched or code.new.crash is None or await self._is_built(code, edit, trials)):
                return "unmeasured"
        return "tested"

    def _is_whole_proof(self, code: ChangedCode) -> bool:
        """Tells whether putting it back gives the base's source, on which a test is known to fail."""
        diff = self._evidence.diff
        is_alone = len(self._changed) == 1 and diff.source_beyond_prose == [code.path]
        is_proven = any(comparison.proven_by or comparison.turned_green() for comparison in self._passing)
        if not (code.put_back and is_alone and is_proven) or self._is_order_dependent:
            return False
        # The fix may lie outside every definition, as in an import.
        texts = (diff.base.text(code.path), code.put_back.applied_to(diff.head.text(code.path)))
        return differs_only_in_comments(code.path, *(replace_inline_tests(code.path, text, []) for text in texts))

    def _dummies(self, code: ChangedCode) -> Sequence[Edit]:
        """Returns edits that give an empty value of the type that the function was seen to return."""
        seen = {name for coverage in self._coverage.values() for name in coverage.return_types[code.path, code.line]}
        dummies = code.new.dummies
        return dummies.get(seen.pop() if len(seen) == 1 else "") or dummies.get("", ())

    async def _is_noticed(self, code: ChangedCode, edit: Edit, trials: list[Trial]) -> bool:
        return await self._are_noticed(((code.path, edit),), trials)

    async def _are_noticed(self, edits: Edits, trials: list[Trial]) -> bool:
        for trial in trials:
            if time.monotonic() > self._deadline:
                raise _OutOfTimeError
            if (await self._runner.run_with(trial, edits)).is_noticed:
                return True
        return False

    async def _is_built(self, code: ChangedCode, edit: Edit, trials: list[Trial]) -> bool:
        """Tells whether it was a test that noticed the edit, and not the compiler."""
        for trial in trials:
            outcome = await self._runner.run_with(trial, ((code.path, edit),))
            if outcome.is_noticed:
                return outcome.is_built
        return True

    async def _gives_same_results(self, code: ChangedCode, trials: list[Trial]) -> bool:
        """Tells whether it is a rewrite, whose old and new code agree on the calls that the tests make.

        Within a fix, the tests must reach all that it removes, and its calls must show some effect to compare.
        """
        assert code.old
        assert code.put_back
        is_refactor = self._evidence.kind == "refactor"
        if not is_refactor and (code.old.shape == code.new.shape or bool(code.added) != bool(code.removed)):
            return False
        old_lines = range(code.line, code.line + len(code.old.lines))
        old = [await self._calls(trial, code.path, old_lines, code.put_back) for trial in trials]
        shift = code.line - code.old.lines.start
        removed = [
            each._replace(lines=range(each.lines.start + shift, each.lines.stop + shift)) for each in code.removed
        ]
        if not is_refactor and (_unrun(code.path, removed, old) or not any(each.results for each in old)):
            return False
        for trial, before in zip(trials, old, strict=True):
            after = await self._calls(trial, code.path, code.new.lines, None)
            if after.results != before.results:
                # Results that differ from run to run, such as times, say nothing.
                again = await self._calls(trial, code.path, code.new.lines, None)
                unsteady = {test for test, _ in after.results ^ again.results}
                if {test for test, _ in after.results ^ before.results} - unsteady:
                    return False
        return True

    async def _calls(self, trial: Trial, path: str, lines: range, edit: Edit | None) -> Coverage:
        return await self._runner.watch(trial, {path: [lines]}, ((path, edit),) if edit else (), results=True)

    def _is_proof_unrelated(self) -> bool:
        diff, paths = self._evidence.diff, {code.path for code in self._changed}
        has_only_new_functions = all(
            code.can_be_watched and code.is_function and not code.old for code in self._changed
        )
        if not (has_only_new_functions and paths.issuperset(diff.source_beyond_prose)):
            return False
        for trial, coverage in self._coverage.items():
            proving = trial.comparison.proven_by | {OUTSIDE_TESTS}
            if any(self._tests_running(code, coverage) & proving for code in self._changed):
                return False
        return any(self._tests_running(code, each) for each in self._coverage.values() for code in self._changed)


def _trial_of(comparison: CheckComparison, tests: set[str]) -> Trial:
    """Returns a trial of those tests, or of the whole check if they cannot be run alone."""
    report = comparison.patched.report
    is_named = tests and OUTSIDE_TESTS not in tests and not any(MASK_LABEL in test for test in tests)
    can_run_alone = is_named and can_select_tests(report.runners) and tests != report.passed
    return Trial(comparison, frozenset(tests) if can_run_alone else None)


def _spans_of(changed: Sequence[ChangedCode]) -> dict[str, list[range]]:
    """Returns the lines to watch in each file. In a file with none, only its loading is watched."""
    spans = defaultdict[str, list[range]](list)
    for code in (code for code in changed if code.can_be_watched):
        spans[code.path] += [code.new.lines] if code.is_function else []
    return spans


def _new_passes(comparison: CheckComparison) -> set[str] | None:
    """Returns the tests that turned green or are new, none if only the command turned green, or else None."""
    tests = comparison.proven_by | (comparison.patched.report.passed - comparison.base.report.passed - comparison.flaky)
    return tests if tests or comparison.turned_green() else None


def _lines_run(code: ChangedCode, coverages: Sequence[Coverage]) -> frozenset[int]:
    """Returns the first line of code that was reached, and the lines of its statements that were seen to run."""
    unrun = set(_unrun(code.path, code.new.statements, coverages))
    return frozenset([code.line, *(line for each in code.new.statements if each not in unrun for line in each.lines)])


def _unrun(path: str, statements: Sequence[Statement], coverages: Sequence[Coverage]) -> list[Statement]:
    return [
        statement
        for statement in statements
        if not any(coverage.tests[path, line] for coverage in coverages for line in statement.lines)
    ]
