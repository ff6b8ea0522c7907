"""Weighs all that the gate found, and words the verdict. Pure."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from resolve.core.enums import Kind, Proof, Verdict
from resolve.core.environment import StaleDependencies
from resolve.core.events import CheckRun
from resolve.core.evidence import GateResult
from resolve.core.text import join_names, pluralize, shorten
from resolve.gate.comparison import cannot_start, is_void
from resolve.gate.trial import Trial

_NEEDS_NO_RED = ("refactor", "docs", "tests")
_MAX_SENTENCES, _SENTENCE_LENGTH = 30, 2000
_TELLING = re.compile(r"(?im)^.*(?:error: |error\b.*:|not found|no module named|no such file|no tests ran).*$")


@dataclass
class Findings:
    """`faults` refuse the patch. `doubts` are signs that it passes only because it changed what judges it.

    `beyond_kind` are the changed files that a `docs` or `tests` task should not have touched.
    """

    checkpoint: str
    kind: Kind
    trials: Sequence[Trial]
    has_suite: bool
    require_proof: bool = False
    changed_judges: Sequence[str] = ()
    faults: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    beyond_kind: Sequence[str] = ()
    holdout_proof: str | None = None
    holdout_failed: Sequence[str] = ()
    remarks: list[str] = field(default_factory=list)
    stale_dependencies: StaleDependencies = field(default_factory=StaleDependencies)

    def judgement(self) -> GateResult:
        verdict, reasons = self._verdict()
        return self._worded(verdict, self._proof() if verdict in ("pass", "unverified") else "none", reasons)

    def of_no_change(self, is_answer: bool) -> GateResult:
        if self.faults:
            return self._worded("fail", "none", ["No file was changed.", *self.faults])
        if is_answer and not self.require_proof:
            return self._worded("answered", "none", [])
        return self._worded("unverified", "none", ["No file was changed. A change with a test would settle it."])

    def proofs(self) -> Iterator[str]:
        named = set().union(*(trial.proven_by for trial in self.trials if trial.counts))
        if named:
            verbs = "fails without the change and passes" if len(named) == 1 else "fail without the change and pass"
            yield f"{pluralize(len(named), 'test')} {verbs} with it: {join_names(sorted(named), 3)}."
        for trial in self.trials:
            weak = trial.check.origin == "plan" and self.has_suite and not trial.patched.report.ran
            if trial.counts and not weak and not trial.proven_by and trial.turned_green():
                yield f"{trial.name} fails without the change and passes with it."
        if self.holdout_proof:
            yield self.holdout_proof

    def _verdict(self) -> tuple[Verdict, list[str]]:
        if self.faults:
            return "fail", [*self.faults, *self._stale_library()]
        if self.doubts:
            return "partial", [*self.doubts, "If the task is meant to change its tests, pass --allow-test-changes."]
        proofs, harmless = list(self.proofs()), list(self._harmless())
        if unmet := [f"The plan's check {trial.name} still fails." for trial in self.trials if trial.is_unmet()]:
            return "partial" if proofs else "fail", unmet + proofs
        if stale := self._stale_library():
            return "unverified", stale + proofs + harmless
        if proofs:
            return "pass", proofs + harmless
        if lack := self._lack(bool(harmless)):
            return "unverified", [lack, *harmless]
        return "pass", [f"A task of the kind `{self.kind}` needs no failing test.", *harmless]

    def _stale_library(self) -> list[str]:
        changed = join_names(list(self.stale_dependencies.compiled))
        said = (
            f"The checks ran with a library compiled before the change to {changed}. --install-changes would settle it."
        )
        return [said] if changed else []

    def _lack(self, is_harmless: bool) -> str | None:
        """What would settle a patch that no test proves."""
        if self.kind not in _NEEDS_NO_RED or self.require_proof:
            if not is_harmless:
                return "No test ran that could show the change right. A --check that fails without it would settle it."
            return "No test fails without the change. A regression test, or a --check, that does would settle it."
        if self.beyond_kind:
            return (
                f"The task's kind is `{self.kind}`, yet code changed in {join_names(list(self.beyond_kind))}. "
                "A test that fails without that change would settle it."
            )
        if self.kind != "docs" and not is_harmless:
            return "No test ran that could show the change harmless. A --guard or --check that runs would settle it."
        if self.kind == "tests" and not any(
            trial.patched.report.passed - trial.base.report.passed for trial in self.trials
        ):
            new_ran = any(not trial.patched.report.runners or trial.tests_may_change for trial in self.trials)
            return None if new_ran else "No new test ran. A --check that runs the new tests would settle it."
        return None

    def _proof(self) -> Proof:
        return "red_to_green" if any(self.proofs()) else "no_regression" if any(self._harmless()) else "none"

    def _harmless(self) -> Iterator[str]:
        for trial in self.trials:
            if trial.shows_no_harm():
                passed = len(trial.patched.report.passed)
                yield f"{trial.name}: {f'{passed:,} passed, and none broke' if passed else 'passes'}."

    def _worded(self, verdict: Verdict, proof: Proof, reasons: list[str]) -> GateResult:
        return GateResult(
            checkpoint=self.checkpoint,
            verdict=verdict,
            proof=proof,
            kind=self.kind,
            reasons=brief(reasons),
            checks=tuple(trial.result() for trial in self.trials),
            not_checked=brief([*self._gaps(), *self.remarks]),
            changed_judges=tuple(self.changed_judges),
            holdout_failed=tuple(self.holdout_failed),
            feedback=shorten("\n\n".join(dict.fromkeys(self._failures())), 6000),
        )

    def _gaps(self) -> Iterator[str]:
        if self.stale_dependencies.failure:
            yield "No check was run."
        elif not any(trial.check.origin != "plan" for trial in self.trials):
            yield "No test suite was run: none was given or detected."
        if changed := join_names(list(self.stale_dependencies.manifests)):
            yield f"Nothing was installed from the changed {changed}; --install-changes would do that."
        for trial in self.trials:
            result = trial.result()
            if not trial.counts:
                yield f"The plan's check {trial.name} was set aside: it passes without the change, or cannot run."
            elif is_void(trial.base) and is_void(trial.patched):
                yield why_void(trial.patched)
            elif not result.runners:
                yield f"{trial.name} reports no tests, so it was judged by its exit code alone."
            elif trial.patched.report.unfinished:
                yield f"{trial.name} stops part-way, as on the base, so its later tests did not run."
            for tests, how in (
                (result.already_failing, "Failing before the change and after it"),
                (result.flaky, "Flaky, so counted neither way"),
                (result.vanished + result.newly_skipped, "No longer run"),
            ):
                if tests and trial.counts:
                    yield f"{how}: {join_names(list(tests))}."

    def _failures(self) -> Iterator[str]:
        """The telling part of each failure, for the solver."""
        for trial in self.trials:
            if trial.faults() or trial.is_unmet():
                run, where = trial.patched, ""
            elif trial.faults_under_original_judges() and not trial.tests_may_change:
                run, where = trial.original, " (with the original tests and settings)"
            else:
                continue
            excused = set() if trial.check.origin in ("check", "plan") or where else trial.difference.still_failing
            details = [f"{test}{where}:\n{text}" for test, text in run.report.details.items() if test not in excused]
            yield from details[:4] or [f"$ {run.command}{where}\n{run.output[-2000:]}"]


def brief(sentences: Iterable[str]) -> tuple[str, ...]:
    """Each once, and few and short enough for a terminal or a model: a test's id may be of any length."""
    distinct = list(dict.fromkeys(sentences))
    shown = (shorten(each, _SENTENCE_LENGTH) for each in distinct[:_MAX_SENTENCES])
    return (*shown, *[f"And {len(distinct) - _MAX_SENTENCES:,} more."] * (len(distinct) > _MAX_SENTENCES))


def why_void(run: CheckRun) -> str:
    """For a command that failed without running a test: the cause and the remedy."""
    if run.exit_code is None:
        return f"`{run.command}` ran out of time, so it shows nothing. Give a quicker --guard, or a longer time limit."
    if not (cannot_start(run) or run.report.tests):
        return f"`{run.command}` fails with exit code {run.exit_code} and reports no tests, so it shows nothing."
    said = _TELLING.findall("\n".join(run.report.details.values()) or run.output) or run.output.strip().split("\n")
    return (
        f"`{run.command}` cannot start, so it shows nothing: {' '.join(said[-1].split())[:200].rstrip('.')}. "
        "Install what it needs with --setup, or give a --guard that runs."
    )
