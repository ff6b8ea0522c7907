import errno
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from resolve.adapters.docker import engine
from resolve.adapters.docker.sandboxes import DockerSandboxes
from resolve.core.config_tables import Limits
from resolve.core.errors import SandboxError, UsageError
from tests.support.engines import use_context


def test_the_current_context_names_the_engine_unless_docker_host_does(tmp_path, monkeypatch):
    use_context(tmp_path, monkeypatch, f"unix://{tmp_path}/mine.sock")
    assert engine.endpoint() == f"unix://{tmp_path}/mine.sock"
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/other.sock")
    with pytest.raises(SandboxError, match=r"other\.sock"):
        engine.connect()


def test_a_context_that_does_not_exist_is_not_taken_for_the_default(tmp_path, monkeypatch):
    use_context(tmp_path, monkeypatch, f"unix://{tmp_path}/mine.sock")
    monkeypatch.setenv("DOCKER_CONTEXT", "mien")
    with pytest.raises(SandboxError, match="context mien does not exist"):
        engine.connect()


@pytest.mark.parametrize("address", ["ssh://127.0.0.1:port", "tcp://127.0.0.1:port", "tcp://[::1", "ftp://127.0.0.1"])
def test_a_malformed_address_is_named(monkeypatch, address):
    monkeypatch.setenv("DOCKER_HOST", address)
    with pytest.raises(SandboxError) as refusal:
        engine.connect()
    assert address in str(refusal.value)


LOCAL = {"Name": socket.gethostname(), "DockerRootDir": "/", "SecurityOptions": ["name=seccomp,profile=default"]}


@pytest.mark.parametrize(
    ("endpoint", "info", "chosen", "why"),
    [
        ("unix:///socket", {}, "", None),
        ("unix:///socket", {"SecurityOptions": None}, "", None),
        ("unix:///socket", {"SecurityOptions": ["name=apparmor", "name=rootless"]}, "", "it is rootless"),
        ("unix:///socket", {"SecurityOptions": ["name=userns"]}, "", "it remaps user ids"),
        ("unix:///socket", {"SecurityOptions": ["name=selinux"]}, "", "it uses SELinux"),
        ("unix:///socket", {"Name": "docker-desktop"}, "", "it may be on another machine"),
        ("tcp://127.0.0.1:1", {}, "", "it may be on another machine"),
        ("tcp://127.0.0.1:1", {}, "bind", None),
        ("unix:///socket", {}, "volume", "RESOLVE_MOUNT says so"),
    ],
)
def test_volumes_are_chosen_where_a_bind_mount_would_not_do(monkeypatch, endpoint, info, chosen, why):
    monkeypatch.setenv("RESOLVE_MOUNT", chosen)
    assert engine.why_volumes(endpoint, LOCAL | info) == why


def test_an_unknown_kind_of_mount_is_refused(monkeypatch):
    monkeypatch.setenv("RESOLVE_MOUNT", "copy")
    with pytest.raises(UsageError, match="`bind` or `volume`"):
        engine.why_volumes("unix:///socket", LOCAL)


def test_limits_that_an_engine_cannot_enforce_are_known():
    assert engine.unenforced_limits({"CgroupDriver": "systemd", "CpuCfsQuota": False}) == ["processor time"]
    assert len(engine.unenforced_limits({"CgroupDriver": "none", "MemoryLimit": True})) == 3


def test_a_removal_that_the_engine_fumbles_is_asked_for_until_the_container_is_gone(tmp_path, monkeypatch):
    answers = [500, 409, 404]

    class Engine(BaseHTTPRequestHandler):
        def do_GET(self):
            strays = [{"Id": "stray", "Labels": {}}]
            self.answer(200, strays if "containers" in self.path else {"ApiVersion": "1.41", "Volumes": None})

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


def test_a_socket_that_may_not_be_opened_is_told_from_an_engine_that_is_down(tmp_path, monkeypatch):
    def deny(*_):
        raise PermissionError(errno.EACCES, "in any language")

    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/closed.sock")
    monkeypatch.setattr(socket.socket, "connect", deny)  # root may open any socket
    with pytest.raises(SandboxError, match="permission denied at"):
        engine.connect()
