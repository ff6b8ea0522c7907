"""Lists the providers and their models. Each server's last answer is cached, for when it is down."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from resolve.adapters.models.connect import connect_model
from resolve.adapters.models.context_windows import WindowCache
from resolve.config.load import UserConfig, load_config, resolve_options
from resolve.config.paths import state_folder
from resolve.config.providers import known_providers
from resolve.core.errors import ProviderError, UsageError
from resolve.core.model_catalog import ProviderList, ProviderModels, ProviderRow


@dataclass(frozen=True)
class ConfiguredCatalog:
    """The providers and models that are configured for a run on `repo`, or else on any repository."""

    repo: Path | None

    def providers(self) -> ProviderList:
        rows = []
        for name, provider in known_providers(load_config(self.repo).providers).items():
            has_key = bool(provider.key)
            is_set_up = provider.is_chosen or has_key
            rows.append(ProviderRow(name=name, is_set_up=is_set_up, key_env=provider.key_env, has_key=has_key))
        return ProviderList(providers=rows, model=resolve_options(self.repo, {}).model_of("solver"))

    def offer(self, provider: str | None) -> ProviderModels:
        """Asks a provider's server for its models.

        The default provider is that of the model a run would use, or else the first that the user gave an address.
        """
        config = load_config(self.repo)
        providers = known_providers(config.providers)
        provider = provider or (resolve_options(self.repo, {}).model_of("solver") or "").partition("/")[0]
        provider = provider or next((name for name, known in providers.items() if known.is_chosen), "")
        if provider not in providers:
            cause = f"There is no provider {provider!r}" if provider else "No provider is set up"
            raise UsageError(cause, f"Run `resolve models PROVIDER`, with one of {', '.join(providers)}.")
        cache = state_folder() / "models" / f"{provider}-{providers[provider].url_digest}.json"
        try:
            windows = asyncio.run(_fetch_windows(config, provider))
        except ProviderError as error:
            if error.retries:
                with suppress(OSError, ValueError):
                    cached = ProviderModels.model_validate_json(cache.read_bytes())
                    return cached.model_copy(update={"stale": error.cause})
            raise
        listed = ProviderModels(
            provider=provider, models=tuple(f"{provider}/{name}" for name in sorted(windows)), fetched=datetime.now(UTC)
        )
        WindowCache.of(providers[provider]).update(windows)
        with suppress(OSError):
            cache.parent.mkdir(parents=True, exist_ok=True)
            cache.write_text(listed.model_dump_json(), encoding="utf-8")
        return listed


async def _fetch_windows(config: UserConfig, provider: str) -> dict[str, int | None]:
    """Returns the server's models, each with its context window if the server says it."""
    server = connect_model(config, f"{provider}/any")
    try:
        return await server.offered()
    finally:
        await server.close()
