"""The record of a trial: one task, tried under one configuration."""

from typing import Literal

from resolve.core.enums import Proof, Verdict
from resolve.core.options import Options
from resolve.core.record import Record
from resolve.core.result import Spend

# A trial is `ungraded` if its run has ended, and the hidden tests have not been run on its patch yet.
TrialStatus = Literal["solved", "unsolved", "skipped", "error", "ungraded"]


def configuration_name(options: Options) -> str:
    return "three-roles" if options.multi_agent else "one-agent"


class Inputs(Record):
    """Digests of what a task's record only names.

    `repository` is null where the record gives a commit's full id, and `hidden_tests` where it holds them as a patch.
    `image` is null for the default image, and for one that is not on this machine.
    """

    repository: str | None = None
    hidden_tests: str | None = None
    image: str | None = None

    def are_unchanged_in(self, current: "Inputs") -> bool:
        """Tells whether nothing has changed. An image that was removed, say to free space, counts as unchanged."""
        same_files = (self.repository, self.hidden_tests) == (current.repository, current.hidden_tests)
        return same_files and current.image in (None, self.image)


class EvalTrial(Record):
    """The outcome of one task under one configuration.

    `verdict` is the run's own, and null unless the run ended by itself. `seconds` leaves out the hidden tests.
    """

    task: str
    configuration: str
    fingerprint: str
    status: TrialStatus
    reason: str = ""
    run_id: str | None = None
    verdict: Verdict | None = None
    proof: Proof = "none"
    usage: Spend = Spend()
    seconds: float = 0
    inputs: Inputs = Inputs()

    @property
    def is_graded(self) -> bool:
        return self.status in ("solved", "unsolved")

    @property
    def is_false_pass(self) -> bool:
        return self.status == "unsolved" and self.verdict == "pass"

    @property
    def is_false_refusal(self) -> bool:
        return self.status == "solved" and self.verdict != "pass"

    def with_status(self, status: TrialStatus, reason: str = "") -> "EvalTrial":
        return self.model_copy(update={"status": status, "reason": reason})
