"""The providers that a model's name can begin with: the presets, and what the user's `config.toml` says."""

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, StringConstraints

from resolve.config.profiles import Effort, VendorProfile, vendor_profile
from resolve.core.errors import UsageError
from resolve.core.record import Record

Api = Literal["openai", "openai-responses", "anthropic"]
ProviderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")]
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_VARIABLE = re.compile(r"\$\{(\w+)\}")


class ProviderTable(Record):
    """The table `[providers.NAME]`. What it leaves out comes from the preset of that name, if there is one."""

    model_config = ConfigDict(extra="forbid")

    api: Api | None = None
    base_url: str | None = None
    key_env: Annotated[str, StringConstraints(pattern=r"^([A-Z_][A-Z0-9_]*)?$")] | None = None
    priced_as: str | None = None
    context_window: int | None = Field(None, ge=1024)
    effort: Effort | None = None
    headers: dict[str, str] = Field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Provider:
    """A server of models.

    `vendor` is its id in genai-prices. `url_name` is the variable or key by which a user sets its address, and
    `is_chosen` tells whether the user has configured it. `headers` are those of its table, and `headers_env` is the
    variable in which the vendor's SDK takes more.
    """

    url: str
    key_env: str = ""
    vendor: str = ""
    default_model: str = ""
    api: Api = "openai"
    url_name: str = ""
    is_chosen: bool = False
    context_window: int | None = None
    effort: Effort | None = None
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    headers_env: str = ""
    profile: VendorProfile = field(default_factory=VendorProfile)

    @property
    def url_digest(self) -> str:
        """A digest of the address, which names the files that are kept about this server."""
        return hashlib.sha256(self.url.encode(errors="replace")).hexdigest()[:12]

    @property
    def key(self) -> str:
        return os.environ.get(self.key_env, "").strip()

    @property
    def header_variables(self) -> set[str]:
        """The names of the variables from which its headers are taken."""
        in_table = (name for value in self.headers.values() for name in _VARIABLE.findall(value))
        return set(filter(None, [self.headers_env, *in_table]))

    def extra_headers(self) -> dict[str, str]:
        """Returns the headers that the user added, in lower case. Raises `UsageError` for one that cannot be sent."""
        in_table = [(name, _VARIABLE.sub(_header_variable, value)) for name, value in self.headers.items()]
        lines = [line for line in os.environ.get(self.headers_env, "").splitlines() if line.strip()]
        if not all(":" in line for line in lines):
            raise UsageError(f"{self.headers_env} has a line that is not a header", "Write one `Name: value` a line.")
        in_environment = [line.partition(":")[::2] for line in lines]
        return _checked_headers(in_table, "a provider's `headers`") | _checked_headers(in_environment, self.headers_env)


def _header_variable(found: re.Match[str]) -> str:
    if found[1] not in os.environ:
        raise UsageError(f"{found[1]} is not set", "Set it, since a provider's `headers` use it.")
    return os.environ[found[1]]


def _checked_headers(pairs: list[tuple[str, str]], source: str) -> dict[str, str]:
    """Returns the pairs as headers. The error quotes neither part, since a key may have been pasted into either."""
    headers = {name.strip().lower(): value.strip() for name, value in pairs}
    for number, (name, value) in enumerate(headers.items(), 1):
        if not (_HEADER_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
            cause = f"Header {number} in {source} holds a character that cannot be sent"
            raise UsageError(cause, "Use printable ASCII, with no space in the name.")
    return headers


_OPENAI = Provider(
    "https://api.openai.com/v1",
    "OPENAI_API_KEY",
    vendor="openai",
    url_name="OPENAI_BASE_URL",
    headers_env="OPENAI_CUSTOM_HEADERS",
)
# In the order in which a default model is looked for.
PRESETS = {
    "anthropic": Provider(
        "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        vendor="anthropic",
        default_model="claude-sonnet-5-5",
        api="anthropic",
        url_name="ANTHROPIC_BASE_URL",
        headers_env="ANTHROPIC_CUSTOM_HEADERS",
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
    "foundry": Provider(
        "", "ANTHROPIC_FOUNDRY_API_KEY", "anthropic", api="anthropic", url_name="ANTHROPIC_FOUNDRY_BASE_URL"
    ),
    "ollama": Provider("http://localhost:11434/v1"),
    "llamacpp": Provider("http://localhost:8080/v1"),
    "vllm": Provider("http://localhost:8000/v1"),
}


def known_providers(tables: Mapping[str, ProviderTable]) -> dict[str, Provider]:
    """Returns the presets and the user's own providers, by name."""
    return {name: _resolve_provider(name, tables.get(name)) for name in {**PRESETS, **tables}}


def default_model(providers: Mapping[str, Provider]) -> str | None:
    """Returns the default model of the first vendor whose key is set, and is not meant for another provider."""
    for name, provider in providers.items():
        if provider.default_model and provider.key and not _other_owner_of_key(name, providers):
            return f"{name}/{provider.default_model}"
    return None


def refuse_stray_key(name: str, providers: Mapping[str, Provider]) -> None:
    """Refuses to send a key to a preset's address if the user gave it another. A repository can name any provider."""
    if owner := _other_owner_of_key(name, providers):
        cause = f"Your config.toml has {providers[name].key_env} go to the provider {owner}, not to {name}"
        raise UsageError(cause, f"Use {owner}/NAME, or add a table [providers.{name}] to allow both.")


def _other_owner_of_key(name: str, providers: Mapping[str, Provider]) -> str | None:
    """Returns a provider that the user configured with this preset's key, unless one of those has the same address."""
    preset = providers[name]
    if preset.is_chosen or not preset.key:
        return None
    owners = [
        other for other, provider in providers.items() if provider.is_chosen and provider.key_env == preset.key_env
    ]
    if not owners or any(providers[owner].url == preset.url for owner in owners):
        return None
    return owners[0]


def _resolve_provider(name: str, table: ProviderTable | None) -> Provider:
    """Lays a table over its preset. The environment comes first, but only for the preset's key."""
    preset, given = PRESETS.get(name, Provider("")), table or ProviderTable()
    key_env = preset.key_env if given.key_env is None else given.key_env
    from_environment = os.environ.get(preset.url_name, "").strip() if key_env == preset.key_env else ""
    url = (from_environment or given.base_url or preset.url).strip().rstrip("/")
    if name == "azure" and url and not url.endswith("/v1"):
        url = f"{url.removesuffix('/openai')}/openai/v1"
    is_url_in_table = not from_environment and (given.base_url or not preset.url_name or key_env != preset.key_env)
    return replace(
        preset,
        url=url,
        key_env=key_env,
        vendor=given.priced_as or _vendor_at(url, preset),
        api=given.api or preset.api,
        url_name=f"providers.{name}.base_url" if is_url_in_table else preset.url_name,
        is_chosen=bool(table is not None or from_environment),
        context_window=given.context_window,
        effort=given.effort,
        headers=given.headers,
        headers_env=preset.headers_env if key_env == preset.key_env else "",
        profile=vendor_profile(url, name, given.priced_as),
    )


def _vendor_at(url: str, preset: Provider) -> str:
    """Returns the vendor whose list prices apply at an address. A preset with no address has them at any."""
    if preset.vendor and not preset.url:
        return preset.vendor
    root = url.removesuffix("/v1")
    return next((known.vendor for known in PRESETS.values() if root and known.url.removesuffix("/v1") == root), "")
