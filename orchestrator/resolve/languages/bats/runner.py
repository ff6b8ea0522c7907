"""Reads the TAP that Bats prints when it has no terminal."""

import re
from itertools import takewhile

from resolve.core.check_report import Outcome, Report
from resolve.languages.bats.language import BATS
from resolve.languages.runner import ReportBuilder, TestRunner, plain_lines, split_runs

_PLAN = re.compile(r"1\.\.(\d{1,9})$")
# Other producers of TAP put a dash before a test's name.
_RESULT = re.compile(r"(not )?ok (\d{1,9}) (?!- |#)(.+?)(?: in \d+ms)?( # (?i:skip|timeout)\b.*)?")
# Bats reports these as tests when a file does not load, or the code around its tests fails.
_NOT_TESTS = re.compile(r"bats-gather-tests|(setup|teardown)_(file|suite)( failed)?")
_PLACE_OF_A_FAILURE = re.compile(r"\((in test file|from function) .*|.*\.bats: line \d+: .*")


class Bats(TestRunner):
    """Its ids are the tests' names. Tests that never ran, because their file's set-up failed, leave it `unfinished`."""

    name = "bats"
    language = BATS
    settings = (r"setup_suite\.bash", r"test_helper\.bash")
    neutral_flags = ("--tap",)

    def read_output(self, output: str) -> Report | None:
        lines = plain_lines(output)
        if any(map(_RESULT.fullmatch, takewhile(lambda line: not _PLAN.match(line), lines))):
            return None  # The plan comes last, as with tape, and would be taken for that of the next run.
        builder = ReportBuilder(self.name)
        for size, run in split_runs(lines, _PLAN):
            _read_run(size, run, builder)
        return builder.build()


def _read_run(size: int, lines: list[str], builder: ReportBuilder) -> None:
    numbers: list[int] = []
    results: list[tuple[str, Outcome, list[str]]] = []
    for line in lines:
        if match := _RESULT.fullmatch(line):
            numbers.append(int(match[2]))
            results.append((match[3], "failed" if match[1] else "skipped" if match[4] else "passed", []))
        elif results and line.startswith("# "):
            results[-1][2].append(line[2:])
    for name, reported, detail in results:
        # Bats says where only for a failure, so its `not` was lost in other output.
        outcome: Outcome = "failed" if detail and _PLACE_OF_A_FAILURE.fullmatch(detail[0]) else reported
        builder.add(name, "unloadable" if outcome == "failed" and _NOT_TESTS.fullmatch(name) else outcome, detail)
    if results:
        builder.unfinished |= not len(numbers) == len(set(numbers)) == size
