"""Finds the records that hold a part of a run. Each kind is read once, however many runs are erased."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from pydantic import ValidationError

from resolve.core.learning import Learning
from resolve.runs.detector_store import Detectors
from resolve.runs.store import Runs
from resolve.schedules.records import Firing, Schedule
from resolve.sessions.records import SessionHistory, WorkspaceRecord

_Value = TypeVar("_Value")


@dataclass
class Copies:
    """Maps the id of a run to what held a part of it when that kind was first read. It may since have been erased."""

    runs: Runs

    @cached_property
    def sessions(self) -> dict[str, list[str]]:
        """The ids of the sessions that have the run as a message, or once had."""
        histories = SessionHistory.every(self.runs.record_store)
        return _by_run((run_id, history.id) for history in histories for run_id in history.run_ids)

    @cached_property
    def workspaces(self) -> dict[str, list[str]]:
        """The ids of the workspaces whose newest files are the run's."""
        return _by_run((record.writer.run_id, record.id) for record in self._workspaces if record.writer)

    @cached_property
    def learnings(self) -> dict[str, list[Learning]]:
        return _by_run((learning.run_id, learning) for learning in self.runs.learnings.of(None))

    @cached_property
    def detectors(self) -> dict[str, list[str]]:
        """The names of the detectors that the run wrote."""
        return _by_run((detector.run_id, detector.name) for detector in Detectors(self.runs).all(lambda _: None))

    @cached_property
    def firings(self) -> dict[str, list[tuple[str, str]]]:
        """The kind and the key of each record of a schedule's firing that started the run."""
        found = []
        for schedule in Schedule.every(self.runs.record_store):
            for stored in self.runs.record_store.all(schedule.firings_kind):
                with suppress(ValidationError):
                    found.append((Firing.model_validate_json(stored.body).run_id, (schedule.firings_kind, stored.key)))
        return _by_run(found)

    @cached_property
    def with_shared_store(self) -> set[str]:
        """The ids of the workspaces that keep their checkpoints in the same work folder as another."""
        users = Counter(record.store for record in self._workspaces if record.store)
        return {record.id for record in self._workspaces if users[record.store] > 1}

    @cached_property
    def _workspaces(self) -> list[WorkspaceRecord]:
        return WorkspaceRecord.every(self.runs.record_store)


def _by_run(pairs: Iterable[tuple[str | None, _Value]]) -> dict[str, list[_Value]]:
    grouped = defaultdict(list)
    for run_id, value in pairs:
        if run_id:
            grouped[run_id].append(value)
    return dict(grouped)
