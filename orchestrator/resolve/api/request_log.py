"""Logs each request as a line of JSON. It holds no text of the client's choosing, so it cannot hold a secret."""

import logging
import time

import structlog
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from resolve.api.static import is_static

LOGGER_NAME = "resolve.requests"


class RequestLog:
    """The middleware that logs a request when its answer begins. It skips health checks and the page's files."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        processors = [structlog.processors.TimeStamper("iso", key="time"), structlog.processors.JSONRenderer()]
        self._log = structlog.wrap_logger(logging.getLogger(LOGGER_NAME), processors)  # type: ignore[arg-type]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] == "/healthz" or is_static(scope["path"]):
            return await self._app(scope, receive, send)
        began, is_logged = time.monotonic(), False

        def log_once(status: int) -> None:
            nonlocal is_logged
            if not is_logged:
                is_logged = True
                self._write(scope, status, time.monotonic() - began)

        async def log_and_send(message: Message) -> None:
            log_once(message.get("status") or (101 if message["type"] == "websocket.accept" else 403))
            await send(message)

        try:
            return await self._app(scope, receive, log_and_send)
        finally:
            log_once(500)

    def _write(self, scope: Scope, status: int, seconds: float) -> None:
        person, route, caller = scope.get("user"), scope.get("route"), scope.get("caller")
        self._log.info(
            "request",
            person=person and person.name,
            address=scope["client"] and scope["client"][0],
            method=scope.get("method", "GET"),
            action=route and route.name,
            run_id=caller and caller.run_id,
            status=status,
            milliseconds=round(seconds * 1000),
        )
