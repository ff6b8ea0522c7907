"""The connection to a Docker engine."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import docker
from docker.context import ContextAPI
from docker.errors import APIError, DockerException

from resolve.core.errors import SandboxError

_DEFAULT_ENDPOINT = "unix:///var/run/docker.sock"
_LOCAL = re.compile(r"unix:|(tcp|http)://(localhost|127\.[\d.]+|\[::1\])(:|$)")


def endpoint() -> str:
    """As the Docker CLI chooses it: DOCKER_HOST, then the current context."""
    with suppress(DockerException, OSError):
        if chosen := os.environ.get("DOCKER_HOST") or ContextAPI.kwargs_from_context().get("base_url"):
            return str(chosen).replace("http+unix:", "unix:")
    return _DEFAULT_ENDPOINT


def connect() -> docker.APIClient:
    """A client whose engine has answered."""
    if not _LOCAL.match(endpoint()) or os.environ.get("DOCKER_TLS_VERIFY"):
        remedy = "Use an engine on this machine, through its socket: sandboxes mount a local folder."
        raise SandboxError(f"The engine at {endpoint()} is remote or behind TLS", remedy)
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
