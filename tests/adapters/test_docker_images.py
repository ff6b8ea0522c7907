"""Images, against the real engine. The recipes are tiny, and start from the default image or from nothing."""

import subprocess
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from docker.errors import NotFound

from resolve.adapters.docker.engine import connect
from resolve.adapters.docker.images import ImageInfo, Images
from resolve.config.paths import bundled
from resolve.core.errors import SandboxError, UsageError
from resolve.environments.toolchains import IN_DEFAULT_IMAGE

EMPTY = "FROM scratch\nCOPY Dockerfile /\n"
SCAFFOLD = "FROM {base} AS scaffold\nLABEL resolve.scaffold=true test={name}\nCOPY . /run/recipe/\n"

BUILD = """
import pathlib, sys
from resolve.adapters.docker.engine import connect
from resolve.adapters.docker.images import Images
Images(connect(), pathlib.Path(sys.argv[1])).build(sys.argv[2], lambda line: print(line, flush=True))
"""


def quiet(line):
    pass


@pytest.fixture(scope="module")
def api():
    with connect() as client:
        yield client


@pytest.fixture(scope="module")
def base(api):
    return Images(api, bundled("sandbox-images")).ensure(None, quiet)


@pytest.fixture
def name():
    return f"test{uuid.uuid4().hex[:12]}"


@pytest.fixture
def images(api, tmp_path):
    return Images(api, tmp_path)


@pytest.fixture
def write(api, images, tmp_path, name):
    """Writes the Dockerfile of the recipe `name`. Its images are removed after the test."""
    tags = set()

    def write(dockerfile):
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / "Dockerfile").write_text(f"{dockerfile}\n")
        tags.add(images.tag(name))

    yield write
    for tag in tags:
        with suppress(NotFound):
            api.remove_image(tag)


@pytest.fixture
def server():
    """The address of a server on loopback that has nothing."""

    class Nothing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Nothing) as httpd:
        threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
        yield f"127.0.0.1:{httpd.server_port}"
        httpd.shutdown()


def containers_running(api, word):
    return [container for container in api.containers(all=True) if word in container["Command"]]


def run_confined(api, image, script):
    limits = api.create_host_config(read_only=True, tmpfs={"/tmp": "exec"}, network_mode="none", cap_drop=["ALL"])
    container = api.create_container(image, ["sh", "-c", script], user="4321:4321", host_config=limits)
    try:
        api.start(container)
        assert api.wait(container, timeout=60)["StatusCode"] == 0, api.logs(container).decode()
    finally:
        api.remove_container(container, force=True)


def scaffolds(api, name):
    return api.images(all=True, filters={"label": f"test={name}"})


def test_the_default_image_works_read_only_as_any_user(api, base):
    script = """
        set -e
        for tool in sh bash python python3 pip pytest git make rg setsid; do command -v $tool; done
        test ! -e /run/recipe
        cd /tmp && echo 'def test_it(): pass' >test_it.py && pytest -q
        python3 -v -m pytest -q 2>imports
        if grep 'code object from /.*[.]py$' imports; then exit 1; fi
        bash -lc 'command -v pytest'
        python3 -c 'import locale, socket; locale.setlocale(locale.LC_ALL, "en_US.UTF-8"); socket.getservbyname("http")'
        test "$(python3 -c 'import platform; print(platform.python_version())')" = {python}
    """
    run_confined(api, base, script.format(python=IN_DEFAULT_IMAGE["python"]))


def test_the_tag_follows_the_content_and_needs_no_engine(tmp_path, write, name):
    write(EMPTY)
    offline = Images(None, tmp_path)
    before = offline.tag(name)
    (tmp_path / name / "Dockerfile").touch()
    assert offline.tag(name) == before

    (tmp_path / name / "extra").touch()
    assert offline.tag(name) != before


def test_a_recipe_is_built_on_first_use_and_then_costs_one_call(images, tmp_path, write, name):
    write(EMPTY)
    (tmp_path / "not-a-recipe").mkdir()
    tag = images.tag(name)
    assert images.list() == [ImageInfo(name, tag, built=False, size_bytes=None)]

    assert images.ensure(name, quiet) == tag
    [info] = images.list()
    assert info.built
    assert info.size_bytes > 0

    calls, lines = [], []
    with connect() as counted:
        counted.hooks["response"].append(lambda response, **_: calls.append(response.url))
        assert [Images(counted, tmp_path).ensure(image, lines.append) for image in (name, tag)] == [tag, tag]
    assert (len(calls), lines) == (2, [])


def test_an_unknown_recipe_names_the_known_ones(images, write, name):
    write(EMPTY)
    with pytest.raises(UsageError, match=name):
        images.build("../cobol", quiet)


def test_a_missing_image_is_not_pulled(images, name):
    with pytest.raises(SandboxError, match=f"docker pull {name}:1"):
        images.ensure(f"{name}:1", quiet)


@pytest.mark.parametrize("image", ["", "Upper", "a b", "../info", "a:", "a:b:c", "a?x=1", "a\n"])
def test_a_malformed_name_is_refused(images, image):
    with pytest.raises(UsageError, match="not an image name"):
        images.ensure(image, quiet)


def test_a_base_image_replaces_one_that_cannot_be_pulled(api, images, write, name, base, server, tmp_path):
    write(f"ARG BASE_IMAGE={server}/absent:1\nFROM ${{BASE_IMAGE}}\nLABEL test={name}")
    with pytest.raises(SandboxError, match=r"cannot be pulled.*--base-image"):
        Images(api, tmp_path, may_pull=True).build(name, quiet)

    tag = images.build(name, quiet, base_image=base)

    assert api.inspect_image(tag)["RootFS"] == api.inspect_image(base)["RootFS"]


def test_a_failed_build_says_why_in_one_line_and_leaves_nothing(api, images, write, name, base):
    write(f"FROM {base}\nRUN seq 5000; echo 'E: no http://me:hunter2@a.invalid/{name}'; exit 7")
    lines = []

    with pytest.raises(SandboxError, match=r"E: no http://\*\*\*@a.invalid.*resolve images build") as caught:
        images.build(name, lines.append)

    assert "\n" not in str(caught.value)
    assert "hunter2" not in f"{caught.value} {lines}"
    assert len(lines) < 5
    assert not containers_running(api, name)
    assert not images.list()[0].built


def test_host_settings_reach_the_build_and_do_not_stay(api, images, write, name, base, server, monkeypatch):
    secret = uuid.uuid4().hex
    monkeypatch.setenv("PIP_INDEX_URL", f"http://me:{secret}@{server}/simple")
    monkeypatch.setenv("ftp_proxy", f"http://me:{secret}@{server}")
    socket = f"/dev/tcp/{server.replace(':', '/')}"
    check = f'. /run/recipe/.host/env && test "$PIP_INDEX_URL" = "$ftp_proxy/simple" && : <{socket}'
    write(
        SCAFFOLD.format(base=base, name=name)
        + f"RUN bash -c '{check}' && touch /checked\nFROM scratch\nCOPY --from=scaffold /checked /"
    )

    tag = images.build(name, quiet)

    assert secret.encode() not in b"".join(api.get_image(tag))
    assert not scaffolds(api, name)


def test_a_build_that_cannot_connect_is_repeated_on_the_host_network(images, write, name, base, server):
    write(f"FROM {base}\nRUN bash -c ': </dev/tcp/{server.replace(':', '/')}'")
    lines = []

    images.build(name, lines.append)

    assert f"Building {images.tag(name)} on the host's network" in lines


def test_a_base_that_can_be_neither_pulled_nor_made_names_the_way_out(images, write, name, server):
    write(f"ARG BASE_IMAGE={server}/debian:nosuchsuite\nFROM ${{BASE_IMAGE}}")

    with pytest.raises(SandboxError, match=r"deb(oot)?strap.*--base-image NAME"):
        images.build(name, quiet)


def test_two_builds_at_once_do_the_work_once(images, tmp_path, write, name):
    write(EMPTY)
    lines, together = [], threading.Barrier(2)

    def build(_):
        with connect() as client:
            together.wait()
            return Images(client, tmp_path).ensure(name, lines.append)

    with ThreadPoolExecutor() as pool:
        assert set(pool.map(build, range(2))) == {images.tag(name)}
    assert sum(line.startswith("Building") for line in lines) == 1


def test_a_killed_build_leaves_no_container_and_the_next_clears_its_layers(api, images, tmp_path, write, name, base):
    write(SCAFFOLD.format(base=base, name=name) + f"RUN echo '==> started' && sleep 100 && echo {name}")
    with subprocess.Popen([sys.executable, "-c", BUILD, tmp_path, name], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "started\n" in process.stdout
            assert containers_running(api, name)
        finally:
            process.kill()

    deadline = time.monotonic() + 30
    while containers_running(api, name):
        assert time.monotonic() < deadline
        time.sleep(0.1)

    write(EMPTY)
    images.build(name, quiet)
    assert not scaffolds(api, name)
