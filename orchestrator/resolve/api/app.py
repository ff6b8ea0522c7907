"""Puts the HTTP application together from its routes."""

import threading
from collections.abc import Collection
from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI, Response
from fastapi.exceptions import RequestValidationError
from prometheus_client import generate_latest

from resolve.api.access import Reader
from resolve.api.auth import Guard, require_storable
from resolve.api.errors import ERROR_RESPONSES, error_response
from resolve.api.metrics import RunMetrics
from resolve.api.request_log import RequestLog
from resolve.api.routes.apply import applying_routes
from resolve.api.routes.audit import audit_routes
from resolve.api.routes.chat import chat_routes
from resolve.api.routes.follow_up import follow_up_routes
from resolve.api.routes.learnings import learning_routes
from resolve.api.routes.packs import pack_routes
from resolve.api.routes.providers import provider_routes
from resolve.api.routes.render import rendering_routes
from resolve.api.routes.review import review_routes
from resolve.api.routes.runs import acting_routes, reading_routes, text_response
from resolve.api.routes.schedules import schedule_routes
from resolve.api.routes.server import server_routes
from resolve.api.routes.sessions import session_routes
from resolve.api.routes.supervision import supervision_routes
from resolve.api.routes.tables import table_routes
from resolve.api.routes.workspaces import workspace_routes
from resolve.api.sign_in import SignIn
from resolve.api.static import static_routes
from resolve.api.terminal.socket import terminal_routes
from resolve.core.errors import ResolveError
from resolve.core.model_catalog import ModelCatalog
from resolve.runs.submissions import Submissions


def create_app(
    submissions: Submissions,
    sign_in: SignIn,
    hosts: Collection[str],
    closing: threading.Event,
    model_catalog: ModelCatalog | None = None,
    issue_hosts: Collection[str] = (),
) -> FastAPI:
    """Builds the application. It answers only under `hosts`, and its event streams end when `closing` is set."""
    app = FastAPI(title="resolve", version=version("resolve"), docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.submissions = submissions
    app.add_middleware(Guard, sign_in=sign_in, hosts=hosts)
    app.add_middleware(RequestLog)
    for kind in (ResolveError, RequestValidationError, Exception):
        app.add_exception_handler(kind, error_response)
    runs = submissions.runs
    guarded = APIRouter(dependencies=[Depends(require_storable)], responses=ERROR_RESPONSES)

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        """Tells that the server is running."""
        return {"status": "ok"}

    @guarded.get("/metrics", response_class=Response, responses=text_response("text/plain"))
    def metrics(caller: Reader) -> Response:
        """Returns metrics in the format of Prometheus."""
        caller.require_all_repositories()
        return Response(generate_latest(RunMetrics(runs)), media_type="text/plain; version=0.0.4")

    for routes in (
        reading_routes(runs, closing),
        acting_routes(runs),
        applying_routes(runs),
        follow_up_routes(runs),
        supervision_routes(runs),
        pack_routes(runs),
        review_routes(runs),
    ):
        guarded.include_router(routes, prefix="/v1/runs")
    guarded.include_router(session_routes(runs), prefix="/v1/sessions")
    guarded.include_router(learning_routes(runs))
    guarded.include_router(workspace_routes(runs, issue_hosts), prefix="/v1/workspaces")
    guarded.include_router(schedule_routes(runs), prefix="/v1/schedules")
    guarded.include_router(chat_routes(runs))
    if model_catalog:
        guarded.include_router(provider_routes(model_catalog), prefix="/v1/providers")
    guarded.include_router(rendering_routes(), prefix="/v1/render")
    guarded.include_router(server_routes(runs, submissions.roots.roots[0]), prefix="/v1/server")
    guarded.include_router(table_routes(), prefix="/v1/tables")
    guarded.include_router(audit_routes(), prefix="/v1/audit")
    app.include_router(guarded)
    app.include_router(terminal_routes())
    app.include_router(static_routes())
    return app
