"""Reads the containers of Compose files."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from resolve.core.files import Files
from resolve.languages.command_options import option_values
from resolve.languages.commands.command import Command, in_repository
from resolve.languages.locations import files_above
from resolve.languages.manifests import as_list, read_json, table_at
from resolve.languages.project import Location
from resolve.languages.versions import DEVCONTAINER_FILES
from resolve.languages.yaml_files import UnreadableFile, location_of, read_yaml, text_at, texts_in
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
_REFERENCE = re.compile(r"\$\$|\$(\w+)|\$\{(\w+)(?::?([-?+])((?:[^{}]|\{[^{}]*\})*))?\}")
_SETTING = re.compile(r"(?m)^[ \t]*(?:export +)?(\w+) *= *(?:\"((?:\\.|[^\"\n])*+)\"|'([^'\n]*)'|(\S*))")
_NAMES_A_SERVER = re.compile(r"(?i)(.*_)?(DB|DATABASE|POSTGRES(QL)?|MYSQL|MARIADB|REDIS|VALKEY)(_.*)?|PG[A-Z]+")
_MAX_SERVICES = 100
_MAX_FILES = 5
_MAX_DEPTH = 3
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
    given = [name for _, name in option_values(before, ("-f", "--file"))]
    names = given or command.variables.get("COMPOSE_FILE", "").split(":")
    named = [in_repository(command.folder, name) for name in names if name]
    defaults = [] if named else files_above(files, command.folder, _DEFAULT_NAMES)[:1]
    paths = [path for path in named if path in files.paths] or _with_overrides(files, defaults)
    with suppress(UnreadableFile):  # The job's tests are worth knowing without it.
        containers = _ComposeReader(files, paths, command.variables).read().containers if paths else ()
        return [container for container in containers if container.host_names[0] in after] or [*containers]
    return []


def read_compose(files: Files, path: str) -> ComposeFile:
    """Reads a Compose file with its override. Its references are filled in from the `.env` beside it."""
    return _ComposeReader(files, _with_overrides(files, [path]), {}).read()


def _with_overrides(files: Files, paths: Sequence[str]) -> list[str]:
    overrides = (f"{posixpath.splitext(path)[0]}.override.{ending}" for path in paths for ending in ("yaml", "yml"))
    return [*paths, *(path for path in overrides if path in files.paths)]


def command_words(command: Any) -> list[str]:
    """Returns the words of a container's command, which is a list or one text."""
    try:
        return shlex.split(command[:_MAX_VALUE_LENGTH]) if isinstance(command, str) else texts_in(command)
    except ValueError:
        return []


class _ComposeReader:
    """Reads files of which each adds to those before it. A service's `layers` are all that define it, in that order."""

    def __init__(self, files: Files, paths: Sequence[str], variables: Mapping[str, str]) -> None:
        self._files, self._paths = files, paths[:_MAX_FILES]
        self._documents: dict[str, dict[str, Any]] = {}
        self._settings: dict[str, dict[str, str]] = {}
        self._values = dict(variables)  # The lines of `.env` may refer to these.
        self._values = {**self._read_settings(".env"), **variables}

    def read(self) -> ComposeFile:
        services: dict[str, list[dict[str, Any]]] = {}
        for path in (each for given in self._paths for each in (*self._included_by(given), given)):
            for name in list(table_at(self._document(path), "services"))[:_MAX_SERVICES]:
                services.setdefault(name, []).extend(self._layers(path, name))
        containers: list[Container] = []
        client_variables: dict[str, str] = {}
        for name, layers in services.items():
            container = self._container(name, layers)
            if container.service() or (container.image and not any("build" in layer for layer in layers)):
                containers.append(container)
            else:
                wanted = {key: value for key, value in container.variables.items() if _NAMES_A_SERVER.fullmatch(key)}
                client_variables = wanted | client_variables
        return ComposeFile(containers, client_variables)

    def _document(self, path: str) -> dict[str, Any]:
        if path not in self._documents and len(self._documents) < 2 * _MAX_FILES:
            self._documents[path] = read_yaml(self._files, path)
        return self._documents.get(path, {})

    def _included_by(self, path: str) -> list[str]:
        entries = as_list(self._document(path).get("include"))
        names = texts_in([table_at(entry).get("path", entry) for entry in entries])
        return [_beside(path, name) for name in names[:_MAX_FILES]]

    def _layers(self, path: str, name: str, depth: int = 0) -> list[dict[str, Any]]:
        """Returns a service's definition in one file, after those that it extends."""
        service = table_at(self._document(path), "services", name)
        parent = text_at(service, "extends") or text_at(service.get("extends"), "service")
        if not parent or depth == _MAX_DEPTH:
            return [service]
        file = text_at(service["extends"], "file")
        return [*self._layers(_beside(path, file) if file else path, parent, depth + 1), service]

    def _container(self, name: str, layers: Sequence[dict[str, Any]]) -> Container:
        service = {key: value for layer in layers for key, value in layer.items()}
        networks = table_at(service, "networks").values()
        aliases = [alias for network in networks for alias in texts_in(table_at(network).get("aliases"))]
        return Container(
            self._fill(text_at(service, "image")),
            location_of(name, Location(self._paths[0])),
            dict(variable for layer in layers for variable in self._variables(layer)),
            [self._fill(_short_port(port)) for layer in layers for port in as_list(layer.get("ports"))],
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
        path = _beside(self._paths[0], name)
        if path in self._settings:
            return self._settings[path]
        text = next(filter(None, (self._files.text(f"{path}{ending}") for ending in ("", ".example", ".sample"))), "")
        settings = self._settings[path] = {}
        for key, in_double_quotes, literal, plain in _SETTING.findall(text[:100_000]):
            settings[key] = literal or self._fill(in_double_quotes or plain, settings)
        return settings

    def _fill(self, text: str, earlier: Mapping[str, str] | None = None) -> str:
        """Fills in the references. In a file of settings, one may name an `earlier` line."""

        def value_of(reference: re.Match[str]) -> str:
            if reference[0] == "$$":
                return "$"
            name = reference[1] or reference[2]
            value = self._values.get(name, (earlier or {}).get(name, ""))[:_MAX_VALUE_LENGTH]
            if reference[3] == "+":
                return value and self._fill(reference[4], earlier)
            return value or (self._fill(reference[4], earlier) if reference[3] == "-" else "")

        return _REFERENCE.sub(value_of, text[:_MAX_VALUE_LENGTH])[:_MAX_VALUE_LENGTH]


def _beside(path: str, name: str) -> str:
    """Returns the file that a name in the file at `path` means, or "" if that lies outside the repository."""
    return in_repository(posixpath.dirname(path), name) or ""


def _short_port(port: Any) -> str:
    return port if isinstance(port, str) else f"{text_at(port, 'published')}:{text_at(port, 'target')}"
