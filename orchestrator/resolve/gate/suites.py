"""Finds a repository's own test suites, and tells which a check runs already and which a patch touches."""

from collections.abc import Iterable

from resolve.core.events import CheckRun
from resolve.core.files import Files
from resolve.gate.task_kinds import is_documentation
from resolve.languages import make
from resolve.languages.registry import LANGUAGES, language_of
from resolve.languages.runner import Suite
from resolve.languages.runner_registry import RUNNERS, runners_of

_NEUTRAL_FLAGS = {
    "-q",
    "-v",
    "-s",
    "--quiet",
    "--verbose",
    *(flag for runner in RUNNERS for flag in runner.neutral_flags),
}


def detect(files: Files) -> list[Suite]:
    """Returns the first suite that each language's runners find, and those of the runners that have no language.

    A Makefile's target may do anything, so it is the last resort.
    """
    groups = [*map(runners_of, LANGUAGES), *([runner] for runner in RUNNERS if not runner.language)]
    found = (next(filter(None, (runner.detect_suite(files) for runner in group)), None) for group in groups)
    return list(filter(None, found)) or list(filter(None, [make.detect_suite(files)]))


def covers(check: CheckRun, suite: Suite, files: Files) -> bool:
    """Tells whether the check, which has run on these files, runs all of the suite."""
    if normalized_command(check.command) == normalized_command(suite.command):
        return True
    return suite.runner is not None and suite.runner.is_suite_covered(check.report, files)


def normalized_command(command: str) -> list[str]:
    """Returns a value that is equal for two spellings of one command."""
    for runner in RUNNERS:
        command = runner.normalize_command(command)
    return [word for word in command.split() if word not in _NEUTRAL_FLAGS]


def is_touched(suite: Suite, changed: Iterable[str]) -> bool:
    """Tells whether changes to these files could break the suite's tests.

    Only source in other languages cannot, with any documents beside it.
    """
    language = suite.runner.language if suite.runner else None
    changed_languages = {language_of(path) for path in changed if not is_documentation(path)}
    return not (language and changed_languages) or bool(changed_languages & {language, None})


def found_no_tests(run: CheckRun) -> bool:
    """Tells whether a runner started, and failed only because there is no test."""
    codes = {runner.no_tests_exit_code for runner in RUNNERS if runner.name in run.report.runners}
    return run.exit_code is not None and run.exit_code in codes and not run.report.tests
