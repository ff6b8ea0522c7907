"""What a client of the HTTP API may ask for."""

import hashlib
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, PositiveFloat, PositiveInt, StringConstraints, model_validator

from resolve.core.changes import LeftOut
from resolve.core.learning import ProjectIdentity
from resolve.core.options import Options, Provenance
from resolve.core.record import Record

MAX_BODY_BYTES = 128 << 20
MAX_TASK_CHARACTERS = 1_000_000
Name = Annotated[str, StringConstraints(min_length=1, max_length=4096, pattern=r"^[^\x00]*$")]


def run_id_of(idempotency_key: str) -> str:
    """So that one key can never make two runs, and a client knows the id before any answer."""
    return hashlib.sha256(idempotency_key.encode()).hexdigest()[:12]


def is_url(repo: str) -> bool:
    return ":" in repo.partition("/")[0]


class Upload(Record):
    """A tree that `resolve --server` sends in place of one that the server can read. The parcels are in Base64."""

    model_config = ConfigDict(extra="forbid", val_json_bytes="base64", ser_json_bytes="base64")

    base: bytes = Field(repr=False)
    holdout: bytes | None = Field(None, repr=False)
    left_out: tuple[LeftOut, ...] = ()
    project: ProjectIdentity | None = None
    provenance: Provenance = Field(Provenance(), description="Which options come from an untrusted `resolve.toml`.")


class RequestedOptions(Options):
    @model_validator(mode="after")
    def _has_no_nul(self) -> "RequestedOptions":
        for name, value in self.given_options.items():
            if any("\0" in str(each) for each in (value if isinstance(value, tuple) else [value])):
                raise ValueError(f"`{name}` cannot hold a NUL")
        return self

    @property
    def given_options(self) -> dict[str, Any]:
        return self.model_dump(include=set(Options.model_fields), exclude_unset=True, exclude_none=True)


class Submission(RequestedOptions):
    """Beside these, any option of a run, as in `resolve.toml`."""

    task: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TASK_CHARACTERS)]
    repo: Name = Field(".", description="A folder under one of the server's roots, or a git URL that it allows.")
    ref: Name | None = Field(None, description="For a git URL: a branch, tag or commit.")
    upload: Upload | None = Field(None, description="With this, `repo` is only a name.")

    @model_validator(mode="after")
    def _has_one_source(self) -> "Submission":
        if self.ref and not self.is_url:
            raise ValueError("`ref` needs a git URL as `repo`")
        return self

    @property
    def is_url(self) -> bool:
        return not self.upload and is_url(self.repo)


class Resumption(Record):
    """What can change once a run has begun."""

    model_config = ConfigDict(extra="forbid")

    model: Name | None = None
    planner_model: Name | None = None
    solver_model: Name | None = None
    evaluator_model: Name | None = None
    fallback_model: Name | None = None
    ask: Literal["never", "high", "medium"] | None = None
    max_steps: PositiveInt | None = None
    max_tokens: PositiveInt | None = None
    max_cost: float | None = Field(None, gt=0, allow_inf_nan=False)
    timeout: PositiveFloat | None = None
