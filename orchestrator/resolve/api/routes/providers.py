"""The routes under `/v1/providers`."""

from fastapi import APIRouter

from resolve.core.errors import NotFoundError
from resolve.core.model_catalog import ModelCatalog, ProviderList, ProviderModels


def provider_routes(offers: ModelCatalog) -> APIRouter:
    router = APIRouter()

    @router.get("")
    def list_providers() -> ProviderList:
        """As this server's own environment has them. A worker on another machine may hold other keys."""
        return offers.providers()

    @router.get("/{name}/models")
    def list_models(name: str) -> ProviderModels:
        """Asks the provider's server, and falls back on its last answer."""
        if not any(each.name == name and each.is_set_up for each in offers.providers().providers):
            raise NotFoundError(
                f"No provider {name[:80]!r} is set up", "Set its key, or give it a table in config.toml."
            )
        return offers.offer(name)

    return router
