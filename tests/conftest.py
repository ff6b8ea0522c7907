import json
import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from resolve.adapters.docker import engine
from resolve.adapters.docker.images import Images
from resolve.config.paths import bundled
from tests.support.browser import launched, watched_page
from tests.support.model import KEY
from tests.support.postgres import running_postgres
from tests.support.sandbox import Box, built, bwrap_sandboxes, docker_sandboxes
from tests.support.toolchain import python_toolchains
from tests.support.user import User

SANDBOX = os.environ.get("RESOLVE_TEST_SANDBOX") or ("bwrap" if sys.platform == "linux" else "docker")

os.environ["TESTCONTAINERS_RYUK_DISABLED"] = "true"  # its image would have to be pulled
os.environ["RESOLVE_PULL"] = "never"
settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=100)
settings.register_profile(
    "long",
    derandomize=False,
    max_examples=20_000,
    deadline=None,
    print_blob=True,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def image():
    """The default sandbox image, built if it is not there."""
    return Images(engine.connect(), bundled("sandbox-images")).ensure(None, print)


@pytest.fixture(scope="session")
def toolchains(tmp_path_factory):
    return python_toolchains(tmp_path_factory.mktemp("python"))


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def chromium():
    with launched() as address:
        yield address


@pytest.fixture
def page(chromium):
    """Playwright's. An error in its console fails the test."""
    with watched_page(chromium) as page:
        yield page


@pytest.fixture
def database_url(postgres):
    """Of an empty database."""
    return postgres.new_database()


@pytest.fixture
def user(tmp_path, request):
    """On Docker, unless the test is marked `any_sandbox`."""
    user, marked = User(tmp_path), request.node.get_closest_marker
    if marked("any_sandbox") and not marked("docker") and SANDBOX == "bwrap":
        user.configure(f'sandbox = "bwrap"\ntoolchains = {json.dumps(request.getfixturevalue("toolchains"))}')
    else:
        request.getfixturevalue("image")
        if marked("any_sandbox"):
            user.configure('sandbox = "docker"')
    return user


@pytest.fixture(scope="session")
def busybox_image(tmp_path_factory):
    """No bash, Python, git or ripgrep."""
    program = shutil.which("busybox")
    if not program or subprocess.run(["ldd", program], capture_output=True).returncode == 0:
        pytest.skip("needs a static busybox: apt-get install busybox-static")
    folder = tmp_path_factory.mktemp("busybox")
    (folder / "bin").mkdir()
    shutil.copy(program, folder / "bin")
    for name in set(subprocess.check_output([program, "--list"], text=True).split()) - {"busybox"}:
        (folder / "bin" / name).symlink_to("busybox")
    with built(folder, "scratch", "COPY bin /bin") as name:
        yield name


@pytest.fixture(scope="session", params=["image", "busybox_image", "bwrap"])
def new_box(request, tmp_path_factory):
    """Makes sandboxes of each kind in turn. A new kind joins the conformance suite here."""
    is_bwrap = request.param == "bwrap"
    kind, image = (bwrap_sandboxes, "host") if is_bwrap else (docker_sandboxes, request.getfixturevalue(request.param))

    def new_box(writable=True, **limits):
        return Box(kind(**limits), image, tmp_path_factory.mktemp("workspace"), writable)

    return new_box


@pytest.fixture(scope="session")
def shared_box(new_box):
    with new_box() as box:
        yield box


@pytest.fixture
def box(shared_box):
    """A running sandbox with an empty workspace."""
    shared_box.empty()
    return shared_box


@pytest.fixture(scope="session")
def shared_default_box(image, tmp_path_factory):
    with Box(docker_sandboxes(), image, tmp_path_factory.mktemp("workspace")) as box:
        yield box


@pytest.fixture
def default_box(shared_default_box):
    """Like `box`, for what needs the default image's programs or does not depend on the image."""
    shared_default_box.empty()
    return shared_default_box


@pytest.fixture
def own_environment(tmp_path, monkeypatch):
    """A home in `tmp_path`, and no key but `WORK_KEY`."""
    for name in list(os.environ):
        if "API_KEY" in name or name.startswith(("RESOLVE_", "OPENAI_", "ANTHROPIC_", "AZURE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("RESOLVE_HOME", str(tmp_path))
    monkeypatch.setenv("WORK_KEY", KEY)
