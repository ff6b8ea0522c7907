"""Redis and Valkey."""

from collections.abc import Sequence

from resolve.environments.services.kind import (
    ServerKind,
    first_variable,
    long_options,
    nearest_toolchain,
    split_words,
    write_file,
)
from resolve.languages.project import Service, Toolchain

_HONOURED_SETTINGS = ("requirepass", "databases", "maxmemory", "maxmemory-policy", "notify-keyspace-events")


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
        lines = [f"{name} {_quote(value)}\n" for name, value in _settings(services[0]).items()]
        return "mkdir data\n" + write_file("data/redis.conf", "".join(lines))

    def serve(self, services: Sequence[Service], address: str) -> str:
        return f"redis-server data/redis.conf --save '' --protected-mode no --bind {address} --port {self.port}"

    def probe(self, address: str) -> str:
        return f"redis-cli -h {address} -p {self.port} ping 2>&1 | grep -e PONG -e NOAUTH"

    def notes(self, service: Service) -> list[str]:
        if "redis-stack" in service.image:
            return ["Plain Redis stands in for Redis Stack, so tests of its modules fail."]
        return []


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
