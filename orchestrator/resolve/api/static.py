"""Serves the web workbench's files. They hold no data, so they need no token."""

from pathlib import Path

from fastapi import APIRouter, Response

from resolve.core.errors import NotFoundError

_FOLDER = Path(__file__).with_name("web")
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def is_static(path: str) -> bool:
    return path == "/" or path.startswith("/web/")


def static_routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)
    files = {path.relative_to(_FOLDER).as_posix(): path for path in _FOLDER.rglob("*") if path.suffix in _TYPES}

    @router.get("/web/{name:path}")
    async def file(name: str) -> Response:
        if name not in files:
            raise NotFoundError("The workbench has no such file", "Load its page again.")
        return Response(files[name].read_bytes(), headers=_HEADERS, media_type=_TYPES[files[name].suffix])

    @router.get("/")
    async def index() -> Response:
        return await file("index.html")

    return router
