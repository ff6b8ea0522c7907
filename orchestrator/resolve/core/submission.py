"""The requests that start or resume a run for a client."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import ConfigDict, Field, StringConstraints, create_model, model_validator

from resolve.core.changes import LeftOut
from resolve.core.events import CarriedWork, Exchange
from resolve.core.learning import ProjectIdentity
from resolve.core.option_table import RUN_OPTIONS
from resolve.core.options import Command, Options, Provenance
from resolve.core.record import Record

MAX_BODY_BYTES = 128 << 20
MAX_TASK_CHARACTERS = 1_000_000
RESTART_SECONDS = 120  # How long a client waits for a server that has answered it before.
Name = Annotated[str, StringConstraints(min_length=1, max_length=4096, pattern=r"^[^\x00]*$")]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, pattern=r"^[^\x00]*$")]
RecordT = TypeVar("RecordT", bound=Record)


def run_id_of(idempotency_key: str) -> str:
    """Derives a run's id from the key, so that a key never starts two runs, and the client knows the id at once."""
    return hashlib.sha256(idempotency_key.encode()).hexdigest()[:12]


def is_url(repo: str) -> bool:
    return ":" in repo.partition("/")[0]


class SessionContext(Record):
    """What a run needs of a session that is on the client. The fields are those of `RunStarted` and `Prepared`."""

    model_config = ConfigDict(extra="forbid", val_json_bytes="base64", ser_json_bytes="base64")

    earlier: tuple[Exchange, ...] = Field((), max_length=1000)
    set_aside: str = Field("", max_length=MAX_TASK_CHARACTERS)
    users_files: bytes = Field(repr=False, description="A pack of the base without the session's earlier work.")
    has_only_kept_checks: bool = False
    carried: CarriedWork | None = None
    carried_files: bytes | None = Field(None, repr=False, description="A pack of the base with the `carried` work.")
    proven_files: bytes | None = Field(None, repr=False, description="A pack of that work as it last passed.")


class Upload(Record):
    """A tree that `resolve --server` sends in place of one that the server can read. The packs are in Base64."""

    model_config = ConfigDict(extra="forbid", val_json_bytes="base64", ser_json_bytes="base64")

    base: bytes = Field(repr=False)
    holdout: bytes | None = Field(None, repr=False)
    left_out: tuple[LeftOut, ...] = ()
    project: ProjectIdentity | None = None
    commit: str | None = Field(None, pattern="^[0-9a-f]{40,64}$", description="The sender's HEAD.")
    issue: str = Field("", max_length=MAX_TASK_CHARACTERS, description="The issue that the task stands for.")
    session: SessionContext | None = None
    provenance: Provenance = Field(Provenance(), description="Which options come from an untrusted `resolve.toml`.")


class Attachment(Record):
    """A picture that comes with a task. `data` is the file in Base64, and `name` is only a label."""

    model_config = ConfigDict(extra="forbid", val_json_bytes="base64", ser_json_bytes="base64")

    name: Name
    data: bytes = Field(repr=False)


class RequestedOptions(Options):
    """The options of a run, as a client gives them."""

    @model_validator(mode="after")
    def _has_no_nul(self) -> Self:
        for name, value in self.given_options.items():
            items = value if isinstance(value, tuple) else [value]
            if any("\0" in str(item) for item in items):
                raise ValueError(f"`{name}` cannot hold a NUL")
        return self

    @property
    def given_options(self) -> dict[str, Any]:
        """The options that the client set to something other than None."""
        return self.model_dump(include=set(Options.model_fields), exclude_unset=True, exclude_none=True)


class Submission(RequestedOptions):
    """A request for a run: its task, its repository, and any option of `resolve.toml`."""

    task: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TASK_CHARACTERS)]
    repo: Name = Field(".", description="A folder under one of the server's roots, or a git URL that it allows.")
    ref: Name | None = Field(None, description="For a git URL: a branch, tag or commit.")
    upload: Upload | None = Field(None, description="With this, `repo` is only a name.")
    attachments: tuple[Attachment, ...] = Field((), description="PNG, JPEG, GIF or WebP pictures for the models.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.ref and not self.is_url:
            raise ValueError("`ref` needs a git URL as `repo`")
        return self

    @property
    def is_url(self) -> bool:
        return not self.upload and is_url(self.repo)


def with_options(descriptions: Mapping[str, str | None]) -> Callable[[type[RecordT]], type[RecordT]]:
    """Returns a class decorator that adds an optional field for each of these options, with the given description.

    A field has the type and the bounds that it has in `Options`. Its text comes from a client, so it cannot hold a NUL.
    """
    stricter_types: dict[object, object] = {str | None: Name, tuple[Command, ...]: tuple[Text, ...]}
    fields: dict[str, Any] = {}
    for key, description in descriptions.items():
        annotation = Options.model_fields[key].rebuild_annotation()
        field_type: Any = stricter_types.get(annotation, annotation)
        fields[key] = (field_type | None, Field(None, description=description))

    def decorate(base: type[RecordT]) -> type[RecordT]:
        return create_model(base.__name__, __base__=base, __doc__=base.__doc__, __module__=base.__module__, **fields)

    return decorate


@with_options({key: None for key, option in RUN_OPTIONS.items() if option.is_resumable})
class Resumption(Record):
    """The options that can change once a run has begun."""

    model_config = ConfigDict(extra="forbid")
