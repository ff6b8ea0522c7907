"""Rules on tests that did not run, and so could have hidden a regression."""

from collections.abc import Iterator

from resolve.core.command_output import OUT_OF_MEMORY
from resolve.gate.comparison import is_green
from resolve.gate.evidence import Evidence
from resolve.gate.missed_tests import why_tests_were_missed
from resolve.gate.rules.rule import PATCH_RULES, Problem
from resolve.gate.suites import UNRUN_TESTS_REMEDY, commands_without_setup, failed_setups_of


@PATCH_RULES.add("sandbox-fault", "unverified")
def sandbox_fault(evidence: Evidence) -> Iterator[Problem]:
    """A touched project's set-up failed, a service did not start, tests used an old copy, or memory ran out."""
    is_set_aside = any(each.service_failure or each.lacks_setup for each in evidence.comparisons)
    if evidence.is_only_prose and not is_set_aside:
        return
    stale = evidence.stale_dependencies
    faults = [*failed_setups_of(evidence.suites.touched, stale.failed_setups), *stale.outdated_copies]
    for comparison in evidence.comparisons:
        if comparison.service_failure:
            faults.append(comparison.service_failure)
        if comparison.counts and comparison.patched.out_of_memory and not is_green(comparison.patched):
            faults.append(f"{comparison.name}: {OUT_OF_MEMORY}")
    yield from (Problem(fault, "Then run again.") for fault in faults)


@PATCH_RULES.add("tests-did-not-run", "unverified")
def tests_did_not_run(evidence: Evidence) -> Iterator[Problem]:
    """A guard, or a suite of a project that the patch touches, did not run all its tests."""
    if evidence.is_only_prose:
        return
    suites = evidence.suites
    yield from (Problem(sentence, UNRUN_TESTS_REMEDY) for sentence in suites.unrun_tests)
    # The suite of a project further up may collect the tests of one that was left out.
    tested = {test for each in evidence.comparisons if each.check.origin == "suite" for test in each.patched.report.ran}
    for root in suites.unread:
        if not any(test.startswith(f"{root}/") for test in tested):
            cause = "it looks like an example or a side project, or the repository has too many"
            yield Problem(f"The project in {root} was not tested: {cause}.", "Give a --guard that tests it.", root)
    failed_setups = evidence.stale_dependencies.failed_setups
    required = suites.required_commands - commands_without_setup(suites.touched, failed_setups)
    for comparison in evidence.counted:
        run, origin = comparison.patched, comparison.check.origin
        is_touched_suite = origin == "suite" and run.command in required
        is_needed = (origin == "guard" or is_touched_suite) and not comparison.has_failed
        if is_needed and (missed := why_tests_were_missed(run, is_touched_suite)):
            yield Problem(missed.cause, missed.remedy)
