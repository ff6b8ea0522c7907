import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from resolve.adapters.docker import engine
from resolve.adapters.docker.sandboxes import DockerSandboxes
from resolve.core.errors import SandboxError
from resolve.core.limits import Limits
from tests.support.files import write


def test_the_current_context_names_the_engine_unless_docker_host_does(tmp_path, monkeypatch):
    meta = {"Name": "mine", "Metadata": {}, "Endpoints": {"docker": {"Host": f"unix://{tmp_path}/mine.sock"}}}
    place = f"contexts/meta/{hashlib.sha256(b'mine').hexdigest()}/meta.json"
    write(tmp_path, {"config.json": '{"currentContext": "mine"}', place: json.dumps(meta)})
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    for name in ("DOCKER_HOST", "DOCKER_CONTEXT"):
        monkeypatch.delenv(name, raising=False)
    assert engine.endpoint() == f"unix://{tmp_path}/mine.sock"
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/other.sock")
    with pytest.raises(SandboxError, match=r"other\.sock"):
        engine.connect()


def test_an_engine_that_cannot_mount_our_folders_is_refused_without_being_contacted(monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", "ssh://localhost:1")
    with pytest.raises(SandboxError, match="on this machine"):
        engine.connect()


def test_a_removal_that_the_engine_fumbles_is_asked_for_until_the_container_is_gone(tmp_path, monkeypatch):
    answers = [500, 409, 404]

    class Engine(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(200, {"ApiVersion": "1.41"} if "version" in self.path else [{"Id": "stray", "Labels": {}}])

        def do_DELETE(self):
            self.answer(answers.pop(0), {"message": "Could not kill running container"})

        def answer(self, status, body):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    with HTTPServer(("127.0.0.1", 0), Engine) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{server.server_port}")
        swept = DockerSandboxes("home", tmp_path, Limits()).sweep(lambda _: False)
        server.shutdown()
    assert (swept, answers) == (["stray"], [])
