"""Reads the records that the probe wrote from inside pytest, unittest and Node."""

import json
from collections import Counter
from typing import Any

from resolve.core.record import Record
from resolve.core.report import Outcome, Report, worse
from resolve.core.text import fix_surrogates

_MAX_DETAILS = 10


class _Line(Record):
    began: str | None = None
    ended: bool = False
    test: str | None = None
    outcome: Outcome = "failed"
    detail: str = ""
    tampering: str | None = None
    patched_by: str | None = None
    plugin: str | None = None
    test_file: str | None = None
    whole_suite: bool = False
    has_doctests: bool = False


def read(records: bytes) -> Report:
    """A line that cannot be read means that something else wrote there, so the run does not count as finished."""
    lines = [_parsed(line) for line in records.splitlines()]
    sound = [line for line in lines if line]
    tests: dict[str, Outcome] = {}
    details: dict[str, str] = {}
    for line in sound:
        if line.test is not None:
            tests[line.test] = worse(tests.get(line.test, "passed"), line.outcome)
            if line.outcome in ("failed", "unloadable", "xpassed") and len(details) < _MAX_DETAILS:
                details.setdefault(line.test, line.detail)

    failures = Counter(line.test for line in sound if line.outcome == "failed")

    def each(field: str) -> tuple[Any, ...]:
        return tuple(value for line in sound if (value := getattr(line, field)))

    return Report(
        runners=tuple(sorted(set(each("began")))),
        tests=tests,
        details=details,
        unfinished=len(sound) < len(lines) or not _is_whole(sound),
        tampering=tuple(sorted(set(each("tampering")))),
        patched_by=tuple(sorted(set(each("patched_by")))),
        plugins=tuple(sorted(set(each("plugin")))),
        test_files=tuple(sorted(set(each("test_file")))),
        failing_parts={test: count for test, count in failures.items() if test and count > 1},
        whole_suite=bool(each("whole_suite")),
        has_doctests=bool(each("has_doctests")),
    )


def _is_whole(lines: list[_Line]) -> bool:
    """Each run that began has ended, and no result lies outside a run."""
    running = 0
    for line in lines:
        if line.test is not None and not running:
            return False
        running = max(0, running + bool(line.began) - line.ended)
    return not running


def _parsed(line: bytes) -> _Line | None:
    """A test's name or message may hold half a surrogate pair, which pydantic's own parser refuses."""
    try:
        fields = json.loads(line).items()
        return _Line.model_validate(
            {key: fix_surrogates(each) if isinstance(each, str) else each for key, each in fields}
        )
    except (ValueError, AttributeError, RecursionError):
        return None
