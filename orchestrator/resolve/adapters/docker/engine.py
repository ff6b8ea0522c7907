"""The connection to a Docker engine."""

import os
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import docker
from docker.constants import MINIMUM_DOCKER_API_VERSION
from docker.context import ContextAPI
from docker.errors import APIError, DockerException

from resolve.adapters.docker.tunnels import Carrier, Tunnel, TunnelError, over_ssh, over_tls
from resolve.core.errors import SandboxError

_DEFAULT_ENDPOINT = "unix:///var/run/docker.sock"
_CONNECTIONS = 32


class _Client(docker.APIClient):
    def _set_auth_headers(self, headers: dict[str, str]) -> None:
        """Send no login with a build, whose images are fetched beforehand.

        The SDK would run every credential helper that is configured, and fail if any one of them does.
        """


def endpoint() -> str:
    """As the Docker CLI chooses it: DOCKER_HOST, then the current context."""
    with suppress(DockerException, OSError):
        if chosen := os.environ.get("DOCKER_HOST") or ContextAPI.kwargs_from_context().get("base_url"):
            return str(chosen).replace("http+unix:", "unix:")
    return _DEFAULT_ENDPOINT


def connect() -> docker.APIClient:
    """A client whose engine has answered."""
    with engine_errors("reach Docker"):
        try:
            carrier = _carrier()
            if not carrier:
                return _Client(endpoint(), max_pool_size=_CONNECTIONS)
        except ValueError as error:
            raise SandboxError(f"{endpoint()} is no engine's address: {error}", "Correct DOCKER_HOST.") from error
        # Given a version, the client connects to nothing before the tunnel takes the socket's place.
        api = _Client(_DEFAULT_ENDPOINT, version=MINIMUM_DOCKER_API_VERSION)
        api.mount("http+docker://", Tunnel(carrier, _CONNECTIONS))
        api._version = api.version(api_version=False)["ApiVersion"]  # type: ignore[attr-defined]
        return api


def _carrier() -> Carrier | None:
    """None where the SDK's own connection will do."""
    certificates = _certificates()
    url = urlsplit(endpoint() if "://" in endpoint() else f"tcp://{endpoint()}")
    if url.scheme == "ssh":
        return over_ssh(url)
    if url.scheme == "https" or (url.scheme == "tcp" and certificates):
        return over_tls(url, _tls_context(*certificates or (_docker_folder(), True)))
    return None


def _certificates() -> tuple[Path, bool] | None:
    """Their folder, and whether the engine's is to be verified. None if TLS was not asked for."""
    if not os.environ.get("DOCKER_HOST"):
        name = os.environ.get("DOCKER_CONTEXT")
        if context := ContextAPI.get_context(name):
            folder = Path(context.tls_path or "", "docker")
            verify = not context.endpoints.get("docker", {}).get("SkipTLSVerify")
            return (folder, verify) if folder.is_absolute() and folder.is_dir() else None
        raise SandboxError(f"Docker's context {name or 'in use'} does not exist", "See `docker context ls`.")
    if os.environ.get("DOCKER_TLS_VERIFY") or os.environ.get("DOCKER_TLS"):
        return Path(os.environ.get("DOCKER_CERT_PATH") or _docker_folder()), bool(os.environ.get("DOCKER_TLS_VERIFY"))
    return None


def _docker_folder() -> Path:
    return Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker")


def _tls_context(folder: Path, verify: bool) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if not verify:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        elif (folder / "ca.pem").exists():
            context.load_verify_locations(folder / "ca.pem")
        else:
            context.load_default_certs()
        if (folder / "cert.pem").exists():
            context.load_cert_chain(folder / "cert.pem", folder / "key.pem", password="")
    except OSError as error:
        remedy = "It should hold ca.pem, cert.pem and a key.pem with no passphrase."
        raise SandboxError(f"Cannot use the certificates in {folder}: {error}", remedy) from error
    return context


@contextmanager
def engine_errors(doing: str) -> Iterator[None]:
    """Turn the SDK's failures into a `SandboxError` that names the endpoint and the remedy."""
    try:
        yield
    except APIError as error:
        raise SandboxError(f"Cannot {doing}: {error.explanation or error}", "Run `resolve doctor`.") from error
    except TunnelError as error:
        remedy = "Check that `docker version` works with it, and with no prompt."
        raise SandboxError(f"Cannot {doing} at {endpoint()}: {error}", remedy) from error
    except (DockerException, OSError) as error:
        if "Permission denied" in str(error):
            why, remedy = "permission denied", "Add your user to the `docker` group, or use a rootless engine."
        else:
            why, remedy = "no engine answers", "Start Docker, or set DOCKER_HOST."
        raise SandboxError(f"Cannot {doing}: {why} at {endpoint()}", remedy) from error
