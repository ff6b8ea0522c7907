"""Reads a named workspace for a person: its files as they stand, and what its runs have cost. It changes nothing."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from resolve.core import events
from resolve.core.errors import NotFoundError
from resolve.core.ports import Checkpoints
from resolve.core.record import Record
from resolve.core.result import Spend, total_spend
from resolve.sessions.named import NamedWorkspaces
from resolve.sessions.records import State, Thread, Workspace

MAX_BYTES = 1 << 20
MAX_POINTS = 400


class Tree(Record):
    """`changed` are those of `paths` that differ from the base branch."""

    paths: list[str]
    changed: list[str]


class FileText(Record):
    """`text` is null for a file that is no UTF-8 text or is over 1 MiB, and `why_not` then says which."""

    path: str
    text: str | None
    why_not: str | None = None


class Point(Record):
    """What each role had spent by then."""

    time: datetime
    roles: dict[str, Spend]


class Costs(Record):
    """Oldest first, with a point for each model call until they are thinned. The last is the sum of the stored runs."""

    curve: list[Point]


@dataclass(frozen=True)
class Inspection:
    workspaces: NamedWorkspaces
    record: Workspace

    def tree(self) -> Tree:
        checkpoints, state = self._current()
        paths = checkpoints.paths(state.head)
        return Tree(paths=paths, changed=sorted(set(paths) & set(checkpoints.differing(state.origin, state.head))))

    def file(self, path: str) -> FileText:
        checkpoints, state = self._current()
        if path not in checkpoints.paths(state.head):
            raise NotFoundError(f"The workspace has no file {path[:200]!r}")
        if (data := checkpoints.read_small([(state.head, path)], MAX_BYTES)[0]) is None:
            return FileText(path=path, text=None, why_not="This file is over 1 MiB.")
        with suppress(UnicodeDecodeError):
            if b"\0" not in data:
                return FileText(path=path, text=data.decode())
        return FileText(path=path, text=None, why_not="This file is not UTF-8 text.")

    def costs(self) -> Costs:
        calls, spent, curve = sorted(self._calls(), key=lambda call: call.time), dict[str, Spend](), []
        stride = -(-len(calls) // MAX_POINTS)
        for index, call in enumerate(calls, 1):
            role, own = call.role or "other", Spend(model_calls=1, **call.model_dump(include=set(Spend.model_fields)))
            spent[role] = total_spend([spent.get(role, Spend()), own])
            if (len(calls) - index) % stride == 0:
                curve.append(Point(time=call.time, roles=dict(spent)))
        return Costs(curve=curve)

    def _calls(self) -> Iterator[events.Usage]:
        """Also of the runs that were cleared or rolled back."""
        runs = self.workspaces.runs
        threads = [Thread.read(runs.record_store, each.id) for each in self.workspaces.listing(Path(self.record.repo))]
        own = {run_id for each in threads for run_id in (*each.spent, *(turn.run_id for turn in each.turns))}
        for run_id in own:
            with suppress(NotFoundError):
                yield from (each for each in runs.store.events(run_id) if isinstance(each, events.Usage))

    def _current(self) -> tuple[Checkpoints, State]:
        workspace = self.workspaces.lasting(self.record)
        state = workspace.on_show(workspace.required_state())
        return workspace.checkpoints, state
