"""Reads the containers of Compose files."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from resolve.core.files import Files
from resolve.languages.commands.command import Command, in_repository
from resolve.languages.locations import files_above
from resolve.languages.manifests import as_list, read_json, table_at
from resolve.languages.project import Location
from resolve.languages.versions import DEVCONTAINER_FILES
from resolve.languages.yaml_files import location_of, read_yaml, text_at, texts_in
from resolve.projects.services import Container

_DEFAULT_NAMES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
_NAMES_FOR_DEVELOPERS = tuple(
    f"{stem}{mark}{use}.{ending}"
    for use in ("test", "tests", "ci", "dev", "local")
    for stem in ("compose", "docker-compose")
    for mark in ".-"
    for ending in ("yml", "yaml")
)
_SUBFOLDERS = ("tests/", "test/", "", "docker/")
_REFERENCE = re.compile(r"\$\$|\$(\w+)|\$\{(\w+)(?::?([-?+])([^{}]*))?\}")
_SETTING = re.compile(r"(?m)^(?:export +)?(\w+) *= *(?:\"(.*)\"|'(.*)'|(\S*))")
_NAMES_A_SERVER = re.compile(r"(?i)(.*_)?(DB|DATABASE|POSTGRES(QL)?|MYSQL|MARIADB|REDIS|VALKEY)(_.*)?|PG[A-Z]+")
_MAX_SERVICES = 100
_MAX_FILES = 5
_MAX_VALUE_LENGTH = 4000


@dataclass(frozen=True)
class ComposeFile:
    """The `containers` that come from an image, and the variables by which the project's own container finds them."""

    containers: Sequence[Container] = ()
    client_variables: Mapping[str, str] = field(default_factory=dict)


def compose_files_for(files: Files, folder: str) -> list[str]:
    """Returns the Compose files that a project's developers may use, the likeliest first."""
    names = [subfolder + name for subfolder in _SUBFOLDERS for name in (*_NAMES_FOR_DEVELOPERS, *_DEFAULT_NAMES)]
    of_devcontainer = [
        in_repository(posixpath.dirname(path), name)
        for path in files_above(files, "", DEVCONTAINER_FILES)
        for name in texts_in(read_json(files, path).get("dockerComposeFile"))
    ]
    found = [*files_above(files, folder, names), *(path for path in of_devcontainer if path in files.paths)]
    return found[:_MAX_FILES]


def started_by(command: Command, files: Files) -> list[Container]:
    """Returns the containers that a command such as `docker compose up -d db` starts."""
    words = command.words
    if not (words[:2] == ("docker", "compose") or command.program == "docker-compose") or "up" not in words:
        return []
    before, after = words[: words.index("up")], words[words.index("up") + 1 :]
    named = [in_repository(command.folder, name) for option, name in pairwise(before) if option in ("-f", "--file")]
    paths = named or [*files_above(files, command.folder, _DEFAULT_NAMES)[:1]]
    containers = [
        container
        for path in paths[:_MAX_FILES]
        if path in files.paths
        for container in read_compose(files, path, command.variables).containers
    ]
    return [container for container in containers if container.host_names[0] in after] or containers


def read_compose(files: Files, path: str, variables: Mapping[str, str]) -> ComposeFile:
    """Reads a Compose file. Its references are filled in from `variables`, and from the `.env` beside it."""
    return _ComposeReader(files, path, variables).read()


def command_words(command: Any) -> list[str]:
    """Returns the words of a container's command, which is a list or one text."""
    try:
        return shlex.split(command[:_MAX_VALUE_LENGTH]) if isinstance(command, str) else texts_in(command)
    except ValueError:
        return []


class _ComposeReader:
    def __init__(self, files: Files, path: str, variables: Mapping[str, str]) -> None:
        self._files, self._path = files, path
        self._values = {**self._read_settings(".env"), **variables}

    def read(self) -> ComposeFile:
        containers: list[Container] = []
        client_variables: dict[str, str] = {}
        services = table_at(read_yaml(self._files, self._path), "services")
        for name in list(services)[:_MAX_SERVICES]:
            service = table_at(services, name)
            container = self._container(name, service)
            if container.service() or (container.image and "build" not in service):
                containers.append(container)
            else:
                wanted = {key: value for key, value in container.variables.items() if _NAMES_A_SERVER.fullmatch(key)}
                client_variables = wanted | client_variables
        return ComposeFile(containers, client_variables)

    def _container(self, name: str, service: dict[str, Any]) -> Container:
        aliases = [
            alias
            for network in table_at(service, "networks").values()
            for alias in texts_in(table_at(network).get("aliases"))
        ]
        return Container(
            self._fill(text_at(service, "image")),
            location_of(name, Location(self._path)),
            dict(self._variables(service)),
            [self._fill(_short_port(port)) for port in as_list(service.get("ports"))],
            [name, text_at(service, "hostname"), text_at(service, "container_name"), *aliases],
            [self._fill(word) for word in command_words(service.get("command"))],
        )

    def _variables(self, service: dict[str, Any]) -> Iterator[tuple[str, str]]:
        named = service.get("env_file")
        for name in [*texts_in(named), *(text_at(entry, "path") for entry in as_list(named))][:_MAX_FILES]:
            yield from self._read_settings(name).items()
        written = service.get("environment")
        pairs = [entry.partition("=")[::2] for entry in texts_in(written)]
        for name, value in [*pairs, *((key, text_at(written, key)) for key in table_at(written))]:
            if filled := self._fill(value) or self._values.get(name):
                yield name, filled

    def _read_settings(self, name: str) -> dict[str, str]:
        """Reads a file such as `.env`, or else the example that developers are meant to copy to that name."""
        path = in_repository(posixpath.dirname(self._path), name)
        text = next(filter(None, (self._files.text(f"{path}{ending}") for ending in ("", ".example", ".sample"))), "")
        return {found[1]: found[2] or found[3] or found[4] or "" for found in _SETTING.finditer(text[:100_000])}

    def _fill(self, text: str) -> str:
        def value_of(reference: re.Match[str]) -> str:
            if reference[0] == "$$":
                return "$"
            value = self._values.get(reference[1] or reference[2], "")[:_MAX_VALUE_LENGTH]
            if reference[3] == "+":
                return value and reference[4]
            return value or (reference[4] if reference[3] == "-" else "")

        return _REFERENCE.sub(value_of, text[:_MAX_VALUE_LENGTH])[:_MAX_VALUE_LENGTH]


def _short_port(port: Any) -> str:
    return port if isinstance(port, str) else f"{text_at(port, 'published')}:{text_at(port, 'target')}"
