"""Parses the spec reporter of Node's test runner, whose lines are mixed with whatever the tests print."""

import re
from collections import defaultdict, deque
from dataclasses import dataclass, field

from resolve.core.report import Outcome
from resolve.gate.readers.node_run import Entry, Run

_MARK = re.compile("([▶✔✖⚠\N{SMALL HYPHEN-MINUS}]) ")
_DURATION = re.compile(r" \((\d+(\.\d+)?)ms\)(?= # |$)")
_INFO = "\N{INFORMATION SOURCE} "
_RECAP = "✖ failing tests:"


def runs(lines: list[str]) -> list[Run]:
    """Node's runs: those with its summary, or with a result that is timed to a fraction of a millisecond."""
    parsers = [_Parser()]
    for line in lines:
        if not parsers[-1].feed(line):
            parsers.append(_Parser())
            parsers[-1].feed(line)
    return [parser.settled() for parser in parsers if parser.is_node or parser.run.ended]


@dataclass(frozen=True)
class _Line:
    mark: str
    depth: int
    name: str
    duration: str
    has_directive: bool
    is_certain: bool

    @classmethod
    def parse(cls, line: str) -> "_Line | None":
        if not (mark := _MARK.search(line)):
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
class _Parser:
    """One run, and the recap of its failures that follows its summary."""

    run: Run = field(default_factory=Run)
    is_node: bool = False
    doubtful: set[int] = field(default_factory=set)
    failing_depths: set[int] = field(default_factory=set)
    awaiting_recap: defaultdict[tuple[str, str], deque[int]] = field(default_factory=lambda: defaultdict(deque))
    recapped: Entry | None = None

    def feed(self, line: str) -> bool:
        """Returns False, and takes nothing, if the line belongs to the next run."""
        if self.run.ended:
            return self._recap(line)
        parsed = _Line.parse(line)
        if line.startswith(_INFO):
            self.run.note(line.removeprefix(_INFO))
        elif not parsed or parsed.depth > len(self.run.open_groups):
            self.run.output.append(line)
        elif parsed.mark == "▶" and not self._closes_group(parsed):
            self.run.open(parsed.depth, parsed.name)
        else:
            self._add(parsed)
        return True

    def settled(self) -> Run:
        """Linters and tests print ticks and crosses too. Untimed ones stay only if the summary counts them."""
        if len(self.run.entries) != self.run.size:
            self.run.entries = [entry for index, entry in enumerate(self.run.entries) if index not in self.doubtful]
        return self.run

    def _closes_group(self, line: _Line) -> bool:
        return self.run.open_groups[line.depth : line.depth + 1] == [line.name]

    def _add(self, line: _Line) -> None:
        index, is_group = len(self.run.entries), self._closes_group(line)
        if not (line.is_certain or is_group):
            self.doubtful.add(index)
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
        parsed = None if line.startswith(" ") or line == _RECAP else _Line.parse(line)
        if parsed is None:
            if self.recapped and line.startswith(" "):
                self.recapped.detail.append(line[2:])
            return True
        if parsed.mark not in "✖⚠" or not (waiting := self.awaiting_recap[parsed.name, parsed.duration]):
            return False
        index = waiting.popleft()
        self.doubtful.discard(index)
        self.recapped = self.run.entries[index]
        self.recapped.outcome = parsed.outcome
        return True
