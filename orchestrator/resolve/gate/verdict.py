"""Turns all that the gate found into a verdict with its reasons. It runs nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from resolve.core.command_output import OUT_OF_MEMORY
from resolve.core.enums import Kind, Proof, Verdict
from resolve.core.environment import StaleDependencies
from resolve.core.gate_result import GateResult
from resolve.core.text import join_names, pluralize, shorten
from resolve.gate.comparison import CheckComparison, is_green, ran_no_tests
from resolve.gate.missed_tests import explain_no_tests, explain_unfinished, why_tests_were_missed
from resolve.gate.suites import SuiteChoice, commands_without_setup, failed_setups_of

_KINDS_WITHOUT_PROOF = ("refactor", "docs", "tests")
_MAX_SENTENCES = 30
_MAX_SENTENCE_LENGTH = 2000


@dataclass
class VerdictBuilder:
    """Collects what the gate finds about one checkpoint, and builds the result.

    `errors` refuse the patch. `doubts` are signs that it passes only because it changed its tests; where it may change
    them, they are `remarks`. `beyond_kind` are the changed files that a `docs` or `tests` task should not touch.
    `suites` says which projects the patch touches.
    """

    checkpoint: str
    kind: Kind
    comparisons: Sequence[CheckComparison]
    has_suite: bool
    require_proof: bool = False
    changed_test_files: Sequence[str] = ()
    errors: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    beyond_kind: Sequence[str] = ()
    suites: SuiteChoice = field(default_factory=SuiteChoice)
    holdout_proof: str | None = None
    holdout_failed: Sequence[str] = ()
    remarks: list[str] = field(default_factory=list)
    stale_dependencies: StaleDependencies = field(default_factory=StaleDependencies)

    def build(self) -> GateResult:
        verdict, reasons = self._verdict()
        return self._result(verdict, self._proof() if verdict in ("pass", "unverified") else "none", reasons)

    def build_for_no_change(self, is_answer: bool) -> GateResult:
        if self.errors:
            return self._result("fail", "none", ["No file was changed.", *self.errors])
        if is_answer and not self.require_proof:
            return self._result("answered", "none", [])
        return self._result("unverified", "none", ["No file was changed. A change with a test would decide it."])

    def proofs(self) -> Iterator[str]:
        """Yields a sentence for each thing that fails without the change and passes with it."""
        named = set().union(*(comparison.proven_by for comparison in self.comparisons if comparison.counts))
        if named:
            verbs = "fails without the change and passes" if len(named) == 1 else "fail without the change and pass"
            yield f"{pluralize(len(named), 'test')} {verbs} with it: {join_names(sorted(named), 3)}."
        for comparison in self.comparisons:
            is_weak = comparison.check.origin == "plan" and self.has_suite and not comparison.patched.report.ran
            if comparison.counts and not is_weak and not comparison.proven_by and comparison.turned_green():
                yield f"{comparison.name} fails without the change and passes with it."
        if self.holdout_proof:
            yield self.holdout_proof

    def _verdict(self) -> tuple[Verdict, list[str]]:
        if self.errors:
            return "fail", [*self.errors, *self._sandbox_faults(), *self._stale_library()]
        if any(comparison.service_failure or comparison.lacks_setup for comparison in self.comparisons):
            return "unverified", list(self._sandbox_faults())
        if self.doubts:
            return "partial", [*self.doubts, "If the task is meant to change its tests, pass --allow-test-changes."]
        proofs, harmless = list(self.proofs()), list(self._harmless_checks())
        unmet = [
            f"The plan's check {comparison.name} still fails."
            for comparison in self.comparisons
            if comparison.is_unmet()
        ]
        if unmet:
            return "partial" if proofs else "fail", [*unmet, *self._sandbox_faults(), *proofs]
        if gaps := [*self._stale_library(), *self._tests_that_did_not_run()]:
            return "unverified", gaps + proofs + harmless
        if proofs:
            return "pass", proofs + harmless
        if missing := self._missing_proof(bool(harmless)):
            return "unverified", [missing, *harmless]
        return "pass", [f"A task of the kind `{self.kind}` needs no failing test.", *harmless]

    def _tests_that_did_not_run(self) -> Iterator[str]:
        """Yields the cause and the remedy for each guard or suite that could have missed a regression."""
        if self.kind == "docs" and not self.beyond_kind:
            return
        yield from self._sandbox_faults()
        yield from self.suites.unrun_tests
        # The suite of a project further up may collect the tests of one that was left out.
        tested = {test for each in self.comparisons if each.check.origin == "suite" for test in each.patched.report.ran}
        for root in self.suites.unread:
            if not any(test.startswith(f"{root}/") for test in tested):
                yield (
                    f"The project in {root} was not tested: it looks like an example or a side project, or the "
                    "repository has too many. Give a --guard that tests it."
                )
        required = self.suites.required_commands - self._suites_without_setup()
        for comparison in self.comparisons:
            run, origin = comparison.patched, comparison.check.origin
            is_touched_suite = origin == "suite" and run.command in required
            if (origin == "guard" or is_touched_suite) and (why := why_tests_were_missed(run, is_touched_suite)):
                yield why

    def _suites_without_setup(self) -> set[str]:
        return commands_without_setup(self.suites.touched, self.stale_dependencies.failed_setups)

    def _sandbox_faults(self) -> Iterator[str]:
        """Yields what went wrong around the tests: a project's set-up, an old copy, a service, or the memory limit."""
        yield from failed_setups_of(self.suites.touched, self.stale_dependencies.failed_setups)
        yield from self.stale_dependencies.outdated_copies
        for comparison in self.comparisons:
            if comparison.service_failure:
                yield comparison.service_failure
            if comparison.counts and comparison.patched.out_of_memory and not is_green(comparison.patched):
                yield f"{comparison.name}: {OUT_OF_MEMORY}"

    def _stale_library(self) -> list[str]:
        changed = join_names(list(self.stale_dependencies.compiled))
        if not changed:
            return []
        return [
            f"The checks ran with a library compiled before the change to {changed}. --install-changes would decide it."
        ]

    def _missing_proof(self, is_harmless: bool) -> str | None:
        """Returns what would prove a patch that no test does, or None if its kind needs no proof."""
        if self.kind not in _KINDS_WITHOUT_PROOF or self.require_proof:
            if not is_harmless:
                return "No test ran that could show the change right. A --check that fails without it would decide it."
            return "No test fails without the change. A regression test, or a --check, that does would decide it."
        if self.beyond_kind:
            return (
                f"The task's kind is `{self.kind}`, yet code changed in {join_names(list(self.beyond_kind))}. "
                "A test that fails without that change would decide it."
            )
        if self.kind != "docs" and not is_harmless:
            return "No test ran that could show the change harmless. A --guard or --check that runs would decide it."
        if self.kind == "tests" and not any(
            comparison.patched.report.passed - comparison.base.report.passed for comparison in self.comparisons
        ):
            new_ran = any(
                not comparison.patched.report.runners or comparison.tests_may_change for comparison in self.comparisons
            )
            return None if new_ran else "No new test ran. A --check that runs the new tests would decide it."
        return None

    def _proof(self) -> Proof:
        if any(self.proofs()):
            return "red_to_green"
        return "no_regression" if any(self._harmless_checks()) else "none"

    def _harmless_checks(self) -> Iterator[str]:
        for comparison in self.comparisons:
            if comparison.shows_no_harm():
                passed = len(comparison.patched.report.passed)
                yield f"{comparison.name}: {f'{passed:,} passed, and none broke' if passed else 'passes'}."

    def _result(self, verdict: Verdict, proof: Proof, reasons: list[str]) -> GateResult:
        return GateResult(
            checkpoint=self.checkpoint,
            verdict=verdict,
            proof=proof,
            kind=self.kind,
            reasons=limit_sentences(reasons),
            checks=tuple(comparison.result() for comparison in self.comparisons),
            not_checked=limit_sentences([*self._not_checked(), *self.remarks]),
            changed_judges=tuple(self.changed_test_files),
            holdout_failed=tuple(self.holdout_failed),
            feedback=shorten("\n\n".join(dict.fromkeys(self._failure_details())), 6000),
        )

    def _not_checked(self) -> Iterator[str]:
        if self.stale_dependencies.failure:
            yield "No check was run."
        elif not any(comparison.check.origin != "plan" for comparison in self.comparisons):
            yield "No test suite was run: none was given or detected."
        if changed := join_names(list(self.stale_dependencies.manifests)):
            yield f"Nothing was installed from the changed {changed}; --install-changes would do that."
        for comparison in self.comparisons:
            name, result = comparison.name, comparison.result()
            if comparison.service_failure or comparison.lacks_setup:
                cause = "a service was missing" if comparison.service_failure else "the set-up failed"
                yield f"{name} was set aside, since {cause}."
            elif not comparison.counts:
                yield f"The plan's check {name} was set aside: it passes without the change, or cannot run."
            elif ran_no_tests(comparison.base) and ran_no_tests(comparison.patched):
                is_explained = comparison.patched.command in self._suites_without_setup()
                yield (
                    f"{name} ran no test, since the set-up failed."
                    if is_explained
                    else explain_no_tests(comparison.patched)
                )
            elif not result.runners:
                yield f"{name} reports no tests, so it was judged by its exit code alone."
            elif comparison.patched.report.unfinished:
                yield explain_unfinished(comparison.patched)
            yield from _memory_remarks(comparison)
            for tests, label in (
                (result.already_failing, "Failing before the change and after it"),
                (result.flaky, "Flaky, so counted neither way"),
                (result.vanished + result.newly_skipped, "No longer run"),
            ):
                if tests and comparison.counts:
                    yield f"{label}: {join_names(list(tests))}."

    def _failure_details(self) -> Iterator[str]:
        """Yields the part of each failure that helps the solver."""
        for comparison in self.comparisons:
            if comparison.errors() or comparison.is_unmet():
                run, where = comparison.patched, ""
            elif comparison.errors_with_original_tests() and not comparison.tests_may_change:
                run, where = comparison.original, " (with the original tests and settings)"
            else:
                continue
            excused = (
                set() if comparison.check.origin in ("check", "plan") or where else comparison.difference.still_failing
            )
            details = [f"{test}{where}:\n{text}" for test, text in run.report.details.items() if test not in excused]
            yield from details[:4] or [f"$ {run.command}{where}\n{run.output[-2000:]}"]


def _memory_remarks(comparison: CheckComparison) -> Iterator[str]:
    if comparison.base.out_of_memory or comparison.red.out_of_memory:
        yield f"{comparison.name}, without the change: {OUT_OF_MEMORY}"
    if comparison.patched.out_of_memory and is_green(comparison.patched):
        yield f"{comparison.name} passes, but: {OUT_OF_MEMORY}"


def limit_sentences(sentences: Iterable[str]) -> tuple[str, ...]:
    """Returns each sentence once, few and short enough for a terminal or a model: a test's id may be of any length."""
    distinct = list(dict.fromkeys(sentences))
    shown = [shorten(sentence, _MAX_SENTENCE_LENGTH) for sentence in distinct[:_MAX_SENTENCES]]
    if len(distinct) > _MAX_SENTENCES:
        shown.append(f"And {len(distinct) - _MAX_SENTENCES:,} more.")
    return tuple(shown)
