"""All that the gate has learned about one patch. The rules read it, and run nothing themselves.

It is gathered with no regard to which sign-offs are accepted, so that accepting one later needs no new run.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from resolve.core.changes import LeftOut
from resolve.core.enums import Kind
from resolve.core.environment import StaleDependencies
from resolve.core.findings import Finding
from resolve.gate.comparison import CheckComparison
from resolve.gate.dependency_checks import DependencyResults
from resolve.gate.diff import Diff
from resolve.gate.holdout import HoldoutResult
from resolve.gate.measurements import DiffCoverage
from resolve.gate.old_tests import OldTests
from resolve.gate.static_checks import StaticResults
from resolve.gate.suites import SuiteChoice
from resolve.gate.task_kinds import files_beyond_kind


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """The patch, and its checks' runs on the four trees.

    `has_suite` says whether the repository has tests of its own. `left_out` are the files of the work that the patch
    lacks, and `left_out_of_base` the user's files that the base lacks. No test command met the `uncollected` files.
    A patch `is_unrevised` if the solver was given it to revise, and changed nothing. The tests of
    `earlier_proof` proved the work that a follow-up started from.
    """

    kind: Kind
    diff: Diff
    task: str = ""
    is_unrevised: bool = False
    earlier_proof: Sequence[str] = ()
    comparisons: Sequence[CheckComparison] = ()
    has_suite: bool = False
    suites: SuiteChoice = field(default_factory=SuiteChoice)
    stale_dependencies: StaleDependencies = field(default_factory=StaleDependencies)
    static: StaticResults = field(default_factory=StaticResults)
    dependencies: DependencyResults = field(default_factory=DependencyResults)
    left_out: Sequence[LeftOut] = ()
    left_out_of_base: Sequence[LeftOut] = ()
    uncollected: Sequence[str] = ()

    @property
    def counted(self) -> list[CheckComparison]:
        """The comparisons that bear on the verdict."""
        return [comparison for comparison in self.comparisons if comparison.counts]

    @cached_property
    def old_tests(self) -> OldTests:
        return OldTests(self.diff, self.counted)

    @cached_property
    def beyond_kind(self) -> list[str]:
        """The files whose code changed, though a task of the kind `docs` or `tests` should leave it alone."""
        return files_beyond_kind(self.kind, self.diff.base, self.diff.head, self.diff.split)

    @property
    def is_only_prose(self) -> bool:
        return self.kind == "docs" and not self.beyond_kind


@dataclass(frozen=True)
class FollowUp:
    """What a follow-up that needs proof of its own changed in the earlier work, and whether it has that proof."""

    diff: Diff
    is_proven: bool


@dataclass(frozen=True, kw_only=True)
class ProofEvidence:
    """What further runs showed about a patch that nothing has failed. `findings` are those of the first rules."""

    evidence: Evidence
    findings: Sequence[Finding] = ()
    holdout: HoldoutResult = field(default_factory=HoldoutResult)
    coverage: DiffCoverage = field(default_factory=DiffCoverage)
    follow_up: FollowUp | None = None
    require_proof: bool = False
