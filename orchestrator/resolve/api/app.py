"""The HTTP routes."""

import secrets
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel

from resolve.core.errors import NotFoundError, ResolveError, UsageError
from resolve.core.result import Result, RunList
from resolve.service.runs import Runs


class Transcript(BaseModel):
    messages: list[dict[str, Any]]


def create_app(runs: Runs, token: str) -> FastAPI:
    app = FastAPI(title="resolve", version=version("resolve"), openapi_url=None)
    app.add_exception_handler(ResolveError, _as_response)
    bearer = HTTPBearer(auto_error=False)

    async def authorize(given: Annotated[HTTPAuthorizationCredentials | None, Depends(bearer)]) -> None:
        if not given or not secrets.compare_digest(given.credentials.encode("latin-1"), token.encode()):
            raise HTTPException(401, "Send `Authorization: Bearer TOKEN`.", {"WWW-Authenticate": "Bearer"})

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/openapi.json", dependencies=[Depends(authorize)], include_in_schema=False)
    def openapi() -> dict[str, Any]:
        return app.openapi()

    app.include_router(_run_routes(runs), prefix="/v1/runs", dependencies=[Depends(authorize)])
    return app


def _run_routes(runs: Runs) -> APIRouter:
    router = APIRouter()

    @router.get("")
    def list_runs(limit: Annotated[int, Query(ge=1, le=500)] = 50, cursor: str | None = None) -> RunList:
        return runs.page(limit, cursor)

    @router.get("/{run_id}")
    def get_run(run_id: str) -> Result:
        return runs.result(runs.find(run_id))

    @router.get("/{run_id}/transcripts/{role}")
    def get_transcript(run_id: str, role: str) -> Transcript:
        return Transcript(messages=runs.transcript(runs.find(run_id), role))

    @router.get("/{run_id}/patch", response_class=Response)
    def get_patch(run_id: str) -> Response:
        headers = {"X-Content-Type-Options": "nosniff"}
        return Response(runs.patch(runs.find(run_id)), media_type="text/x-diff", headers=headers)

    return router


def _as_response(_request: Request, error: Exception) -> Response:
    status = 404 if isinstance(error, NotFoundError) else 400 if isinstance(error, UsageError) else 500
    return JSONResponse({"detail": str(error)}, status)
