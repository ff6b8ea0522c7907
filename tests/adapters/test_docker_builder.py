"""Each kind of build, against an engine that refuses it or dies during it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import docker
import pytest

from resolve.adapters.docker.builder import ImageBuilder
from resolve.adapters.docker.dockerfile import Recipe
from resolve.adapters.docker.task_images import DockerTaskImages
from resolve.core.environment import Dockerfile
from resolve.core.errors import SandboxError


class Engine(BaseHTTPRequestHandler):
    """It has the image `task` alone. A build gives the server's `events`, and then breaks off unless it `ends`."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        found = {"task": {"Id": "sha256:abc"}, "images": []}.get(urlsplit(self.path).path.split("/")[-2])
        self._answer(404 if found is None else 200, [{"message": "No such image"} if found is None else found], True)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.asked = dict(parse_qsl(urlsplit(self.path).query))
        self._answer(200, self.server.events, self.server.ends)

    def _answer(self, status, events, ends):
        self.send_response(status)
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("Connection", "close")
        self.end_headers()
        for piece in (json.dumps(event).encode() for event in events):
            self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
        self.wfile.write(b"0\r\n\r\n" * ends)

    def log_message(self, *_):
        pass


@pytest.fixture
def engine():
    with HTTPServer(("127.0.0.1", 0), Engine) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        with docker.APIClient(f"tcp://127.0.0.1:{server.server_port}", version="1.41") as server.api:
            server.api.trust_env = False
            yield server
        server.shutdown()


def derive(api, _):
    return DockerTaskImages(lambda: api, "home").without_testbed("task")


def build_own(api, folder):
    (folder / "Dockerfile").write_text("FROM task\n")
    ImageBuilder(api, print).build_own(Dockerfile("Dockerfile"), folder, "own", {})


def build_recipe(api, _):
    ImageBuilder(api, print).build(Recipe("empty", {"Dockerfile": b"FROM scratch\n"}), None, lock=-1)


@pytest.mark.parametrize("build", [derive, build_own, build_recipe])
@pytest.mark.parametrize(
    ("event", "ends", "cause"),
    [({"error": "no room"}, True, "no room"), ({"stream": "Step"}, False, "stopped answering")],
)
def test_the_failure_is_named_and_no_container_is_kept(engine, tmp_path, build, event, ends, cause):
    engine.events, engine.ends = [event], ends
    with pytest.raises(SandboxError, match=cause):
        build(engine.api, tmp_path)
    assert (engine.asked["rm"], engine.asked["forcerm"]) == ("True", "True")


def test_a_tasks_image_is_derived_offline_under_the_homes_label(engine):
    engine.events, engine.ends = [{"stream": "Done\n"}], True
    assert derive(engine.api, None) == engine.asked["t"] == "resolve-testbed:abc"
    assert (engine.asked["networkmode"], json.loads(engine.asked["labels"])) == ("none", {"resolve.kept": "home"})
