"""The routes under `/v1/providers`, from which the web workbench fills its choice of models.

No answer holds a key. Only an admin is told why a provider failed, since that names its address.
"""

import re

from fastapi import APIRouter

from resolve.api.access import Caller, Reader
from resolve.config.ceilings import is_model_allowed
from resolve.config.load import load_config
from resolve.core.errors import NotFoundError, ProviderError
from resolve.core.model_catalog import ModelCatalog, ProviderList, ProviderModels
from resolve.runs.worker_catalog import WorkerCatalog


def provider_routes(own_catalog: ModelCatalog) -> APIRouter:
    router = APIRouter()

    def catalog_for(caller: Caller) -> WorkerCatalog:
        return WorkerCatalog(caller.runs, own_catalog, caller.submissions.has_keys)

    @router.get("")
    def list_providers(caller: Reader) -> ProviderList:
        """Lists the providers as the live workers have them, without those whose models the caller may not choose."""
        listed, allowed = catalog_for(caller).providers(), _allowed_models(caller)
        rows = [row for row in listed.providers if _may_have_allowed_model(row.name, allowed)]
        return ProviderList(providers=rows, model=listed.model)

    @router.get("/{name}/models")
    def list_models(caller: Reader, name: str) -> ProviderModels:
        """Lists the provider's models that the caller may choose. If it does not answer, its last answer is used."""
        if not any(row.name == name and row.is_set_up for row in list_providers(caller).providers):
            remedy = "Give the workers its key or a table in config.toml, and see that `allowed_models` has it."
            raise NotFoundError(f"No provider {name[:80]!r} is set up", remedy)
        if caller.person.is_admin:
            return catalog_for(caller).offer(name)
        failure = f"The provider {name} did not list its models"
        try:
            offered, allowed = catalog_for(caller).offer(name), _allowed_models(caller)
        except ProviderError as error:
            raise ProviderError(failure, "The same request tells an admin why.") from error
        models = tuple(model for model in offered.models if is_model_allowed(model, allowed))
        return offered.model_copy(update={"models": models, "stale": offered.stale and failure})

    return router


def _allowed_models(caller: Caller) -> tuple[str, ...] | None:
    return None if caller.person.is_admin else load_config().server.allowed_models


def _may_have_allowed_model(provider: str, allowed: tuple[str, ...] | None) -> bool:
    """Tells whether a pattern could match one of the provider's models, by its text before the first wildcard."""
    if allowed is None:
        return True
    prefix, beginnings = f"{provider}/", (re.split(r"[*?[]", pattern)[0] for pattern in allowed)
    return any(prefix.startswith(beginning) or beginning.startswith(prefix) for beginning in beginnings)
