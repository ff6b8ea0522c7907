"""Reads the dependencies of Cargo's crates, and fetches them. `cargo fetch` runs none of their code."""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

from resolve.core.files import Files
from resolve.languages.dependencies import Dependency, DependencyChange, Ecosystem, Fault, Fetch, may_fit, stale_lock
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

    def stale_locks(self, change: DependencyChange) -> Iterator[Fault]:
        lock = posixpath.join(change.project.root, "Cargo.lock")
        was_unmet = {each.name for each in _unmet(change.base, lock, change.old)}
        for each in _unmet(change.head, lock, change.changed) if lock in change.base.paths else ():
            if each.name not in was_unmet:
                yield stale_lock(lock, each, change.head, "cargo check")


def _unmet(files: Files, lock: str, entries: Sequence[Dependency]) -> Iterator[Dependency]:
    """Yields the entries of locked crates that no locked version fits. A workspace may list one that no crate uses."""
    locked: dict[str, list[str]] = {}
    for entry in map(table_at, as_list(read_toml(files, lock).get("package"))):
        locked.setdefault(str(entry.get("name")), []).append(str(entry.get("version")))
    for each in (each for each in entries if each.is_plain and not each.is_indirect):
        manifest = read_toml(files, each.path)
        is_shared = each.name in table_at(manifest, "workspace", "dependencies")
        is_locked = (each.name if is_shared else str(table_at(manifest, "package").get("name"))) in locked
        spec = re.sub(r"^(?=\d)", "^", each.wanted.partition("@")[2].partition("#")[0])
        if is_locked and not any(may_fit(version, spec) for version in locked.get(each.name, ())):
            yield each
