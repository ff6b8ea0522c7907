"""What the workbench shows around its timeline."""

from dataclasses import dataclass
from typing import Literal

from resolve.core.approvals import ApprovalRequest
from resolve.core.changes import FileChange
from resolve.core.options import Options
from resolve.core.result import Result

View = Literal["timeline", "console", "minimal"]


@dataclass
class WorkbenchState:
    """The state that the screen draws. Other threads replace whole fields, so it needs no lock.

    `files` are the unaccepted changes. `doing` is what the run is doing `since` that time, and `busy` is a command.
    """

    options: Options
    place: str = ""
    server: str | None = None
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
        """The `pending` request, once the run can do nothing else."""
        result = self.result
        return self.pending if result and result.status == "waiting" else None

    @property
    def unplanned(self) -> set[str]:
        """The files that the last run has proposed or asks about, and that its plan did not name."""
        known = (*(self.result.files if self.result else ()), *(self.request.files if self.request else ()))
        return {file.path for file in known if file.collateral}
