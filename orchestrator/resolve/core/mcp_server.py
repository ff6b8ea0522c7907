"""`[mcp_servers.NAME]`: a server whose tools roles may call, and what came of connecting to it."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, StringConstraints, model_validator

from resolve.core.options import Command
from resolve.core.record import Record
from resolve.core.settings import origin

ServerName = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f\x7f]{1,64}$")]
_VARIABLE = re.compile(r"\$(\$?)\{([A-Za-z_]\w*)(?::-([^}]*))?\}", re.ASCII)


class McpServer(Record):
    """Times are in seconds. `tools` are the server's own names for the only ones to offer."""

    model_config = ConfigDict(extra="forbid")

    command: Command | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = Field(default_factory=dict)
    cwd: str | None = None
    url: str | None = None
    headers: dict[str, str] = Field(default_factory=dict)
    roles: tuple[Literal["planner", "solver", "evaluator"], ...] = ("solver",)
    tools: tuple[str, ...] | None = None
    start_timeout: float = Field(30, gt=0, le=3600)
    call_timeout: float = Field(120, gt=0, le=3600)
    enabled: bool = True

    @model_validator(mode="after")
    def _has_one_target(self) -> Self:
        if self.enabled and (self.command is None) == (self.url is None):
            raise ValueError("a server has either `command` or `url`")
        if self.url and (self.args or self.env or self.cwd):
            raise ValueError("`args`, `env` and `cwd` go with `command`")
        if self.command and self.headers:
            raise ValueError("`headers` go with `url`")
        if self.url is not None and "${" not in self.url and not origin(self.url).startswith(("http://", "https://")):
            raise ValueError("`url` must begin with http:// or https:// and a host")
        return self

    def filled_in(self, variables: Mapping[str, str]) -> tuple[Self, dict[str, str]]:
        """With each `${NAME}` replaced, and the variables that it took. Raises a `KeyError` for one that is unset."""
        taken: dict[str, str] = {}

        def value_of(found: re.Match[str]) -> str:
            escape, name, default = found.groups()
            if escape:
                return found[0][1:]
            if default is not None and not variables.get(name):
                return str(default)
            return taken.setdefault(name, variables[name])

        def fill(text: str | None) -> str | None:
            return text and _VARIABLE.sub(value_of, text)

        texts = {key: fill(getattr(self, key)) for key in ("command", "cwd", "url")}
        tables = {key: {name: fill(text) for name, text in getattr(self, key).items()} for key in ("env", "headers")}
        return self.model_copy(update={**texts, **tables, "args": tuple(map(fill, self.args))}), taken


class OfferedTool(Record):
    """`name` is what a model calls, and `own_name` what the server does."""

    name: str
    own_name: str
    read_only: bool


class ServerStatus(Record):
    """`target` is the program or the URL's origin: the rest can hold a secret."""

    name: str
    target: str
    status: Literal["connected", "failed", "disabled"]
    roles: tuple[str, ...]
    tools: tuple[OfferedTool, ...] = ()
    warnings: tuple[str, ...] = ()
