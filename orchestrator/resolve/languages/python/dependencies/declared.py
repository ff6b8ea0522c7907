"""Reads the dependencies that Python's manifests and lock files declare."""

import ast
import configparser
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement

from resolve.core.files import Files
from resolve.languages.dependencies import Dependency
from resolve.languages.manifests import as_list, parse_ini, read_json, read_toml, strings_in, table_at
from resolve.languages.python.checks.needs import package_name
from resolve.languages.python.install.discovery import find_projects
from resolve.languages.python.install.folder import PythonFolder, tables_in
from resolve.languages.python.install.requirement_files import lines_of
from resolve.languages.python.syntax import parse_module

BUILD = "build-system"
"""The group of what builds the package. It is never installed beside the rest."""
LOCK_FILES = ("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock")
LISTS = r"[^/]*(requirements|constraints)[^/]*\.txt|requirements/[^/]+\.txt"
"""A regular expression for the paths of pip's lists."""

_PLAIN = re.compile(
    r"[A-Za-z0-9][\w.-]{0,99}(\[[\w.,-]{1,100}\])?[\w.*+!<>=~,]{0,100}(; [\w .\"'<>=!~()-]{1,300})?", re.ASCII
)
# pip would take such a name or version for a file.
_ARCHIVE = re.compile(r"(?i)\.(whl|zip|tar|t[gbxl]z|gz|bz2|xz|lz|lzma)(\[|;|$)")
_INCLUDE = re.compile(r"(?:-[rc]|--requirement|--constraint)[ =]*([\w./-]+)")
_NO_DEPENDENCY = re.compile(r"(-e *)?\.(\[.*\])?|--(require-hashes|no-binary.*)")
_SOURCE_KEYS = {"git", "url", "path", "file", "source", "index", "directory"}
_Entries = Iterator[tuple[str, str]]


def declared_in(files: Files, path: str) -> Iterator[Dependency]:
    folder, name = PythonFolder(files, posixpath.dirname(path)), posixpath.basename(path)
    own = {package_name(project.name) for project in find_projects(files)} - {""}
    read = _READERS.get(name, _in_lock if name in LOCK_FILES else _in_list)
    for group, text in read(folder, name):
        dependency = parse_dependency(text, path, group)
        if source := folder.tool("uv", "sources").get(dependency.name):
            dependency = replace(dependency, wanted=f"{text} from {source}", is_plain=False)
        if dependency.name not in own:
            yield replace(dependency, is_indirect=name in LOCK_FILES or "constraints" in name)


def parse_dependency(text: str, path: str, group: str) -> Dependency:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        named = re.match(r"(\w[\w.-]*) @", text) or re.search(r"#egg=([\w.-]+)", text)
        return Dependency(package_name(named[1]) if named else "", text, path, group, is_plain=False)
    requirement.name = package_name(requirement.name)
    wanted = str(requirement)
    is_plain = bool(_PLAIN.fullmatch(wanted)) and not _ARCHIVE.search(text) and not _ARCHIVE.search(wanted)
    return Dependency(requirement.name, wanted, path, group, is_plain)


def locked_versions(folder: PythonFolder, name: str) -> list[tuple[str, dict[str, Any]]]:
    """Returns the name and the entry of each package in a lock file."""
    if name == "Pipfile.lock":
        lock = read_json(folder.files, folder.path(name))
        entries = {key: table_at(each) for part in ("develop", "default") for key, each in table_at(lock, part).items()}
        return [
            (package_name(key), each | {"version": str(each.get("version")).lstrip("=")})
            for key, each in entries.items()
        ]
    packages = tables_in(read_toml(folder.files, folder.path(name)).get("package"))
    return [
        (package_name(str(each.get("name"))), each) for each in packages if "extras" not in each or name != "pdm.lock"
    ]


def lock_stamp(folder: PythonFolder, name: str) -> list[object]:
    """Returns what a lock file records of its manifest. Its tool refuses one whose stamp is out of date."""
    lock = (read_json if name == "Pipfile.lock" else read_toml)(folder.files, folder.path(name))
    stamps = [
        table_at(lock, "_meta").get("hash"),
        *map(table_at(lock, "metadata").get, ("content-hash", "content_hash")),
    ]
    stamps += [package.get("metadata") for package in tables_in(lock.get("package"))]
    return [stamp for stamp in stamps if stamp]


def _in_lock(folder: PythonFolder, name: str) -> _Entries:
    packages = locked_versions(folder, name)
    counts = Counter(package for package, _ in packages)
    for package, entry in packages:
        source = table_at(entry, "source")
        if (source and "registry" not in source and source.get("type") != "legacy") or entry.keys() & {"git", "path"}:
            yield "", f"{package} @ {source or entry.get('git') or entry.get('path')}"
        elif counts[package] == 1:  # Of several versions, each is for another platform.
            yield "", f"{package}=={entry.get('version')}"


def _in_list(folder: PythonFolder, name: str) -> _Entries:
    group = "" if name == "requirements.txt" and not re.search(r"(^|/)docs?$", folder.root) else folder.path(name)
    for line in lines_of(folder.text(name)):
        # An included list is read by itself, if it is there and is named like one.
        included = posixpath.normpath(folder.path(found[1])) if (found := _INCLUDE.fullmatch(line)) else ""
        if not (
            _NO_DEPENDENCY.fullmatch(line) or (included in folder.files.paths and re.search(f"(?:{LISTS})$", included))
        ):
            yield group, re.sub(r"\s+--hash[= ]\S+", "", line)


def _in_pyproject(folder: PythonFolder, name: str) -> _Entries:
    lists = [("", folder.project.get("dependencies")), (BUILD, table_at(folder.pyproject, BUILD).get("requires"))]
    lists += [("dev", folder.tool("uv").get("dev-dependencies")), *folder.tool("pdm", "dev-dependencies").items()]
    lists += [
        *table_at(folder.project, "optional-dependencies").items(),
        *table_at(folder.pyproject, "dependency-groups").items(),
    ]
    yield from ((group, text) for group, texts in lists for text in strings_in(texts))
    tables = [("", folder.tool("poetry", "dependencies")), ("dev", folder.tool("poetry", "dev-dependencies"))]
    tables += [(group, table_at(table, "dependencies")) for group, table in folder.tool("poetry", "group").items()]
    yield from ((group, text) for group, table in tables for text in _in_table(table))
    indexes = [
        folder.tool(tool).get(key) for tool in ("uv", "poetry", "pdm") for key in ("index", "source", "index-url")
    ]
    yield from (("", f"--index {index}") for index in indexes if index)


def _in_pipfile(folder: PythonFolder, name: str) -> _Entries:
    for group, key in (("", "packages"), ("dev", "dev-packages")):
        yield from ((group, text) for text in _in_table(table_at(folder.pipfile, key)))
    yield from (("", f"--index {source.get('url')}") for source in tables_in(folder.pipfile.get("source")))


def _in_table(table: dict[str, Any]) -> Iterator[str]:
    """Yields the entries of Poetry or Pipenv as requirements. One with conditions that pip lacks stays unparsed."""
    for name, value in table.items():
        entry = value if isinstance(value, dict) else {"version": value}
        if entry.keys() & {*_SOURCE_KEYS, "python", "platform"} or as_list(value):
            yield f"{name} @ {value}"
        elif name != "python":
            extras = f"[{','.join(strings_in(entry['extras']))}]" if entry.get("extras") else ""
            versions = ",".join(_specifier(part.strip()) for part in str(entry.get("version", "*")).split(","))
            yield name + extras + versions + (f"; {entry['markers']}" if entry.get("markers") else "")


def _specifier(version: str) -> str:
    if found := re.fullmatch(r"([~^]) *(\d{1,9}(?:\.\d{1,9})*)", version):
        numbers = [int(number) for number in found[2].split(".")]
        first = next((place for place, number in enumerate(numbers) if number), len(numbers) - 1)
        place = first if found[1] == "^" else min(1, len(numbers) - 1)
        return f">={found[2]},<{'.'.join(map(str, [*numbers[:place], numbers[place] + 1]))}"
    return "" if version == "*" else f"=={version}" if version[:1].isdigit() else version


def _in_setup_cfg(folder: PythonFolder, name: str) -> _Entries:
    with suppress(configparser.Error):
        sections = parse_ini(folder.text(name))
        lists = {
            "": sections.get("options", {}).get("install_requires", ""),
            **sections.get("options.extras_require", {}),
        }
        yield from ((group, line) for group, text in lists.items() for line in lines_of(text))


def _in_setup_py(folder: PythonFolder, name: str) -> _Entries:
    """Yields what is written out in the call of `setup`, or in a variable that it is given."""
    nodes = list(ast.walk(module)) if (module := parse_module(folder.text(name))) else []
    assigned = {getattr(node.targets[0], "id", ""): node.value for node in nodes if isinstance(node, ast.Assign)}
    for node in nodes:
        if isinstance(node, ast.keyword) and node.arg in ("install_requires", "extras_require"):
            with suppress(ValueError, TypeError, RecursionError):
                value = ast.literal_eval(
                    assigned.get(node.value.id, node.value) if isinstance(node.value, ast.Name) else node.value
                )
                lists = value if isinstance(value, dict) else {"": value}
                yield from ((str(group), text) for group, texts in lists.items() for text in strings_in(texts))


_READERS = {
    "pyproject.toml": _in_pyproject,
    "Pipfile": _in_pipfile,
    "setup.cfg": _in_setup_cfg,
    "setup.py": _in_setup_py,
}
