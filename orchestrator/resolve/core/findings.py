"""What is held against a patch, and the verdict that follows from it."""

import shlex
from collections.abc import Iterable
from typing import Literal, Self, get_args

from resolve.core.enums import Verdict
from resolve.core.record import Record

Severity = Literal["fail", "sign_off", "unverified", "note"]
"""The values go from the worst to the mildest."""

SEVERITY_VERDICTS: dict[Severity, Verdict] = {
    "fail": "fail",
    "sign_off": "partial",
    "unverified": "unverified",
    "note": "pass",
}


class Finding(Record):
    """One thing that is wrong with a patch, is not shown right, or is worth knowing.

    A sign-off is accepted by its `id`. It then becomes a note, and `accepted_by` says who accepted it.
    """

    id: str
    rule: str
    severity: Severity
    path: str | None = None
    line: int | None = None
    message: str
    remedy: str
    accepted_by: str | None = None

    @property
    def is_open(self) -> bool:
        return self.severity != "note"

    @property
    def sentence(self) -> str:
        """The finding as one of a result's reasons."""
        if self.accepted_by:
            return f"Accepted by {self.accepted_by}: {self.message}"
        how = f"To do so, pass --accept {shlex.quote(self.id)}." if self.severity == "sign_off" else ""
        return " ".join(filter(None, [self.message, self.remedy, how]))

    def accepted(self, by: str) -> Self:
        return self.model_copy(update={"severity": "note", "accepted_by": by, "remedy": ""})


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity)))


def verdict_of(findings: Iterable[Finding]) -> Verdict:
    """Returns the verdict on a patch, which the worst finding decides."""
    ordered = worst_first(findings)
    return SEVERITY_VERDICTS[ordered[0].severity] if ordered else "pass"
