"""Reads CTest, and the failures of the CMake build that comes before it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from resolve.core.check_report import Outcome, Report
from resolve.languages.c.cases import failing_cases
from resolve.languages.c.language import C
from resolve.languages.runner import ReportBuilder, TestRunner, plain_lines

_RESULT = re.compile(r" *(?:\d+/\d+ +)?Test +#(\d{1,9}): (.*?) \.{2,}+ *+(.*)")
_SUMMARY = re.compile(r"\d+% tests passed(?:, (\d{1,9}) tests? failed)? out of (\d{1,9})")
_LISTED = re.compile(r"\t *(\d{1,9}) - ")
# How make and Ninja name a step of CMake's that failed.
_BUILD_FAILURE = re.compile(r"(?:g?make\[\d+\]: \*\*\* |FAILED: ).*?CMakeFiles/([^/\s]+)\.dir/")
_OTHER_BUILD_FAILURES = ("-- Configuring incomplete", "CMake Generate step failed", "ninja: build stopped")
_ERROR = re.compile(r"\berror\b|CMake Error|undefined reference")


class CTest(TestRunner):
    """Its ids are the tests' names. A target that does not build is `unloadable`, as is a failed configuration."""

    name = "ctest"
    language = C
    settings = (r"CTest(Custom|Config)\.cmake(\.in)?",)
    signs = (
        r"#\s*(define\s+NDEBUG|(define|undef)\s+(assert|ASSERT_\w+|EXPECT_\w+|REQUIRE|TEST_ASSERT\w*))\b",
        r'getenv\s*\(\s*"(CTEST|DART)_|tests passed.*out of',
    )
    neutral_flags = ("--output-on-failure",)
    probe_variables = {"CTEST_OUTPUT_ON_FAILURE": "1"}
    reads_builds = True
    goes_by_exit_codes = True

    def read_output(self, output: str) -> Report | None:
        runs, unbuilt, errors = list[_Run](), list[str](), list[str]()
        for line in plain_lines(output):
            if line.startswith("Test project /"):
                runs.append(_Run())
            elif runs and not runs[-1].has_ended:
                runs[-1].feed(line)
            elif match := _BUILD_FAILURE.match(line):
                unbuilt.append(f"target {match[1]}")
            elif line.startswith(_OTHER_BUILD_FAILURES):
                unbuilt = unbuilt or ["CMakeLists.txt"]
            elif runs:
                runs[-1].feed(line)
            elif errors or _ERROR.search(line):
                errors.append(line)
        builder = ReportBuilder(self.name)
        for unit in unbuilt:
            builder.add_unloadable(unit, errors)
        for run in runs:
            run.close(builder)
        return builder.build()


@dataclass
class _Run:
    """The output of one `ctest`. It tells tests apart by number, since two may share a name."""

    summary: tuple[int, int] | None = None
    current: int = 0
    is_listing_failures: bool = False
    results: dict[int, tuple[str, str]] = field(default_factory=dict)
    failures: set[int] = field(default_factory=set)
    logs: defaultdict[int, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def has_ended(self) -> bool:
        return self.summary is not None

    def feed(self, line: str) -> None:
        if line == "No tests were found!!!" and not self.results:
            self.summary = (0, 0)
        elif match := _RESULT.fullmatch(line):
            self.current = int(match[1])
            self.results[self.current] = (match[2], match[3])
            self.logs[self.current].append(match[3].strip("*"))
        elif match := _SUMMARY.fullmatch(line):
            self.summary, self.current = (int(match[1] or 0), int(match[2])), 0
        elif line.startswith("The following tests "):
            self.is_listing_failures = line.endswith("FAILED:")
        elif self.is_listing_failures and (match := _LISTED.match(line)):
            self.failures.add(int(match[1]))
        elif not line.lstrip().startswith("Start "):
            self.logs[self.current].append(line)

    def close(self, builder: ReportBuilder) -> None:
        failed = counted = 0
        for number, (name, status) in sorted(self.results.items()):
            outcome = "failed" if number in self.failures else _outcome(status)
            builder.add(name, outcome, self.logs[number], failing_cases(self.logs[number]))
            failed += outcome == "failed"
            counted += "(Disabled)" not in status
        builder.seen = True
        builder.unfinished |= self.summary != (failed, counted)


def _outcome(status: str) -> Outcome:
    if status.startswith("Passed"):
        return "passed"
    return "skipped" if status.startswith(("***Skipped", "***Not Run (Disabled)")) else "failed"
