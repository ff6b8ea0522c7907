"""The table `[server]` of `config.toml`. It is read only from the operator's own file, never from a repository's."""

from ipaddress import ip_network
from typing import Annotated

from pydantic import ConfigDict, Field, IPvAnyNetwork, PositiveFloat, PositiveInt, StringConstraints

from resolve.core.enums import AccessScope
from resolve.core.options import Command
from resolve.core.record import Record


class Grant(Record):
    """What a person who signs in through the proxy may do."""

    model_config = ConfigDict(extra="forbid")

    scope: AccessScope = "read"
    repos: tuple[Command, ...] = ()


class SignInProxy(Record):
    """A proxy that signs people in, and names them in a header."""

    model_config = ConfigDict(extra="forbid")

    header: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9-]+$")]
    addresses: tuple[IPvAnyNetwork, ...] = (ip_network("127.0.0.0/8"), ip_network("::1"))
    everyone: Grant = Grant()
    people: dict[str, Grant] = Field(default_factory=dict)

    def grant_of(self, name: str) -> Grant:
        """Returns what the person may do. `name` is in lower case."""
        return {given.lower(): grant for given, grant in self.people.items()}.get(name, self.everyone)


class ServerSettings(Record):
    """What a shared server offers, and the limits that it enforces."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    git_urls: tuple[Command, ...] = Field(
        (), description="Patterns of git URLs that runs may work on, in addition to `--git-url`."
    )
    issue_hosts: tuple[Command, ...] = Field(
        (), description="Hosts whose issues can start a workspace, added to `--issue-host`."
    )
    hosts: tuple[Command, ...] = Field((), description="The server's host names, in addition to `--allow-host`.")
    allowed_models: tuple[Command, ...] | None = Field(None, description="Patterns of the allowed models.")
    daily_budget: PositiveFloat | None = Field(None, description="The daily budget for everyone, in US dollars.")
    daily_budget_per_person: PositiveFloat | None = Field(None, description="The same, for each person.")
    max_runs_per_person: PositiveInt | None = Field(None, description="The most unfinished runs per person.")
    retention_days: PositiveFloat | None = Field(None, description="Unused work is erased after this many days.")
    sign_in_proxy: SignInProxy | None = Field(None, description="A proxy that names the person in a header.")
