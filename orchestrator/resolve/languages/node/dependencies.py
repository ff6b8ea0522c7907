"""Reads the dependencies of Node's packages, and fetches them with npm and without their scripts."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

from resolve.core.files import Files
from resolve.languages.dependencies import (
    UNRESOLVABLE,
    Dependency,
    DependencyChange,
    Ecosystem,
    Fault,
    Fetch,
    RunOffline,
    Usage,
    may_fit,
    stale_lock,
)
from resolve.languages.manifests import read_json, table_at
from resolve.languages.node.packages import DEPENDENCY_TABLES, packages_of
from resolve.languages.project import Location

_PLAIN = re.compile(
    r"(@[A-Za-z0-9][\w.-]{0,99}/)?[A-Za-z0-9][\w.-]{0,99}@(?!\.|.*\.(tgz|tar|gz)$)[\w.*+^~<>=| -]{0,100}", re.ASCII
)
_NPM_INSTALL = re.compile(r"\bnpm (?:ci|install --no-package-lock)\b")
_SOURCE = re.compile(r"(?!(.*/)?(docs?|examples?|(__)?fixtures(__)?|templates?)/).*\.[cm]?[jt]sx?")
_LOCK_FILES = ("package-lock.json", "npm-shrinkwrap.json")
# npm runs the `prepare` script of a git dependency even with `--ignore-scripts`, so it gets neither git nor a shell.
_INSTALL = (
    "npm_config_git=/bin/false npm_config_script_shell=/bin/false npm_config_ignore_scripts=true "
    "npm install --ignore-scripts --no-save"
)
_EXPLAIN = f"cat /tmp/npm.log; ! grep -Eq 'code (E404|ETARGET|ERESOLVE)' /tmp/npm.log || exit {UNRESOLVABLE}; exit 1"


class NodeEcosystem(Ecosystem):
    manifests = r"package(-lock)?\.json|npm-shrinkwrap\.json"
    dependency_keys = "|".join(DEPENDENCY_TABLES)

    def declared(self, files: Files, path: str) -> Iterator[Dependency]:
        document, own = read_json(files, path), {package.name for package in packages_of(files).by_root.values()}
        is_lock = posixpath.basename(path) in _LOCK_FILES
        entries = [(group, *entry) for group in DEPENDENCY_TABLES for entry in table_at(document, group).items()]
        for group, name, spec in _locked(document) if is_lock else entries:
            if name not in own:
                wanted = f"{name}@{spec}"
                yield Dependency(name, wanted, path, group, bool(_PLAIN.fullmatch(wanted)), is_lock)
        for key in ("overrides", "resolutions") if not is_lock else ():
            if document.get(key):
                yield Dependency("", f"{key}: {document[key]}", path, is_plain=False)

    def fetch(self, change: DependencyChange, wanted: Sequence[Dependency]) -> Fetch | str:
        # The base's own install says which registry to ask, and with which options.
        install = next((step.command for step in change.project.installs), "npm ci")
        if not (found := _NPM_INSTALL.search(install)) or change.project.toolchains[1:]:
            return "Only npm fetches a patch's packages, and the project installs with another manager."
        commands = []
        for each in (each for each in wanted if not each.is_indirect):
            folder = "./" + posixpath.relpath(f"/{posixpath.dirname(each.path)}", f"/{change.project.root}")
            setting = f"{each.group}[{each.name}]={each.wanted.removeprefix(each.name + '@')}"
            commands.append(f"(cd {shlex.quote(folder)} && npm pkg set {shlex.quote(setting)})")
        pins = shlex.join(each.wanted for each in wanted if each.is_indirect)
        options = install[found.end() :]
        commands.append(f"{{ {_INSTALL}{options} {pins} >/tmp/npm.log 2>&1 || {{ {_EXPLAIN}; }}; }}")
        rebuild = shlex.join(["npm", "rebuild", *sorted({each.name for each in wanted})])
        return Fetch(install[: found.start()] + " && ".join(commands), "" if "--ignore-scripts" in options else rebuild)

    def stale_locks(self, change: DependencyChange) -> Iterator[Fault]:
        """Yields the entries that `npm ci` would refuse."""
        for lock in (posixpath.join(change.project.root, name) for name in _LOCK_FILES):
            was_unmet = {each.name for each in _unmet(change.base, lock, change.old)}
            for each in _unmet(change.head, lock, change.changed) if lock in change.base.paths else ():
                if each.name not in was_unmet:
                    yield stale_lock(lock, each, change.head, "npm install")

    async def usage(self, change: DependencyChange, paths: Sequence[str], run: RunOffline) -> Usage:
        """Finds the packages that were dropped and are still imported. They are still installed, so tests pass."""
        faults, packages = [], packages_of(change.head).by_root.values()
        declared = {name for package in packages for name, _ in package.dependencies}
        for each in (each for each in change.dropped if each.group == "dependencies" and each.name not in declared):
            for path in filter(change.project.contains, change.head.files_mentioning(each.name)):
                statement = (
                    rf"""(?m)^(?:import|export|const|let|var|}}) .*(?:from |require\()["']{re.escape(each.name)}["'/]"""
                )
                if _SOURCE.fullmatch(path) and re.search(statement, change.head.text(path)):
                    message = f"{path} imports {each.name}, which was dropped from {each.path}."
                    faults.append(Fault(message, "Keep the dependency, or remove the import.", Location(path)))
        return Usage(faults)


def _locked(lock: dict[str, object]) -> Iterator[tuple[str, str, object]]:
    """Yields the packages at the top of `node_modules`. An optional one may be for another system."""
    for place, value in table_at(lock, "packages").items():
        entry, name = table_at(value), place.removeprefix("node_modules/")
        if name != place and "node_modules/" not in name and not (entry.get("link") or entry.get("optional")):
            address = str(entry.get("resolved", "/-/"))
            is_released = "/-/" in address and entry.get("name", name) == name
            yield "", name, entry.get("version") if is_released else address


def _unmet(files: Files, lock: str, entries: Sequence[Dependency]) -> Iterator[Dependency]:
    packages = table_at(read_json(files, lock), "packages")
    for each in entries if packages else ():
        if each.is_plain and not each.is_indirect and each.group in DEPENDENCY_TABLES[:2]:
            places = (place for place in packages if f"/{place}".endswith(f"/node_modules/{each.name}"))
            versions = [str(table_at(packages, place).get("version")) for place in places]
            if not any(may_fit(version, each.wanted.rpartition("@")[2]) for version in versions):
                yield each
