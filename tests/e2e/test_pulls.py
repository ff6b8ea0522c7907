"""When an image is pulled, and with which login. The registry is the test's own, and has no image."""

import base64
import json
import os
import subprocess
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.files import write
from tests.support.user import MENDED, PROJECT, QUICK

FIX = {"shapes.py": MENDED}
LOGIN = base64.b64encode(b"me:hunter2").decode()


class Registry(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.logins.append(self.headers["Authorization"])
        self.send_response(404 if self.headers["Authorization"] else 401)
        self.send_header("WWW-Authenticate", 'Basic realm="test"')
        self.end_headers()

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def registry(user):
    """Records the login of each request. The user has not set RESOLVE_PULL."""
    user.variables["RESOLVE_PULL"] = ""
    with ThreadingHTTPServer(("127.0.0.1", 0), Registry) as server:
        server.logins, server.host = [], f"127.0.0.1:{server.server_port}"
        server.image = f"{server.host}/absent:1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def devcontainer(image):
    return {".devcontainer.json": json.dumps({"image": image})}


def configure_docker(user, settings):
    write(user.root, {"docker/config.json": json.dumps(settings)})
    user.variables["DOCKER_CONFIG"] = str(user.root / "docker")


def test_the_file_that_names_an_image_is_named_before_the_pull(user, registry):
    user.commit(PROJECT | devcontainer(registry.image))
    done = user.verify(FIX, *QUICK)
    assert registry.logins
    assert done.stderr.index("repository's devcontainer.json") < done.stderr.index(f"Pulling {registry.image}")


def test_a_dockerfile_is_named_before_its_base_is_pulled(user, registry):
    user.commit(PROJECT | {"Dockerfile": f"FROM {registry.image}\n"})
    done = user.verify(FIX, "--dockerfile", "Dockerfile", *QUICK)
    assert registry.logins
    assert done.stderr.index("repository's Dockerfile") < done.stderr.index(f"Pulling {registry.image}")


@pytest.mark.parametrize(
    ("variable", "users", "repositorys"),
    [("never", "missing", "missing"), ("", "never", "missing"), ("", "missing", "never")],
    ids=["variable", "user", "repository"],
)
def test_with_pulls_off_a_devcontainer_gives_way_to_the_plain_image(user, registry, variable, users, repositorys):
    user.variables["RESOLVE_PULL"] = variable
    user.configure(f'pull = "{users}"')
    user.commit(PROJECT | devcontainer(registry.image) | {"resolve.toml": f'pull = "{repositorys}"\n'})
    if repositorys == "missing":
        assert user.resolve("trust").code == 0
    done = user.verify(FIX, *QUICK)
    assert (done.ending, registry.logins) == ((0, "pass"), [])
    assert "pulls are turned off" in " ".join(done.json["warnings"])


@pytest.mark.parametrize(
    "dockerfile",
    [
        "FROM {absent}",
        "ARG BASE={absent}\nfrom \\\n  $BASE as first",
        "FROM {present}\nCOPY --from={absent} /a /a",
        "FROM {absent}$UNDECLARED",
    ],
)
def test_with_pulls_off_a_dockerfile_pulls_nothing(user, registry, image, dockerfile):
    user.variables["RESOLVE_PULL"] = "never"
    user.commit(PROJECT | {"Dockerfile": dockerfile.format(absent=registry.image, present=image)})
    done = user.verify(FIX, "--dockerfile", "Dockerfile", *QUICK)
    assert (done.code, registry.logins) == (4, [])
    assert "pulls are turned off" in done.stderr


def test_with_pulls_off_a_base_images_trigger_pulls_nothing(user, registry, image):
    user.variables["RESOLVE_PULL"], base = "never", f"test-onbuild:{uuid.uuid4().hex}"
    text = f"FROM {image}\nONBUILD COPY --from={registry.image} /a /a\n"
    subprocess.run(["docker", "build", "--tag", base, "-"], input=text.encode(), check=True, capture_output=True)
    user.commit(PROJECT | {"Dockerfile": f"FROM {base}\n"})
    try:
        done = user.verify(FIX, "--dockerfile", "Dockerfile", *QUICK)
    finally:
        subprocess.run(["docker", "rmi", base], check=True, capture_output=True)
    assert (done.code, registry.logins) == (4, [])


def test_with_pulls_off_a_chosen_base_is_not_pulled(user, registry):
    user.variables["RESOLVE_PULL"] = "never"
    done = user.resolve("images", "build", "--base-image", registry.image)
    assert (done.code, registry.logins) == (4, [])


def test_a_wrong_value_is_refused(user):
    user.variables["RESOLVE_PULL"] = "nevre"
    done = user.resolve("images", "list")
    assert (done.code, "RESOLVE_PULL" in done.stderr) == (2, True)


@pytest.mark.parametrize("settings", [{"credsStore": "absent"}, {"credHelpers": {"registry.invalid": "absent"}}])
def test_a_build_needs_no_credential_helper(user, image, settings):
    configure_docker(user, settings)
    user.commit(PROJECT | {"Dockerfile": f"FROM {image}\n"})
    try:
        assert user.verify(FIX, "--dockerfile", "Dockerfile", *QUICK).ending == (0, "pass")
    finally:
        user.resolve("clean", "--all")


@pytest.mark.parametrize(
    ("helper", "stored"),
    [
        ("""echo '{"Username": "me", "Secret": "hunter2"}'""", {}),
        ("exit 1", {"auth": LOGIN}),
        ("echo not JSON", {"auth": LOGIN}),
        (None, {"auth": LOGIN}),
    ],
    ids=["works", "fails", "babbles", "absent"],
)
def test_a_pull_uses_the_helpers_login_or_else_the_stored_one(user, registry, helper, stored):
    if helper:
        write(user.root, {"bin/docker-credential-test": f"#!/bin/sh\n{helper}\n"})
        (user.root / "bin/docker-credential-test").chmod(0o755)
        user.variables["PATH"] = f"{user.root / 'bin'}{os.pathsep}{os.environ['PATH']}"
    configure_docker(user, {"credsStore": "test", "auths": {registry.host: stored}})
    user.commit(PROJECT | {"Dockerfile": f"FROM {registry.image}\n"})
    user.verify(FIX, "--dockerfile", "Dockerfile", *QUICK)
    assert f"Basic {LOGIN}" in registry.logins
