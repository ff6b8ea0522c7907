"""What a person can read of runs and do to them, whether they are on this machine or on a server."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from resolve.core.approvals import Decision
from resolve.core.errors import DamagedRunError
from resolve.core.events import Event, Queued
from resolve.core.result import Result
from resolve.core.run import Run
from resolve.runs import control, rollback
from resolve.runs.advice import Advice
from resolve.runs.sign_offs import accept_sign_offs
from resolve.runs.store import Runs


class RunClient(Protocol):
    """The runs of one place. Every method blocks, and a refusal raises a `UsageError`.

    `runs` are always this machine's. `server` is the address of the place, unless that is this machine.
    """

    @property
    def runs(self) -> Runs: ...

    @property
    def server(self) -> str | None: ...

    def find(self, name: str) -> str:
        """Returns the id of the run that is meant by an id, a unique prefix or `last`."""

    def advice(self, run_id: str | None) -> Advice: ...

    def result(self, run_id: str) -> Result: ...

    def cached_result(self, run_id: str) -> Result:
        """Returns the result quickly. It may lack the files of a run that is under way."""

    def events(self, run_id: str) -> list[Event]: ...

    def load(self, run_id: str) -> Run: ...

    def patch(self, run_id: str) -> bytes: ...

    def transcript(self, run_id: str, role: str) -> list[dict[str, Any]]: ...

    def cancel(self, run_id: str) -> Result: ...

    def say(self, run_id: str, text: str) -> Result: ...

    def decide(self, run_id: str, review: str, decision: Decision) -> Result: ...

    def accept(self, run_id: str, ids: Collection[str], checkpoint: str | None = None) -> Result: ...

    def roll_back(self, run_id: str, checkpoint: str) -> Result: ...

    def remove(self, run_ids: Sequence[str]) -> None:
        """Erases what a server has of the runs. What this machine has is for `cleanup.erase`."""

    def attending(self, run_id: str) -> AbstractContextManager[None]:
        """Says that this process will see to it that the run goes on, once no review is pending."""

    def is_attended(self, run_id: str) -> bool: ...

    def bring_here(self, run_id: str, repo: Path | None) -> Path | None:
        """Makes a stopped run one that `runs.apply` can deliver. Returns the `repo` to give it, for the user's own."""


@dataclass(frozen=True)
class LocalClient:
    """Implements `RunClient` on this machine's store."""

    runs: Runs
    server: str | None = None

    def find(self, name: str) -> str:
        return self.runs.find(name)

    def advice(self, run_id: str | None) -> Advice:
        try:
            return Advice.about(run_id, self.runs.start_of(run_id).server if run_id else None)
        except DamagedRunError:  # Such a run can still be shown and removed.
            return Advice.about(run_id)

    def result(self, run_id: str) -> Result:
        return self.runs.result(run_id)

    def cached_result(self, run_id: str) -> Result:
        return self.runs.cached_result(run_id)

    def events(self, run_id: str) -> list[Event]:
        return self.runs.store.events(run_id)

    def load(self, run_id: str) -> Run:
        return self.runs.load(run_id)

    def patch(self, run_id: str) -> bytes:
        return self.runs.patch(run_id)

    def transcript(self, run_id: str, role: str) -> list[dict[str, Any]]:
        return self.runs.transcript(run_id, role)

    def cancel(self, run_id: str) -> Result:
        self.runs.require_own(run_id)
        return control.cancel(self.runs, run_id)

    def say(self, run_id: str, text: str) -> Result:
        return control.say(self.runs, run_id, text)

    def decide(self, run_id: str, review: str, decision: Decision) -> Result:
        return control.decide(self.runs, run_id, review, decision)

    def accept(self, run_id: str, ids: Collection[str], checkpoint: str | None = None) -> Result:
        self.runs.require_own(run_id)
        return accept_sign_offs(self.runs, run_id, ids, checkpoint)

    def roll_back(self, run_id: str, checkpoint: str) -> Result:
        self.runs.require_own(run_id)
        return rollback.roll_back(self.runs, run_id, checkpoint)

    def remove(self, run_ids: Sequence[str]) -> None:
        return None

    def attending(self, run_id: str) -> AbstractContextManager[None]:
        return control.attending(self.runs, run_id)

    def is_attended(self, run_id: str) -> bool:
        return control.is_attended(self.runs, run_id)

    def bring_here(self, run_id: str, repo: Path | None) -> Path | None:
        return repo


def is_only_here(runs: Runs, run_id: str) -> bool:
    """Tells whether a run is stored on this machine, and no server has ever had it."""
    if not (run_id.isalnum() and runs.store.length(run_id)):
        return False
    run = runs.load(run_id)
    return not (run.start.server or run.start.request or run.newest(Queued))
