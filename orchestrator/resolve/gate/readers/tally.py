"""What the readers share: clean lines, ids and the making of a report."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from resolve.core.report import Outcome, Report

_MAX_DETAILS = 10
_DETAIL_LENGTH = 1500
_MAX_PARTS = 32
_PART_LENGTH = 1000
_ESCAPE = re.compile(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\(B)")


def plain_lines(output: str) -> list[str]:
    """The lines without colours. Only a line feed ends one, because a test's name may hold any other separator."""
    return [line.rstrip("\r") for line in _ESCAPE.sub("", output).split("\n")]


def identify(parents: Sequence[str], name: str) -> str:
    """A test's id. The parents are capped, since each of their tests repeats them."""
    parts = [*(parent[:_PART_LENGTH] for parent in parents[-_MAX_PARTS:]), name]
    return "::".join(part.removeprefix("/workspace/") for part in parts if part)


class Tally:
    """Gathers one runner's results. The runner counts as `seen` once it has a test or is `unfinished`."""

    def __init__(self, runner: str) -> None:
        self.seen = self.unfinished = self.has_doctests = False
        self._runner = runner
        self._tests: dict[str, Outcome] = {}
        self._details: dict[str, str] = {}
        self._uses: Counter[str] = Counter()

    def add(self, test: str, outcome: Outcome, detail: Iterable[str] = ()) -> None:
        """An id that is taken gets a number, so that no result replaces another. `detail` is lines of output."""
        unique = test
        while unique in self._tests:
            self._uses[test] += 1
            unique = f"{test} #{self._uses[test] + 1}"
        self._tests[unique] = outcome
        wants_detail = outcome in ("failed", "unloadable", "xpassed") and len(self._details) < _MAX_DETAILS
        if wants_detail and (message := _shorten(detail)):
            self._details[unique] = message

    def add_unloadable(self, unit: str, detail: Iterable[str] = ()) -> None:
        """One entry, however often the runner complains of the unit."""
        if self._tests.get(unit) != "unloadable":
            self.add(unit, "unloadable", detail)

    def report(self) -> Report | None:
        if not (self.seen or self._tests or self.unfinished):
            return None
        return Report(
            runners=(self._runner,),
            tests=self._tests,
            details=self._details,
            unfinished=self.unfinished,
            has_doctests=self.has_doctests,
        )


def _shorten(lines: Iterable[str]) -> str:
    text = ""
    for line in lines:
        text += f"{line[:_DETAIL_LENGTH]}\n"
        if len(text) > _DETAIL_LENGTH:
            break
    return text.strip()[:_DETAIL_LENGTH]
