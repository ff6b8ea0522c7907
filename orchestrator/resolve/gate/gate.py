"""Judges a checkpoint by running the checks on up to four trees, each a clean copy in a fresh sandbox.

source    judges
base      base      the baseline
patched   patched   the patch as it is: a fault here is a `fail`
patched   base      a fault here alone is a `partial`
base      patched   which tests were red: the proof
"""

import asyncio
from dataclasses import replace
from functools import cached_property, partial

from resolve.core import events
from resolve.core.evidence import GateResult
from resolve.core.files import Files
from resolve.core.journal import Journal
from resolve.core.ports import Checkpoints, SandboxCopies
from resolve.core.text import join_names
from resolve.gate import inspection, suites
from resolve.gate.comparison import cannot_start, is_void
from resolve.gate.findings import Findings, why_void
from resolve.gate.flakiness import SecondLooks
from resolve.gate.holdout import Holdout
from resolve.gate.judges.split import Judges, Split, split
from resolve.gate.rows import Check, Group, Row, Rows
from resolve.gate.scrutiny import Scrutiny
from resolve.gate.trial import Trial
from resolve.gate.unjudged import with_missing_files, with_unjudged_files
from resolve.languages.paths import is_pytest_file


class Gate:
    def __init__(self, journal: Journal, workspaces: SandboxCopies, checkpoints: Checkpoints) -> None:
        self._journal, self._run, self._options = journal, journal.run, journal.run.options
        self._checkpoints, self._rows = checkpoints, Rows(journal, workspaces, checkpoints)
        self._workspaces = workspaces
        self._baseline: asyncio.Task[list[Group]] | None = None
        self._holdout: Holdout | None = None
        self.warnings: list[str] = []

    async def begin(self) -> None:
        """Start the baseline, to run while the models think. A holdout may be a usage error, so that is waited for."""
        self._baseline = self._baseline or asyncio.create_task(self._run_baseline())
        if self._options.holdout:
            await asyncio.shield(self._baseline)

    async def close(self) -> None:
        if self._baseline:
            self._baseline.cancel()
            await asyncio.gather(self._baseline, return_exceptions=True)
        await self._rows.close()

    def outline(self) -> list[Check]:
        """What will be run, as far as is known before the baseline."""
        return [*self._given, *(Check(suite.command, "suite") for suite in self._guarding_suites)]

    async def verify(self, checkpoint: str, is_answer: bool = False) -> GateResult:
        if checkpoint == self._run.base:
            return await self._judge_no_change(is_answer)
        await self.begin()
        assert self._baseline
        stale_dependencies = await self._workspaces.stale_dependencies(checkpoint)
        if stale_dependencies.failure:
            return replace(
                self._findings(checkpoint, []),
                faults=[stale_dependencies.failure],
                stale_dependencies=stale_dependencies,
            ).judgement()
        groups = await asyncio.to_thread(self._with_later_checks, await asyncio.shield(self._baseline), checkpoint)
        judges, parts, trials = await self._try(checkpoint, groups, set())
        # Only a run of the patch shows which of its new files hold tests, and whether the checks reach them all.
        brought = {path for each in trials for path in each.patched.report.test_files} - self._base.paths
        wider = await asyncio.to_thread(self._with_outgrown_suites, groups, trials, judges.head)
        if wider != groups or brought.intersection(parts.source):
            judges, parts, trials = await self._try(checkpoint, wider, brought)
        looks = SecondLooks(self._rows, wider)
        trials = [await looks.at_surprises(trial) for trial in trials]
        findings = await asyncio.to_thread(self._scrutinise, checkpoint, trials, judges, parts)
        findings.stale_dependencies = stale_dependencies
        if self._holdout and not findings.faults:
            await self._holdout.judge(checkpoint if self._options.allow_test_changes else parts.original, findings)
        if not (findings.faults or findings.doubts or findings.holdout_proof):
            findings.trials = await looks.at_lone_proof(trials)
        proposed = self._run.newest(events.PatchProposed)
        judgement = with_unjudged_files(findings.judgement(), proposed.left_out if proposed else ())
        prepared = self._run.newest(events.Prepared)
        return with_missing_files(judgement, prepared.left_out if prepared else ())

    @cached_property
    def _base(self) -> Files:
        return Files(self._checkpoints, self._run.base)

    @cached_property
    def _suites(self) -> list[suites.Suite]:
        return suites.detect(self._base)

    @property
    def _may_detect(self) -> bool:
        """Guards take the place of the detected suite, unless an untrusted repository chose them."""
        provenance = self._run.start.provenance
        are_untrusted = provenance is not None and "guards" in provenance.untrusted
        return self._options.detect_guard and (are_untrusted or not self._options.guards)

    @property
    def _guarding_suites(self) -> list[suites.Suite]:
        return self._suites if self._may_detect else []

    @property
    def _given(self) -> Group:
        guards = (command for command in dict.fromkeys(self._options.guards) if command not in self._options.checks)
        unmasked = self._journal.masker.users_command
        checks = (Check(command, "check", unmasked(command)) for command in dict.fromkeys(self._options.checks))
        return (*checks, *(Check(command, "guard", unmasked(command)) for command in guards))

    async def _run_baseline(self) -> list[Group]:
        """The groups that every patch will face. A suite is left out if a check runs all of it anyway."""
        groups = [self._given] if self._given else []
        given = await self._rows.run(self._run.base, "base", groups)
        for suite in await asyncio.to_thread(lambda: self._guarding_suites):
            if not any(suite.is_covered_by(run, self._base) for run in given.values()):
                groups.append((Check(suite.command, "suite"),))
        baseline = await self._rows.run(self._run.base, "base", groups)
        for check in (check for group in groups for check in group):
            run = baseline[check.command]
            if is_void(run) and (check.origin != "check" or cannot_start(run)):
                self.warnings.append(f"On the base, {why_void(run)}")
                self._journal.record(events.Note(text=self.warnings[-1]), role="gate")
            elif run.report.failed:
                self.warnings.append(
                    f"Failing on the base in `{check.command}`: {join_names(sorted(run.report.failed))}"
                )
        if (prepared := self._run.newest(events.Prepared)) and prepared.holdout:
            self._holdout = Holdout(
                self._rows, self._checkpoints, self._base, Files(self._checkpoints, prepared.holdout)
            )
            await self._holdout.begin(groups, baseline)
        return groups

    def _with_later_checks(self, groups: list[Group], checkpoint: str) -> list[Group]:
        """Adds the plan's checks, and the suite of a patch that brings a repository its first tests."""
        later = []
        if self._may_detect and not self._suites:
            found = suites.detect(Files(self._checkpoints, checkpoint))
            later += [Check(each.command, "suite") for each in found if each.command.endswith(("pytest -q", "--test"))]
        later += [Check(command, "plan") for plan in self._run.plans[-1:] for command in plan.checks]
        return _extended(groups, later)

    def _with_outgrown_suites(self, groups: list[Group], trials: list[Trial], head: Files) -> list[Group]:
        """Adds a suite that a check ran all of on the base, if the patch has tests beyond that check's reach."""
        if not any(map(is_pytest_file, self._checkpoints.differing(self._run.base, head.checkpoint))):
            return groups
        runs = [trial.patched for trial in trials if trial.check.origin != "plan"]
        missed = (suite for suite in self._guarding_suites if not any(suite.is_covered_by(run, head) for run in runs))
        return _extended(groups, [Check(suite.command, "suite") for suite in missed])

    def _split(self, checkpoint: str, groups: list[Group], baseline: Row, brought: set[str]) -> tuple[Judges, Split]:
        commands = [check.real_command for group in groups for check in group]
        reports = [run.report for run in baseline.values()]
        judges = Judges(self._base, Files(self._checkpoints, checkpoint), commands, reports, brought)
        changes = self._checkpoints.changed_files(self._run.base, checkpoint)
        return judges, split(self._checkpoints, judges, changes)

    async def _try(self, checkpoint: str, groups: list[Group], brought: set[str]) -> tuple[Judges, Split, list[Trial]]:
        """Runs the four trees. A detected suite that was too slow for the base is not waited for again."""
        baseline = await self._rows.run(self._run.base, "base", groups)
        judges, parts = await asyncio.to_thread(self._split, checkpoint, groups, baseline, brought)
        slow = [each for each in groups if each[0].origin == "suite" and baseline[each[0].command].exit_code is None]
        runnable = [group for group in groups if group not in slow]
        rows = await asyncio.gather(
            self._rows.run(checkpoint, "patched", runnable),
            self._rows.run(parts.original, "original tests", runnable),
            self._rows.run(parts.red, "new tests on base", runnable),
        )
        patched, original, red = (baseline | row for row in rows)
        trial = partial(
            Trial, tests_may_change=self._options.allow_test_changes, has_untried_tests=parts.has_untried_tests
        )
        checks = {check.command: check for group in groups for check in group}
        trials = [trial(checks[each], baseline[each], original[each], patched[each], red[each]) for each in checks]
        return judges, parts, trials

    def _scrutinise(self, checkpoint: str, trials: list[Trial], judges: Judges, parts: Split) -> Findings:
        findings, scrutiny = self._findings(checkpoint, trials), Scrutiny(judges, parts, trials)
        findings.changed_judges = parts.judges
        findings.faults += [*scrutiny.tampering(), *inspection.conflict_markers(judges.base, judges.head, parts.source)]
        findings.beyond_kind = scrutiny.beyond(findings.kind)
        if not findings.faults:
            (findings.remarks if self._options.allow_test_changes else findings.doubts).extend(scrutiny.doubts())
        return findings

    async def _judge_no_change(self, is_answer: bool) -> GateResult:
        """Only a `--check` can speak against it, so no suite is waited for."""
        checks = [check for check in self._given if check.origin == "check"]
        row = await self._rows.run(self._run.base, "base", [self._given] if checks else [])
        trials = [Trial(check, run, run, run, run) for check in checks for run in [row[check.command]]]
        findings = self._findings(self._run.base, trials)
        findings.stale_dependencies = await self._workspaces.stale_dependencies(self._run.base)
        return findings.of_no_change(is_answer)

    def _findings(self, checkpoint: str, trials: list[Trial]) -> Findings:
        return Findings(
            checkpoint=checkpoint,
            kind=self._run.kind or "fix",
            trials=trials,
            has_suite=bool(self._suites)
            or any(each.check.origin != "plan" and each.base.report.ran for each in trials),
            require_proof=self._options.require_proof,
            faults=[fault for trial in trials for fault in trial.faults()],
        )


def _extended(groups: list[Group], checks: list[Check]) -> list[Group]:
    """Each check that is no other spelling of one already there gets a group of its own."""
    for check in checks:
        if all(suites.essence(check.command) != suites.essence(each.command) for group in groups for each in group):
            groups = [*groups, (check,)]
    return groups
