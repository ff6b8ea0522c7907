"""Counts the tests that a running command has finished. The count is only shown to people, and is never evidence."""

import re
from collections.abc import Iterable

from resolve.languages.runner import plain_lines
from resolve.languages.runner_registry import RUNNERS

_MAX_LINE_LENGTH = 1000


class ProgressCounter:
    """Reads a command's output piece by piece. `tests_done` is None until a test has finished, and never falls."""

    def __init__(self, command: str) -> None:
        self.tests_done: int | None = None
        self._patterns = [re.compile(runner.progress_line) for runner in RUNNERS if runner.progress_line]
        # Any program may print a row of dots, so an unfinished line counts only if the command seems to run tests.
        partial_lines = (runner.partial_progress_line for runner in RUNNERS if "test" in command)
        self._partial_patterns = [re.compile(pattern) for pattern in partial_lines if pattern]
        self._in_whole_lines = 0
        self._last_line = ""

    def add(self, text: str) -> None:
        whole_lines, _, last_line = (self._last_line + text).rpartition("\n")
        self._last_line = last_line[:_MAX_LINE_LENGTH]
        self._in_whole_lines += sum(_count(line, self._patterns) for line in plain_lines(whole_lines))
        in_last_line = _count(plain_lines(self._last_line)[0], self._partial_patterns)
        self.tests_done = max(self.tests_done or 0, self._in_whole_lines + in_last_line) or None


def _count(line: str, patterns: Iterable[re.Pattern[str]]) -> int:
    for pattern in patterns:
        if found := pattern.match(line, 0, _MAX_LINE_LENGTH):
            return len(found.groupdict().get("marks") or ".")
    return 0
