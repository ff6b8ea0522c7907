"""Verifies a checkpoint by running the checks on up to four trees, each a clean copy in a fresh sandbox.

source    test files
base      base          the baseline
patched   patched       the patch as it is: an error here is a `fail`
patched   base          an error here alone is a `partial`
base      patched       which tests were red: the proof
"""

import asyncio
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from resolve.core import events
from resolve.core.changes import LeftOut, lost_among
from resolve.core.concurrency import cancel_and_wait
from resolve.core.environment import StaleDependencies
from resolve.core.files import Files
from resolve.core.findings import verdict_of
from resolve.core.gate_result import GateResult
from resolve.core.journal import Journal
from resolve.core.ports import CheckpointComposer, SandboxCopies
from resolve.core.text import join_names
from resolve.gate.baselines import Baselines
from resolve.gate.check_chooser import CheckChooser, add_checks
from resolve.gate.check_runner import Check, CheckGroup, CheckRunner, TreeResults
from resolve.gate.comparison import CheckComparison, cannot_start, ran_no_tests
from resolve.gate.dependency_checks import check_dependencies
from resolve.gate.diff import Diff
from resolve.gate.evaluator_tests import EvaluatorTestResults, run_evaluator_tests
from resolve.gate.evidence import Evidence, FollowUp, ProofEvidence
from resolve.gate.flaky_reruns import FlakyReruns
from resolve.gate.follow_up import try_follow_up
from resolve.gate.holdout import Holdout
from resolve.gate.measurements import DiffCoverage
from resolve.gate.measuring import EarlyCoverage, measure_diff, watch_failing_tests
from resolve.gate.missed_tests import explain_no_tests, why_tests_were_missed
from resolve.gate.mixed_trees import run_on_patch
from resolve.gate.patch_environment import patch_findings, with_shared_dependencies
from resolve.gate.rules.registry import ALL_RULES, PATCH_RULES, PROOF_RULES
from resolve.gate.services import GateServices
from resolve.gate.static_checks import run_static_checks
from resolve.gate.suites import (
    UNRUN_TESTS_REMEDY,
    SuiteChoice,
    failed_setups_of,
    unrun_tests_of,
)
from resolve.gate.task_kinds import kind_of_diff
from resolve.gate.test_files.classify import TestFiles
from resolve.gate.test_files.split import split_patch
from resolve.gate.trials import Coverage, Trial
from resolve.gate.verdict import build_result
from resolve.projects.reading import Readings


@dataclass(frozen=True)
class _FourTrees:
    """How a patch was split, and each check's runs on the four trees."""

    groups: list[CheckGroup]
    diff: Diff
    comparisons: list[CheckComparison]


class Gate:
    """Verifies the patches of one run against its base. `warnings` say what was already wrong on the base."""

    def __init__(
        self,
        journal: Journal,
        copies: SandboxCopies,
        checkpoints: CheckpointComposer,
        readings: Readings,
        baselines: Baselines | None = None,
    ) -> None:
        self._journal, self._run, self._options = journal, journal.run, journal.run.options
        self._copies, self._checkpoints, self._readings = copies, checkpoints, readings
        self._runner = CheckRunner(journal, copies, checkpoints)
        self._services = GateServices(journal, copies, checkpoints, readings, self._runner)
        self._baseline: asyncio.Task[list[CheckGroup]] | None = None
        self._baselines = baselines
        self._holdout: Holdout | None = None
        self._coverages: dict[Hashable, DiffCoverage] = {}
        self.warnings: list[str] = []

    async def begin(self) -> None:
        """Starts the baseline, to run while the models think. A holdout may be a usage error, so that is waited for."""
        self._baseline = self._baseline or asyncio.create_task(self._run_baseline())
        if self._options.holdout:
            await asyncio.shield(self._baseline)

    async def aclose(self) -> None:
        if self._baseline:
            self._baseline.cancel()
            await asyncio.gather(self._baseline, return_exceptions=True)
        await self._runner.close()

    def outline(self) -> list[Check]:
        """Returns what will be run, as far as is known before the baseline."""
        return [*self._checks.given, *self._checks.all_suites()]

    def unrun_tests(self) -> list[str]:
        """Returns the cause and the remedy for each test that the CI requires, and that the `outline` lacks."""
        sentences = unrun_tests_of(self._checks.suites.projects) if self._checks.uses_detected_suites else []
        return [f"{sentence} {UNRUN_TESTS_REMEDY}" for sentence in sentences]

    async def run_tests_of_base(self) -> list[events.CheckRun]:
        """Runs all of the `outline` on the base."""
        groups = await self._with_suites(self._checks.given_groups, self._checks.all_suites())
        return list((await self._run_on_base(groups)).values())

    async def verify(self, checkpoint: str, left_out: Sequence[LeftOut] = (), is_answer: bool = False) -> GateResult:
        """Returns the verdict on a checkpoint.

        `left_out` are the files of the work that it lacks. `is_answer` says that the task needs no change.
        """
        if is_answer and self._run.start.has_only_kept_checks and checkpoint == self._run.first_checkpoint:
            # The conversation's checks and `require_proof` are about its work, on which an answer says nothing.
            return GateResult(checkpoint=checkpoint, verdict="answered", kind="question")
        if checkpoint == self._run.base:
            return await self._verify_no_change(left_out, is_answer)
        await self.begin()
        stale_dependencies = await self._copies.stale_dependencies(checkpoint)
        if stale_dependencies.failure:
            diff = await asyncio.to_thread(self._diff, checkpoint, [], {}, set())
            return await self._decide_without_proof(self._evidence(diff, [], stale_dependencies, left_out))
        early = asyncio.create_task(self._watch_failing_tests(checkpoint))
        try:
            evidence, groups = await self._gather_evidence(checkpoint, stale_dependencies, left_out)
            findings = await asyncio.to_thread(patch_findings, evidence)
            proof = ProofEvidence(evidence=evidence, findings=findings, require_proof=self._options.require_proof)
            if verdict_of(findings) != "fail":
                proof = await self._gather_proof(proof, groups, early)
                findings = [*findings, *await asyncio.to_thread(PROOF_RULES.apply, proof)]
        finally:
            await cancel_and_wait(early)
        return self._with_acceptances(build_result(proof, findings))

    async def run_evaluator_tests(self, checkpoint: str, files: Mapping[str, str]) -> EvaluatorTestResults:
        """Runs an evaluator's test files, given by their paths, with the checks that the checkpoint has faced."""
        changed = await asyncio.to_thread(self._checkpoints.differing, self._run.base, checkpoint)
        choice = await asyncio.to_thread(self._checks.suites_for, changed)
        groups = await self._with_suites(self._checks.given_groups, choice.checks)
        groups = await asyncio.to_thread(self._checks.with_later_checks, groups, self._files(checkpoint), changed)
        results = await run_evaluator_tests(self._services, checkpoint, groups, files)
        # A check that runs all of a suite today may still not collect a new file.
        wider = add_checks(groups, list(choice.checks))
        if results.has_run or wider == groups:
            return results
        return await run_evaluator_tests(self._services, checkpoint, wider, files)

    async def _gather_evidence(
        self, checkpoint: str, stale_dependencies: StaleDependencies, left_out: Sequence[LeftOut]
    ) -> tuple[Evidence, list[CheckGroup]]:
        assert self._baseline
        changed = await asyncio.to_thread(self._checkpoints.differing, self._run.base, checkpoint)
        choice = await asyncio.to_thread(self._checks.suites_for, changed)
        # The patched tree need not wait for the baseline.
        for group in (self._checks.given_groups or [(suite,) for suite in choice.checks])[:1]:
            if not (self._baseline.done() or self._runner.has_run(checkpoint, group)):
                self._runner.start(checkpoint, "patched", group)
        groups = await asyncio.shield(self._baseline)
        trees = await self._run_all_checks(checkpoint, changed, groups, choice)
        reruns = FlakyReruns(self._runner, trees.groups)
        has_failed_setup = bool(failed_setups_of(choice.touched, stale_dependencies.failed_setups))
        comparisons = [replace(comparison, has_failed_setup=has_failed_setup) for comparison in trees.comparisons]
        comparisons = [await self._with_fresh_base(comparison) for comparison in comparisons]
        comparisons = [await reruns.rerun_new_failures(comparison) for comparison in comparisons]
        reports = [comparison.base.report for comparison in comparisons] if choice.checks else []
        evidence = replace(
            await asyncio.to_thread(self._evidence, trees.diff, comparisons, stale_dependencies, left_out),
            suites=choice,
            uncollected=await asyncio.to_thread(self._checks.suites.uncollected_files, choice.touched, reports),
            static=await run_static_checks(self._services, trees.diff, choice.touched),
            dependencies=await check_dependencies(self._services, trees.diff, choice.touched),
        )
        return evidence, trees.groups

    async def _watch_failing_tests(self, checkpoint: str) -> dict[Trial, Coverage]:
        """Begins to measure a patch while it is still being checked, if the user gave one check, and no other."""
        group = self._checks.given
        if [check.origin for check in group] != ["check"] or self._runner.has_run(checkpoint, group):
            return {}
        assert self._baseline
        await asyncio.shield(self._baseline)
        baseline = await self._run_on_base([group])
        diff = await asyncio.to_thread(self._diff, checkpoint, [group], baseline, set())
        return await watch_failing_tests(self._runner, diff, group[0], baseline[group[0].command])

    async def _gather_proof(
        self, proof: ProofEvidence, groups: list[CheckGroup], early: EarlyCoverage
    ) -> ProofEvidence:
        """Runs the held-out tests, makes sure that the proof is no matter of luck, and ties it to the diff."""
        evidence = proof.evidence
        if self._holdout:
            # Where the base's tests cannot serve, that is a sign-off already.
            needs_changed_tests = any(comparison.needs_changed_tests for comparison in evidence.counted)
            tree = evidence.diff.head.checkpoint if needs_changed_tests else evidence.diff.split.original
            proof = replace(proof, holdout=await self._holdout.verify(tree, evidence.comparisons))
        if not (proof.holdout.failed or proof.holdout.is_proof):
            evidence = replace(
                evidence, comparisons=await FlakyReruns(self._runner, groups).confirm_proof(evidence.comparisons)
            )
        proof = replace(proof, evidence=evidence)
        proof = replace(proof, follow_up=await self._try_follow_up(proof, groups))
        if proof.holdout.failed or evidence.static.proofs:
            return proof
        # A solver may hand in the same patch again, and measuring it takes many runs.
        flaky = tuple(comparison.flaky for comparison in evidence.comparisons)
        key = (evidence.diff.head.checkpoint, evidence.kind, tuple(groups), flaky)
        if key not in self._coverages:
            self._coverages[key] = await measure_diff(self._runner, proof, groups, early)
        return replace(proof, coverage=self._coverages[key])

    async def _try_follow_up(self, proof: ProofEvidence, groups: list[CheckGroup]) -> FollowUp | None:
        if not self._run.earlier_proof or proof.evidence.is_unrevised:
            return None
        earlier = self._files(self._run.earlier_checkpoint)
        diff = await asyncio.to_thread(self._diff_from, earlier, proof.evidence.diff.test_files)
        return await try_follow_up(self._services, diff, groups, proof)

    def _with_acceptances(self, result: GateResult) -> GateResult:
        """Accepts the sign-offs that the user's options name."""
        result = result.accepting(self._options.accept, "--accept")
        if not self._options.allow_test_changes:
            return result
        on_tests = [finding.id for finding in result.open_sign_offs if ALL_RULES[finding.rule].is_about_tests]
        return result.accepting(on_tests, "--allow-test-changes")

    def _files(self, checkpoint: str) -> Files:
        return Files(self._checkpoints, checkpoint)

    @cached_property
    def _base(self) -> Files:
        return self._files(self._run.base)

    @cached_property
    def _checks(self) -> CheckChooser:
        return CheckChooser(self._journal, self._base, self._readings)

    async def _run_baseline(self) -> list[CheckGroup]:
        """Runs the checks that are known already on the base, and returns those that every patch will face."""
        given = self._checks.given_groups
        groups = await self._with_suites(given, await asyncio.to_thread(self._checks.early_suites))
        baseline = await self._run_on_base(groups)
        for group in groups:
            for check in group:
                self._warn_of_base(check, baseline[check.command])
        prepared = self._run.newest(events.Prepared)
        if not (prepared and prepared.holdout):
            return given
        hidden = self._files(prepared.holdout)
        self._holdout = Holdout(self._runner, self._checkpoints, self._base, hidden)
        await self._holdout.begin(groups, baseline)
        return groups

    async def _run_on_base(self, groups: Sequence[CheckGroup]) -> TreeResults:
        """Runs the groups on the base. A check that runs alone may have its results from an earlier run."""
        results: TreeResults = {}
        for group in groups:
            is_due = len(group) == 1 and not self._runner.has_run(self._run.base, group)
            baselines = self._baselines if is_due else None
            if baselines and (cached := await asyncio.to_thread(baselines.find, self._run, group[0])):
                self._journal.record(cached, role="gate")
            results |= await self._runner.run(self._run.base, "base", [group])
            if baselines:
                await asyncio.to_thread(baselines.keep, self._run, group[0], results[group[0].command])
        return results

    async def _with_fresh_base(self, comparison: CheckComparison) -> CheckComparison:
        """Runs the base after all, before a patch is blamed on the word of an earlier run."""
        difference = comparison.difference
        if not (comparison.base.cached_from and (comparison.has_failed or difference.gone or difference.skipped)):
            return comparison
        results = await self._runner.run(self._run.base, "base", [(comparison.check,)], again=1)
        fresh = results[comparison.base.command]
        return replace(comparison, base=fresh, red=fresh if comparison.red is comparison.base else comparison.red)

    async def _with_suites(self, groups: list[CheckGroup], suites: Sequence[Check]) -> list[CheckGroup]:
        """Adds the suites, except those that one of the user's checks runs all of on the base."""
        given = await self._run_on_base(self._checks.given_groups)
        return self._checks.with_suites_beyond(groups, given.values(), suites, self._base)

    def _warn_of_base(self, check: Check, run: events.CheckRun) -> None:
        if check.origin == "check":
            problem = explain_no_tests(run) if cannot_start(run) else None
        else:
            problem = explain_no_tests(run) if ran_no_tests(run) else why_tests_were_missed(run, is_suite=False)
        if problem:
            self.warnings.append(f"On the base, {problem}")
            self._journal.record(events.Note(text=self.warnings[-1]), role="gate")
        elif run.report.failed:
            self.warnings.append(f"Failing on the base in `{check.command}`: {join_names(sorted(run.report.failed))}")

    async def _run_all_checks(
        self, checkpoint: str, changed: list[str], groups: list[CheckGroup], choice: SuiteChoice
    ) -> _FourTrees:
        groups = await self._with_suites(groups, choice.checks)
        groups = await asyncio.to_thread(self._checks.with_later_checks, groups, self._files(checkpoint), changed)
        trees = await self._run_four_trees(checkpoint, groups, new_tests=set())
        # Only a run of the patch shows which of its new files hold tests, and whether the checks reach them all.
        collected = {path for comparison in trees.comparisons for path in comparison.patched.report.test_files}
        new_tests = collected - self._base.paths
        wider = await asyncio.to_thread(
            self._checks.with_outgrown_suites, groups, trees.comparisons, trees.diff, choice
        )
        if wider != groups or new_tests.intersection(trees.diff.split.source):
            return await self._run_four_trees(checkpoint, wider, new_tests)
        return trees

    async def _run_four_trees(self, checkpoint: str, groups: list[CheckGroup], new_tests: set[str]) -> _FourTrees:
        """Runs the checks on each tree. A detected suite that was too slow for the base is not waited for again."""
        baseline = await self._run_on_base(groups)
        diff = await asyncio.to_thread(self._diff, checkpoint, groups, baseline, new_tests)
        diff = await with_shared_dependencies(self._copies, diff)
        patched, original, red = dict(baseline), dict(baseline), dict(baseline)
        for group in groups:
            if group[0].origin != "suite" or baseline[group[0].command].exit_code is not None:
                runs = await run_on_patch(self._services, diff, group, baseline)
                patched, original, red = patched | runs.patched, original | runs.original, red | runs.red
        checks = {check.command: check for group in groups for check in group}
        tests = {test for run in patched.values() for test in run.report.tests}
        grown_tests = await asyncio.to_thread(lambda: diff.old_test_edits.grown_among(tests))
        comparisons = [
            CheckComparison(
                check=check,
                base=baseline[command],
                original=original[command],
                patched=patched[command],
                red=red[command],
                has_untried_tests=diff.split.has_untried_tests,
                grown_tests=grown_tests,
            )
            for command, check in checks.items()
        ]
        return _FourTrees(groups, diff, comparisons)

    def _diff(self, checkpoint: str, groups: list[CheckGroup], baseline: TreeResults, new_tests: set[str]) -> Diff:
        head = self._files(checkpoint)
        test_files = TestFiles(
            base=self._base,
            head=head,
            commands=[check.real_command for group in groups for check in group],
            reports=[run.report for run in baseline.values()],
            new_tests=new_tests,
        )
        return self._diff_from(self._base, test_files)

    def _diff_from(self, old: Files, test_files: TestFiles) -> Diff:
        changes = self._checkpoints.changed_files(old.checkpoint, test_files.head.checkpoint)
        split = split_patch(self._checkpoints, old, test_files, changes)
        return Diff(old, test_files.head, changes, test_files, split)

    async def _verify_no_change(self, left_out: Sequence[LeftOut], is_answer: bool) -> GateResult:
        """Verifies an empty patch. Only a `--check` can speak against it, so no suite is waited for."""
        checks = [check for check in self._checks.given if check.origin == "check"]
        results = await self._runner.run(self._run.base, "base", [self._checks.given] if checks else [])
        comparisons = []
        for check in checks:
            run = results[check.command]
            comparisons.append(CheckComparison(check, base=run, original=run, patched=run, red=run))
        diff = await asyncio.to_thread(self._diff, self._run.base, [], {}, set())
        is_answer = is_answer and not self._options.require_proof
        # Files that were made on the way to an answer are no work.
        lost = () if is_answer and self._run.kind == "question" else lost_among(left_out)
        evidence = self._evidence(diff, comparisons, await self._copies.stale_dependencies(self._run.base), lost)
        kind = "question" if is_answer else "fix" if evidence.kind == "question" else evidence.kind
        result = await self._decide_without_proof(replace(evidence, kind=kind, left_out_of_base=()))
        return result.model_copy(update={"verdict": "answered"}) if result.verdict == "pass" else result

    async def _decide_without_proof(self, evidence: Evidence) -> GateResult:
        findings = await asyncio.to_thread(PATCH_RULES.apply, evidence)
        result = build_result(ProofEvidence(evidence=evidence), findings)
        return result.model_copy(update={"proof": "none", "confirmed": ()}).with_findings(findings)

    def _evidence(
        self,
        diff: Diff,
        comparisons: list[CheckComparison],
        stale_dependencies: StaleDependencies,
        left_out: Sequence[LeftOut],
    ) -> Evidence:
        ran_tests = any(comparison.check.origin != "plan" and comparison.base.report.ran for comparison in comparisons)
        prepared = self._run.newest(events.Prepared)
        has_task = self._run.has_task
        return Evidence(
            kind=self._run.kind_to_prove or ("fix" if has_task else kind_of_diff(diff.base, diff.head, diff.split)),
            diff=diff,
            is_unrevised=self._run.needs_a_change and diff.head.checkpoint == self._run.first_checkpoint,
            earlier_proof=self._run.earlier_proof.tests if self._run.earlier_proof else (),
            task=self._run.task_to_prove if has_task else "",
            comparisons=comparisons,
            has_suite=bool(self._checks.suites.all) or ran_tests,
            stale_dependencies=stale_dependencies,
            left_out=left_out,
            left_out_of_base=prepared.left_out if prepared else (),
        )
