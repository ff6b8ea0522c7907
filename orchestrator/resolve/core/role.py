"""A role is data; `submit_plan`, `finish`, `give_up` and `submit_verdict` give its typed result."""

import posixpath
from typing import Literal, Self

from pydantic import ConfigDict, Field, field_validator, model_validator

from resolve.core.enums import Access, Kind, Risk
from resolve.core.options import Command
from resolve.core.record import Record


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

    @field_validator("files")
    @classmethod
    def _plain_paths(cls, files: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(posixpath.normpath(path).removeprefix("/workspace/") for path in files)


class Plan(Record):
    steps: tuple[PlanStep, ...] = Field(min_length=1, max_length=30)
    checks: tuple[Command, ...] = Field(
        (), max_length=10, description="Only if no listed check can show the task done: commands that fail until it is."
    )
    risk: Risk | None = None
    kind: Kind | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        for index, step in enumerate(self.steps):
            if not all(0 <= need < index for need in step.after or ()):
                raise ValueError(f"`after` of step {index} may name only earlier steps, counted from 0")
        return self


class Finish(Record):
    summary: str = Field(description="What changed and why, or the answer to a question.")


class GiveUp(Record):
    reason: str


class JudgeRuling(Record):
    decision: Literal["continue", "pause", "stop"]
    reason: str


class EvaluatorVerdict(Record):
    verdict: Literal["pass", "partial", "fail", "blocked"]
    reasons: tuple[str, ...] = Field(description="For any verdict but pass, each gives its evidence.")

    @model_validator(mode="after")
    def _has_grounds(self) -> Self:
        if self.verdict != "pass" and not "".join(self.reasons).strip():
            raise ValueError("a veto needs evidence: a command with its wrong output, or a quoted line")
        return self
