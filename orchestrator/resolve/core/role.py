"""A role is data; `submit_plan`, `finish`, `give_up` and `submit_verdict` give its typed result."""

from typing import Literal

from pydantic import ConfigDict, Field

from resolve.core.options import Command, Kind
from resolve.core.record import Record

Risk = Literal["low", "medium", "high"]
Access = Literal["read", "scratch", "write"]


class Role(Record):
    """`access`: a read-only workspace, one whose changes are thrown away, or one whose changes are kept."""

    model_config = ConfigDict(extra="forbid")

    name: str
    prompt: str
    tools: tuple[str, ...]
    access: Access


class PlanStep(Record):
    goal: str = Field(min_length=1)
    files: tuple[str, ...] = Field((), description="Files to change or add; the solver is shown them.")
    after: tuple[int, ...] | None = Field(
        None, description="Indexes (from 0) of the steps this one needs. Default: the step before."
    )


class Plan(Record):
    steps: tuple[PlanStep, ...] = Field(min_length=1)
    checks: tuple[Command, ...] = Field((), description="Commands that fail now and pass once the task is done.")
    risk: Risk | None = None
    kind: Kind | None = None


class Finish(Record):
    summary: str = Field(description="What changed and why, or the answer to a question.")


class GiveUp(Record):
    reason: str


class Review(Record):
    verdict: Literal["pass", "partial", "fail", "blocked"]
    reasons: tuple[str, ...] = Field(min_length=1)
