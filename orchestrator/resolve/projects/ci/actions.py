"""Knows what the common GitHub actions set up or run."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from resolve.core.files import Files
from resolve.languages.commands.command import in_repository
from resolve.languages.paths import is_manifest
from resolve.languages.project import Location, Toolchain
from resolve.languages.registry import LANGUAGES
from resolve.languages.versions import conda_specifier, read_version_file
from resolve.projects.ci.matrix import row_rank
from resolve.projects.services import Container, kind_of

_TOOLCHAINS = {name: packages for each in LANGUAGES for name, packages in each.ci_terms.setup_actions.items()}
# The shell text that each action runs, with its inputs in braces.
_SCRIPTS = {
    **{name: text for language in LANGUAGES for name, text in language.ci_terms.action_scripts.items()},
    "/retry": "{command}",
    "wretry.action": "{command}",
    "setup-xvfb": "{run}",
    "xvfb-action": "{run}",
    "headless-gui": "{run}",
    "cache-apt-pkgs-action": "apt-get install {packages}",
    "compose-action": "docker compose -f {compose-file} up {services}",
}
# The variables of the official images, by the last word of the input that an action has for each.
_SERVER_SETTINGS = {
    "postgresql": {"user": "POSTGRES_USER", "password": "POSTGRES_PASSWORD", "database": "POSTGRES_DB"},
    "mysql": {"user": "MYSQL_USER", "password": "MYSQL_PASSWORD", "database": "MYSQL_DATABASE"},
}
_SYNONYMS = {"username": "user", "db": "database"}


@dataclass(frozen=True)
class ActionCall:
    """A step that uses an action of another repository. `locations` says where each of its `inputs` is written."""

    uses: str
    inputs: Mapping[str, str]
    locations: Mapping[str, Location]
    location: Location

    @property
    def name(self) -> str:
        return self.uses.partition("@")[0].lower()

    def toolchains(self, files: Files) -> Iterator[Toolchain]:
        packages = next((packages for name, packages in _TOOLCHAINS.items() if self.name.endswith(name)), {})
        for position, (package, key) in enumerate(packages.items()):
            path = in_repository("", self.inputs.get(f"{key}-file", ""))
            if written := self.inputs.get(key) or (self.uses.partition("@")[2] if package == "rust" else ""):
                yield Toolchain(package, self._version(package, written), self.locations.get(key, self.location))
            elif path in files.paths and not is_manifest(path) and (found := read_version_file(package, files, path)):
                yield found
            elif position == 0:
                yield Toolchain(package, "", self.location)

    def script(self) -> str:
        template = next((text for name, text in _SCRIPTS.items() if self.name.endswith(name)), "")
        is_whole_script = template.startswith("{")

        def value_of(field: re.Match[str]) -> str:
            value = self.inputs.get(field[1], "")
            return value if is_whole_script else " ".join(value.split())

        return re.sub(r"\{([\w-]+)\}", value_of, template)

    def container(self) -> Container | None:
        """Returns the server that an action such as `setup-postgres` starts."""
        server = next(filter(kind_of, re.split(r"[-_]", self.name.rpartition("/")[2])), None)
        if not server:
            return None
        last_words = {re.split(r"[-_ ]", key)[-1]: value for key, value in self.inputs.items() if "root" not in key}
        settings = {_SYNONYMS.get(word, word): value for word, value in last_words.items()}
        names = _SERVER_SETTINGS.get(kind_of(server), {})
        variables = {name: settings[word] for word, name in names.items() if word in settings}
        for key in filter(re.compile("root.password").search, self.inputs):
            variables["MYSQL_ROOT_PASSWORD"] = self.inputs[key]
        container = Container(f"{server}:{settings.get('version', '')}", self.location, variables)
        return replace(container, ports=[f"{settings['port']}:0"]) if "port" in settings else container

    def _version(self, package: str, written: str) -> str:
        if package == "rust" and (channel := re.match("nightly|beta", written)):
            return channel[0]
        if package == "rust" and not re.fullmatch(r"1\.[\d.]+", written):
            return ""  # it is `stable`, or the version of the action itself
        lines = written.strip().split("\n")
        return conda_specifier(min(lines, key=lambda line: row_rank({package: line.strip()})))
