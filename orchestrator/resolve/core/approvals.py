"""What waits for a person, and their answer."""

from typing import Literal

from pydantic import Field

from resolve.core.changes import FileChange
from resolve.core.enums import Risk
from resolve.core.record import Record
from resolve.core.role import Plan


class ApprovalRequest(Record):
    """An edit has been made, from the checkpoint `before`. A command has not been run, nor a plan begun."""

    review: str
    about: Literal["edit", "command", "plan", "continuation", "start"]
    risk: Risk
    reasons: tuple[str, ...]
    before: str
    files: tuple[FileChange, ...] = ()
    command: str | None = None
    plan: Plan | None = None


class Decision(Record):
    decision: Literal["approve", "deny"]
    ack: bool = Field(False, description="Needed to approve a high risk.")
    comment: str = Field("", max_length=100_000, description="The model is told it.")
    plan: Plan | None = Field(None, description="Approved in place of the planner's.")
