"""Reads `cargo test`. With `-q`, it names no targets, and only the tests that failed."""

import re
from collections import Counter
from dataclasses import dataclass, field

from resolve.core.report import Outcome, Report
from resolve.gate.readers.tally import Tally, identify, plain_lines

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
_UNBUILT = re.compile(
    r"error: (?:could not compile|failed to run custom build command for) `([\w-]++)[^`]*`( \(.*?\))?"
)


def read(output: str) -> Report | None:
    """Ids are `TARGET_FILE::module::name`, and `FILE::doctest::item` for the examples in documentation."""
    reader, previous = _Reader(), ""
    for line in plain_lines(output):
        reader.feed(line, after_blank=not previous)
        previous = line
    reader.enter("")
    return reader.tally.report()


@dataclass(frozen=True)
class _Result:
    name: str
    outcome: Outcome
    detail: list[str]


@dataclass
class _Suite:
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
            self._list(line)
        elif match := _CAPTURED.match(line):
            self.section, self.log = "captured", self.captured.setdefault(match[1], [])
        elif self.section == "captured":
            self.log.append(line)
        elif self.section == "failures:" and line.startswith("    "):
            self.failures.append(line[4:])

    def _list(self, line: str) -> None:
        head, dots, verdict = line.partition(" ... ")
        # Under `--nocapture`, a test's own output can come before the name on its line, and before the verdict.
        before, word, name = _MODE.sub("", head).partition("test ")
        if dots and word and not (before and " " in name):
            self.listed.append((name, verdict))
        else:
            self.has_dots |= bool(_DOTS.match(line))
            self.log.append(line)

    def results(self, *, finished: bool) -> list[_Result]:
        """In a suite that finished, the closing list of failures decides: no output is mixed into that."""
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
    def __init__(self) -> None:
        self.tally = Tally("cargo")
        self._target = ""
        self._suite: _Suite | None = None
        self._results: list[_Result] = []
        self._errors: list[str] = []

    def feed(self, line: str, *, after_blank: bool) -> None:
        if match := _TARGET.match(line) or _VERBOSE_TARGET.match(line):
            self.enter(match[1])
        elif _DOC_TARGET.match(line):
            self.enter("doctest")
        elif after_blank and (match := _START.match(line)):
            self._close_suite(None)
            self._suite = _Suite(int(match[1]))
        elif match := _SUMMARY.match(line):
            self._close_suite([int(count) for count in match.groups()])
        elif self._suite:
            self._suite.feed(line)
        else:
            self._read_error(line)

    def enter(self, target: str) -> None:
        """Record the results of the target before."""
        self._close_suite(None)
        # Examples on one item share an id and finish in any order, so their place in the file numbers them.
        for result in sorted(self._results, key=lambda result: _line_number(result.name)):
            self.tally.has_doctests |= bool(_line_number(result.name))
            self.tally.add(_id(self._target, result.name), result.outcome, result.detail)
        self._target, self._results, self._errors = target, [], []

    def _close_suite(self, summary: list[int] | None) -> None:
        suite, self._suite = self._suite, None
        if suite:
            self.tally.seen = True
            self._results += suite.results(finished=summary is not None)
        if suite or summary:
            self.tally.unfinished |= not (suite and summary and suite.agrees_with(*summary))

    def _read_error(self, line: str) -> None:
        if match := _UNBUILT.match(line):
            # A library is compiled twice: as `lib` and as `lib test`.
            target = (match[2] or "").strip(" ()").replace('"', "").removesuffix(" test")
            self.tally.add_unloadable(identify([match[1]], target), self._errors or [line])
        elif line.startswith(("error: test failed", "error: doctest failed")):
            if self._target and not self._results:
                self.tally.add_unloadable(self._target, [line])
        elif self._errors or line.startswith("error"):
            self._errors.append(line)


def _line_number(name: str) -> int:
    """Where a doc test starts, or 0 for any other test."""
    match = _LINE_NUMBER.search(name)
    return int(match[1]) if match else 0


def _id(target: str, name: str) -> str:
    if not _line_number(name):
        return identify([target], name)
    file, _, item = _LINE_NUMBER.sub("", name).partition(" -")
    return identify([file, "doctest"], item.strip() or "crate")
