"""Turns servers into components of an environment, whose set-up leaves what `control.sh` needs to start them."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from resolve.core.environment import SERVICE_CONTROL, Environment
from resolve.environments.component import Component
from resolve.environments.services.kind import write_file
from resolve.environments.services.servers import LOCALHOST, Server, host_addresses, plan_servers
from resolve.languages.project import Project, Step

_FOLDER = SERVICE_CONTROL.rpartition("/")[0]

# Servers refuse to run as root. They get none of the set-up's variables, some of which come from the repository.
_INITIALISE = """
scratch=$(mktemp -d)
cd "$scratch"
{{ printf "set -e\\nPATH='%s'\\n" "$PATH"; printf '%s\\n' {script}; }} >initialise.sh
if [ "$(id -u)" = 0 ]; then
    chown -R nobody .
    env -i PATH="$PATH" su -s /bin/sh -c 'sh initialise.sh' nobody
else
    env -i /bin/sh initialise.sh
fi
mv data {folder}/{name}.data
chmod -R a+rX {folder}/{name}.data
cd /
rm -rf "$scratch"
"""


def service_components(projects: Iterable[Project]) -> list[Component]:
    """Returns a component for each server that the projects need."""
    return [_component(server) for server in plan_servers(projects)]


def service_notes(projects: Iterable[Project]) -> list[str]:
    """Returns a sentence for each way in which the servers differ from what the projects ask for."""
    notes = []
    for server in plan_servers(projects):
        notes += server.kind.notes(server.services[0])
        if len({(service.image, service.version) for service in server.services}) > 1:
            notes.append(f"Several projects share one {server.kind.title}, at the version that the first names.")
    return list(dict.fromkeys(notes))


def with_services(environment: Environment, projects: Iterable[Project]) -> Environment:
    """Returns an environment that was set up with `service_components`, with what its sandboxes must know of them."""
    servers = plan_servers(projects)
    return replace(environment, has_services=bool(servers), hosts=host_addresses(servers))


def _component(server: Server) -> Component:
    toolchain = server.kind.toolchain(server.services)
    if server.forwarded_ports:
        toolchain = replace(toolchain, companions=(*toolchain.companions, "socat"))
    install = Step("install", _install_script(server), location=toolchain.location)
    return Component(server.name, needed_by=tuple(server.needed_by), toolchains=(toolchain,), installs=(install,))


def _install_script(server: Server) -> str:
    initialise = shlex.quote(server.kind.initialise(server.services))
    lines = [
        f"# Initialises {server.kind.title}.",
        "set -e",
        f"mkdir -p {_FOLDER}",
        write_file(SERVICE_CONTROL, Path(__file__).with_name("control.sh").read_text()),
        _INITIALISE.format(script=initialise, folder=_FOLDER, name=server.name),
        *_unit_files(server),
    ]
    return "\n".join(lines)


def _unit_files(server: Server) -> Iterator[str]:
    """Yields the commands that write a unit for the server, and one for each port that is forwarded to it."""
    kind, address = server.kind, server.address
    yield from _unit_file(server.name, kind.title, kind.serve(server.services, address), kind.probe(address))
    for port in server.forwarded_ports:
        listen = f"TCP4-LISTEN:{port},bind={LOCALHOST},fork,reuseaddr,nodelay,backlog=512"
        forward = f"socat {listen} TCP4:{address}:{kind.port},nodelay"
        probe = f"socat -u /dev/null TCP4:{LOCALHOST}:{port}"
        yield from _unit_file(f"{server.name}-port-{port}", f"Port {port} of {kind.title}", forward, probe)


def _unit_file(name: str, title: str, serve: str, probe: str) -> Sequence[str]:
    path = f"{_FOLDER}/{name}.unit"
    text = f"title={shlex.quote(title)}\nserve() {{ exec {serve}; }}\nprobe() {{ {probe}; }}\n"
    return [write_file(path, text), f"""printf "PATH='%s'\\n" "$PATH" >>{path}"""]
