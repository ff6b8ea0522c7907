"""Defines the tables of `config.toml` that are not options of a run: hooks, sandbox limits and prices."""

from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import ConfigDict, Field, StringConstraints, field_validator, model_validator

from resolve.core.messages import Tokens
from resolve.core.options import Command
from resolve.core.record import Record

Moment = Literal["finished", "waiting"]


class Hook(Record):
    """A command to run, or a URL to post to, when a run finishes or waits.

    `timeout` is in seconds, for all tries together. `secret_env` names the variable whose value signs a POST.
    """

    model_config = ConfigDict(extra="forbid")

    command: Command | None = None
    url: str | None = None
    on: tuple[Moment, ...] = Field(("finished", "waiting"), min_length=1)
    timeout: float = Field(10, gt=0, le=600)
    secret_env: Annotated[str, StringConstraints(pattern=r"^[A-Z_][A-Z0-9_]*$")] | None = None

    @field_validator("on", mode="before")
    @classmethod
    def _accept_one_moment(cls, on: object) -> object:
        return (on,) if isinstance(on, str) else on

    @field_validator("url")
    @classmethod
    def _require_http(cls, url: str | None) -> str | None:
        if url is not None and not origin(url).startswith(("http://", "https://")):
            raise ValueError("it must begin with http:// or https:// and a host")
        return url

    @model_validator(mode="after")
    def _require_one_target(self) -> Self:
        if (self.command is None) == (self.url is None):
            raise ValueError("a hook has either `command` or `url`")
        if self.secret_env and not self.url:
            raise ValueError("`secret_env` goes with `url`")
        return self


class Limits(Record):
    """The resources that one sandbox may use."""

    model_config = ConfigDict(extra="forbid")

    memory_mb: int = Field(4096, ge=64, description="Memory, with the files in `/tmp`, `/var/tmp` and `/dev/shm`.")
    cpus: float = Field(4, ge=0.1, description="Processor time, in cores.")
    processes: int = Field(1024, ge=16, description="Processes and threads.")
    tmp_mb: int = Field(2048, ge=1, description="The size of `/tmp`, and that of `/var/tmp`.")

    @property
    def shared_memory_mb(self) -> int:
        """Returns the size of `/dev/shm`, which is half of the memory, as on an ordinary machine."""
        return self.memory_mb // 2


class Price(Record):
    """A model's prices, in US dollars for a million tokens. Cached input costs the same as other input by default."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(None, ge=0)
    cache_write: float | None = Field(None, ge=0)

    def of(self, tokens: Tokens) -> float:
        """Returns what the tokens cost, in US dollars."""
        uncached = max(tokens.input_tokens - tokens.cached_tokens - tokens.cache_write_tokens, 0)
        read = tokens.cached_tokens * (self.input if self.cache_read is None else self.cache_read)
        written = tokens.cache_write_tokens * (self.input if self.cache_write is None else self.cache_write)
        return (uncached * self.input + read + written + tokens.output_tokens * self.output) / 1e6


def origin(url: str) -> str:
    """Returns only the scheme, host and port of a URL, since the rest can be secret. It is empty for an invalid URL."""
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme and parts.hostname and parts.port != 0
    except ValueError:
        return ""
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if is_valid else ""
