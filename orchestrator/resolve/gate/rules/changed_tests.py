"""Rules on changes to the tests that the base had. No test can settle whether such a change is right."""

from collections.abc import Iterator
from dataclasses import replace

from resolve.core.text import join_names
from resolve.gate.comparison import name_tests
from resolve.gate.evidence import Evidence
from resolve.gate.old_tests import OldTests
from resolve.gate.rules.rule import PATCH_RULES, Problem
from resolve.gate.test_files.edits import Edit
from resolve.gate.test_files.settings import changes_checks, is_setting
from resolve.languages.paths import is_runner_setting
from resolve.languages.registry import LANGUAGES, language_of


@PATCH_RULES.add("test-lost", "sign_off", is_about_tests=True)
def test_lost(evidence: Evidence) -> Iterator[Problem]:
    """A test that ran on the base is gone, or a change to the tests skips it. A deleted file is one sign-off."""
    diff, old_tests = evidence.diff, evidence.old_tests
    for edit in diff.old_test_edits.edits:
        if edit.kind == "file" and edit.verb == "deletes":
            yield _about_edit(old_tests, edit)
    for comparison in evidence.counted:
        regressions = comparison.regressions(comparison.patched)
        for test in sorted(regressions.gone):
            if not old_tests.runs_under_another_name(test, comparison):
                yield _about_test(evidence, old_tests, test, f"{comparison.name}: no longer run: {test}.")
        for test in sorted(regressions.skipped - comparison.skipped_by_source):
            yield _about_test(evidence, old_tests, test, f"{comparison.name}: now skipped: {test}.")


@PATCH_RULES.add("old-test-fails", "sign_off", is_about_tests=True)
def old_test_fails(evidence: Evidence) -> Iterator[Problem]:
    """A test or a check passes only with the patch's changes to test files.

    Where a change to data or a helper may be the cause, the sign-off on that change names the test instead.
    """
    diff, old_tests = evidence.diff, evidence.old_tests
    changed = join_names(list(diff.split.test_files))
    for test in sorted(old_tests.failing.keys() - old_tests.covered):
        message = f"The old version of {test} fails with the patch, which passes only with its changes to {changed}."
        yield _about_test(evidence, old_tests, test, message)
    if diff.old_test_edits.edits:
        return
    for comparison in old_tests.comparisons_with_old_tests:
        if error := comparison.error_with_original_tests():
            message = f"The patch passes only with its changes to {changed}. Without them, {error}"
            yield Problem(message, path=diff.split.test_files[0], id=diff.split.test_files[0])


@PATCH_RULES.add("test-changed", "sign_off", is_about_tests=True)
def test_changed(evidence: Evidence) -> Iterator[Problem]:
    """An old test, or its fixture, helper, import or script, is changed, and not merely moved, renamed or extended."""
    old_tests = evidence.old_tests
    for edit in evidence.diff.old_test_edits.edits:
        if edit.kind != "data" and not is_runner_setting(edit.path):
            yield _about_edit(old_tests, edit)


@PATCH_RULES.add("test-data-changed", "sign_off", is_about_tests=True)
def test_data_changed(evidence: Evidence) -> Iterator[Problem]:
    """Old test data is changed or deleted. Added lines count only if an old test fails without them."""
    read, old_tests = evidence.diff.old_test_edits, evidence.old_tests
    extended = [Edit("data", path, "adds to") for path in read.extended_data] if old_tests.covered else []
    yield from (_about_edit(old_tests, edit) for edit in (*read.edits, *extended) if edit.kind == "data")


@PATCH_RULES.add("settings-changed", "sign_off", is_about_tests=True)
def settings_changed(evidence: Evidence) -> Iterator[Problem]:
    """Settings or hooks of tests, linters or the CI are changed. A new fixture, marker or test is no such change."""
    diff, read = evidence.diff, evidence.diff.old_test_edits
    old_tests = evidence.old_tests
    for path in filter(is_runner_setting, dict.fromkeys(edit.path for edit in read.edits)):
        problems = [_about_edit(old_tests, edit) for edit in read.edits if edit.path == path]
        yield replace(problems[0], message=" ".join(dict.fromkeys(problem.message for problem in problems)))
    for path in filter(is_setting, diff.paths):
        was_read = path in read.new if path in diff.head.paths else path in read.old
        if not was_read and changes_checks(diff.base, diff.head, path):
            line = min(diff.added_lines(path), default=None) if path in diff.head.paths else None
            yield Problem(f"The patch changes how the project is checked, in {path}.", "", path, line, id=path)


@PATCH_RULES.add("expected-to-fail", "unverified")
def expected_to_fail(evidence: Evidence) -> Iterator[Problem]:
    """A new test is marked as expected to fail."""
    diff, read = evidence.diff, evidence.diff.old_test_edits
    marked = {f"{path}::{part.full_name}" for path, part in read.added if part.is_expected_to_fail}
    old_names = {part.full_name for part in read.successors.values()}
    for comparison in evidence.counted:
        before = comparison.base.report
        known = {test.partition("[")[0] for test in before.having("xfailed")}
        for test in comparison.patched.report.having("xfailed") - before.tests.keys():
            function = test.partition("[")[0]
            path, _, name = function.partition("::")
            is_old = function in known or (name in old_names and test == function)
            if path in diff.split.test_files and not is_old:
                marked.add(test)
    for test in sorted(marked):
        message = f"The new test {test} is marked as expected to fail, so what it asks for is not done."
        yield Problem(message, "Make it pass without the mark, or leave it out.", *diff.place_of_test(test))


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


def _about_test(evidence: Evidence, old_tests: OldTests, test: str, message: str) -> Problem:
    path, line = evidence.diff.place_of_test(test)
    return Problem(message, "", path or old_tests.path_of(test), line, id=old_tests.id_of_test(test))


def _about_edit(old_tests: OldTests, edit: Edit) -> Problem:
    if edit.part is None:
        subject = f"the test {'data' if edit.kind == 'data' else 'file'} {edit.path}"
    elif edit.kind == "test":
        subject = f"the old test {old_tests.id_of_edit(edit)}"
    else:
        subject = f"{edit.part.full_name or 'code'} in {edit.path}, which affects existing tests"
    message = f"The patch {edit.verb} {subject}."
    if edit.kind != "test" and old_tests.covered:
        message += f" Failing with the base's test files: {name_tests(old_tests.covered)}."
    return Problem(message, "", edit.path, edit.line, id=old_tests.id_of_edit(edit))


def _doctests(path: str, text: str) -> set[str]:
    """Returns a file's doctests, whatever their indentation. A document may hold those of any language."""
    language = language_of(path)
    languages = [language] if language else LANGUAGES
    return {" ".join(example.split()) for language in languages for example in language.doctests(text)}
