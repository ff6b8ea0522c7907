"""Weighs a workspace's changes, which the workbenches ask for again and again."""

from collections.abc import Callable
from functools import lru_cache

from resolve.core.changes import FileChange
from resolve.service.sessions.answers import Changes
from resolve.service.sessions.records import State
from resolve.service.sessions.workspace import LastingWorkspace

_MOST_KEPT = 4


class Compasses:
    """Keeps those of the newest origins, each with its last answer: making one reads who imports what."""

    def __init__(self) -> None:
        self._kept: dict[object, Callable[[str, str], tuple[FileChange, ...]]] = {}

    def changes(self, workspace: LastingWorkspace, state: State) -> Changes:
        from resolve.changes.compass import Compass

        checkpoints, core = workspace.checkpoints, workspace.record.core
        if not (assess := self._kept.get(key := (state.store, state.origin, core))):
            assess = lru_cache(1)(Compass(checkpoints, state.origin, core).assess)
            self._kept = dict([*self._kept.items()][1 - _MOST_KEPT :]) | {key: assess}
        files = assess(state.origin, state.head)
        return Changes(files=files, doubts=tuple(state.doubts.values()) if files else ())
