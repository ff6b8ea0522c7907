"""Reads a named workspace for a person: its current files, and what it has cost. Nothing here changes it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from resolve.core import events
from resolve.core.errors import NotFoundError
from resolve.core.record import Record
from resolve.core.result import Spend, total_spend
from resolve.runs.store import Runs
from resolve.sessions.chat_costs import ChatCosts
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.records import SessionHistory, WorkspaceRecord
from resolve.sessions.store import SessionStore

MAX_FILE_BYTES = 1 << 20
MAX_POINTS = 400
_CHAT, _DELETED = "chat", "deleted"


class WorkspaceTree(Record):
    """A workspace's files. `changed` are those of `paths` that differ from the base branch."""

    paths: list[str]
    changed: list[str]


class FileText(Record):
    """A file. `text` is null if it is not UTF-8 text or is over 1 MiB, and `why_not` then says which."""

    path: str
    text: str | None
    why_not: str | None = None


class CostPoint(Record):
    """What each role had spent by that time. Chats count as `chat`, and deleted runs and conversations as `deleted`."""

    time: datetime
    roles: dict[str, Spend]


class CostCurve(Record):
    """Spending over time, oldest first. Each model call has a point, unless there are too many.

    The last point adds up to the workspace's `cost`.
    """

    curve: list[CostPoint]


def list_files(workspace: WorkspaceFiles) -> WorkspaceTree:
    state = workspace.preview(workspace.require_state())
    paths = workspace.checkpoints.paths(state.head)
    changed = set(paths).intersection(workspace.checkpoints.differing(state.origin, state.head))
    return WorkspaceTree(paths=paths, changed=sorted(changed))


def read_file(workspace: WorkspaceFiles, path: str) -> FileText:
    head = workspace.preview(workspace.require_state()).head
    if path not in workspace.checkpoints.paths(head):
        raise NotFoundError(f"The workspace has no file {path[:200]!r}")
    [data] = workspace.checkpoints.read_small([(head, path)], MAX_FILE_BYTES)
    if data is None:
        return FileText(path=path, text=None, why_not="This file is larger than 1 MiB, so it is not shown.")
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return FileText(path=path, text=data.decode())
    return FileText(path=path, text=None, why_not="This file is not UTF-8 text, so it is not shown.")


def workspace_cost(runs: Runs, record: WorkspaceRecord) -> Spend:
    """Returns all that a workspace has cost, including its chats and whatever was rolled back or deleted."""
    store = SessionStore(runs)
    messages = [store.show(session.id).cost for session in store.listing(record.scope)]
    questions = [question.usage for question in ChatCosts(runs.record_store, record.id).all()]
    return total_spend([*record.spent.values(), *messages, *questions])


def cost_curve(workspace: WorkspaceFiles) -> CostCurve:
    charges = list(_charges(workspace))
    start = min((charge.time for charge in charges if charge.time), default=datetime.now(UTC))
    charges = sorted((charge for charge in charges if charge.usage.model_calls), key=lambda each: each.time or start)
    stride = math.ceil(len(charges) / MAX_POINTS)
    spent: dict[str, Spend] = {}
    points = []
    for number, (time, role, usage) in enumerate(charges, 1):
        spent[role] = total_spend([spent.get(role, Spend()), usage])
        if (len(charges) - number) % stride == 0:
            points.append(CostPoint(time=time or start, roles=dict(spent)))
    return CostCurve(curve=points)


class _Charge(NamedTuple):
    time: datetime | None
    role: str
    usage: Spend


def _charges(workspace: WorkspaceFiles) -> Iterator[_Charge]:
    """Yields the parts of `workspace_cost`. Of a deleted run or session, only the total is known."""
    runs, record = workspace.runs, workspace.record
    for usage in record.spent.values():
        yield _Charge(None, _DELETED, usage)
    for session in SessionStore(runs).listing(record.scope):
        history = SessionHistory.read(runs.record_store, session.id)
        starts = {message.run_id: message.result.started for message in history.restorable_messages}
        for run_id, usage in history.spend_by_run.items():
            yield from _model_calls(runs, run_id) or [_Charge(starts.get(run_id), _DELETED, usage)]
    for question in ChatCosts(runs.record_store, record.id).all():
        yield _Charge(question.time, _CHAT, question.usage)


def _model_calls(runs: Runs, run_id: str) -> list[_Charge]:
    """Returns a run's calls, including those that were rolled back. A deleted run has none."""
    try:
        calls = [event for event in runs.store.events(run_id) if isinstance(event, events.Usage)]
    except NotFoundError:
        return []
    fields = set(Spend.model_fields)
    return [
        _Charge(call.time, call.role or "other", Spend(model_calls=1, **call.model_dump(include=fields)))
        for call in calls
    ]
