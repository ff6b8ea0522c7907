"""Formats a request for approval: why it waits, and all that a person would be agreeing to."""

from collections.abc import Iterator

from resolve.core import events
from resolve.core.approvals import ApprovalRequest
from resolve.reports.outcome import Styled, diff_lines, plan_lines

_SUBJECTS = {
    "edit": "A change",
    "command": "A command",
    "plan": "The plan",
    "continuation": "More work",
    "start": "The start",
}


def request_lines(request: ApprovalRequest) -> Iterator[Styled]:
    """Yields the diff, plan or command, and then the reasons, where a long diff cannot push them off the screen."""
    if isinstance(request, events.ReviewRequest):
        yield from diff_lines(request.diff)
    if request.plan:
        for line in plan_lines(request.plan):
            yield line, ""
    if request.command:
        yield f"$ {request.command}", "bold"
    colour = "red" if request.risk == "high" else "yellow"
    yield f"{_SUBJECTS[request.about]} waits for you: {request.risk} risk (review {request.review})", f"bold {colour}"
    for reason in request.reasons:
        yield f"  - {reason}", ""
