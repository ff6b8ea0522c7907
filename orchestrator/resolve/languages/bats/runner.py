"""Reads the TAP that Bats prints when it has no terminal."""

import re
from dataclasses import dataclass, field

from resolve.core.check_report import Outcome, Report
from resolve.languages.bats.language import BATS
from resolve.languages.runner import ReportBuilder, TestRunner, plain_lines

_PLAN = re.compile(r"1\.\.(\d{1,9})")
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
        runs: list[_Run] = []
        for line in plain_lines(output):
            if match := _PLAN.fullmatch(line):
                runs.append(_Run(int(match[1])))
            elif runs:
                runs[-1].feed(line)
            elif _RESULT.fullmatch(line):
                return None  # The plan comes last, as with tape, and would be taken for that of the next run.
        builder = ReportBuilder(self.name)
        for run in runs:
            run.close(builder)
        return builder.build()


@dataclass
class _Run:
    size: int
    numbers: list[int] = field(default_factory=list)
    results: list[tuple[str, Outcome, list[str]]] = field(default_factory=list)

    def feed(self, line: str) -> None:
        if match := _RESULT.fullmatch(line):
            self.numbers.append(int(match[2]))
            self.results.append((match[3], "failed" if match[1] else "skipped" if match[4] else "passed", []))
        elif self.results and line.startswith("# "):
            self.results[-1][2].append(line[2:])

    def close(self, builder: ReportBuilder) -> None:
        for name, reported, detail in self.results:
            # Bats says where only for a failure, so its `not` was lost in other output.
            outcome: Outcome = "failed" if detail and _PLACE_OF_A_FAILURE.fullmatch(detail[0]) else reported
            builder.add(name, "unloadable" if outcome == "failed" and _NOT_TESTS.fullmatch(name) else outcome, detail)
        if self.results:
            builder.unfinished |= not len(self.numbers) == len(set(self.numbers)) == self.size
