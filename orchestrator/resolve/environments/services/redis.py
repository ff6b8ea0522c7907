"""Redis and Valkey."""

import re
import shlex
from collections.abc import Sequence

from resolve.environments.services.kind import (
    Daemon,
    ServerKind,
    first_variable,
    long_options,
    nearest_toolchain,
    split_words,
    write_file,
)
from resolve.languages.project import Service, Toolchain

_HONOURED_SETTINGS = ("requirepass", "databases", "maxmemory", "maxmemory-policy", "notify-keyspace-events")
_SOCKET = re.compile(r"/tmp/\w[\w.-]{0,80}", re.ASCII)
_MASTER_NAME = re.compile(r"[\w.-]{1,100}", re.ASCII)
_SENTINEL_PORT = 26379


class Redis(ServerKind):
    """Valkey's package has Redis's commands too, so the same ones serve both."""

    name = "redis"
    title = "Redis"
    port = 6379

    def toolchain(self, services: Sequence[Service]) -> Toolchain:
        first = services[0]
        package = "valkey-server" if "valkey" in first.image else "redis-server"
        return nearest_toolchain(package, first.version, first)

    def initialise(self, services: Sequence[Service]) -> str:
        settings = _settings(services[0])
        sockets = (path for service in services for path in service.sockets)
        if socket := next(filter(_SOCKET.fullmatch, sockets), None):  # Redis can listen on only one.
            settings["unixsocket"] = socket
        lines = [f"{name} {_quote(value)}\n" for name, value in settings.items()]
        return "mkdir data\n" + write_file("data/redis.conf", "".join(lines))

    def daemons(self, services: Sequence[Service], address: str) -> list[Daemon]:
        serve = f"redis-server data/redis.conf --save '' {_listen_options(address, self.port)}"
        server = Daemon(self.title, serve, _probe(address, self.port))
        names = (name for service in services for name in service.sentinel_masters)
        masters = sorted(set(filter(_MASTER_NAME.fullmatch, names)))
        if not masters:
            return [server]
        # A Sentinel insists on a file that it can rewrite.
        lines = [f"sentinel monitor {name} {address} {self.port} 1\n" for name in masters]
        if password := _settings(services[0]).get("requirepass"):
            lines += [f"sentinel auth-pass {name} {_quote(password)}\n" for name in masters]
        watch = f"exec redis-server ./sentinel.conf --sentinel {_listen_options(address, _SENTINEL_PORT)}"
        script = f"{write_file('sentinel.conf', ''.join(lines))} && {watch}"
        return [server, Daemon("Redis Sentinel", f"sh -c {shlex.quote(script)}", _probe(address, _SENTINEL_PORT))]

    def notes(self, service: Service) -> list[str]:
        if "redis-stack" in service.image:
            return ["Plain Redis stands in for Redis Stack, so tests of its modules fail."]
        return []


def _listen_options(address: str, port: int) -> str:
    return f"--protected-mode no --bind {address} --port {port}"


def _probe(address: str, port: int) -> str:
    return f"redis-cli -h {address} -p {port} ping 2>&1 | grep -e PONG -e NOAUTH"


def _settings(service: Service) -> dict[str, str]:
    """Returns the settings of the container's command. The official Redis image reads no variable, but others do."""
    words = list(service.arguments)
    if "/" in service.image.removeprefix("library/"):
        words += split_words(first_variable(service, "REDIS_ARGS", "REDIS_EXTRA_FLAGS", "VALKEY_EXTRA_FLAGS"))
    if "bitnami" in service.image and (password := first_variable(service, "REDIS_PASSWORD", "VALKEY_PASSWORD")):
        words.append(f"--requirepass={password}")
    return {name: value for name, value in long_options(words) if name in _HONOURED_SETTINGS and value is not None}


def _quote(text: str) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in text.encode()) + '"'
