"""Rules on tests that did not run, and so could have hidden a regression."""

import posixpath
import re
from collections.abc import Iterator

from resolve.core.command_output import OUT_OF_MEMORY
from resolve.gate.comparison import is_green
from resolve.gate.evidence import Evidence
from resolve.gate.missed_tests import why_tests_were_missed
from resolve.gate.rules.rule import PATCH_RULES, Problem
from resolve.gate.suites import UNRUN_TESTS_REMEDY, commands_without_setup, failed_setups_of
from resolve.gate.task_kinds import changes_only_prose
from resolve.languages.paths import is_manifest, is_source

_GENERATED = re.compile(r"(?i)do not (edit|modify)|@generated|(auto|code)[- ]?generated|generated (by|from)")
_HEADER_LENGTH = 1000
_MAX_SEARCHES = 50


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


@PATCH_RULES.add("stale-generated-code", "unverified")
def stale_generated_code(evidence: Evidence) -> Iterator[Problem]:
    """Committed code says that it is generated from a file that the patch changes, and was not regenerated."""
    diff = evidence.diff
    made_anew = {*diff.paths, *(path for each in evidence.counted for path in each.patched.rewrote)}
    # Code that a header names is mostly the generator, which may well change while its output does not.
    inputs = [path for path in diff.split.source if not (diff.is_code(path) or is_manifest(path))]
    for path in inputs[:_MAX_SEARCHES]:
        name = posixpath.basename(path)
        if "." not in name or any(other != path and other.endswith(f"/{name}") for other in diff.head.paths):
            continue  # a header could mean another file
        word = rf"(?<![\w.-]){re.escape(name)}\b"
        users = [user for user in diff.head.files_mentioning(name) if is_source(user)]
        headers = {user: diff.head.text(user)[:_HEADER_LENGTH] for user in users}
        copies = [user for user, text in headers.items() if _GENERATED.search(text) and re.search(word, text)]
        if copies and made_anew.isdisjoint(copies) and not changes_only_prose(diff.base, diff.head, path):
            message = f"{copies[0]} is generated from {path}, and lacks its change, so the tests ran the old code."
            yield Problem(message, "Generate it again.", copies[0])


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
