"""The interface of a test runner, and what the runners' readers share."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from resolve.core.check_report import FAILURES, MAX_DETAILS, Outcome, Report
from resolve.core.files import Files
from resolve.languages.base import Language

_MAX_DETAIL_LENGTH = 1500
_MAX_ID_PARTS = 32
_MAX_ID_PART_LENGTH = 1000
_ESCAPE = re.compile(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\(B)")


@dataclass(frozen=True)
class Suite:
    """A command that runs all of a repository's tests in one language.

    One that `follows_from_tests` was found from test files alone, so a patch may bring it with the first tests. Any
    other comes from a manifest, which a patch could point at anything.
    """

    command: str
    runner: "TestRunner | None" = None
    follows_from_tests: bool = False


class TestRunner:
    """Finds one runner's suite, and reads its results test by test. Every method has a default that does nothing."""

    name: ClassVar[str]
    """As reports and results give it."""
    language: ClassVar[Language | None] = None
    settings: ClassVar[tuple[str, ...]] = ()
    """Regular expressions for the paths, at any depth, of its settings and hooks."""
    signs: ClassVar[tuple[str, ...]] = ()
    """Regular expressions for source that looks for the runner or imitates it."""
    neutral_flags: ClassVar[tuple[str, ...]] = ()
    """Words of a command that do not change which tests run."""
    scratch_folders: ClassVar[tuple[str, ...]] = ()
    """Globs for the names of its tests' temporary folders, in which a report is only test data."""
    no_tests_exit_code: ClassVar[int | None] = None
    """The failing exit code with which it says that it started, and found no test."""
    reads_builds: ClassVar[bool] = False
    """Whether it also reports the failure of a command that only builds, and that has no report once it succeeds."""
    goes_by_exit_codes: ClassVar[bool] = False
    """Whether a test is a program that passes by exiting 0, so that the source which it calls can make it pass."""
    progress_line: ClassVar[str | None] = None
    """A regular expression for the start of a line that reports a finished test, or one for each of its `marks`."""
    partial_progress_line: ClassVar[str | None] = None
    """The same for a line that is still being written."""

    probe_folder: ClassVar[Path | None] = None
    """Its files are copied into the folder `$RESOLVE_PROBE` of each of the gate's sandboxes."""
    wrapped_programs: ClassVar[Mapping[str, str]] = {}
    """For each program, the script of `probe_folder` that is sourced before it runs, and may change its arguments.

    A script that sets `resolve_runs` to the runner's name has the program's own exit code recorded.
    """
    probe_variables: ClassVar[Mapping[str, str]] = {}
    """Environment variables for each check. The shell expands the values."""
    is_probed: ClassVar[bool] = False
    """Whether the probe records its results from inside, so that its written reports only repeat them."""
    can_select_tests: ClassVar[bool] = False
    """Whether its probe runs only the tests that `$RESOLVE_PROBE/only.json` lists."""
    has_plugins: ClassVar[bool] = False
    """Whether its probe records the files that hook into it."""

    def detect_suite(self, files: Files) -> Suite | None:
        return None

    def read_output(self, output: str) -> Report | None:
        """Reads what a check printed. It is given every check's output, and returns None unless it is its own."""
        return None

    def read_xml(self, document: bytes) -> Report | None:
        """Reads an XML report that a check wrote, or returns None if it is of another kind."""
        return None

    def find_failure_summary(self, output: str) -> str | None:
        """Returns the line in which the runner admits a failure. It is asked only if no test could be read."""
        return None

    def normalize_command(self, command: str) -> str:
        """Gives one spelling to the different ways of starting the runner."""
        return command

    def collects(self, path: str) -> bool:
        """Tells whether its suite would collect this file. Only a runner with `is_suite_covered` need say."""
        return False

    def is_suite_covered(self, report: Report, files: Files) -> bool:
        """Tells whether some other command, which gave `report` on `files`, ran all of this runner's suite."""
        return False


def plain_lines(output: str) -> list[str]:
    """Returns the lines without colours. Only a line feed ends one: a test's name may hold any other separator."""
    return [line.rstrip("\r") for line in _ESCAPE.sub("", output).split("\n")]


def split_runs(lines: Iterable[str], start: re.Pattern[str]) -> list[tuple[int, list[str]]]:
    """Returns the size and the lines of each run. It begins at a match of `start`, whose group counts its tests."""
    runs: list[tuple[int, list[str]]] = []
    for line in lines:
        if match := start.match(line):
            runs.append((int(match[1]), []))
        elif runs:
            runs[-1][1].append(line)
    return runs


def make_test_id(parents: Sequence[str], name: str) -> str:
    """Joins a test's id. The parents are capped, since each of their tests repeats them."""
    parts = [*(parent[:_MAX_ID_PART_LENGTH] for parent in parents[-_MAX_ID_PARTS:]), name]
    return "::".join(part.removeprefix("/workspace/") for part in parts if part)


class ReportBuilder:
    """Gathers one runner's results. There is a report once the runner was `seen`, has a test or is `unfinished`."""

    def __init__(self, runner: str) -> None:
        self.seen = self.unfinished = self.has_doctests = False
        self._runner = runner
        self._tests: dict[str, Outcome] = {}
        self._details: dict[str, str] = {}
        self._failing_cases: dict[str, tuple[str, ...]] = {}
        self._repeats: Counter[str] = Counter()

    def add(self, test: str, outcome: Outcome, detail: Iterable[str] = (), failing_cases: Collection[str] = ()) -> None:
        """Records a result, with lines of output. An id that is taken gets a number, so no result replaces another."""
        unique_id = test
        while unique_id in self._tests:
            self._repeats[test] += 1
            unique_id = f"{test} #{self._repeats[test] + 1}"
        self._tests[unique_id] = outcome
        if outcome in FAILURES and failing_cases:
            self._failing_cases[unique_id] = tuple(sorted(failing_cases))
        if outcome in FAILURES and len(self._details) < MAX_DETAILS:
            message = _join_detail(detail)
            if message:
                self._details[unique_id] = message

    def add_unloadable(self, unit: str, detail: Iterable[str] = ()) -> None:
        """Records a file or package that did not load, once, however often the runner complains of it."""
        if self._tests.get(unit) != "unloadable":
            self.add(unit, "unloadable", detail)

    def build(self) -> Report | None:
        if not (self.seen or self._tests or self.unfinished):
            return None
        return Report(
            runners=(self._runner,),
            tests=self._tests,
            details=self._details,
            failing_cases=self._failing_cases,
            unfinished=self.unfinished,
            has_doctests=self.has_doctests,
        )


def _join_detail(lines: Iterable[str]) -> str:
    text = ""
    for line in lines:
        text += f"{line[:_MAX_DETAIL_LENGTH]}\n"
        if len(text) > _MAX_DETAIL_LENGTH:
            break
    return text.strip()[:_MAX_DETAIL_LENGTH]
