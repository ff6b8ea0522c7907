"""Decides which servers stand for the services of a repository's projects, and where each one listens."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from ipaddress import IPv4Address

from resolve.environments.services.kind import ServerKind
from resolve.environments.services.mysql import MySql
from resolve.environments.services.postgresql import PostgreSql
from resolve.environments.services.redis import Redis
from resolve.languages.project import Project, Service

KINDS: tuple[ServerKind, ...] = (PostgreSql(), MySql(), Redis())
LOCALHOST = "127.0.0.1"

_HOST_NAME = re.compile(r"(?!localhost$)[a-z0-9_][a-z0-9_.-]{0,252}")
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


@dataclass
class Server:
    """One server in each sandbox, and the services that it stands for.

    It listens on its kind's usual port at `address`, and the `forwarded_ports` of `localhost` lead there.
    """

    kind: ServerKind
    services: list[Service] = field(default_factory=list)
    needed_by: list[str] = field(default_factory=list)
    name: str = ""
    address: str = LOCALHOST
    forwarded_ports: tuple[int, ...] = ()

    @property
    def ports(self) -> set[int]:
        return {port for service in self.services for port in service.ports}

    @property
    def host_names(self) -> set[str]:
        return {name for service in self.services for name in service.host_names}


def plan_servers(projects: Iterable[Project]) -> list[Server]:
    """Returns the servers for these projects. The first of each kind is at `localhost`, and the others beside it."""
    projects = list(projects)
    planned = []
    for kind in KINDS:
        taken_ports = {kind.port}
        servers = sorted(_share_servers(kind, projects), key=lambda server: kind.port not in server.ports)
        for index, server in enumerate(servers):
            name = f"{kind.name}-{index + 1}" if index else kind.name
            address, ports = str(IPv4Address(LOCALHOST) + index), tuple(sorted(server.ports - taken_ports))
            planned.append(replace(server, name=name, address=address, forwarded_ports=ports))
            taken_ports.update(ports)
    return planned


def host_addresses(servers: Iterable[Server]) -> dict[str, str]:
    """Returns the address of each host name. Of two servers with one name, the first has it."""
    addresses: dict[str, str] = {}
    for server in servers:
        for name in sorted(server.host_names):
            addresses.setdefault(name, server.address)
    return addresses


def _share_servers(kind: ServerKind, projects: Iterable[Project]) -> list[Server]:
    """Returns the servers of one kind.

    All projects are tested on one loopback, so those that expect a server in the same place share it. The services of
    one project never do.
    """
    servers: list[Server] = []
    for project in projects:
        unused = list(servers)
        for service in (_cleaned(service) for service in project.services if service.kind == kind.name):
            candidates = [server for server in unused if _is_in_same_place(service, server)]
            server = next((server for server in candidates if service in server.services), None)
            server = server or next(iter(candidates), None)
            if server:
                unused = [other for other in unused if other is not server]
            else:
                servers.append(server := Server(kind))
            if service not in server.services:
                server.services.append(service)
            if project.root not in server.needed_by:
                server.needed_by.append(project.root)
    return servers


def _is_in_same_place(service: Service, server: Server) -> bool:
    if server.host_names.intersection(service.host_names) or server.ports.intersection(service.ports):
        return True
    return not (service.ports or service.host_names) or not (server.ports or server.host_names)


def _cleaned(service: Service) -> Service:
    """Returns the service without what cannot be a host name, a port, or a part of a command."""
    return replace(
        service,
        variables={name: _UNWRITABLE.sub("", value) for name, value in service.variables.items()},
        arguments=tuple(_UNWRITABLE.sub("", word) for word in service.arguments),
        ports=tuple(port for port in service.ports if 0 < port < 1 << 16),
        host_names=tuple(filter(_HOST_NAME.fullmatch, map(str.lower, service.host_names))),
    )
