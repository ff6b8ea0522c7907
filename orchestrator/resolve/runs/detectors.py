"""The detectors that are kept. Each answers only in the project where it was written."""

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


def broken(name: str, why: str) -> str:
    return f"The detector {name} is broken: {why}. Remove it with `resolve codegen delete {name}`."


@dataclass(frozen=True)
class Detectors:
    runs: Runs

    def all(self, warn: Progress) -> list[Detector]:
        """Newest first."""
        found = []
        for each in self.runs.record_store.all(_KIND):
            try:
                found.append(Detector.model_validate_json(each.body))
            except ValidationError:
                warn(broken(each.key, "its record cannot be read"))
        return found

    def project_of(self, detector: Detector) -> ProjectIdentity | None:
        """A detector that was stored without a project has that of its run, and none once the run is removed."""
        try:
            return detector.project or project_in(self.runs.load(detector.run_id))
        except (NotFoundError, DamagedRunError):
            return None

    def keep(self, detector: Detector) -> str:
        """Gives its name, which is numbered if another has it."""
        for number in itertools.count(1):
            name = detector.name if number == 1 else f"{detector.name[:34]}-{number}"
            if self.runs.record_store.put(_KIND, name, detector.model_copy(update={"name": name}).model_dump_json(), 0):
                break
        return name

    def delete(self, names: list[str]) -> list[str]:
        """All or none."""
        kept = {each.key for each in self.runs.record_store.all(_KIND)}
        if missing := [name for name in names if name not in kept]:
            raise NotFoundError(f"There is no detector {missing[0]!r}", "See `resolve codegen list`.")
        return [name for name in names if self.runs.record_store.remove(_KIND, name)]

    def clear(self) -> list[str]:
        return [
            each.key for each in self.runs.record_store.all(_KIND) if self.runs.record_store.remove(_KIND, each.key)
        ]
