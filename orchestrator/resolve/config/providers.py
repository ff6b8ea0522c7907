"""The providers that a model's name can begin with: the presets, and what the user's `config.toml` says."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints

from resolve.core.errors import UsageError
from resolve.core.record import Record

Api = Literal["openai", "openai-responses", "anthropic"]
ProviderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")]


class ProviderTable(Record):
    """`[providers.NAME]`. What it leaves out comes from the preset of that name, if there is one."""

    model_config = ConfigDict(extra="forbid")

    api: Api | None = None
    base_url: str | None = None
    key_env: Annotated[str, StringConstraints(pattern=r"^([A-Z_][A-Z0-9_]*)?$")] | None = None
    priced_as: str | None = None
    context_window: int | None = Field(None, ge=1024)


@dataclass(frozen=True)
class Provider:
    """`vendor` is its id in genai-prices. `url_name` is where a user sets the address; `is_chosen`, that they did."""

    url: str
    key_env: str = ""
    vendor: str = ""
    default_model: str = ""
    api: Api = "openai"
    url_name: str = ""
    is_chosen: bool = False
    is_ollama: bool = False
    context_window: int | None = None

    @property
    def url_digest(self) -> str:
        """Names the files that are kept about this server."""
        return hashlib.sha256(self.url.encode(errors="replace")).hexdigest()[:12]

    @property
    def key(self) -> str:
        return os.environ.get(self.key_env, "").strip()


_OPENAI = Provider("https://api.openai.com/v1", "OPENAI_API_KEY", "openai", url_name="OPENAI_BASE_URL")
# In the order in which a default model is looked for.
PRESETS = {
    "anthropic": Provider(
        "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        "anthropic",
        "claude-sonnet-5-5",
        "anthropic",
        "ANTHROPIC_BASE_URL",
    ),
    "openai": _OPENAI,
    "openai-responses": replace(_OPENAI, api="openai-responses", default_model="gpt-6.2-sol"),
    "gemini": Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY", "google", "gemini-3.8-flash"
    ),
    "deepseek": Provider("https://api.deepseek.com", "DEEPSEEK_API_KEY", "deepseek", "deepseek-flash"),
    "openrouter": Provider(
        "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", "openrouter", "anthropic/claude-sonnet-5.5"
    ),
    "azure": Provider("", "AZURE_OPENAI_API_KEY", "azure", api="openai-responses", url_name="AZURE_OPENAI_ENDPOINT"),
    "ollama": Provider("http://localhost:11434/v1"),
    "llamacpp": Provider("http://localhost:8080/v1"),
    "vllm": Provider("http://localhost:8000/v1"),
}


def known_providers(tables: Mapping[str, ProviderTable]) -> dict[str, Provider]:
    return {name: _settled(name, tables.get(name)) for name in {**PRESETS, **tables}}


def default_model(providers: Mapping[str, Provider]) -> str | None:
    """That of the first vendor whose key is set."""
    usable = (name for name, each in providers.items() if each.default_model and each.key)
    return next((f"{name}/{providers[name].default_model}" for name in usable if not _rival(name, providers)), None)


def refuse_stray_key(name: str, providers: Mapping[str, Provider]) -> None:
    """A repository can name any provider, so a key that the user gave an address goes to no preset's instead."""
    if rival := _rival(name, providers):
        cause = f"Your config.toml has {providers[name].key_env} go to the provider {rival}, not to {name}"
        raise UsageError(cause, f"Use {rival}/NAME, or add a table [providers.{name}] to allow both.")


def _rival(name: str, providers: Mapping[str, Provider]) -> str | None:
    own = providers[name]
    if own.is_chosen or not own.key:
        return None
    sharing = {other: each for other, each in providers.items() if each.is_chosen and each.key_env == own.key_env}
    return None if any(each.url == own.url for each in sharing.values()) else next(iter(sharing), None)


def _settled(name: str, table: ProviderTable | None) -> Provider:
    """The environment's address comes first, but is meant for the preset's key alone."""
    preset, given = PRESETS.get(name, Provider("")), table or ProviderTable()
    key_env = preset.key_env if given.key_env is None else given.key_env
    from_environment = os.environ.get(preset.url_name, "").strip() if key_env == preset.key_env else ""
    url = (from_environment or given.base_url or preset.url).strip().rstrip("/")
    if name == "azure" and url and not url.endswith("/v1"):
        url = f"{url.removesuffix('/openai')}/openai/v1"
    is_vendors = preset.url in ("", url)  # another server's prices are not the vendor's
    in_table = not from_environment and (given.base_url or not preset.url_name or key_env != preset.key_env)
    return replace(
        preset,
        url=url,
        key_env=key_env,
        vendor=given.priced_as or (preset.vendor if is_vendors else ""),
        api=given.api or preset.api,
        url_name=f"providers.{name}.base_url" if in_table else preset.url_name,
        is_chosen=bool(table is not None or from_environment),
        is_ollama=name == "ollama" or url.endswith(":11434/v1"),
        context_window=given.context_window,
    )
