"""Reads the dependencies of Cargo's crates, and fetches them. `cargo fetch` runs none of their code."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence

from resolve.core.files import Files
from resolve.languages.dependencies import Dependency, DependencyChange, Ecosystem, Fetch
from resolve.languages.manifests import as_list, read_toml, strings_in, table_at
from resolve.languages.project import Project
from resolve.languages.rust.crates import dependencies_in

# The name, the version, and any features.
_PLAIN = re.compile(r"[A-Za-z][\w-]{0,63}@[\w.*+^~<>=, -]{1,100}(#[\w+.-]{1,64}){0,50}", re.ASCII)


class CargoEcosystem(Ecosystem):
    manifests = r"Cargo\.(toml|lock)"
    dependency_keys = "(dev-|build-)?dependencies"
    builds_from_manifests = True

    def belongs_to(self, project: Project, path: str) -> bool:
        return project.contains(path)

    def declared(self, files: Files, path: str) -> Iterator[Dependency]:
        document = read_toml(files, path)
        for entry in map(table_at, as_list(document.get("package"))):  # Only a lock file has a list of them.
            if origin := str(entry.get("source", "")):
                wanted = f"{entry.get('name')}@={entry.get('version')}"
                is_plain = bool(_PLAIN.fullmatch(wanted)) and origin.endswith("/rust-lang/crates.io-index")
                yield Dependency(str(entry.get("name")), wanted, path, is_plain=is_plain, is_indirect=True)
        for key, value in dependencies_in(document):
            entry = value if isinstance(value, dict) else {"version": value}
            if not entry.keys() & {"path", "workspace"}:
                name, source = str(entry.get("package", key)), entry.get("git") or entry.get("registry")
                wanted = "#".join([f"{name}@{source or entry.get('version')}", *strings_in(entry.get("features"))])
                yield Dependency(name, wanted, path, is_plain=bool(_PLAIN.fullmatch(wanted)) and not source)

    def fetch(self, change: DependencyChange, wanted: Sequence[Dependency]) -> Fetch | str:
        lines = ["[package]", 'name = "wanted"', 'version = "0.0.0"', "[workspace]", "[dependencies]"]
        for number, each in enumerate(wanted):
            version, *features = each.wanted.partition("@")[2].split("#")
            entry = f'package = "{each.name}", version = "{version}", features = {json.dumps(features)}'
            lines.append(f"wanted{number} = {{ {entry} }}")
        return Fetch(shlex.join(["fetch_crates", "\n".join(lines)]))
