"""The tables of `routes.md`, from the OpenAPI document and the WebSocket routes, which that document lacks."""

import os
import tempfile
import threading
import warnings
from pathlib import Path
from typing import get_args, get_type_hints
from unittest import mock

from pydantic.warnings import UnsupportedFieldAttributeWarning

from resolve.api.app import create_app
from resolve.api.sign_in import SignIn
from resolve.api.terminal.socket import terminal_routes
from resolve.app import App
from resolve.core.enums import AccessScope
from resolve.runs.allowed_roots import AllowedRoots
from resolve.runs.submissions import Submissions
from resolve.runs.tokens import Tokens
from tests.reference.markdown import as_code, table

# By the word that follows `/v1/`.
TITLES = {
    "runs": "Runs",
    "sessions": "Conversations",
    "workspaces": "Workspaces",
    "chat": "Chat",
    "schedules": "Schedules",
    "learnings": "Learnings",
    "render": "Rendering",
}
OTHERS = "The server"


def openapi_document():
    """Returns the document of a server that has an empty home, whatever this machine's settings are."""
    with (
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, {"RESOLVE_HOME": home, "RESOLVE_DATABASE_URL": ""}),
        warnings.catch_warnings(action="ignore", category=UnsupportedFieldAttributeWarning),
    ):
        app = App()
        submissions = Submissions(app.runs, AllowedRoots([Path(home)]), 1)
        sign_in = SignIn("unused", Tokens(app.runs.record_store), None)
        return create_app(submissions, sign_in, [], threading.Event(), app.model_catalog(None)).openapi()


def socket_operations():
    """Yields each WebSocket's path, and a description of it in the shape of an OpenAPI operation."""
    for route in terminal_routes().routes:
        _, security = get_args(get_type_hints(route.endpoint, include_extras=True)["caller"])
        operation = {
            "summary": route.name,
            "description": f"A [WebSocket](web.md#the-terminal). {route.endpoint.__doc__}",
            "security": [{"HTTPBearer": security.scopes}],
            "responses": ["101"],
            "parameters": [{"name": each.alias, "in": "query", "schema": {}} for each in route.dependant.query_params],
        }
        yield route.path, {"get": operation}


def row_of(method, path, operation):
    scopes = [scope for each in operation.get("security", ()) for scope in each["HTTPBearer"]]
    scope = f"`{max(scopes, key=get_args(AccessScope).index)}`" if scopes else "no token"
    status = ", ".join(code for code in operation["responses"] if code.startswith(("1", "2")))
    meaning = " ".join(operation.get("description", f"{operation['summary'].capitalize()}.").split())
    if parameters := [item["name"] for item in operation.get("parameters", ()) if item["in"] != "path"]:
        meaning += f" Parameters: {as_code(parameters)}."
    return f"`{method.upper()} {path}`", scope, status, meaning


def routes_reference():
    groups = {title: [] for title in (*TITLES.values(), OTHERS)}
    for path, operations in (*openapi_document()["paths"].items(), *socket_operations()):
        title = TITLES.get(path.removeprefix("/v1/").partition("/")[0], OTHERS)
        groups[title] += [row_of(method, path, operation) for method, operation in operations.items()]
    heading = ("Route", "Scope", "Status", "What it does")
    return "\n\n".join(f"## {title}\n\n{table(heading, rows)}" for title, rows in groups.items())
