"""Reads `cargo test`. With `-q`, it names no targets, and only the tests that failed."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from resolve.core.check_report import Outcome, Report
from resolve.languages.runner import ReportBuilder, TestRunner, make_test_id, plain_lines
from resolve.languages.rust.language import RUST

_TARGET = re.compile(r" +Running (?:unittests )?([^`(]+) \(.*-[0-9a-f]{16}(?:\.exe)?\)$")
_VERBOSE_TARGET = re.compile(r" +Running `[^ ]*/deps/(\w+)-[0-9a-f]{16}[ `]")
_DOC_TARGET = re.compile(r" +Doc-tests \S+$")
_START = re.compile(r"running (\d{1,9}) tests?$")
_SUMMARY = re.compile(
    r"test result: (?:ok|FAILED)\. (\d{1,9}) passed; (\d{1,9}) failed; (\d{1,9}) ignored; (\d{1,9}) m"
)
_MODE = re.compile(r" - (?:should panic|compile fail|compile)$")
_DOTS = re.compile(r"[.iF]+(?: \d+/\d+)?$|.* --- FAILED$")
_CAPTURED = re.compile(r"---- (.+) stdout ----$")
_LINE_NUMBER = re.compile(r" \(line (\d{1,9})\)$")
_BUILD_FAILURE = re.compile(
    r"error: (?:could not compile|failed to run custom build command for) `([\w-]++)[^`]*`( \(.*?\))?"
)


class CargoTest(TestRunner):
    """Its ids are `TARGET_FILE::module::name`, and `FILE::doctest::item` for the examples in documentation."""

    name = "cargo"
    language = RUST
    progress_line = r"test .* \.\.\. (?:ok|FAILED|ignored)\b"
    signs = (
        r"cfg!\((not\()?test\)|cfg(_attr)?\(not\(test\)|macro_rules!\s*((debug_)?assert\w*|panic)\b",
        r"test result: ok|test \S+ \.\.\. ok",
    )
    neutral_flags = ("--offline", "--no-fail-fast")
    reads_builds = True
    probe_folder = Path(__file__).with_name("probe")
    wrapped_programs = {"cargo": "cargo.sh"}

    def read_output(self, output: str) -> Report | None:
        reader, previous = _Reader(ReportBuilder(self.name)), ""
        for line in plain_lines(output):
            reader.feed(line, after_blank=not previous)
            previous = line
        reader.start_target("")
        return reader.builder.build()


@dataclass(frozen=True)
class _Result:
    name: str
    outcome: Outcome
    detail: list[str]


@dataclass
class _Binary:
    """The output of one test binary, from `running N tests` on."""

    size: int
    listed: list[tuple[str, str]] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    captured: dict[str, list[str]] = field(default_factory=dict)
    log: list[str] = field(default_factory=list)
    section: str = "tests"
    has_dots: bool = False

    def feed(self, line: str) -> None:
        if line in ("failures:", "successes:"):
            self.section, self.failures = line, []
        elif self.section == "tests":
            self._read_test_line(line)
        elif match := _CAPTURED.match(line):
            self.section, self.log = "captured", self.captured.setdefault(match[1], [])
        elif self.section == "captured":
            self.log.append(line)
        elif self.section == "failures:" and line.startswith("    "):
            self.failures.append(line[4:])

    def _read_test_line(self, line: str) -> None:
        head, dots, verdict = line.partition(" ... ")
        # Under `--nocapture`, a test's own output can come before the name on its line, and before the verdict.
        before, word, name = _MODE.sub("", head).partition("test ")
        if dots and word and not (before and " " in name):
            self.listed.append((name, verdict))
        else:
            self.has_dots |= bool(_DOTS.match(line))
            self.log.append(line)

    def results(self, *, finished: bool) -> list[_Result]:
        """Returns the results. If the binary finished, its last list of failures decides: no output is in that."""
        failures, outcomes = set(self.failures), list[tuple[str, Outcome]]()
        for name, verdict in self.listed:
            if name in failures or verdict == "FAILED":
                outcomes.append((name, "failed"))
            elif verdict == "ignored" or verdict.startswith("ignored, "):
                outcomes.append((name, "skipped"))
            else:
                outcomes.append((name, "passed" if finished or verdict == "ok" else "failed"))
        outcomes += [(name, "failed") for name in sorted(failures - {name for name, _ in self.listed})]
        uncaptured = [] if self.captured else self.log
        return [_Result(name, outcome, self.captured.get(name, uncaptured)) for name, outcome in outcomes]

    def agrees_with(self, passed: int, failed: int, ignored: int, measured: int) -> bool:
        counts = Counter(result.outcome for result in self.results(finished=True))
        if passed + failed + ignored + measured != self.size or counts["failed"] != failed:
            return False
        is_quiet = self.has_dots and not self.listed
        return is_quiet or (counts["passed"], counts["skipped"]) == (passed + measured, ignored)


class _Reader:
    def __init__(self, builder: ReportBuilder) -> None:
        self.builder = builder
        self._target = ""
        self._binary: _Binary | None = None
        self._results: list[_Result] = []
        self._errors: list[str] = []

    def feed(self, line: str, *, after_blank: bool) -> None:
        if match := _TARGET.match(line) or _VERBOSE_TARGET.match(line):
            self.start_target(match[1])
        elif _DOC_TARGET.match(line):
            self.start_target("doctest")
        elif after_blank and (match := _START.match(line)):
            self._close_binary(None)
            self._binary = _Binary(int(match[1]))
        elif match := _SUMMARY.match(line):
            self._close_binary([int(count) for count in match.groups()])
        elif self._binary:
            self._binary.feed(line)
        else:
            self._read_error(line)

    def start_target(self, target: str) -> None:
        """Records the results of the previous target, and begins the next."""
        self._close_binary(None)
        # Examples on one item share an id and finish in any order, so their place in the file numbers them.
        for result in sorted(self._results, key=lambda result: _line_number(result.name)):
            self.builder.has_doctests |= bool(_line_number(result.name))
            self.builder.add(_test_id(self._target, result.name), result.outcome, result.detail)
        self._target, self._results, self._errors = target, [], []

    def _close_binary(self, summary: list[int] | None) -> None:
        binary, self._binary = self._binary, None
        if binary:
            self.builder.seen = True
            self._results += binary.results(finished=summary is not None)
        if binary or summary:
            self.builder.unfinished |= not (binary and summary and binary.agrees_with(*summary))

    def _read_error(self, line: str) -> None:
        if match := _BUILD_FAILURE.match(line):
            # A library is compiled twice: as `lib` and as `lib test`.
            target = (match[2] or "").strip(" ()").replace('"', "").removesuffix(" test")
            self.builder.add_unloadable(make_test_id([match[1]], target), self._errors or [line])
        elif line.startswith(("error: test failed", "error: doctest failed")):
            if self._target and not self._results:
                self.builder.add_unloadable(self._target, [line])
        elif self._errors or line.startswith("error"):
            self._errors.append(line)


def _line_number(name: str) -> int:
    """Returns the line on which a doctest starts, or 0 for any other test."""
    match = _LINE_NUMBER.search(name)
    return int(match[1]) if match else 0


def _test_id(target: str, name: str) -> str:
    if not _line_number(name):
        return make_test_id([target], name)
    file, _, item = _LINE_NUMBER.sub("", name).partition(" -")
    return make_test_id([file, "doctest"], item.strip() or "crate")
