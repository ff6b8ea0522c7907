"""Rules that let something through, make it wait for a person, or stop the run."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from resolve.core.globs import whole
from resolve.core.record import Record

Action = Literal["allow", "ask", "stop"]


class Rule(Record):
    """For changes to the files that `path` matches, or for the commands that `command` does."""

    model_config = ConfigDict(extra="forbid")

    path: Annotated[str, AfterValidator(whole)] | None = Field(None, min_length=1)
    command: str | None = Field(None, min_length=1)
    action: Action

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if (self.path is None) == (self.command is None):
            raise ValueError("a rule has either `path` or `command`")
        return self
