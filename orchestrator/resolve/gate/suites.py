"""Finds a repository's own test suites, and tells whether a check runs one of them already."""

from resolve.core.events import CheckRun
from resolve.core.files import Files
from resolve.languages import make
from resolve.languages.registry import LANGUAGES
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
