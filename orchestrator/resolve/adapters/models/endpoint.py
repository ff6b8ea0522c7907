"""Sends requests to a model server, and turns its failures into errors that say whether to retry."""

import json
from collections.abc import AsyncGenerator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import httpx

from resolve.adapters.http_clients import CERTIFICATE_REMEDY, is_certificate_error, open_client, proxy_for
from resolve.adapters.models import http_errors
from resolve.adapters.sse import MAX_BYTES, EventDecoder
from resolve.config.profiles import Effort, VendorProfile
from resolve.core.errors import ContextFullError, ProviderError
from resolve.core.sizes import format_size
from resolve.core.text import decode_escaped, fix_surrogates

Json = dict[str, Any]
MAX_RETRIES = 7
_MAX_THROTTLED_RETRIES = 13  # Their pauses add up to more than a minute, so they outlast a per-minute limit.
TRY_LATER = "Try again later with `resolve runs resume`."
RESUME_WHEN_FIXED = "When that is fixed, continue with `resolve runs resume`."
_PROXY_REMEDY = "Check the proxy and its login in https_proxy, http_proxy or all_proxy, or list the server in no_proxy."
_MIN_SECRET_HEADER_LENGTH = 12
_TIMEOUT = httpx.Timeout(600, connect=15)


@dataclass(frozen=True)
class Endpoint:
    """A model server, with what the user has set for it.

    `key_name` and `url_name` are the settings that a user would change. `headers` are added to every request.
    """

    url: str
    key: str = field(repr=False)
    key_name: str
    url_name: str
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    profile: VendorProfile = field(default_factory=VendorProfile)
    effort: Effort | None = None

    @property
    def secrets(self) -> list[str]:
        """Returns what no message may quote: the key, and each long word of a header, which may be a gateway's key."""
        words = (word for value in self.headers.values() for word in value.split())
        return [*filter(None, [self.key]), *(word for word in words if len(word) >= _MIN_SECRET_HEADER_LENGTH)]

    @property
    def shown(self) -> str:
        """Returns the address without its login or query, for messages."""
        return str(httpx.URL(self.url).copy_with(userinfo=b"", query=None))


async def _as_stream(body: bytes) -> AsyncGenerator[bytes, None]:
    """Yields the body once. httpx keeps each request in a reference cycle, where plain bytes would await collection."""
    yield body


class ModelConnection:
    """The HTTP client that every wire format uses."""

    def __init__(self, endpoint: Endpoint, headers: Mapping[str, str]) -> None:
        self._endpoint = endpoint
        self._client = open_client(endpoint.url, base_url=endpoint.url, headers=headers, timeout=_TIMEOUT)
        self._client.headers.update(endpoint.headers)
        self._url = cache(lambda path: self._client.build_request("POST", path).url)  # parsing one takes 0.3 ms

    async def stream(self, path: str, body: bytes) -> AsyncGenerator[Json, None]:
        """Yields the JSON events of the response, or the whole response from a server that does not stream."""
        headers = {"Content-Type": "application/json", "Content-Length": str(len(body))}
        with self._transport_errors():
            async with self._client.stream(
                "POST", self._url(path), content=_as_stream(body), headers=headers
            ) as response:
                if response.is_success and "event-stream" in response.headers.get("content-type", ""):
                    decoder = EventDecoder()
                    async for chunk in response.aiter_bytes():
                        for event in self._parse_events(decoder.feed(chunk)):
                            yield event
                    for event in self._parse_events(decoder.finish()):
                        yield event
                else:
                    yield await self._read_json(response)

    async def get(self, path: str) -> Json:
        with self._transport_errors():
            async with self._client.stream("GET", path, timeout=15) as response:
                return await self._read_json(response)

    async def close(self) -> None:
        await self._client.aclose()

    def error(self, what: str, remedy: str = TRY_LATER, retries: int = 0) -> ProviderError:
        """Returns an error that begins with the server's address, and never holds the key."""
        cause = fix_surrogates(f"The model server at {self._endpoint.shown} {what}")
        return ProviderError(self._without_key(cause.encode()).decode(), remedy, retries)

    def _without_key(self, text: bytes) -> bytes:
        """Masks the key. This must come before any shortening, which could leave half of it."""
        for secret in self._endpoint.secrets:
            text = text.replace(secret.encode(), b"[key]")
        return text

    async def _read_json(self, response: httpx.Response) -> Json:
        body = bytearray()
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > MAX_BYTES:
                raise self.error(f"sent over {format_size(MAX_BYTES)}", f"Check {self._endpoint.url_name}.")
        if not response.is_success:
            raise self._refusal_error(response.status_code, response.headers, bytes(body))
        return self._parse_object(bytes(body))

    def _refusal_error(self, status: int, headers: Mapping[str, str], body: bytes) -> ProviderError:
        masked = self._without_key(body)
        error = self._classify(status, headers, body, f"({status}): {http_errors.message_of(masked)}")
        error.status, error.body = status, masked.decode(errors="replace")
        return error

    def _classify(self, status: int, headers: Mapping[str, str], body: bytes, said: str) -> ProviderError:
        if http_errors.is_overflow(status, body):
            remedy = "Use a model with a larger window, or shorten the task."
            full = ContextFullError(self.error(f"has no room for the request {said}").cause, remedy)
            full.window = http_errors.stated_window(body)
            return full
        if http_errors.is_transient(status, headers, body):
            retries = _MAX_THROTTLED_RETRIES if http_errors.is_throttled(status, body) else MAX_RETRIES
            error = self.error(f"answered {said}", retries=retries)
            error.retry_after = http_errors.requested_pause(headers, body)
            return error
        if known_remedy := http_errors.known_remedy(status, body):
            return self.error(f"answered {said}", known_remedy)
        if http_errors.is_wrong_key(status, body):
            return self.error(f"refused the key {said}", f"Check {self._endpoint.key_name}.")
        if status == 407:
            return self.error(f"is behind a proxy that answered {said}", _PROXY_REMEDY)
        if status == 404 or 300 <= status < 400:
            return self.error(f"answered {said}", f"Check the model's name and {self._endpoint.url_name}.")
        return self.error(f"answered {said}", RESUME_WHEN_FIXED)

    def _parse_events(self, events: list[bytes]) -> list[Json]:
        return [self._parse_object(data) for data in events if data.strip() not in (b"[DONE]", b"")]

    def _parse_object(self, data: bytes) -> Json:
        try:
            value = json.loads(data.decode(errors="replace"))
        except (ValueError, RecursionError):
            value = None
        if isinstance(value, list) and value and isinstance(value[0], dict) and value[0].get("error"):
            raise self._refusal_error(200, {}, data)
        if not isinstance(value, dict):
            remedy = f"Check {self._endpoint.url_name}; it usually ends in /v1."
            raise self.error(
                f"sent something that is not a JSON object: {decode_escaped(self._without_key(data)[:80])}", remedy
            )
        if value.get("type") == "response.failed":
            failure = value["response"].get("error") or {"code": "server_error", "message": "The response failed"}
            raise self._refusal_error(200, {}, json.dumps(failure).encode())
        if value.get("error") or value.get("type") == "error":
            raise self._refusal_error(200, {}, data)
        return value

    @contextmanager
    def _transport_errors(self) -> Iterator[None]:
        try:
            yield
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise self._connection_error(error) from error
        except httpx.HTTPError as error:
            raise self.error(f"broke off: {str(error) or type(error).__name__}", retries=MAX_RETRIES) from error

    def _connection_error(self, error: httpx.TransportError) -> ProviderError:
        reason, url_name = str(error) or "no answer", self._endpoint.url_name
        if is_certificate_error(error):
            return self.error(f"is not trusted: {reason}", f"{CERTIFICATE_REMEDY} Otherwise check {url_name}.")
        if proxy_for(self._endpoint.url):
            return self.error(f"cannot be reached through the proxy: {reason}", _PROXY_REMEDY, retries=2)
        return self.error(f"cannot be reached: {reason}", f"Start it, or check {url_name}.", retries=2)
