"""What the workbench shows around its timeline."""

from dataclasses import dataclass
from typing import Literal

from resolve.core.approvals import ApprovalRequest
from resolve.core.changes import FileChange
from resolve.core.options import Options
from resolve.core.result import Result

View = Literal["timeline", "console", "minimal"]


@dataclass
class State:
    """Threads replace whole fields, and the screen reads them as they are.

    `files` are the changes that the user's tree lacks. `doing` is a run's present step, and `busy` a command's.
    """

    options: Options
    place: str = ""
    view: View = "timeline"
    result: Result | None = None
    files: tuple[FileChange, ...] = ()
    doing: str = ""
    busy: str = ""
    since: float = 0

    @property
    def pending(self) -> ApprovalRequest | None:
        """What the run asks of the person. It can be answered at once, though other steps may still be at work."""
        result = self.result
        return result.reviews[0] if self.doing and result and result.reviews else None

    @property
    def request(self) -> ApprovalRequest | None:
        """The same, once the run can do nothing else."""
        result = self.result
        return self.pending if result and result.status == "waiting" else None

    @property
    def unplanned(self) -> set[str]:
        """Of the files that the last run has handed in or asks about, those that its plan did not name."""
        known = (*(self.result.files if self.result else ()), *(self.request.files if self.request else ()))
        return {file.path for file in known if file.collateral}
