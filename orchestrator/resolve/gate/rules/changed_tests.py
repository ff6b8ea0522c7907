"""Rules on changes to the tests that the base had. No test can settle whether such a change is right."""

from collections.abc import Iterator

from resolve.core.text import join_names
from resolve.gate.comparison import CheckComparison, is_green, own_name
from resolve.gate.diff import Diff
from resolve.gate.evidence import Evidence
from resolve.gate.rules.rule import PATCH_RULES, Problem
from resolve.gate.test_files.called_scripts import CalledScripts
from resolve.languages.registry import LANGUAGES, language_of


@PATCH_RULES.add("old-test-fails", "sign_off", is_about_tests=True)
def old_test_fails(evidence: Evidence) -> Iterator[Problem]:
    """A test or a check passes only with the patch's changes to test files."""
    diff = evidence.diff
    changed = join_names(list(diff.split.test_files))
    for comparison in evidence.counted:
        if comparison.has_failed or _runs_only_new_tests(evidence, comparison):
            continue
        for test in sorted(comparison.failing_as_they_were):
            message = f"{test} fails as the base has it. The patch passes only with its changes to {changed}."
            yield _about_test(diff, test, message)
        if error := comparison.error_with_original_tests():
            message = f"The patch passes only with its changes to {changed}. Without them, {error}"
            yield Problem(message, path=diff.split.test_files[0], id=diff.split.test_files[0])


@PATCH_RULES.add("test-lost", "sign_off", is_about_tests=True)
def test_lost(evidence: Evidence) -> Iterator[Problem]:
    """A test that ran on the base is gone, or a change to the tests skips it."""
    for comparison in evidence.counted:
        regressions = comparison.regressions(comparison.patched)
        for test in sorted(regressions.gone):
            yield _about_test(evidence.diff, test, f"{comparison.name}: no longer run: {test}.")
        for test in sorted(regressions.skipped - comparison.skipped_by_source):
            yield _about_test(evidence.diff, test, f"{comparison.name}: now skipped: {test}.")


@PATCH_RULES.add("doctest-changed", "sign_off", is_about_tests=True)
def doctest_changed(evidence: Evidence) -> Iterator[Problem]:
    """An example that runs as a test is changed or removed."""
    if not any(each.base.report.has_doctests or "doctest" in each.check.command for each in evidence.counted):
        return
    diff = evidence.diff
    kept = set().union(*(_doctests(path, diff.head.text(path)) for path in diff.split.source))
    for path in diff.split.source:
        if _doctests(path, diff.base.text(path)) - kept:
            yield Problem(f"The patch changes or removes examples that run as tests, in {path}.", path=path, id=path)


def _about_test(diff: Diff, test: str, message: str) -> Problem:
    """Returns a sign-off on a test. All the cases of a parametrized test share one."""
    return Problem(message, "", *diff.place_of_test(test), id=test.partition("[")[0] or test)


def _runs_only_new_tests(evidence: Evidence, comparison: CheckComparison) -> bool:
    """Tells whether the check names only tests that the patch adds, and so cannot run with the base's tests."""
    diff = evidence.diff
    if comparison.base.report.tests or comparison.original.report.tests or is_green(comparison.base):
        return False
    if not comparison.patched.report.ran:
        called = CalledScripts(diff.head, [comparison.check.real_command]).scripts
        return bool(called) and not called & diff.base.paths
    reports = [other.original.report for other in evidence.counted]
    tried = {test for report in reports for test in report.tests}
    collected = {path for report in reports if report.whole_suite for path in report.test_files}
    old_text = "\n".join(map(diff.base.text, diff.split.test_files))
    for test in comparison.patched.report.tests.keys() - tried:
        path, name = test.partition("::")[0], own_name(test).partition("[")[0]
        if path in collected:
            continue
        is_untouched = path in diff.base.paths and path not in diff.split.test_files
        if is_untouched or any(spelling in old_text for spelling in (f"{name}(", f'"{name}"', f"'{name}'")):
            return False
    return True


def _doctests(path: str, text: str) -> set[str]:
    """Returns a file's doctests, whatever their indentation. A document may hold those of any language."""
    language = language_of(path)
    languages = [language] if language else LANGUAGES
    return {" ".join(example.split()) for language in languages for example in language.doctests(text)}
