import os

import pytest
from hypothesis import settings

from resolve.adapters.docker import engine
from resolve.adapters.docker.images import Images
from resolve.bootstrap.bundled import bundled
from tests.support.user import User

os.environ["TESTCONTAINERS_RYUK_DISABLED"] = "true"  # its image would have to be pulled
settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def image():
    """The default sandbox image, built if it is not there."""
    return Images(engine.connect(), bundled("sandbox-images")).ensure(None, print)


@pytest.fixture
def user(tmp_path, image):
    return User(tmp_path)
