"""Defines a request for a person's approval, and their decision."""

from typing import Literal

from pydantic import Field

from resolve.core.changes import FileChange
from resolve.core.enums import Risk
from resolve.core.record import Record
from resolve.core.role import Plan


class ApprovalRequest(Record):
    """A step that waits for a person. `review` is the request's id.

    An edit has already been made, starting from the checkpoint `before`. A command has not been run yet, and a plan has
    not been started.
    """

    review: str
    about: Literal["edit", "command", "plan", "continuation", "start"]
    risk: Risk
    reasons: tuple[str, ...]
    before: str
    files: tuple[FileChange, ...] = ()
    command: str | None = None
    plan: Plan | None = None


class Decision(Record):
    """A person's answer to an approval request."""

    decision: Literal["approve", "deny"]
    ack: bool = Field(False, description="Needed to approve a high risk.")
    comment: str = Field("", max_length=100_000, description="A comment that is sent to the model.")
    plan: Plan | None = Field(None, description="A plan to approve instead of the planner's.")
