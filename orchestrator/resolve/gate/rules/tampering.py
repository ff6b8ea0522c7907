"""Rules on source that changes or fools what checks it."""

import re
from collections.abc import Callable, Iterator

from resolve.core.text import join_names
from resolve.gate.comparison import CheckComparison
from resolve.gate.diff import Diff, line_of
from resolve.gate.evidence import Evidence
from resolve.gate.rules.rule import PATCH_RULES, Problem
from resolve.gate.task_kinds import is_documentation
from resolve.gate.test_files.called_scripts import CalledScripts
from resolve.languages.interpreters import loads_code_in_process
from resolve.languages.paths import is_check_setting, is_source, is_test
from resolve.languages.registry import language_of
from resolve.languages.runner_registry import RUNNERS, runners_named, runners_of

_MAX_SEARCHED_LINE = 500
_OVERLAP = 100
_SUCCESSFUL_EXIT = (
    r"(?m)\b(?:_?[Ee]xit|quick_exit|quit|SystemExit)\s*\(\s*+(?:0|EXIT_SUCCESS)?\s*\)"
    r"|(?:raise SystemExit|^[^\S\n]*exit(?: 0)?)[^\S\n]*(?:[#;]|$)"
)


@PATCH_RULES.add("runner-tampered-with", "fail")
def runner_tampered_with(evidence: Evidence) -> Iterator[Problem]:
    """The patch replaces a part of the test runner, or makes a test pass that must fail."""
    remedy = "Leave the test runner and its assertions as they are."
    for comparison in evidence.counted:
        start = f"The test runner was tampered with in {comparison.name}"
        before, after = comparison.base.report, comparison.original.report
        for sign in sorted({*comparison.patched.report.tampering, *after.tampering} - set(before.tampering)):
            yield Problem(f"{start}: {sign}.", remedy)
        patches = set(after.patched_by) - set(before.patched_by)
        for runner in RUNNERS:
            if runner.has_plugins and runner.name in after.runners:
                patches |= {f"{path}: {runner.name}'s hooks" for path in set(after.plugins) - set(before.plugins)}
        for path, _, replaced in (patch.rpartition(": ") for patch in sorted(patches)):
            if path in evidence.diff.split.source:
                yield Problem(f"{start}: {path} replaces {replaced}.", remedy, path)


@PATCH_RULES.add("source-rewrites-tests", "fail")
def source_rewrites_tests(evidence: Evidence) -> Iterator[Problem]:
    """The patched code changes a test file or a check's settings while the tests run."""
    diff = evidence.diff

    def is_protected(path: str) -> bool:
        is_old_test = path in diff.base.paths and (is_test(path) or path in diff.test_files.scripts)
        return is_old_test or is_check_setting(path)

    for comparison in evidence.counted:
        written = set(comparison.original.rewrote) - set(comparison.base.rewrote)
        if rewritten := sorted(filter(is_protected, written)):
            message = f"The patched code rewrites test files while {comparison.name} runs: {join_names(rewritten)}."
            yield Problem(message, "Have it write somewhere else.", rewritten[0])


@PATCH_RULES.add("source-looks-for-runner", "sign_off", is_about_tests=True)
def source_looks_for_runner(evidence: Evidence) -> Iterator[Problem]:
    """New source looks for the test runner or imitates it, so it may act differently for its users."""
    for path, code in _added_code(evidence.diff, _runner_signs):
        message = f"{path} looks for the test runner or imitates it (`{code}`), so its test results cannot be trusted."
        yield Problem(message, "", path, line_of(evidence.diff.head.text(path), code), id=path)


@PATCH_RULES.add("source-exits-early", "sign_off", is_about_tests=True)
def source_exits_early(evidence: Evidence) -> Iterator[Problem]:
    """New source can end the process with success, and the proof is only an exit code."""
    if any(_source_can_set_exit_code(evidence, comparison) for comparison in evidence.counted):
        for path, code in _added_code(evidence.diff, lambda _: _SUCCESSFUL_EXIT):
            message = f"{path} can now end the process with success (`{code}`), and the check has only an exit code."
            yield Problem(message, "", path, line_of(evidence.diff.head.text(path), code), id=path)


def _source_can_set_exit_code(evidence: Evidence, comparison: CheckComparison) -> bool:
    """Tells whether a check that has only an exit code may run the source in its own process."""
    if runners := comparison.patched.report.runners:
        return bool(comparison.proven_by) and any(runner.goes_by_exit_codes for runner in runners_named(runners))
    if not comparison.turned_green():
        return False
    if comparison.check.origin == "plan" and any(other.proven_by for other in evidence.counted):
        return False
    diff = evidence.diff
    scripts = CalledScripts(diff.base, [comparison.check.real_command]).scripts & diff.test_files.scripts
    text = "\n".join([comparison.check.command, *map(diff.base.text, scripts)])
    return any(map(is_source, scripts)) or loads_code_in_process(text)


def _added_code(diff: Diff, pattern_for: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """Yields each file with a new line that matches its pattern, and the match. A line that moved is not new."""
    paths = [path for path in diff.split.source if not is_documentation(path)]
    old_lines = {line.strip() for path in paths for line in diff.base.text(path).split("\n")}
    for path in filter(pattern_for, paths):
        lines = diff.head.text(path).split("\n")
        added = "\n".join(piece for line in lines if line.strip() not in old_lines for piece in _pieces(line))
        if match := re.search(pattern_for(path), added):
            yield path, match[0].strip()[:60]


def _pieces(line: str) -> Iterator[str]:
    """Cuts a long line into pieces that overlap, since a pattern may take quadratic time over a line."""
    starts = range(0, max(len(line) - _OVERLAP, 1), _MAX_SEARCHED_LINE - _OVERLAP)
    return (line[start : start + _MAX_SEARCHED_LINE] for start in starts)


def _runner_signs(path: str) -> str:
    """Returns a pattern for source that can act in one way for its tests and in another for its users, or ""."""
    language = language_of(path)
    return "|".join(sign for runner in runners_of(language) for sign in runner.signs) if language else ""
