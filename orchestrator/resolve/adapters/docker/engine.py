"""The connection to a Docker engine."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import docker
from docker.errors import APIError, DockerException

from resolve.core.errors import SandboxError

_DEFAULT_ENDPOINT = "unix:///var/run/docker.sock"


def endpoint() -> str:
    return os.environ.get("DOCKER_HOST") or _DEFAULT_ENDPOINT


def connect() -> docker.APIClient:
    """A client whose engine has answered."""
    with engine_errors("reach Docker"):
        return docker.from_env(max_pool_size=32).api


@contextmanager
def engine_errors(doing: str) -> Iterator[None]:
    """Turn the SDK's failures into a `SandboxError` that names the endpoint and the remedy."""
    try:
        yield
    except APIError as error:
        raise SandboxError(f"Cannot {doing}: {error.explanation or error}", "Run `resolve doctor`.") from error
    except (DockerException, OSError) as error:
        if "Permission denied" in str(error):
            why, remedy = "permission denied", "Add your user to the `docker` group, or use a rootless engine."
        else:
            why, remedy = "no engine answers", "Start Docker, or set DOCKER_HOST."
        raise SandboxError(f"Cannot {doing}: {why} at {endpoint()}", remedy) from error
