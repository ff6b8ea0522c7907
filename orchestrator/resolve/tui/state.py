"""What the workbench shows around its timeline."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from resolve.core.approvals import ApprovalRequest
from resolve.core.changes import FileChange
from resolve.core.journal import LiveOutput
from resolve.core.options import Options
from resolve.core.result import Result

View = Literal["timeline", "console", "minimal"]

_MAX_LIVE_CHARACTERS = 4000


@dataclass(frozen=True)
class RunningCommand:
    """A command that has been running `since` that time. `tail` is the end of what it has printed."""

    latest: LiveOutput
    tail: str
    since: float


@dataclass
class WorkbenchState:
    """The state that the screen draws. Other threads replace whole fields, so it needs no lock.

    `files` are the unaccepted changes. `doing` is what the run is doing `since` that time, and `busy` is a slash
    command. `shell` is the person's own command, while it runs. `live` has each running command, by its stream.
    `ended_turns` are the roles' conversations that have ended in this run. If the workbench `is_watching`, another
    terminal has the conversation.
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
    shell: str = ""
    live: Mapping[int, RunningCommand] = field(default_factory=dict)
    ended_turns: frozenset[str] = frozenset()
    is_watching: bool = False

    def show_output(self, piece: LiveOutput) -> None:
        live = dict(self.live)
        before = live.get(piece.stream) or RunningCommand(piece, "", time.monotonic())
        live[piece.stream] = RunningCommand(piece, (before.tail + piece.text)[-_MAX_LIVE_CHARACTERS:], before.since)
        if piece.is_last:
            del live[piece.stream]
        self.live = live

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
