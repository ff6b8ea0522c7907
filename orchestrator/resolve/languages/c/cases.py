"""Names the cases that failed inside a test program of GoogleTest, Catch2 or doctest."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

_BRACKETED = re.compile(r"\[ (RUN     |      OK| FAILED | SKIPPED) \] ([A-Za-z_][\w./]*)(?:[ ,]|$)")
_DOCTEST_TITLE = re.compile(r"(?:TEST CASE|  Scenario): +(.+)")
_CATCH2_RULE = "-" * 79
_FAILURE_UNDER_TITLE = re.compile(r"\S+:\d+: (FAILED|(FATAL )?ERROR):")


def failing_cases(lines: Sequence[str]) -> set[str]:
    return _bracketed_failures(lines) | set(_titled_failures(lines))


def _bracketed_failures(lines: Sequence[str]) -> set[str]:
    """Reads GoogleTest. A case that began and never ended has crashed."""
    failing: set[str] = set()
    running: set[str] = set()
    for match in filter(None, map(_BRACKETED.search, lines)):
        status, case = match[1].strip(), match[2]
        running = {case} if status == "RUN" else set()
        if status == "FAILED":
            failing.add(case)
    return failing | running


def _titled_failures(lines: Sequence[str]) -> Iterator[str]:
    """Reads Catch2 and doctest, which print a case's title above its failures, and also above mere warnings."""
    title, is_in_heading = "", False
    for line, following in pairwise([*lines, ""]):
        if line == _CATCH2_RULE:
            is_in_heading = not is_in_heading
            title = following if is_in_heading else title
        elif match := _DOCTEST_TITLE.fullmatch(line):
            title = match[1]
        elif title and _FAILURE_UNDER_TITLE.match(line):
            yield title
