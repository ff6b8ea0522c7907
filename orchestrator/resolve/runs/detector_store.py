"""Stores detectors. Each answers only in the project where it was written."""

import itertools
from dataclasses import dataclass

from pydantic import ValidationError

from resolve.core.errors import DamagedRunError, NotFoundError
from resolve.core.learning import ProjectIdentity
from resolve.core.ports import Progress
from resolve.fastpath.detectors import Detector
from resolve.knowledge.learnings import project_in
from resolve.runs.store import Runs

_KIND = "detector"


def describe_broken(name: str, why: str) -> str:
    return f"The detector {name} is broken: {why}. Remove it with `resolve codegen delete {name}`."


@dataclass(frozen=True)
class Detectors:
    """The stored detectors of all projects."""

    runs: Runs

    def all(self, warn: Progress) -> list[Detector]:
        """Returns the detectors, newest first, and warns of each that cannot be read."""
        found = []
        for row in self.runs.record_store.all(_KIND):
            try:
                found.append(Detector.model_validate_json(row.body))
            except ValidationError:
                warn(describe_broken(row.key, "its record cannot be read"))
        return found

    def project_of(self, detector: Detector) -> ProjectIdentity | None:
        """Returns the detector's project. One stored without it has its run's, and none once the run is removed."""
        try:
            return detector.project or project_in(self.runs.load(detector.run_id))
        except (NotFoundError, DamagedRunError):
            return None

    def add(self, detector: Detector) -> str:
        """Stores the detector and returns its name, which gets a number if it is taken."""
        for number in itertools.count(1):
            name = detector.name if number == 1 else f"{detector.name[:34]}-{number}"
            if self.runs.record_store.put(_KIND, name, detector.model_copy(update={"name": name}).model_dump_json(), 0):
                break
        return name

    def delete(self, names: list[str]) -> list[str]:
        """Deletes the named detectors, or none if one is missing. Returns the names of those deleted."""
        stored = {row.key for row in self.runs.record_store.all(_KIND)}
        if missing := [name for name in names if name not in stored]:
            raise NotFoundError(f"There is no detector {missing[0]!r}", "See `resolve codegen list`.")
        return [name for name in names if self.runs.record_store.remove(_KIND, name)]

    def clear(self) -> list[str]:
        """Deletes all detectors, and returns their names."""
        record_store = self.runs.record_store
        return [row.key for row in record_store.all(_KIND) if record_store.remove(_KIND, row.key)]
