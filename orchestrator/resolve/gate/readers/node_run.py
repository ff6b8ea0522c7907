"""One run of Node's test runner, as either of its reporters tells it."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import Literal

from resolve.core.report import Outcome

_COUNT = re.compile(r"(tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) (\d{1,12})(?:\.\d+)?$")
_DEEPEST = 32


@dataclass
class Entry:
    """A result line. A `group` is a suite or a test with subtests, where the reporter does not say which."""

    parents: list[str]
    name: str
    outcome: Outcome
    kind: Literal["test", "suite", "group", "file"] = "test"
    detail: list[str] = field(default_factory=list)
    output_before: list[str] = field(default_factory=list)


@dataclass
class Run:
    entries: list[Entry] = field(default_factory=list)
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

    def add(self, depth: int, name: str, outcome: Outcome) -> Entry:
        del self.open_groups[depth:]
        entry = Entry(self.open_groups[-_DEEPEST:], name, outcome, output_before=list(self.output))
        self.entries.append(entry)
        self.output.clear()
        return entry

    def note(self, text: str) -> None:
        """Take a line of the summary, or else of the tests' own output."""
        match = _COUNT.match(text)
        if match and (match[1] == "tests" or self.counts):
            self.counts[match[1]] = int(match[2])
        else:
            self.output.append(text)

    def adds_up(self) -> bool:
        failures = self.counts.get("fail", 0) + self.counts.get("cancelled", 0)
        listed = sum(entry.outcome in ("failed", "xpassed") for entry in self.entries)
        return self.ended and len(self.entries) == self.size and listed >= failures
