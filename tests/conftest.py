import json
import os
import sys

import pytest
from hypothesis import settings

from resolve.adapters.docker import engine
from resolve.adapters.docker.images import Images
from resolve.bootstrap.bundled import bundled
from tests.support.browser import launched, watched_page
from tests.support.postgres import running_postgres
from tests.support.toolchain import python_toolchains
from tests.support.user import User

SANDBOX = os.environ.get("RESOLVE_TEST_SANDBOX") or ("bwrap" if sys.platform == "linux" else "docker")

os.environ["TESTCONTAINERS_RYUK_DISABLED"] = "true"  # its image would have to be pulled
os.environ["RESOLVE_PULL"] = "never"
settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=100)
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
