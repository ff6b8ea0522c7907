"""What a page may load with and without the token."""

import re
from pathlib import Path

import pytest
from fastapi import FastAPI, WebSocket, WebSocketDisconnect
from fastapi.testclient import TestClient

from resolve.api import static
from resolve.api.auth import SUBPROTOCOL, Guard
from resolve.api.errors import error_response
from resolve.api.routes.render import rendering_routes
from resolve.api.sign_in import SignIn
from resolve.core.errors import ResolveError
from resolve.runs.tokens import Tokens

TOKEN = "a token/é"
OFFERED = [SUBPROTOCOL, f"bearer.{TOKEN.encode().hex()}"]


@pytest.fixture(scope="module")
def client():
    app = FastAPI()
    app.add_middleware(Guard, sign_in=SignIn(TOKEN, Tokens(None)), hosts=["testserver"])
    app.add_exception_handler(ResolveError, error_response)
    app.include_router(static.static_routes())
    app.include_router(rendering_routes(), prefix="/v1/render")

    @app.websocket("/web/socket")
    async def greet(socket: WebSocket):
        await socket.accept(SUBPROTOCOL)
        await socket.send_text("hello")

    return TestClient(app)


def test_only_the_workbenchs_own_files_need_no_token(client):
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]
    assert client.get("/web/main.js").headers["Content-Type"].startswith("text/javascript")
    assert client.get("/web/..%2Fguard.py").status_code == 404
    assert client.get("/", headers={"Host": "other.example"}).status_code == 403
    assert client.post("/v1/render/code", json={"text": ""}).status_code == 401


def test_every_module_and_stylesheet_that_a_page_names_is_there():
    for file in Path(static.__file__).with_name("web").rglob("*.js"):
        for name in re.findall(r'"(\.\.?/[\w/.-]+\.(?:js|css))"', file.read_text()):
            assert (file.parent / name).is_file(), (file, name)


def test_a_socket_opens_with_the_token(client):
    with client.websocket_connect("/web/socket", OFFERED, headers={"Origin": "http://testserver"}) as socket:
        assert (socket.accepted_subprotocol, socket.receive_text()) == (SUBPROTOCOL, "hello")


@pytest.mark.parametrize(
    ("offered", "origin"),
    [(OFFERED, "other.example"), ([], "testserver"), (["bearer.00"], "testserver"), (["bearer.zz"], "testserver")],
)
def test_a_socket_needs_both_the_token_and_the_origin(client, offered, origin):
    opening = client.websocket_connect("/web/socket", offered, headers={"Origin": f"http://{origin}"})
    with pytest.raises(WebSocketDisconnect), opening:
        pass
