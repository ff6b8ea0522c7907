"""Turns servers into components of an environment, whose set-up leaves what `control.sh` needs to start them."""

import shlex
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from resolve.core.environment import SERVICE_CONTROL, Environment
from resolve.environments.component import Component
from resolve.environments.services.kind import Daemon, write_file
from resolve.environments.services.servers import LOCALHOST, Server, host_addresses, plan_servers
from resolve.languages.project import Project, Step

_FOLDER = SERVICE_CONTROL.rpartition("/")[0]

# Servers refuse to run as root. They get none of the set-up's variables, some of which come from the repository.
_INITIALISE = """
scratch=$(mktemp -d)
cd "$scratch"
{{ printf "set -e\\nexport PATH='%s'\\n" "$PATH"; printf '%s\\n' {script}; }} >initialise.sh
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
        _INITIALISE.format(script=initialise, folder=_FOLDER, name=f"{server.name}.0"),
    ]
    daemons = server.kind.daemons(server.services, server.address)
    daemons += [_forwarder(server, port) for port in server.forwarded_ports]
    lines += [_write_unit(f"{server.name}.{number}", daemon) for number, daemon in enumerate(daemons)]
    return "\n".join(lines)


def _forwarder(server: Server, port: int) -> Daemon:
    listen = f"TCP4-LISTEN:{port},bind={LOCALHOST},fork,reuseaddr,nodelay,backlog=512"
    serve = f"socat {listen} TCP4:{server.address}:{server.kind.port},nodelay"
    return Daemon(f"Port {port} of {server.kind.title}", serve, f"socat -u /dev/null TCP4:{LOCALHOST}:{port}")


def _write_unit(name: str, daemon: Daemon) -> str:
    """Returns the commands that write a unit for `control.sh`, with the set-up's PATH."""
    path = f"{_FOLDER}/{name}.unit"
    text = f"title={shlex.quote(daemon.title)}\nserve() {{ exec {daemon.serve}; }}\nprobe() {{ {daemon.probe}; }}\n"
    return f"""{write_file(path, text)}\nprintf "PATH='%s'\\n" "$PATH" >>{path}"""
