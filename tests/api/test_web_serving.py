"""What the web workbench is served: its files, a WebSocket, and text as data."""

import re
from pathlib import Path

import pytest
from fastapi import FastAPI, WebSocket, WebSocketDisconnect
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st

from resolve.api import static
from resolve.api.auth import SUBPROTOCOL, Guard
from resolve.api.errors import as_response
from resolve.api.highlighting import highlight, highlight_diff
from resolve.api.routes.render import parse_markdown, rendering_routes
from resolve.core.errors import ResolveError

TOKEN = "a token/é"
OFFERED = [SUBPROTOCOL, f"bearer.{TOKEN.encode().hex()}"]
PATCH = """\
diff --git "a/caf\\303\\251.py" "b/caf\\303\\251.py"
--- "a/caf\\303\\251.py"
+++ "b/caf\\303\\251.py"
@@ -7,2 +7,2 @@
 def f():
--- a/other.py
+++ b/other.py
\\ No newline at end of file
diff --git a/a b.png b/a b.png
Binary files a/a b.png and b/a b.png differ
"""


@pytest.fixture(scope="module")
def client():
    app = FastAPI()
    app.add_middleware(Guard, token=TOKEN, hosts=["testserver"])
    app.add_exception_handler(ResolveError, as_response)
    app.include_router(static.static_routes())
    app.include_router(rendering_routes(), prefix="/v1/render")

    @app.websocket("/web/socket")
    async def greet(socket: WebSocket):
        await socket.accept(SUBPROTOCOL)
        await socket.send_text("hello")

    return TestClient(app)


def elements(node):
    return [] if isinstance(node, str) else [node, *(found for child in node.children for found in elements(child))]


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


def test_markdown_has_no_html_no_image_and_only_links_to_the_web():
    text = "<script>1</script> ![x](https://a.example/x.png) [a](javascript:1) [b](b.py#L2) [c](https://a.example)"
    found = elements(parse_markdown(text))
    assert [element.tag for element in found] == ["div", "p", "a", "a"]
    assert found[1].children[0].startswith("<script>1</script>")
    assert (found[2].attributes, found[3].attributes["href"]) == ({"data-href": "b.py#L2"}, "https://a.example")


def test_markdown_that_nests_too_deep_is_shown_as_it_is():
    text = "*a " * 2000 + "b* " * 2000
    assert parse_markdown(text).children[0].children == [text]


@given(st.lists(st.text("a\"'#<\\ \t\r\ufeff")), st.sampled_from(["a.py", "a.html", "a.md", "a.unknown"]))
def test_highlighting_changes_no_character(lines, path):
    assert ["".join(text for _, text in line) for line in highlight(lines, path)] == lines


def test_a_files_lines_cannot_pass_for_a_diffs_headers():
    code, picture = highlight_diff(PATCH)
    assert (code.path, picture.path, len(picture.lines)) == ("café.py", "a b.png", 1)
    assert [(line.kind, line.old, line.new) for line in code.lines[1:4]] == [
        ("same", 7, 7),
        ("removed", 8, None),
        ("added", None, 8),
    ]
    assert code.lines[1].spans[0] == ("keyword", "def")
