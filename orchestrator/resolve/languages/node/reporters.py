"""Parses the TAP reporter and the spec reporter of Node's test runner, whose lines are mixed with the tests' own."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from resolve.core.check_report import Outcome

_COUNT = re.compile(r"(tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) (\d{1,12})(?:\.\d+)?$")
_MAX_DEPTH = 32
_TAP_RESULT = re.compile(r"(ok|not ok) \d+(?: - (.*))?$")
_TAP_ESCAPE = re.compile(r"\\([\\#])")
_TAP_NOISE = ("duration_ms:", "type:", "failureType:")
_SPEC_MARK = re.compile("([▶✔✖⚠\N{SMALL HYPHEN-MINUS}]) ")
_DURATION = re.compile(r" \((\d+(\.\d+)?)ms\)(?= # |$)")
_INFO = "\N{INFORMATION SOURCE} "
_RECAP = "✖ failing tests:"


@dataclass
class ResultLine:
    """A result line. A `group` is a suite or a test with subtests, where the reporter does not say which."""

    parents: list[str]
    name: str
    outcome: Outcome
    kind: Literal["test", "suite", "group", "file"] = "test"
    detail: list[str] = field(default_factory=list)
    output_before: list[str] = field(default_factory=list)


@dataclass
class NodeRun:
    """One run of the test runner, as either reporter tells it."""

    entries: list[ResultLine] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    open_groups: list[str] = field(default_factory=list)
    output: deque[str] = field(default_factory=lambda: deque(maxlen=30))

    @property
    def ended(self) -> bool:
        return "duration_ms" in self.counts

    @property
    def size(self) -> int:
        """How many results the summary counts."""
        return self.counts.get("tests", 0) + self.counts.get("suites", 0)

    def open(self, depth: int, name: str) -> None:
        self.open_groups[depth:] = [name]

    def add(self, depth: int, name: str, outcome: Outcome) -> ResultLine:
        del self.open_groups[depth:]
        entry = ResultLine(self.open_groups[-_MAX_DEPTH:], name, outcome, output_before=list(self.output))
        self.entries.append(entry)
        self.output.clear()
        return entry

    def note(self, text: str) -> None:
        """Takes a line of the summary, or else of the tests' own output."""
        match = _COUNT.match(text)
        if match and (match[1] == "tests" or self.counts):
            self.counts[match[1]] = int(match[2])
        else:
            self.output.append(text)

    def adds_up(self) -> bool:
        """Tells whether the run ended with a summary that agrees with its results."""
        failures = self.counts.get("fail", 0) + self.counts.get("cancelled", 0)
        listed = sum(entry.outcome in ("failed", "xpassed") for entry in self.entries)
        return self.ended and len(self.entries) == self.size and listed >= failures


def parse_tap(lines: list[str]) -> Iterator[NodeRun]:
    """Yields Node's runs. Only Node times each result in `duration_ms`, which rules out other producers of TAP."""
    run, is_node, rest = NodeRun(), False, iter(lines)
    for line in rest:
        text = line.lstrip(" ")
        indent = len(line) - len(text)
        if text == "---" and indent % 4 == 2 and run.entries:
            is_node |= _read_tap_block(run.entries[-1], line[:indent], rest)
        elif text.startswith("# Subtest: "):
            run.open(indent // 4, _unescape(text.removeprefix("# Subtest: ")))
        elif match := _TAP_RESULT.match(text):
            # A `#` in a name is escaped, so the first bare one starts the directive.
            name, _, directive = (match[2] or "").partition(" # ")
            run.add(indent // 4, _unescape(name), _tap_outcome(match[1] == "ok", directive))
        elif line.startswith("# "):
            run.note(line[2:])
        if run.ended or line == "TAP version 13":
            if is_node or run.ended:
                yield run
            run, is_node = NodeRun(), False
    if is_node:
        yield run


def _read_tap_block(entry: ResultLine, margin: str, lines: Iterator[str]) -> bool:
    """Consumes the YAML under a result, whose messages may quote anything. Returns whether it is timed."""
    is_timed = False
    for line in lines:
        text = line.removeprefix(margin)
        if text == "..." or (line and text == line):
            break
        is_timed |= text.startswith("duration_ms: ")
        if text == "type: 'suite'":
            entry.kind = "suite"
        elif text.startswith("exitCode: "):
            entry.kind = "file"
        elif text == "failureType: 'subtestsFailed'" and entry.kind == "suite":
            # The tests in it carry the blame.
            entry.outcome = "passed"
        elif not text.startswith(_TAP_NOISE):
            entry.detail.append(text)
    return is_timed


def _tap_outcome(ok: bool, directive: str) -> Outcome:
    if directive.startswith("TODO"):
        return "skipped" if ok else "xfailed"
    if directive.startswith("EXPECTED FAILURE"):
        return "xfailed" if ok else "xpassed"
    if not ok:
        return "failed"
    return "skipped" if directive else "passed"


def _unescape(name: str) -> str:
    return _TAP_ESCAPE.sub(r"\1", name)


def parse_spec(lines: list[str]) -> list[NodeRun]:
    """Returns Node's runs: those with its summary, or with a result that is timed to a fraction of a millisecond."""
    parsers = [_SpecParser()]
    for line in lines:
        if not parsers[-1].feed(line):
            parsers.append(_SpecParser())
            parsers[-1].feed(line)
    return [parser.finish() for parser in parsers if parser.is_node or parser.run.ended]


@dataclass(frozen=True)
class _SpecLine:
    mark: str
    depth: int
    name: str
    duration: str
    has_directive: bool
    is_certain: bool

    @classmethod
    def parse(cls, line: str) -> "_SpecLine | None":
        mark = _SPEC_MARK.search(line)
        if not mark:
            return None
        # The margin holds text if a test printed without a line feed.
        margin, text = line[: mark.start()], line[mark.end() :]
        depth = (len(margin) - len(margin.rstrip(" "))) // 2
        if timed := _DURATION.search(text):
            return cls(mark[1], depth, text[: timed.start()], timed[1], timed.end() < len(text), bool(timed[2]))
        name, directive, _ = text.partition(" # ")
        return cls(mark[1], depth, name, "", bool(directive), depth > 0)

    @property
    def outcome(self) -> Outcome:
        if self.mark in "✖⚠":
            return "xfailed" if self.has_directive else "failed"
        return "passed" if self.mark in "✔▶" and not self.has_directive else "skipped"


@dataclass
class _SpecParser:
    """One run, and the recap of its failures that follows its summary."""

    run: NodeRun = field(default_factory=NodeRun)
    is_node: bool = False
    uncertain: set[int] = field(default_factory=set)
    failing_depths: set[int] = field(default_factory=set)
    awaiting_recap: defaultdict[tuple[str, str], deque[int]] = field(default_factory=lambda: defaultdict(deque))
    recapped: ResultLine | None = None

    def feed(self, line: str) -> bool:
        """Returns False, and takes nothing, if the line belongs to the next run."""
        if self.run.ended:
            return self._recap(line)
        parsed = _SpecLine.parse(line)
        if line.startswith(_INFO):
            self.run.note(line.removeprefix(_INFO))
        elif not parsed or parsed.depth > len(self.run.open_groups):
            self.run.output.append(line)
        elif parsed.mark == "▶" and not self._closes_group(parsed):
            self.run.open(parsed.depth, parsed.name)
        else:
            self._add(parsed)
        return True

    def finish(self) -> NodeRun:
        """Returns the run. Linters print ticks and crosses too, so untimed ones stay only if the summary has them."""
        if len(self.run.entries) != self.run.size:
            self.run.entries = [entry for index, entry in enumerate(self.run.entries) if index not in self.uncertain]
        return self.run

    def _closes_group(self, line: _SpecLine) -> bool:
        return self.run.open_groups[line.depth : line.depth + 1] == [line.name]

    def _add(self, line: _SpecLine) -> None:
        index, is_group = len(self.run.entries), self._closes_group(line)
        if not (line.is_certain or is_group):
            self.uncertain.add(index)
        self.is_node |= "." in line.duration
        entry = self.run.add(line.depth, line.name, line.outcome)
        if is_group:
            entry.kind = "group"
        # Node 18 closes a group with an arrow, whatever became of it.
        if line.mark == "▶" and line.depth + 1 in self.failing_depths:
            entry.outcome = "failed"
        self.failing_depths.discard(line.depth + 1)
        if entry.outcome == "failed" and line.depth:
            self.failing_depths.add(line.depth)
        if line.mark != "✔":
            self.awaiting_recap[line.name, line.duration].append(index)

    def _recap(self, line: str) -> bool:
        if line.startswith(_INFO + "tests "):
            return False
        parsed = None if line.startswith(" ") or line == _RECAP else _SpecLine.parse(line)
        if parsed is None:
            if self.recapped and line.startswith(" "):
                self.recapped.detail.append(line[2:])
            return True
        waiting = self.awaiting_recap[parsed.name, parsed.duration]
        if parsed.mark not in "✖⚠" or not waiting:
            return False
        index = waiting.popleft()
        self.uncertain.discard(index)
        self.recapped = self.run.entries[index]
        self.recapped.outcome = parsed.outcome
        return True
