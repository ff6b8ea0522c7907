"""What the passing tests were found to show about each piece of changed code."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from resolve.core.gate_result import ChangedFunction
from resolve.gate.changed_code import ChangedCode
from resolve.languages.functions import Statement

State = Literal["tested", "not run", "not missed", "same results", "dummy passes", "unmeasured"]
_MAX_NAMED_TESTS = 3


@dataclass(frozen=True)
class Measurement:
    """`tests` are those known to run the code, and `unrun` its new statements that none of them does.

    It is `not missed` if it can be put back with no test failing. It has the `same results` if that is so, but it is a
    rewrite whose old and new code agree on all the calls that the tests make.
    """

    code: ChangedCode
    state: State
    tests: frozenset[str] = frozenset()
    unrun: Sequence[Statement] = ()
    lines_run: frozenset[int] = frozenset()

    @property
    def is_open(self) -> bool:
        """Whether further tests could still improve it."""
        return self.state not in ("tested", "same results") or any(not statement.raises for statement in self.unrun)

    def as_function(self) -> ChangedFunction:
        is_known = bool(self.tests) or self.state == "not run"
        return ChangedFunction(
            path=self.code.path,
            name=self.code.new.name,
            line=self.code.line,
            tests=tuple(sorted(self.tests)[:_MAX_NAMED_TESTS]),
            test_count=len(self.tests) if is_known else None,
            lines_run=tuple(sorted(self.lines_run)),
            lines_not_run=tuple(sorted(self._lines_not_run() - self.lines_run)),
            is_tested=self.state == "tested",
        )

    def _lines_not_run(self) -> set[int]:
        if self.state == "not run":
            return set(self.code.new.lines)
        # Where lines cannot be watched, a statement is a branch, whose first and last line also hold code around it.
        spans = (each.lines if self.code.can_be_watched else each.lines[1:-1] for each in self.unrun)
        return {line for span in spans for line in span}


@dataclass(frozen=True)
class DiffCoverage:
    """The proof `is_unrelated` if the patch changes only watched functions, and nothing that turned green runs one."""

    measurements: Sequence[Measurement] = field(default_factory=tuple)
    is_unrelated: bool = False
