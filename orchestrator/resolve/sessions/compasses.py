"""Weighs a workspace's changes, which the workbenches ask for again and again."""

from collections.abc import Callable
from functools import lru_cache

from resolve.core.changes import FileChange
from resolve.sessions.answers import Changes
from resolve.sessions.records import State
from resolve.sessions.workspace import LastingWorkspace

_MAX_KEPT = 4


class RiskAnalyzerCache:
    """Keeps those of the newest origins, each with its last answer: making one reads who imports what."""

    def __init__(self) -> None:
        self._kept: dict[object, Callable[[str, str], tuple[FileChange, ...]]] = {}

    def changes(self, workspace: LastingWorkspace, state: State) -> Changes:
        from resolve.risk.analyzer import RiskAnalyzer

        checkpoints, core = workspace.checkpoints, workspace.record.core
        if not (assess := self._kept.get(key := (state.store, state.origin, core))):
            assess = lru_cache(1)(RiskAnalyzer(checkpoints, state.origin, core).assess)
            self._kept = dict([*self._kept.items()][1 - _MAX_KEPT :]) | {key: assess}
        files = assess(state.origin, state.head)
        return Changes(files=files, doubts=tuple(state.doubts.values()) if files else ())
