"""Reads `go test`: plain, `-v` and `-json`. Plain output names only the tests that failed."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from resolve.core.check_report import Outcome, Report
from resolve.core.text import fix_surrogates
from resolve.languages.go.language import GO
from resolve.languages.runner import ReportBuilder, TestRunner, make_test_id, plain_lines

# The first two are searched for: they follow on the same line when a test prints without a line feed.
_SWITCH = re.compile(r"=== (RUN|CONT|NAME|PAUSE) +(\S+)$")
_RESULT = re.compile(r"--- (PASS|FAIL|SKIP): (\S+) \(-?[\d.]+s\)$")
_PACKAGE = re.compile(r"(ok  |FAIL|\?   )\t(\S+)[\t ](\[[a-z ]+\]|\(cached\)|[\d.]+s)")
_BUILD = re.compile(r"# (\S+)(?: \[\S+\])?$")
_OUTCOMES: dict[str, Outcome] = {"PASS": "passed", "FAIL": "failed", "SKIP": "skipped"}


class GoTest(TestRunner):
    """Its ids are `PACKAGE::TestName/subtest`. A package that fails, with no test to blame, is `unloadable`."""

    name = "go"
    language = GO
    signs = (r'testing\.Testing\(\)|flag\.Lookup\("test\.|os\.Args.*(\.test|-test\.)', r"--- PASS|=== RUN")
    neutral_flags = ("-count=1",)
    progress_line = r"--- (?:PASS|FAIL|SKIP): "
    probe_folder = Path(__file__).with_name("probe")
    wrapped_programs = {"go": "go.sh"}

    def read_output(self, output: str) -> Report | None:
        builder, package, compiler = ReportBuilder(self.name), _Package(), _CompilerMessages()
        for line in map(fix_surrogates, _unwrap_json(plain_lines(output))):
            compiler.feed(line)
            match = _PACKAGE.match(line)
            if not match:
                package.feed(line)
                continue
            builder.seen = True
            if match[3].endswith(" failed]"):
                builder.add_unloadable(match[2], compiler.errors(match[2]))
            else:
                package.close(builder, match[2], failed=match[1] == "FAIL")
                package = _Package()
        if package.started or package.results:
            package.close(builder, "", failed=package.verdict == "FAIL")
        return builder.build()


@dataclass
class _Package:
    """The output of one test binary. Its package is named only after it."""

    started: bool = False
    verdict: str = ""
    has_imitations: bool = False
    current: str = ""
    running: Counter[str] = field(default_factory=Counter)
    results: list[tuple[str, Outcome]] = field(default_factory=list)
    logs: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def feed(self, line: str) -> None:
        if match := _SWITCH.search(line):
            self.current = match[2]
            # A benchmark that succeeds has no result line.
            if match[1] == "RUN" and not self.current.startswith("Benchmark"):
                self.started, self.verdict = True, ""
                self.running[self.current] += 1
        elif match := _RESULT.search(line):
            self._finish(match[2], _OUTCOMES[match[1]])
        elif line.endswith(("PASS", "FAIL")) and not line.startswith(" "):
            self.verdict, self.current = line[-4:], ""
        else:
            self.logs[self.current].append(line)

    def _finish(self, test: str, outcome: Outcome) -> None:
        self.current, self.verdict = test, ""
        if self.running[test]:
            self.running[test] -= 1
        elif self.started:
            self.has_imitations = True
            if outcome != "failed":
                return
        self.results.append((test, outcome))

    def close(self, builder: ReportBuilder, name: str, *, failed: bool) -> None:
        cut_off: list[tuple[str, Outcome]] = [(test, "failed") for test in self.running.elements()]
        results = self.results + cut_off
        for test, outcome in results:
            builder.add(make_test_id([name], test), outcome, self.logs[test])
        blamed = any(outcome == "failed" for _, outcome in results)
        if failed and not blamed:
            builder.add_unloadable(name or "go test", self.logs[""][-30:])
        if cut_off or self.has_imitations or (results and not self.verdict) or (blamed and not failed):
            builder.unfinished = True


class _CompilerMessages:
    """The compiler's messages, which come under `# PACKAGE` some time before the package's own line."""

    def __init__(self) -> None:
        self._errors: dict[str, list[str]] = {}
        self._latest: list[str] = []
        self._is_in_message = False

    def feed(self, line: str) -> None:
        if match := _BUILD.match(line):
            self._latest, self._is_in_message = self._errors.setdefault(match[1].removesuffix("_test"), []), True
        elif line.startswith(("=== ", "--- ", "ok  \t", "FAIL", "PASS", "?   \t")):
            self._is_in_message = False
        elif self._is_in_message:
            self._latest.append(line)

    def errors(self, package: str) -> list[str]:
        """Returns a package's errors. One with no messages of its own failed for a package that it imports."""
        return self._errors.get(package, self._latest)


def _unwrap_json(lines: Iterable[str]) -> Iterator[str]:
    """Yields the lines, with `-json` events turned back into the `-v` output that they carry, a package at a time."""
    held: defaultdict[str, list[str]] = defaultdict(list)
    for line in lines:
        match _parse_event(line):
            case {"Action": "build-output", "Output": str(text)}:
                yield from plain_lines(text.removesuffix("\n"))
            case {"Action": "output", "Package": str(package), "Output": str(text)}:
                held[package].append(text)
            case {"Action": "pass" | "fail" | "skip", "Package": str(package), **rest} if "Test" not in rest:
                yield from plain_lines("".join(held.pop(package, [])))
            case None:
                yield line
    for texts in held.values():
        yield from plain_lines("".join(texts))


def _parse_event(line: str) -> Any:
    if not line.startswith(('{"Time":', '{"Action":', '{"ImportPath":')):
        return None
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
