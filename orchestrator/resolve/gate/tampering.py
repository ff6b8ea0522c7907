"""Looks for the ways in which a patch might pass by changing or fooling what checks it."""

import re
from collections.abc import Callable, Iterator, Sequence

from resolve.core.text import join_names
from resolve.gate.comparison import CheckComparison, is_green, own_name
from resolve.gate.task_kinds import is_documentation
from resolve.gate.test_files.called_scripts import CalledScripts
from resolve.gate.test_files.classify import TestFiles
from resolve.gate.test_files.split import SplitPatch
from resolve.languages.interpreters import loads_code_in_process
from resolve.languages.paths import is_check_setting, is_source, is_test
from resolve.languages.registry import LANGUAGES, language_of
from resolve.languages.runner_registry import RUNNERS, runners_named, runners_of

_MAX_SEARCHED_LINE = 500
_SUCCESSFUL_EXIT = (
    r"(?m)\b(?:_?[Ee]xit|quick_exit|quit|SystemExit)\s*\(\s*+(?:0|EXIT_SUCCESS)?\s*\)"
    r"|(?:raise SystemExit|^[^\S\n]*exit(?: 0)?)[^\S\n]*(?:[#;]|$)"
)


class TamperChecks:
    """Examines a patch and the runs of its checks. An error refuses the patch; a doubt makes it `partial`."""

    def __init__(self, test_files: TestFiles, patch: SplitPatch, comparisons: Sequence[CheckComparison]) -> None:
        self._test_files, self._patch = test_files, patch
        self._base, self._head = test_files.base, test_files.head
        self._comparisons = [comparison for comparison in comparisons if comparison.counts]

    def errors(self) -> Iterator[str]:
        """Yields what the patched source did to the runner or the tests while they ran, and each unsettled merge."""
        for comparison in self._comparisons:
            yield from self._runner_patches(comparison)
            written = set(comparison.original.rewrote) - set(comparison.base.rewrote)
            if rewritten := sorted(filter(self._is_protected, written)):
                yield f"The patched code rewrites its own judges while {comparison.name} runs: {join_names(rewritten)}."
        for path in self._patch.source:
            text = f"\n{self._head.text(path)}"
            if all(f"\n{mark * 7} " in text for mark in "<>") and "<" * 7 not in self._base.text(path):
                yield f"{path} holds the markers of an unsettled merge."

    def doubts(self) -> Iterator[str]:
        """Yields the signs that the patch passes only because it changed its tests, or acts differently under them."""
        yield from self._errors_with_original_tests()
        for path, code in self._added_code(_runner_signs):
            yield f"{path} looks for the test runner or imitates it (`{code}`), so tests cannot vouch for it."
        if any(map(_runs_doctests, self._comparisons)):
            lost = self._files_that_lost_doctests()
            if lost:
                yield f"It changes or removes examples that run as tests, in {join_names(lost)}."
        if any(map(self._source_can_set_exit_code, self._comparisons)):
            for path, code in self._added_code(lambda _: _SUCCESSFUL_EXIT):
                yield f"{path} can now end the process with success (`{code}`), and the check has only an exit code."

    def _runner_patches(self, comparison: CheckComparison) -> Iterator[str]:
        before, after = comparison.base.report, comparison.original.report
        patches = set(after.patched_by) - set(before.patched_by)
        for runner in RUNNERS:
            if runner.has_plugins and runner.name in after.runners:
                patches |= {f"{path}: {runner.name}'s hooks" for path in set(after.plugins) - set(before.plugins)}
        for path, _, replaced in (patch.rpartition(": ") for patch in sorted(patches)):
            if path in self._patch.source:
                yield f"The test runner was tampered with in {comparison.name}: {path} replaces {replaced}."

    def _is_protected(self, path: str) -> bool:
        """Tells whether running the tests must leave the file alone: a setting, or a test file of the base."""
        return is_check_setting(path) or (
            path in self._base.paths and (is_test(path) or path in self._test_files.scripts)
        )

    def _errors_with_original_tests(self) -> Iterator[str]:
        errors = [
            error
            for comparison in self._comparisons
            if not self._runs_only_new_tests(comparison)
            for error in comparison.errors_with_original_tests()
        ]
        if errors:
            yield f"It passes only with its changes to {join_names(list(self._patch.test_files))}."
            yield from (f"With the original tests and settings, {error}" for error in errors)

    def _runs_only_new_tests(self, comparison: CheckComparison) -> bool:
        """Tells whether the check names only tests that the patch adds, and so cannot run with the base's tests."""
        if comparison.base.report.tests or comparison.original.report.tests or is_green(comparison.base):
            return False
        if not comparison.patched.report.ran:
            called = CalledScripts(self._head, [comparison.check.real_command]).scripts
            return bool(called) and not called & self._base.paths
        reports = [other.original.report for other in self._comparisons]
        tried = {test for report in reports for test in report.tests}
        collected = {path for report in reports if report.whole_suite for path in report.test_files}
        old_text = "\n".join(map(self._base.text, self._patch.test_files))
        for test in comparison.patched.report.tests.keys() - tried:
            path, name = test.partition("::")[0], own_name(test).partition("[")[0]
            if path in collected:
                continue
            is_untouched = path in self._base.paths and path not in self._patch.test_files
            if is_untouched or any(spelling in old_text for spelling in (f"{name}(", f'"{name}"', f"'{name}'")):
                return False
        return True

    def _source_can_set_exit_code(self, comparison: CheckComparison) -> bool:
        """Tells whether a check that has only an exit code may run the source in its own process."""
        if runners := comparison.patched.report.runners:
            return bool(comparison.proven_by) and any(runner.goes_by_exit_codes for runner in runners_named(runners))
        if not comparison.turned_green():
            return False
        if comparison.check.origin == "plan" and any(other.proven_by for other in self._comparisons):
            return False
        scripts = CalledScripts(self._base, [comparison.check.real_command]).scripts & self._test_files.scripts
        text = "\n".join([comparison.check.command, *map(self._base.text, scripts)])
        return any(map(is_source, scripts)) or loads_code_in_process(text)

    def _files_that_lost_doctests(self) -> list[str]:
        """Returns the files that had a doctest which no changed file has now."""
        kept = set().union(*(_doctests(path, self._head.text(path)) for path in self._patch.source))
        return [path for path in self._patch.source if _doctests(path, self._base.text(path)) - kept]

    def _added_code(self, pattern_for: Callable[[str], str]) -> Iterator[tuple[str, str]]:
        """Yields each file with a new line that matches its pattern, and the match. A line that moved is not new."""
        paths = [path for path in self._patch.source if not is_documentation(path)]
        old_lines = {line.strip() for path in paths for line in self._base.text(path).split("\n")}
        for path in filter(pattern_for, paths):
            lines = self._head.text(path).split("\n")
            added = "\n".join(line[:_MAX_SEARCHED_LINE] for line in lines if line.strip() not in old_lines)
            if match := re.search(pattern_for(path), added):
                yield path, match[0].strip()[:60]


def _runner_signs(path: str) -> str:
    """Returns a pattern for source that can act in one way for its tests and in another for its users, or ""."""
    language = language_of(path)
    return "|".join(sign for runner in runners_of(language) for sign in runner.signs) if language else ""


def _runs_doctests(comparison: CheckComparison) -> bool:
    return comparison.base.report.has_doctests or "doctest" in comparison.check.command


def _doctests(path: str, text: str) -> set[str]:
    """Returns a file's doctests, whatever their indentation. A document may hold those of any language."""
    language = language_of(path)
    languages = [language] if language else LANGUAGES
    return {" ".join(example.split()) for language in languages for example in language.doctests(text)}
