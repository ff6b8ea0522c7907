"""Reads `cargo nextest run`. A build that fails is reported by Cargo, and read by its runner."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from resolve.core.check_report import Outcome, Report, worse
from resolve.languages.runner import ReportBuilder, TestRunner, make_test_id, plain_lines, split_runs
from resolve.languages.rust.language import RUST

_START = re.compile(r" {4}Starting (\d{1,9}) tests? across \d+ binar")
# The status is right-aligned in twelve columns. Newer releases put the progress before the test's binary.
_STATUS = re.compile(r"(?=.{12} \[) *(?:TRY (\d{1,9}) )?([A-Z][A-Z\d +/-]*) \[[^]]*\] (?:\([^)]*\) )?(\S+) +(\S.*)")
_SUMMARY = re.compile(r" {5}Summary \[[^]]*\] (\d{1,9})(?:/\d+)? tests? run: (\d{1,9}) passed")
_NO_RESULT = re.compile(r"START|SLOW|TRMNTG|TERMINATING|(RETRY|DELAY|FLAKY|SETUP)\b.*")
_OUTCOMES: dict[str, Outcome] = {"PASS": "passed", "LEAK": "passed", "TMPASS": "passed", "SKIP": "skipped"}


class Nextest(TestRunner):
    """Its ids are `BINARY::module::name`. A test that passes when nextest tries it again has passed."""

    name = "nextest"
    language = RUST
    signs = (r'"NEXTEST\w*"',)

    def read_output(self, output: str) -> Report | None:
        builder = ReportBuilder(self.name)
        for size, lines in split_runs(plain_lines(output), _START):
            run = _Run(size)
            for line in lines:
                run.feed(line)
            run.close(builder)
        return builder.build()


@dataclass
class _Run:
    size: int
    summary: tuple[int, int] | None = None
    current: str = ""
    attempts: defaultdict[str, dict[int, Outcome]] = field(default_factory=lambda: defaultdict(dict))
    logs: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def feed(self, line: str) -> None:
        if match := _SUMMARY.match(line):
            self.summary, self.current = (int(match[1]), int(match[2])), ""
        elif not (match := _STATUS.fullmatch(line)):
            self.logs[self.current].append(line.removeprefix("    "))
        elif not _NO_RESULT.fullmatch(match[2]):
            self.current = make_test_id([match[3]], match[4])
            attempts, attempt = self.attempts[self.current], int(match[1] or 1)
            attempts[attempt] = worse(attempts.get(attempt, "passed"), _OUTCOMES.get(match[2], "failed"))

    def close(self, builder: ReportBuilder) -> None:
        outcomes = {test: attempts[max(attempts)] for test, attempts in self.attempts.items()}
        for test, outcome in outcomes.items():
            builder.add(test, outcome, self.logs[test])
        passed = [test for test, outcome in outcomes.items() if outcome == "passed"]
        failed = sum(outcome == "failed" for outcome in outcomes.values())
        # A quiet run lists only its failures.
        adds_up = self.summary == (self.size, self.size - failed) and len(passed) in (0, self.size - failed)
        builder.seen = True
        builder.unfinished |= not adds_up or any(map(self._left_early, passed))

    def _left_early(self, test: str) -> bool:
        """Tells whether a test ended its process. Nextest goes by the exit code, and so takes `exit(0)` for a pass."""
        marks = [line for line in self.logs[test] if line == "running 1 test" or line.startswith("test result: ")]
        return marks[-1:] == ["running 1 test"]
