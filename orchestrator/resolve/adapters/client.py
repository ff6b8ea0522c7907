"""Speaks to a `resolve serve`. It follows no redirect, so the token and the tree go to one address only."""

import asyncio
import ipaddress
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from typing import Any

import httpx
from pydantic import ValidationError

from resolve.adapters.sse import EventDecoder
from resolve.core.errors import ServerError, UsageError
from resolve.core.events import Event, parse_event
from resolve.core.text import fix_surrogates

# Seconds of trying: for a server that never answered, for one that did and may be restarting, for one that is full.
_FIRST_CONTACT, _RESTART, _ASKED_TO_WAIT = 3, 120, 600
_STEADY_SECONDS = 10
_REQUEST = httpx.Timeout(300, connect=10)
_STREAM = httpx.Timeout(60, connect=10)  # the server speaks every 15 s


class _Setback(ServerError):
    """Worth another try, after `wait` seconds if the server named any."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


def server_url(given: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(given)
        is_plain = not (url.userinfo or url.query or url.fragment)
        if url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 65536 and is_plain:
            return url
    raise UsageError("--server needs an http(s) address with no login or query", "Write it like http://localhost:8765.")


def is_loopback(url: httpx.URL) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(url.host).is_loopback
    return url.host == "localhost"


class HttpServer:
    def __init__(self, url: httpx.URL, token: str) -> None:
        self.url = str(url).rstrip("/").removesuffix("/v1/runs")  # `resolve serve` prints the longer form
        self._http = httpx.AsyncClient(
            base_url=f"{self.url}/v1",
            headers={"Authorization": f"Bearer {token}"},
            timeout=_REQUEST,
            trust_env=not is_loopback(url) or url.scheme == "https",  # a proxy would read the token
        )
        self._patience, self._is_hurried = _FIRST_CONTACT, asyncio.Event()
        self.progress: Callable[[str], None] = lambda _: None

    async def submit(self, body: bytes, key: str) -> str:
        headers = {"Idempotency-Key": key, "Content-Type": "application/json"}
        answer = await self._ask("POST", "runs", content=body, headers=headers)
        try:
            return str(answer.json()["run_id"])
        except (ValueError, LookupError, TypeError) as error:
            raise ServerError(f"{self.url} does not answer like `resolve serve`", "Check --server.") from error

    async def events(self, run_id: str) -> AsyncGenerator[Event, None]:
        seq, since = 0, time.monotonic()
        while True:
            began, setback = time.monotonic(), _Setback(f"The server at {self.url} broke off")
            try:
                headers, decoder = {"Last-Event-ID": str(seq)}, EventDecoder()
                async with self._http.stream(
                    "GET", f"runs/{run_id}/events", headers=headers, timeout=_STREAM
                ) as answer:
                    await self._require_success(answer)
                    async for piece in answer.aiter_bytes():
                        if time.monotonic() - began > _STEADY_SECONDS:
                            since = time.monotonic()
                        for data in decoder.feed(piece):
                            yield self._parsed(data, run_id, seq := seq + 1)
                            since = time.monotonic()
            except (httpx.RequestError, _Setback) as error:
                setback = self._as_setback(error)
            except ValueError:
                pass  # a run's events may add up to more than one decoder takes
            await self._pause(setback, since)

    async def patch(self, run_id: str) -> bytes:
        return (await self._ask("GET", f"runs/{run_id}/patch")).content

    async def cancel(self, run_id: str) -> None:
        with suppress(UsageError):  # it has finished, or never arrived
            await self._ask("POST", f"runs/{run_id}/cancel", timeout=_STREAM)

    def hurry(self) -> None:
        self._is_hurried.set()

    async def close(self) -> None:
        await self._http.aclose()

    async def _ask(self, method: str, path: str, **request: Any) -> httpx.Response:
        since = None
        while True:
            try:
                await self._require_success(answer := await self._http.request(method, path, **request))
                return answer
            except (httpx.RequestError, _Setback) as error:
                since = since or time.monotonic()
                await self._pause(self._as_setback(error), since)

    async def _require_success(self, answer: httpx.Response) -> None:
        status = answer.status_code
        if answer.is_success or status == 429:
            self._patience = _RESTART
        if answer.is_success:
            return
        await answer.aread()
        said = f"{self.url} answered {status} {answer.reason_phrase}"
        with suppress(ValueError, LookupError, TypeError):
            said = fix_surrogates(str(answer.json()["detail"]))[:1000]
        if status in (408, 429) or status >= 500:
            wait = answer.headers.get("retry-after", "")
            raise _Setback(said, max(int(wait[:9]), 0.2) if wait.isascii() and wait.isdigit() else None)
        if status == 401:
            raise UsageError(f"The server at {self.url} refused the token", "Set RESOLVE_TOKEN to the server's.")
        if status < 400:
            raise UsageError(f"{self.url} redirects, which is never followed", "Give --server the final address.")
        raise UsageError(said)

    def _as_setback(self, error: httpx.RequestError | _Setback) -> _Setback:
        if isinstance(error, _Setback):
            return error
        if not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
            self._patience = _RESTART  # it may have taken the request
        return _Setback(f"Cannot reach the server at {self.url}: {str(error) or type(error).__name__}")

    async def _pause(self, setback: _Setback, since: float) -> None:
        """Raises when there is to be no other try."""
        waited = time.monotonic() - since
        wait = setback.wait or min(max(waited, 0.25), 5)
        if waited + wait <= (_ASKED_TO_WAIT if setback.wait else self._patience) and not self._is_hurried.is_set():
            if wait >= 2:
                self.progress(f"{setback.cause}. Trying again in {wait:.0f} s.")
            try:
                await asyncio.wait_for(self._is_hurried.wait(), wait)
            except TimeoutError:
                return
        raise ServerError(setback.cause, "" if setback.wait else "Check the address, and that `resolve serve` runs.")

    def _parsed(self, data: bytes, run_id: str, seq: int) -> Event:
        with suppress(ValidationError):
            if (event := parse_event(data)).run_id == run_id and event.seq == seq:
                return event
        raise ServerError(f"Cannot read event {seq} from {self.url}", "Use the same version of resolve as the server.")
