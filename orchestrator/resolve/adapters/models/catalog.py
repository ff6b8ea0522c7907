"""What the providers' servers offer, with the last answer of each kept for when it is down."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from resolve.adapters.models.connect import connect_model
from resolve.adapters.models.windows import window_file
from resolve.config.load import UserConfig, load_config, resolve_options
from resolve.config.paths import state_folder
from resolve.config.providers import known_providers
from resolve.core.errors import ProviderError, UsageError
from resolve.core.model_catalog import ProviderList, ProviderModels, ProviderRow


@dataclass(frozen=True)
class ConfiguredCatalog:
    """What the configuration offers to a run on `repo`."""

    repo: Path

    def providers(self) -> ProviderList:
        rows = [
            ProviderRow(
                name=name, is_set_up=each.is_chosen or bool(each.key), key_env=each.key_env, has_key=bool(each.key)
            )
            for name, each in known_providers(load_config(self.repo).providers).items()
        ]
        return ProviderList(providers=rows, model=resolve_options(self.repo, {}).model_of("solver"))

    def offer(self, provider: str | None) -> ProviderModels:
        return find_offer(self.repo, provider)


def find_offer(repo: Path, provider: str | None) -> ProviderModels:
    """Without `provider`, that of the model a run would use, or else the first that the user gave an address."""
    config = load_config(repo)
    providers = known_providers(config.providers)
    provider = provider or (resolve_options(repo, {}).model_of("solver") or "").partition("/")[0]
    provider = provider or next((name for name, each in providers.items() if each.is_chosen), "")
    if provider not in providers:
        cause = f"There is no provider {provider!r}" if provider else "No provider is set up"
        raise UsageError(cause, f"Run `resolve models PROVIDER`, with one of {', '.join(providers)}.")
    cache = state_folder() / "models" / f"{provider}-{providers[provider].url_digest}.json"
    try:
        windows = asyncio.run(_fetch(config, provider))
    except ProviderError as error:
        if error.retries:
            with suppress(OSError, ValueError):
                return ProviderModels.model_validate_json(cache.read_bytes()).model_copy(update={"stale": error.cause})
        raise
    offer = ProviderModels(
        provider=provider, models=tuple(f"{provider}/{name}" for name in sorted(windows)), fetched=datetime.now(UTC)
    )
    window_file(providers[provider]).remember(windows)
    with suppress(OSError):
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_text(offer.model_dump_json(), encoding="utf-8")
    return offer


async def _fetch(config: UserConfig, provider: str) -> dict[str, int | None]:
    server = connect_model(config, f"{provider}/any")
    try:
        return await server.offered()
    finally:
        await server.close()
