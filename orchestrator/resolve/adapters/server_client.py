"""Talks to a `resolve serve`. It follows no redirect, so the token and the tree go to one address only."""

import asyncio
import ipaddress
import time
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import httpx
from pydantic import ValidationError

from resolve.adapters.http_clients import CERTIFICATE_REMEDY, is_certificate_error, open_client, open_sync_client
from resolve.adapters.sse import EventDecoder
from resolve.core.errors import ConflictError, ForbiddenError, NotFoundError, ServerDownError, ServerError, UsageError
from resolve.core.events import Event, parse_event
from resolve.core.submission import RESTART_SECONDS
from resolve.core.text import fix_surrogates

# How long to retry: a server that never answered, and one that is full.
_FIRST_CONTACT_SECONDS, _MAX_REQUESTED_WAIT_SECONDS = 3, 600
_UNREACHABLE_REMEDY = "Check the address, and that `resolve serve` runs."
_REFUSALS = {403: ForbiddenError, 404: NotFoundError, 409: ConflictError}
_STEADY_SECONDS = 10
_REQUEST_TIMEOUT = httpx.Timeout(300, connect=10)
_STREAM_TIMEOUT = httpx.Timeout(60, connect=10)  # the server sends something every 15 s


class _RetryableError(ServerError):
    """A failure that is worth another try, after `wait` seconds if the server named any. `status` is its answer."""

    def __init__(self, cause: str, wait: float | None = None, status: int | None = None) -> None:
        super().__init__(cause)
        self.wait, self.status = wait, status


def server_url(given: str) -> httpx.URL:
    """Parses the value of `--server`, or raises a `UsageError`."""
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(given)
        is_plain = not (url.userinfo or url.query or url.fragment)
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 65536 and is_plain:
            return url
    raise UsageError(
        "--server and RESOLVE_SERVER take an http(s) address with no login or query",
        "Write it like http://localhost:8765.",
    )


def is_loopback(url: httpx.URL) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(url.host).is_loopback
    return url.host == "localhost"


class HttpServer:
    """Implements `RemoteServer` over HTTP."""

    def __init__(self, url: httpx.URL, token: str) -> None:
        self.url = str(url).rstrip("/").removesuffix("/v1/runs")  # `resolve serve` prints the longer form
        headers = {"Authorization": f"Bearer {token}"}
        self._settings: dict[str, Any] = {"base_url": f"{self.url}/v1", "headers": headers, "timeout": _REQUEST_TIMEOUT}
        self._retry_seconds, self._is_hurried = _FIRST_CONTACT_SECONDS, asyncio.Event()
        self.progress: Callable[[str], None] = lambda _: None

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        return open_client(self.url, **self._settings)

    @cached_property
    def _blocking_http(self) -> httpx.Client:
        return open_sync_client(self.url, **self._settings)

    def call(
        self,
        method: str,
        path: str,
        body: bytes | None = None,
        *,
        query: Mapping[str, Any] | None = None,
        key: str | None = None,
    ) -> bytes:
        headers = {"Content-Type": "application/json"} if body else {}
        headers |= {"Idempotency-Key": key} if key else {}
        params = {name: value for name, value in (query or {}).items() if value}
        deadline = time.monotonic() + _FIRST_CONTACT_SECONDS
        while True:
            try:
                response = self._blocking_http.request(method, path, content=body, params=params, headers=headers)
                self._check_status(response)
                return response.content
            except (httpx.RequestError, _RetryableError) as error:
                failure = self._as_retryable(error)
                if failure.status in (429, 500):
                    raise ServerError(failure.cause) from error
                is_safe = method == "GET" or key or isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                if not is_safe or time.monotonic() > deadline:
                    raise ServerDownError(failure.cause, "" if failure.status else _UNREACHABLE_REMEDY) from error
            time.sleep(0.25)

    async def submit(self, body: bytes, key: str) -> str:
        """Submits a run and returns its id. The idempotency `key` makes a retry safe."""
        headers = {"Idempotency-Key": key, "Content-Type": "application/json"}
        response = await self._request("POST", "runs", content=body, headers=headers)
        try:
            return str(response.json()["run_id"])
        except (ValueError, LookupError, TypeError) as error:
            raise ServerError(f"{self.url} does not answer like `resolve serve`", "Check --server.") from error

    async def events(self, run_id: str) -> AsyncGenerator[Event, None]:
        """Yields a run's events from the first, and reconnects where the stream broke off."""
        seq, since = 0, time.monotonic()
        while True:
            began, failure = time.monotonic(), _RetryableError(f"The server at {self.url} broke off")
            try:
                headers, decoder = {"Last-Event-ID": str(seq)}, EventDecoder()
                async with self._http.stream(
                    "GET", f"runs/{run_id}/events", headers=headers, timeout=_STREAM_TIMEOUT
                ) as response:
                    await self._require_success(response)
                    async for chunk in response.aiter_bytes():
                        if time.monotonic() - began > _STEADY_SECONDS:
                            since = time.monotonic()
                        for data in decoder.feed(chunk):
                            seq += 1
                            yield self._parse_event(data, run_id, seq)
                            since = time.monotonic()
            except (httpx.RequestError, _RetryableError) as error:
                failure = self._as_retryable(error)
            except ValueError:
                pass  # a run's events may add up to more than one decoder takes
            await self._wait_before_retry(failure, since)

    async def patch(self, run_id: str) -> bytes:
        return (await self._request("GET", f"runs/{run_id}/patch")).content

    async def cancel(self, run_id: str) -> None:
        with suppress(UsageError):  # it has finished, or never arrived
            await self._request("POST", f"runs/{run_id}/cancel", timeout=_STREAM_TIMEOUT)

    def hurry(self) -> None:
        """Stops retrying, so that the next failure is final."""
        self._is_hurried.set()

    async def close(self) -> None:
        await self._http.aclose()

    async def _request(self, method: str, path: str, **request: Any) -> httpx.Response:
        since = None
        while True:
            try:
                response = await self._http.request(method, path, **request)
                await self._require_success(response)
                return response
            except (httpx.RequestError, _RetryableError) as error:
                since = since or time.monotonic()
                await self._wait_before_retry(self._as_retryable(error), since)

    async def _require_success(self, response: httpx.Response) -> None:
        if not response.is_success:
            await response.aread()
        self._check_status(response)

    def _check_status(self, response: httpx.Response) -> None:
        status = response.status_code
        if response.is_success or status == 429:
            self._retry_seconds = RESTART_SECONDS
        if response.is_success:
            return
        message = f"{self.url} answered {status} {response.reason_phrase}"
        with suppress(ValueError, LookupError, TypeError):
            message = fix_surrogates(str(response.json()["detail"]))[:1000]
        if status in (408, 429) or status >= 500:
            wait = response.headers.get("retry-after", "")
            seconds = max(int(wait[:9]), 0.2) if wait.isascii() and wait.isdigit() else None
            raise _RetryableError(message, seconds, status)
        if status == 401:
            remedy = "Set RESOLVE_TOKEN to yours. Its admin makes one with `resolve tokens add`."
            raise UsageError(f"The server at {self.url} refused the token", remedy)
        if status < 400:
            raise UsageError(f"{self.url} redirects, which is never followed", "Give --server the final address.")
        raise _REFUSALS.get(status, UsageError)(message)

    def _as_retryable(self, error: httpx.RequestError | _RetryableError) -> _RetryableError:
        if isinstance(error, _RetryableError):
            return error
        if is_certificate_error(error):
            raise ServerError(f"The server at {self.url} is not trusted: {error}", CERTIFICATE_REMEDY) from error
        if not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            self._retry_seconds = RESTART_SECONDS  # it may have taken the request
        return _RetryableError(f"Cannot reach the server at {self.url}: {str(error) or type(error).__name__}")

    async def _wait_before_retry(self, failure: _RetryableError, since: float) -> None:
        """Waits before the next try, or raises a `ServerError` if there is to be none."""
        waited = time.monotonic() - since
        wait = failure.wait or min(max(waited, 0.25), 5)
        if (
            waited + wait <= (_MAX_REQUESTED_WAIT_SECONDS if failure.wait else self._retry_seconds)
            and not self._is_hurried.is_set()
        ):
            if wait >= 2:
                self.progress(f"{failure.cause}. Trying again in {wait:.0f} s.")
            try:
                await asyncio.wait_for(self._is_hurried.wait(), wait)
            except TimeoutError:
                return
        raise ServerError(failure.cause, "" if failure.wait else _UNREACHABLE_REMEDY)

    def _parse_event(self, data: bytes, run_id: str, seq: int) -> Event:
        with suppress(ValidationError):
            event = parse_event(data)
            if event.run_id == run_id and event.seq == seq:
                return event
        raise ServerError(f"Cannot read event {seq} from {self.url}", "Use the same version of resolve as the server.")
