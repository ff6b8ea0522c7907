"""Checks each request before anything reads its body: the host, the origin, the token and the size."""

import ipaddress
from collections.abc import Callable, Collection
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from resolve.api.sign_in import SignIn
from resolve.api.static import is_static
from resolve.core.errors import StorageError
from resolve.core.people import Person
from resolve.core.sizes import format_size
from resolve.core.submission import MAX_BODY_BYTES
from resolve.core.text import fix_surrogates

SUBPROTOCOL = "resolve"
_POLICY_VIOLATION = 1008
_MAX_NUMBER = 1 << 53
_TOO_LARGE = f"The body is over {format_size(MAX_BODY_BYTES)}. Send fewer files, as with --exclude, or give a git URL."


class Guard:
    """The middleware that refuses a request which fails one of the checks.

    `hosts` are the names that the server answers to, beside `localhost` and any IP address.
    """

    def __init__(self, app: ASGIApp, sign_in: SignIn, hosts: Collection[str]) -> None:
        self._app = app
        self._sign_in = sign_in
        self._hosts = {"localhost", *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] == "/healthz":
            return await self._app(scope, receive, send)
        if refusal := await self._find_refusal(scope):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
            status, detail = refusal
            challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
            return await JSONResponse({"detail": detail}, status, challenge)(scope, receive, send)
        person: Person | None = scope.get("user")
        if person and person.token_id:
            connection = _RevocableConnection(lambda: self._sign_in.tokens.was_removed(person), receive, send)
            receive, send = connection.receive, connection.send
        return await self._app(scope, _limit_body(receive), send)

    async def _find_refusal(self, scope: Scope) -> tuple[int, str] | None:
        """Returns the status and the message to refuse the request with. Otherwise it sets the scope's `user`."""
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_allowed_host(host):
            return 403, "The server does not answer to that Host. See `resolve serve --allow-host`."
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return 403, "Pages of another origin cannot use this server."
        if scope.get("method") in ("GET", "HEAD") and is_static(scope["path"]):
            return None
        try:
            scope["user"] = await run_in_threadpool(self._sign_in.identify, scope)
        except StorageError:
            return 503, "The server cannot check the token, because its database does not answer. Try again."
        if not scope["user"]:
            return 401, "Send `Authorization: Bearer TOKEN`."
        length = headers.get("content-length", "")
        return (413, _TOO_LARGE) if length.isdecimal() and int(length[:20]) > MAX_BODY_BYTES else None

    def _is_allowed_host(self, host: str) -> bool:
        """Allows any IP address, because only a name can be made to point here for someone else's page."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._hosts or bool(ipaddress.ip_address(name))
        return False


class _RevocableConnection:
    """Ends an open stream or socket before anything more passes through it, once its token has been removed."""

    def __init__(self, was_removed: Callable[[], bool], receive: Receive, send: Send) -> None:
        self._was_removed, self._receive, self._send = was_removed, receive, send
        self._is_ended = False

    async def receive(self) -> Message:
        message = await self._receive()
        if message["type"] == "websocket.receive" and await self._must_end():
            await self._end({"type": "websocket.close", "code": _POLICY_VIOLATION})
            return {"type": "websocket.disconnect", "code": _POLICY_VIOLATION}
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "websocket.send" and await self._must_end():
            await self._end({"type": "websocket.close", "code": _POLICY_VIOLATION})
        elif message.get("more_body") and await self._must_end():
            await self._end({"type": "http.response.body"})
        elif not self._is_ended:
            await self._send(message)

    async def _must_end(self) -> bool:
        try:
            return self._is_ended or await run_in_threadpool(self._was_removed)
        except StorageError:
            return True

    async def _end(self, last_message: Message) -> None:
        if not self._is_ended:
            self._is_ended = True
            await self._send(last_message)


async def require_storable(request: Request) -> None:
    """Refuses JSON that Python reads but no store or timer can hold: half a surrogate pair, or a huge number."""
    pending: list[tuple[str, object]] = []
    if "json" in request.headers.get("content-type", "").lower():
        with suppress(ValueError, RecursionError):  # A route that takes a body has refused it already.
            pending.append(("body", await request.json()))
    while pending:
        place, value = pending.pop()
        if isinstance(value, dict):
            pending += [*((place, key) for key in value), *value.items()]
        elif isinstance(value, list):
            pending += [(place, item) for item in value]
        elif isinstance(value, str) and not value.isascii() and fix_surrogates(value) != value:
            raise HTTPException(
                422, f"`{fix_surrogates(place[:100])}`: half of a surrogate pair is not a valid character."
            )
        elif isinstance(value, int | float) and not abs(value) <= _MAX_NUMBER:
            raise HTTPException(422, f"`{fix_surrogates(place[:100])}`: a number may be at most {_MAX_NUMBER:,}.")


def _limit_body(receive: Receive) -> Receive:
    """Wraps `receive` so that it refuses a body that grows too large, whatever length was declared."""
    total = 0

    async def receive_within_limit() -> Message:
        nonlocal total
        message = await receive()
        total += len(message.get("body", b""))
        if total > MAX_BODY_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return receive_within_limit
