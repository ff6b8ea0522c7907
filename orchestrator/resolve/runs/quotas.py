"""Enforces a server's daily budgets, and its cap on each person's runs. They are counted in the shared store."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from resolve.agent.budget import Budget
from resolve.config.load import load_config
from resolve.core import events
from resolve.core.errors import ForbiddenError, OutOfBudget, QueueFullError
from resolve.core.listing import RunFilter
from resolve.core.people import Person
from resolve.core.run import Run
from resolve.core.server_settings import ServerSettings
from resolve.core.text import join_names, pluralize
from resolve.runs.store import Runs

_UNFINISHED = ("queued", "running", "waiting")
_LOCK_SECONDS = 300  # The request before may be cloning a repository.
_MAX_LISTED_RUNS = 1000


@dataclass(frozen=True)
class Quota:
    """What one person may still use. Work that came through no server has no `person`, and no quota.

    An admin is not `is_limited`, so only the budget of the whole server applies to them.
    """

    runs: Runs
    person: str | None
    is_limited: bool
    settings: ServerSettings

    @classmethod
    def of_person(cls, runs: Runs, person: Person | None) -> Self:
        if not person:
            return cls(runs, None, False, ServerSettings())
        return cls(runs, person.name, not person.is_admin, load_config().server)

    @classmethod
    def of_run(cls, runs: Runs, start: events.RunStarted) -> Self:
        settings = load_config().server if start.started_by else ServerSettings()
        return cls(runs, start.started_by, start.is_limited, settings)

    @property
    def own_budget(self) -> float | None:
        return self.settings.daily_budget_per_person if self.is_limited else None

    @property
    def has_budget(self) -> bool:
        """Tells whether a daily budget applies. If so, only a model with a price may be used."""
        return bool(self.settings.daily_budget or self.own_budget)

    def require_budget_for_call(self) -> None:
        """Raises `OutOfBudget` if no further model call may be made today."""
        if cause := self._used_up_budget():
            raise OutOfBudget(cause, "Resume the run after midnight UTC, or have the operator raise that setting.")

    def require_budget(self) -> None:
        """Refuses new work if no model call may be made today."""
        if cause := self._used_up_budget():
            raise ForbiddenError(cause, "Try again after midnight UTC, or have the operator raise that setting.")

    @contextmanager
    def admitting(self, run_id: str | None = None) -> Iterator[None]:
        """Wraps the queueing of a new run, or of the stopped run `run_id`. Raises if the person may have no more.

        One person's requests take turns here, so that simultaneous ones cannot all pass the same count.
        """
        self.require_budget()
        cap = self.settings.max_runs_per_person
        if not (cap and self.person and self.is_limited):
            yield
            return
        with self.runs.locks.lock(f"person-{hashlib.sha256(self.person.encode()).hexdigest()[:16]}", _LOCK_SECONDS):
            selection = RunFilter(statuses=_UNFINISHED, started_by=self.person)
            summaries, _ = self.runs.listing.page(cap + _MAX_LISTED_RUNS, None, selection)
            others = [summary.run_id for summary in summaries if summary.run_id != run_id]
            if len(others) >= cap:
                cause = (
                    f"{self.person} has {pluralize(len(others), 'unfinished run')}, and `max_runs_per_person` is {cap}"
                )
                raise QueueFullError(cause, f"Wait for one to end, or cancel one: {join_names(others)}.")
            yield

    def _used_up_budget(self) -> str | None:
        spending, shared = self.runs.spending, self.settings.daily_budget
        if shared and spending.today() >= shared:
            return f"The server's `daily_budget` of ${shared:g} is used up"
        if self.own_budget and spending.today(self.person) >= self.own_budget:
            return f"{self.person} has used up the `daily_budget_per_person` of ${self.own_budget:g}"
        return None


def run_budget(runs: Runs, run: Run) -> Budget:
    """Returns the budget of a run: its own limits, and the quota of the person who started it."""
    return Budget(run.options, lambda: run.spend, Quota.of_run(runs, run.start).require_budget_for_call)
