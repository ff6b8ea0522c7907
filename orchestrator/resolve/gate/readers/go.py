"""Reads `go test`: plain, `-v` and `-json`. Plain output names only the tests that failed."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from resolve.core.report import Outcome, Report
from resolve.core.text import fix_surrogates
from resolve.gate.readers.tally import Tally, identify, plain_lines

# The first two are searched for: they follow on the same line when a test prints without a line feed.
_SWITCH = re.compile(r"=== (RUN|CONT|NAME|PAUSE) +(\S+)$")
_RESULT = re.compile(r"--- (PASS|FAIL|SKIP): (\S+) \(-?[\d.]+s\)$")
_PACKAGE = re.compile(r"(ok  |FAIL|\?   )\t(\S+)[\t ](\[[a-z ]+\]|\(cached\)|[\d.]+s)")
_BUILD = re.compile(r"# (\S+)(?: \[\S+\])?$")
_OUTCOMES: dict[str, Outcome] = {"PASS": "passed", "FAIL": "failed", "SKIP": "skipped"}


def read(output: str) -> Report | None:
    """Ids are `PACKAGE::TestName/subtest`. A package that fails, with no test to blame, is `unloadable`."""
    tally, package, builds = Tally("go"), _Package(), _Builds()
    for line in map(fix_surrogates, _unwrapped(plain_lines(output))):
        builds.feed(line)
        if match := _PACKAGE.match(line):
            tally.seen = True
            if match[3].endswith(" failed]"):
                tally.add_unloadable(match[2], builds.errors(match[2]))
            else:
                package.close(tally, match[2], failed=match[1] == "FAIL")
                package = _Package()
        else:
            package.feed(line)
    if package.started or package.results:
        package.close(tally, "", failed=package.verdict == "FAIL")
    return tally.report()


@dataclass
class _Package:
    """The output of one test binary. Its package is named only after it."""

    started: bool = False
    verdict: str = ""
    has_look_alikes: bool = False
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
            self.has_look_alikes = True
            if outcome != "failed":
                return
        self.results.append((test, outcome))

    def close(self, tally: Tally, name: str, *, failed: bool) -> None:
        cut_off: list[tuple[str, Outcome]] = [(test, "failed") for test in self.running.elements()]
        results = self.results + cut_off
        for test, outcome in results:
            tally.add(identify([name], test), outcome, self.logs[test])
        blamed = any(outcome == "failed" for _, outcome in results)
        if failed and not blamed:
            tally.add_unloadable(name or "go test", self.logs[""][-30:])
        if cut_off or self.has_look_alikes or (results and not self.verdict) or (blamed and not failed):
            tally.unfinished = True


class _Builds:
    """The compiler's messages, which come under `# PACKAGE` some time before the package's own line."""

    def __init__(self) -> None:
        self._errors: dict[str, list[str]] = {}
        self._latest: list[str] = []
        self._open = False

    def feed(self, line: str) -> None:
        if match := _BUILD.match(line):
            self._latest, self._open = self._errors.setdefault(match[1].removesuffix("_test"), []), True
        elif line.startswith(("=== ", "--- ", "ok  \t", "FAIL", "PASS", "?   \t")):
            self._open = False
        elif self._open:
            self._latest.append(line)

    def errors(self, package: str) -> list[str]:
        """A package with no messages of its own failed for one that it imports."""
        return self._errors.get(package, self._latest)


def _unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """The lines, with `-json` events turned back into the `-v` output that they carry, a package at a time."""
    held: defaultdict[str, list[str]] = defaultdict(list)
    for line in lines:
        match _event(line):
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


def _event(line: str) -> Any:
    if not line.startswith(('{"Time":', '{"Action":', '{"ImportPath":')):
        return None
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
