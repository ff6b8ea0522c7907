"""The routes under `/v1/providers`, from which the web workbench fills its choice of models.

No answer holds a key or an address.
"""

from fastapi import APIRouter

from resolve.api.access import Reader
from resolve.core.errors import NotFoundError
from resolve.core.model_catalog import ModelCatalog, ProviderList, ProviderModels


def provider_routes(catalog: ModelCatalog) -> APIRouter:
    router = APIRouter()

    @router.get("")
    def list_providers(_caller: Reader) -> ProviderList:
        """Lists the providers as this server has them. A worker on another machine may hold other keys."""
        return catalog.providers()

    @router.get("/{name}/models")
    def list_models(_caller: Reader, name: str) -> ProviderModels:
        """Lists the models that the provider offers. If it does not answer, its last answer is used."""
        set_up = {provider.name for provider in catalog.providers().providers if provider.is_set_up}
        if name not in set_up:
            remedy = "Set its key, or give it a table in config.toml."
            raise NotFoundError(f"No provider {name[:80]!r} is set up", remedy)
        return catalog.offer(name)

    return router
