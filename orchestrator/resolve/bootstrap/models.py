"""Turns PROVIDER/NAME into a model."""

import os

import httpx

from resolve.adapters.models.chat_completions import ChatCompletions
from resolve.adapters.models.endpoint import Endpoint
from resolve.core.errors import UsageError

_OPENAI_URL = "https://api.openai.com/v1"


def connect_model(name: str | None) -> ChatCompletions:
    if not name:
        raise UsageError("No model is set", "Pass --model openai/NAME or set RESOLVE_MODEL; `resolve demo` needs none.")
    provider, _, model = name.partition("/")
    if provider != "openai" or not model:
        raise UsageError(
            f"The model {name!r} names no known provider",
            f"For OpenAI or any compatible server, write openai/{name.removeprefix('openai').strip('/') or 'NAME'}.",
        )
    return ChatCompletions(name, _openai())


def secrets() -> list[str]:
    """What must never reach a log."""
    names = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "RESOLVE_TOKEN")
    return [value for name in names if len(value := os.environ.get(name, "").strip()) >= 8]


def _openai() -> Endpoint:
    url, key = os.environ.get("OPENAI_BASE_URL", "").strip(), os.environ.get("OPENAI_API_KEY", "").strip()
    if not url and not key:
        raise UsageError("OPENAI_API_KEY is not set", "Set it, or set OPENAI_BASE_URL to a server that needs no key.")
    if not (key.isascii() and key.isprintable()):
        raise UsageError("OPENAI_API_KEY holds a character that no key has", "Copy the key again.")
    if url and not _is_http(url):
        raise UsageError("OPENAI_BASE_URL is not an http(s) address", "Write it like http://localhost:11434/v1.")
    return Endpoint(url or _OPENAI_URL, key, "OPENAI_API_KEY", "OPENAI_BASE_URL")


def _is_http(url: str) -> bool:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        return False
    return parsed.scheme in ("http", "https") and bool(parsed.host) and (parsed.port or 0) < 65536
