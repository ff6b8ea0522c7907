"""What a manifest asks to have installed, apart from how it describes its own project."""

import ast
import configparser
import json
import posixpath
import re
import tomllib
import warnings
from collections.abc import Callable
from typing import Any

from resolve.core.files import Files
from resolve.core.names import is_test
from resolve.environments.manifests import items, table

_OWN_VERSION = re.compile(r"version\s*=?\s*[\"'][^\"']*[\"']")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*")
_DEMAND = re.compile(r"(?i)require|depend")
_TEST_PROJECTS = ("test", "tests", "e2e")


def is_fixture(path: str) -> bool:
    """A manifest that tests read as data. One right in the tests' folder says what they need."""
    folder = posixpath.dirname(path)
    return folder not in _TEST_PROJECTS and is_test(posixpath.join(folder, "file"))


def breakage(base: Files, head: Files, path: str) -> str | None:
    """Why the patch leaves that manifest unreadable. A new one in a folder may be a template, and is let be."""
    if path not in head.paths or not (fault := _fault(path, head.text(path))):
        return None
    was_sound = not _fault(path, base.text(path)) if path in base.paths else "/" not in path
    return f"{path} cannot be parsed: {fault}" if was_sound else None


def demands(path: str, text: str) -> object:
    """Equal for two versions of a manifest that install the same. Of one that cannot be parsed, all of it."""
    try:
        return _read(path, text) or None
    except _UNREADABLE:
        return text or None


def _fault(path: str, text: str) -> str | None:
    try:
        _read(path, text)
    except _UNREADABLE as error:
        return " ".join(str(error).split())[:200] or type(error).__name__
    return None


def _read(path: str, text: str) -> object:
    if reader := _READERS.get(posixpath.basename(path)):
        return reader(text)
    if path.endswith(".txt"):
        return sorted(_lines(text))
    return text if path.endswith(".patch") else _lines(text)


def _lines(text: str) -> list[str]:
    return [line for each in text.split("\n") if (line := _COMMENT.sub("", each).strip())]


def _gradle(text: str) -> list[str]:
    return [line for line in _lines(text) if not _OWN_VERSION.fullmatch(line)]


def _json(text: str) -> Any:
    document = json.loads(text)
    for key in ("name", "version", "description", "license"):
        table(document).pop(key, None)
    return document


def _npm_lock(text: str) -> Any:
    """The package `""` is the project itself."""
    document = json.loads(text)
    packages = table(document, "packages")
    own = {key: value for key, value in table(packages.pop("", None)).items() if _DEMAND.search(key)}
    return table(document, "dependencies") | packages | own


def _toml_lock(text: str) -> list[Any]:
    """It lists the project's own packages too: Cargo's with no source, and uv's with a folder for one."""
    found: list[Any] = []
    for package in map(table, items(tomllib.loads(text).get("package"))):
        source = table(package, "source")
        is_own = package.keys() <= {"name", "version", "dependencies"} or source.keys() & {"editable", "virtual"}
        found += items(package.get("dependencies")) if is_own else [package]
    return found


def _ini(text: str) -> Any:
    (parser := configparser.RawConfigParser()).read_string(text)
    return {name: dict(section) for name, section in parser.items()}


def _setup_py(text: str) -> list[str]:
    """The arguments and keys that name requirements, and each statement that sets a variable which those read."""
    with warnings.catch_warnings(action="ignore"):
        nodes = list(ast.walk(ast.parse(text)))
    found: list[ast.AST] = []
    for node in nodes:
        if isinstance(node, ast.keyword) and _DEMAND.search(node.arg or ""):
            found.append(node)
        elif isinstance(node, ast.Dict):
            found += [value for key, value in zip(node.keys, node.values, strict=True) if _is_demand(key)]
        elif isinstance(node, ast.Assign) and any(_is_demand(getattr(each, "slice", None)) for each in node.targets):
            found.append(node)
    read = {each.id for node in found for each in ast.walk(node) if isinstance(each, ast.Name)}
    return [ast.dump(node) for node in [*found, *(each for each in nodes if _variable_set_by(each) in read)]]


def _is_demand(key: ast.AST | None) -> bool:
    return isinstance(key, ast.Constant) and bool(_DEMAND.search(str(key.value)))


def _variable_set_by(node: ast.AST) -> str | None:
    match node:
        case ast.Assign(targets=[target, *_]) | ast.AugAssign(target=target) | ast.AnnAssign(target=target):
            pass
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=target))):
            pass
        case _:
            return None
    return getattr(target.value if isinstance(target, ast.Subscript) else target, "id", None)


def _pom(text: str) -> list[tuple[str, str]]:
    from xml.etree import ElementTree

    own = ("version", "name", "description", "url", "scm", "licenses", "developers")
    parts = (part for part in ElementTree.fromstring(text) if part.tag.rpartition("}")[2] not in own)
    return [(each.tag, (each.text or "").strip()) for part in parts for each in part.iter()]


_UNREADABLE = (ValueError, SyntaxError, RecursionError, MemoryError, configparser.Error)
_READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("package.json", "composer.json", "composer.lock", "Pipfile.lock"), _json),
    **dict.fromkeys(("package-lock.json", "npm-shrinkwrap.json"), _npm_lock),
    **dict.fromkeys(("pyproject.toml", "Cargo.toml", "Pipfile", "config.toml"), tomllib.loads),
    **dict.fromkeys(("Cargo.lock", "uv.lock", "poetry.lock", "pdm.lock"), _toml_lock),
    **dict.fromkeys(("build.gradle", "build.gradle.kts"), _gradle),
    "setup.cfg": _ini,
    "setup.py": _setup_py,
    "pom.xml": _pom,
}
