"""Turns a name of the form PROVIDER/NAME into a model, using the user's configuration."""

from collections.abc import Callable, Mapping
from functools import partial

import httpx

from resolve.adapters.models.anthropic import AnthropicMessages
from resolve.adapters.models.chat_completions import ChatCompletions
from resolve.adapters.models.context_windows import WindowedModel
from resolve.adapters.models.endpoint import Endpoint
from resolve.adapters.models.pictures import PictureFilter
from resolve.adapters.models.prices import ListPricedModel, UserPricedModel, listed_pricing
from resolve.adapters.models.responses import Responses
from resolve.adapters.models.wire import WireModel
from resolve.config.load import UserConfig
from resolve.config.profiles import model_profile
from resolve.config.providers import PRESETS, Api, Provider, known_providers, refuse_stray_key
from resolve.core.errors import NoModelError, UsageError
from resolve.core.pasted_characters import refuse_pasted
from resolve.core.ports import Model

_FORMATS: Mapping[Api, Callable[[str, Endpoint], WireModel]] = {
    "openai": ChatCompletions,
    "openai-responses": Responses,
    "anthropic": AnthropicMessages,
}


def connect_model(config: UserConfig, name: str | None) -> WireModel:
    """Returns a client for the model without calling it. Raises `UsageError` if it cannot be used."""
    if not name:
        raise NoModelError
    providers = known_providers(config.providers)
    refuse_pasted(name, f"The model's name {name!r}")
    provider, _, model = name.partition("/")
    if provider in providers and not model:
        raise UsageError(f"{name!r} names no model", f"Write {provider}/NAME; `resolve models {provider}` lists them.")
    if provider not in providers:
        remedy = f"{_suggestion_for(name.strip('/') or 'NAME')} The providers are {', '.join(providers)}."
        raise UsageError(f"The model {name!r} names no known provider", remedy)
    refuse_stray_key(provider, providers)
    return _FORMATS[providers[provider].api](name, _build_endpoint(provider, providers[provider]))


def _suggestion_for(name: str) -> str:
    """Says how to name a model that was given without a provider."""
    model = name.rpartition("/")[2]
    maker = model_profile(model).provider
    if maker in ("", "openai"):
        return f"For OpenAI or any compatible server, write openai/{name}."
    return f"Write {maker}/{model}, or openai/{name} for a compatible server of your own."


def priced_model(config: UserConfig, name: str | None, needs_price: bool) -> Model:
    """Returns a model whose replies say what they cost and how large its window is, where those are known."""
    server = connect_model(config, name)
    provider_name, _, bare = server.name.partition("/")
    provider = known_providers(config.providers)[provider_name]
    model = _with_price(config, PictureFilter(server, model_profile(bare).sees_pictures), provider.vendor, needs_price)
    return WindowedModel(model, server, provider)


def _with_price(config: UserConfig, model: Model, vendor: str, needs_price: bool) -> Model:
    if price := config.prices.get(model.name):
        return UserPricedModel(model, price)
    name, bare = model.name, model.name.partition("/")[2]
    if needs_price and not (vendor and listed_pricing(vendor, bare)):
        remedy = f'Give its `input` and `output` under [prices."{name}"] in your config.toml.'
        raise UsageError(f"--max-cost cannot be enforced, because the price of {name} is unknown", remedy)
    return ListPricedModel(model, partial(listed_pricing, vendor, bare)) if vendor else model


def _build_endpoint(name: str, provider: Provider) -> Endpoint:
    url, key, key_env, url_name = provider.url, provider.key, provider.key_env, provider.url_name
    if not url:
        raise UsageError(f"The provider {name} has no address", f"Set {url_name}.")
    # A preset that was pointed at another server may need no key.
    key_is_optional = name in PRESETS and key_env == PRESETS[name].key_env and PRESETS[name].url not in ("", url)
    if key_env and not key and not key_is_optional:
        raise UsageError(f"{key_env} is not set", f"Set it, or set {url_name} to a server that needs no key.")
    refuse_pasted(key, key_env)
    refuse_pasted(url, url_name)
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{key_env} contains a character that is not valid in an API key", "Copy the key again.")
    if not _is_http_url(url):
        raise UsageError(f"{url_name} is not an http(s) address", "Write it like http://localhost:11434/v1.")
    key_name = key_env or f"providers.{name}.key_env"
    return Endpoint(url, key, key_name, url_name, provider.extra_headers(), provider.profile, provider.effort)


def _is_http_url(url: str) -> bool:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        return False
    return parsed.scheme in ("http", "https") and bool(parsed.host) and (parsed.port or 0) < 65536
