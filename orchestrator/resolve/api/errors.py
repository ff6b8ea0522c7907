"""Turns an error into a response: `{"detail": "one line"}`, with the status that fits it."""

from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from resolve.core import errors
from resolve.core.text import fix_surrogates

_STATUSES = (
    (errors.NotFoundError, 404),
    (errors.ForbiddenError, 403),
    (errors.ConflictError, 409),
    (errors.DeliveryError, 409),
    (errors.UsageError, 400),
    (errors.QueueFullError, 429),
    (errors.DamagedRunError, 500),
    (errors.ResolveError, 503),
)


class ErrorBody(BaseModel):
    detail: str


ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorBody, "description": "Refused"},
    "5XX": {"model": ErrorBody, "description": "The store failed"},
}


def error_response(_request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return JSONResponse({"detail": fix_surrogates(" ".join(map(_describe_invalid_field, error.errors()[:5])))}, 422)
    if not isinstance(error, errors.ResolveError):  # It is a bug, which goes on to the server's log.
        return JSONResponse({"detail": "The server failed. See its log for the cause."}, 500)
    status = next(status for kind, status in _STATUSES if isinstance(error, kind))
    headers = {"Retry-After": "10"} if status in (429, 503) else None
    return JSONResponse({"detail": fix_surrogates(str(error))}, status, headers)


def _describe_invalid_field(problem: dict[str, Any]) -> str:
    """Says what is wrong with a field. It never quotes the input, which may be huge."""
    place = ".".join(map(str, problem["loc"][1:] or problem["loc"]))[:100]
    return f"`{place}`: {'no such key' if problem['type'] == 'extra_forbidden' else problem['msg'].rstrip('.')}."
