"""Recognises the servers that tests need, from a container's image or from the command that starts one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from resolve.languages.commands.command import UNKNOWN, Command
from resolve.languages.project import Location, Service

_KINDS = {
    "postgresql": re.compile(r"postgres(ql)?(-\d+)?|postgis|pgvector"),
    "mysql": re.compile(r"(mysql|mariadb|percona)(-server)?|mysqld"),
    "redis": re.compile(r"(redis|valkey)(-stack)?(-server)?"),
}
_IMAGE = re.compile(r"(?:[^/]*[.:][^/]*/)?(?:(?:docker/)?library/)?([\w./-]+)(?::([^@]*))?(?:@.*)?")
_VERSION = re.compile(r"(?:.*pg|v)?(\d{1,3}(?:\.\d{1,3})?)")
_HOST_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,62}", re.ASCII)
_VARIABLE_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_PUBLISHED_PORT = re.compile(r"(?:.*:)?(\d{1,5}):\d+(?:/tcp)?")
_DATABASE_SETTINGS = {"postgresql": ("POSTGRES_DB", "psql|createdb"), "mysql": ("MYSQL_DATABASE", "mysql|mariadb")}
_CREATES_DATABASE = re.compile(
    r"(?i)create database (?:if not exists )?[`\"]?(\w+)|^createdb(?: -\w \S+| --\S+)* (\w+)"
)
_SHORT_OPTION_WITH_VALUE = re.compile(r"(?s)-[ditPq]*([^ditPq-])=?(.*)")
_RUN_FLAGS = ("--detach", "--rm", "--init", "--privileged", "--tty", "--interactive")


@dataclass(frozen=True)
class Container:
    """A container that a workflow or a Compose file starts. `ports` are as Docker takes them, such as `5433:5432`."""

    image: str
    location: Location
    variables: Mapping[str, str] = field(default_factory=dict)
    ports: Sequence[str] = ()
    host_names: Sequence[str] = ()
    arguments: Sequence[str] = ()

    def service(self) -> Service | None:
        """Returns the service that stands in for it, or None if there is none."""
        image = _IMAGE.fullmatch(self.image.lower().replace(UNKNOWN, "") or "-")
        kind = kind_of(image[1].rpartition("/")[2]) if image else ""
        if not (image and kind):
            return None
        version = _VERSION.match(image[2] or "")
        ports = (int(found[1]) for found in map(_PUBLISHED_PORT.fullmatch, self.ports) if found)
        return Service(
            kind,
            version[1] if version else "",
            {
                str(name): str(value)
                for name, value in self.variables.items()
                if _VARIABLE_NAME.fullmatch(name) and UNKNOWN not in value
            },
            tuple(dict.fromkeys(port for port in ports if 0 < port < 65536)),
            tuple(dict.fromkeys(str(name) for name in self.host_names if _HOST_NAME.fullmatch(name))),
            self.location,
            image=image[1],
            arguments=() if UNKNOWN in "".join(self.arguments) else tuple(self.arguments),
        )


def kind_of(name: str) -> str:
    return next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(name)), "")


def services_of(containers: Iterable[Container]) -> tuple[Service, ...]:
    return tuple(filter(None, (container.service() for container in containers)))


def one_of_each_kind(services: Sequence[Service]) -> tuple[Service, ...]:
    """Keeps the first service of each kind, and those others that have a port of their own."""
    kept: list[Service] = []
    for service in services:
        ports = [set(other.ports) for other in kept if other.kind == service.kind]
        if not ports or (service.ports and not any(taken & {*service.ports} for taken in ports)):
            kept.append(service)
    return tuple(kept)


def with_created_database(service: Service, commands: Iterable[Command]) -> Service:
    """Gives a service the first database that one of the commands creates by hand, unless it has one already."""
    variable, client = _DATABASE_SETTINGS.get(service.kind, ("", ""))
    texts = (" ".join(command.words) for command in commands if re.fullmatch(client, command.program))
    created = next(filter(None, map(_CREATES_DATABASE.search, texts)), None)
    if not created or any(name.endswith(("_DB", "_DATABASE")) for name in service.variables):
        return service
    return replace(service, variables={**service.variables, variable: created[1] or created[2]})


def started_container(command: Command, location: Location) -> Container | None:
    """Returns the server that a command starts: by `docker run -d`, or from those that the CI's machine has."""
    match command.words:
        case ["docker" | "podman", "run", *arguments] if any(
            re.match(r"-[it]*d|--detach$", word) for word in arguments
        ):
            return _run_container(arguments, location)
        case ["systemctl", "start" | "restart", name] | ["service", name, "start" | "restart"] | [name, "start"]:
            name = name.removeprefix("/etc/init.d/").removesuffix(".service")
            # On GitHub's machines, this is the password of MySQL's root.
            variables = {"MYSQL_ROOT_PASSWORD": "root"} if kind_of(name) == "mysql" else {}
            return Container(name, location, variables) if kind_of(name) else None
        case ["redis-server" | "valkey-server" as name, *arguments] if "--version" not in arguments:
            ports = [f"{port}:6379" for option, port in pairwise(arguments) if option == "--port"]
            return Container(name, location, ports=ports)
    return None


def _run_container(arguments: Sequence[str], location: Location) -> Container | None:
    options: list[tuple[str, str]] = []
    remaining = iter(arguments)
    for word in remaining:
        if not word.startswith("-"):
            variables = dict(value.partition("=")[::2] for name, value in options if name in ("-e", "--env"))
            ports = [value for name, value in options if name in ("-p", "--publish")]
            return Container(word, location, variables, ports, arguments=list(remaining))
        if short := _SHORT_OPTION_WITH_VALUE.fullmatch(word):
            options.append((f"-{short[1]}", short[2] or next(remaining, "")))
        elif word.startswith("--") and word not in _RUN_FLAGS:
            name, has_value, value = word.partition("=")
            options.append((name, value if has_value else next(remaining, "")))
    return None
