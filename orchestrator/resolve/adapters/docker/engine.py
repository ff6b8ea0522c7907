"""Connects to a Docker engine, and finds out whether it can mount our folders and which limits it can enforce."""

import errno
import os
import socket
import ssl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import docker
from docker.constants import MINIMUM_DOCKER_API_VERSION
from docker.context import ContextAPI
from docker.errors import APIError, DockerException

from resolve.adapters.docker.tunnels import Forwarder, Tunnel, TunnelError, over_ssh, over_tls
from resolve.core.errors import SandboxError, UsageError

_DEFAULT_ENDPOINT = "unix:///var/run/docker.sock"
_MAX_CONNECTIONS = 32
# The engine says nothing until it has copied a whole layer or workspace, which can take far more than the SDK's minute.
_SLOW_REQUESTS = ("/commit", "/archive", "/containers/create")
_SLOW_REQUEST_SECONDS = 3600

_BIND_MOUNT_BLOCKERS = {"rootless": "it is rootless", "userns": "it remaps user ids", "selinux": "it uses SELinux"}
_CONTAINER_MARKERS = ("/.dockerenv", "/run/.containerenv")
_LIMIT_KEYS = {"memory": "MemoryLimit", "processes": "PidsLimit", "processor time": "CpuCfsQuota"}


class _Client(docker.APIClient):
    def request(self, method: Any, url: Any, *arguments: Any, **options: Any) -> Any:
        if url.endswith(_SLOW_REQUESTS):
            options["timeout"] = _SLOW_REQUEST_SECONDS
        return super().request(method, url, *arguments, **options)

    def _set_auth_headers(self, headers: dict[str, str]) -> None:
        """Sends no login with a build, whose images are fetched beforehand.

        The SDK would run every credential helper that is configured, and fail if any one of them does.
        """


def endpoint() -> str:
    """Returns the engine's address as the Docker CLI chooses it: DOCKER_HOST, then the current context."""
    with suppress(DockerException, OSError):
        chosen = os.environ.get("DOCKER_HOST") or ContextAPI.kwargs_from_context().get("base_url")
        if chosen:
            return str(chosen).replace("http+unix:", "unix:")
    return _DEFAULT_ENDPOINT


def connect() -> docker.APIClient:
    """Returns a client whose engine has answered, or raises a `SandboxError`."""
    with engine_errors("reach Docker"):
        try:
            forwarder = _choose_forwarder()
            if not forwarder:
                return _Client(endpoint(), max_pool_size=_MAX_CONNECTIONS)
        except ValueError as error:
            raise SandboxError(f"{endpoint()} is no engine's address: {error}", "Correct DOCKER_HOST.") from error
        # Given a version, the client connects to nothing before the tunnel takes the socket's place.
        api = _Client(_DEFAULT_ENDPOINT, version=MINIMUM_DOCKER_API_VERSION)
        api.mount("http+docker://", Tunnel(forwarder, _MAX_CONNECTIONS))
        api._version = api.version(api_version=False)["ApiVersion"]  # type: ignore[attr-defined]
        return api


@contextmanager
def engine_errors(action: str) -> Iterator[None]:
    """Turns the SDK's failures into a `SandboxError` that names the endpoint and the remedy."""
    try:
        yield
    except APIError as error:
        raise SandboxError(f"Cannot {action}: {error.explanation or error}", "Run `resolve doctor`.") from error
    except TunnelError as error:
        remedy = "Check that `docker version` works with it, and with no prompt."
        raise SandboxError(f"Cannot {action} at {endpoint()}: {error}", remedy) from error
    except (DockerException, OSError) as error:
        if _is_permission_denied(error):
            reason, remedy = "permission denied", "Add your user to the `docker` group, or use a rootless engine."
        else:
            reason, remedy = "no engine answers", "Start Docker (or install it), or set DOCKER_HOST."
        raise SandboxError(f"Cannot {action}: {reason} at {endpoint()}", remedy) from error


def why_volumes(endpoint: str, info: Mapping[str, Any]) -> str | None:
    """Returns why folders must be copied into volumes, or None if bind mounts work. `info` is `docker info`."""
    if chosen := os.environ.get("RESOLVE_MOUNT"):
        if chosen not in ("bind", "volume"):
            raise UsageError(f"RESOLVE_MOUNT is {chosen!r}", "Set it to `bind` or `volume`, or unset it.")
        return "RESOLVE_MOUNT says so" if chosen == "volume" else None
    for option in info.get("SecurityOptions") or ():
        if reason := _BIND_MOUNT_BLOCKERS.get(option.partition(",")[0].removeprefix("name=")):
            return reason
    # Even a port on loopback may be a tunnel, and even a socket may be forwarded or lead into a virtual machine.
    if not endpoint.startswith("unix:") or info.get("Name") != socket.gethostname():
        return "it may be on another machine"
    # A container on the host's network has the host's name, but not its files.
    if any(map(os.path.exists, _CONTAINER_MARKERS)) and not os.path.isdir(info.get("DockerRootDir", "")):
        return "it is outside this container"
    return None


def tmpfs_options(info: Mapping[str, Any], uid: int, gid: int) -> str:
    """Returns the options of a tmpfs that this user can write to.

    Podman refuses an owner. Docker needs one, since an older runc gives a tmpfs the mode of the folder that it covers.
    """
    is_podman = "BuildahVersion" in info
    return "nosuid,nodev,mode=1777" + ("" if is_podman else f",uid={uid},gid={gid}")


def unenforced_limits(info: Mapping[str, Any]) -> list[str]:
    """Returns the limits that the engine cannot enforce. A rootless one has only the control groups delegated to it."""
    return [name for name, key in _LIMIT_KEYS.items() if info.get("CgroupDriver") == "none" or info.get(key) is False]


def _choose_forwarder() -> Forwarder | None:
    """Returns a forwarder for an engine behind ssh or TLS, or None where the SDK's own connection works."""
    certificates = _certificates()
    url = urlsplit(endpoint() if "://" in endpoint() else f"tcp://{endpoint()}")
    if url.scheme == "ssh":
        return over_ssh(url)
    if url.scheme == "https" or (url.scheme == "tcp" and certificates):
        return over_tls(url, _tls_context(*certificates or (_docker_folder(), True)))
    return None


def _certificates() -> tuple[Path, bool] | None:
    """Returns the certificates' folder and whether to verify the engine's, or None if TLS was not asked for."""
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


def _is_permission_denied(error: BaseException | None) -> bool:
    """Looks for EACCES down the chain of errors, since urllib3, requests and the SDK each wrap it in their own."""
    while error:
        if isinstance(error, OSError) and error.errno == errno.EACCES:
            return True
        error = error.__cause__ or error.__context__
    return False
