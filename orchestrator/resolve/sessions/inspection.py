"""Reads a named workspace for a person: its current files, and what its runs have cost. Nothing here changes it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from resolve.core import events
from resolve.core.errors import NotFoundError
from resolve.core.record import Record
from resolve.core.result import Spend, total_spend
from resolve.sessions.files import WorkspaceFiles
from resolve.sessions.records import SessionHistory
from resolve.sessions.store import SessionStore

MAX_FILE_BYTES = 1 << 20
MAX_POINTS = 400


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
    """What each role had spent by that time."""

    time: datetime
    roles: dict[str, Spend]


class CostCurve(Record):
    """Spending over time, oldest first. Each model call has a point, unless there are too many.

    The last point is the sum over the stored runs.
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
        return FileText(path=path, text=None, why_not="This file is over 1 MiB.")
    if b"\0" not in data:
        with suppress(UnicodeDecodeError):
            return FileText(path=path, text=data.decode())
    return FileText(path=path, text=None, why_not="This file is not UTF-8 text.")


def cost_curve(workspace: WorkspaceFiles) -> CostCurve:
    calls = sorted(_model_calls(workspace), key=lambda call: call.time)
    stride = math.ceil(len(calls) / MAX_POINTS)
    spent: dict[str, Spend] = {}
    points = []
    for number, call in enumerate(calls, 1):
        role = call.role or "other"
        cost = Spend(model_calls=1, **call.model_dump(include=set(Spend.model_fields)))
        spent[role] = total_spend([spent.get(role, Spend()), cost])
        if (len(calls) - number) % stride == 0:
            points.append(CostPoint(time=call.time, roles=dict(spent)))
    return CostCurve(curve=points)


def _model_calls(workspace: WorkspaceFiles) -> Iterator[events.Usage]:
    """Yields the calls of the workspace's runs, including the runs that were cleared or rolled back."""
    runs = workspace.runs
    run_ids: set[str] = set()
    for session in SessionStore(runs).listing(workspace.record.scope):
        run_ids.update(SessionHistory.read(runs.record_store, session.id).spend_by_run)
    for run_id in run_ids:
        with suppress(NotFoundError):
            yield from (event for event in runs.store.events(run_id) if isinstance(event, events.Usage))
