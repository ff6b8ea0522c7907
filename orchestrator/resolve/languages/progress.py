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
        self._patterns = _compile(runner.progress_line for runner in RUNNERS)
        # Any program may print a row of dots, so an unfinished line counts only if the command seems to run tests.
        self._partial_patterns = _compile(runner.partial_progress_line for runner in RUNNERS if "test" in command)
        self._in_whole_lines = 0
        self._last_line = ""

    def add(self, text: str) -> None:
        whole_lines, _, last_line = (self._last_line + text).rpartition("\n")
        self._last_line = last_line[:_MAX_LINE_LENGTH]
        self._in_whole_lines += _count(whole_lines, self._patterns)
        in_last_line = _count(self._last_line, self._partial_patterns)
        self.tests_done = max(self.tests_done or 0, self._in_whole_lines + in_last_line) or None


def _compile(patterns: Iterable[str | None]) -> list[re.Pattern[str]]:
    return [re.compile(f"(?m)^(?:{pattern})") for pattern in patterns if pattern]


def _count(output: str, patterns: Iterable[re.Pattern[str]]) -> int:
    """Counts the tests that these lines report. A line that fits several runners counts once."""
    text = "\n".join(line[:_MAX_LINE_LENGTH] for line in plain_lines(output))
    by_line = {found.start(): found for pattern in patterns for found in pattern.finditer(text)}
    return sum(len(found.groupdict().get("marks") or ".") for found in by_line.values())
