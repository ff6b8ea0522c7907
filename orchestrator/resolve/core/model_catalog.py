"""The providers and models that a person can choose from. Nothing here holds a key or an address."""

from datetime import datetime
from typing import Protocol

from resolve.core.record import Record


class ProviderModels(Record):
    """A provider's models, as `--model` takes them. If they come from the cache, `stale` says why."""

    provider: str
    models: tuple[str, ...]
    fetched: datetime
    stale: str | None = None


class ProviderRow(Record):
    """A provider. It `is_set_up` if it has its key or the user gave it an address. `key_env` is a variable's name."""

    name: str
    is_set_up: bool
    key_env: str
    has_key: bool

    @property
    def is_usable(self) -> bool:
        """Tells whether its models are worth trying. A preset for a local server needs no setting up."""
        return self.is_set_up or not self.key_env


class ProviderList(Record):
    """All known providers, and the `model` that a run uses if it names none."""

    providers: list[ProviderRow]
    model: str | None


class ModelCatalog(Protocol):
    def providers(self) -> ProviderList: ...

    def offer(self, provider: str | None) -> ProviderModels:
        """Asks the provider's server for its models. None means the provider that a run would use."""
