"""Files that both describe a project and set up its tests. Only the second part judges a patch."""

import configparser
import json
import posixpath
import re
import tomllib
from collections.abc import Callable
from typing import Any

_PACKAGING = {"setuptools", "setuptools_scm", "poetry", "flit", "uv", "maturin", "bumpversion", "commitizen"}
_DESCRIPTION = {
    *("name", "version", "description", "keywords", "author", "license", "homepage", "repository", "files"),
    *("main", "module", "exports", "imports", "bin", "types", "type", "engines", "dependencies", "devDependencies"),
}
_SOURCE_NAME = re.compile(r"(?<!\S)(?!\S*(?i:test|check))[\w./-]+\.(?:c|cc|cpp|h|hpp|o|s)(?!\S)")
_OBJECT_RULE = re.compile(r"(?m)^(?!\S*(?i:test|check))[\w./-]+\.o\s*:.*\n(?:\t.*\n?)*")
# The parsers of TOML and INI take quadratic time over some long lines, and over many bad ones.
_MAX_LINE, _MAX_LINES = 5_000, 20_000


def judging_part(path: str, text: str) -> object | None:
    """None for any other kind of file. Of one that cannot be parsed, or is outsize, all of it."""
    name = posixpath.basename(path)
    if name not in _PARTS:
        return None
    lines = text.split("\n")
    if len(lines) > _MAX_LINES or max(map(len, lines)) > _MAX_LINE:
        return text
    try:
        return _PARTS[name](text)
    except (ValueError, AttributeError, TypeError, RecursionError, configparser.Error):
        return text


def makefile_judging_part(text: str) -> list[list[str]]:
    """All but comments and the names of the sources that it builds."""
    plain = _SOURCE_NAME.sub("", _OBJECT_RULE.sub("", text.replace("\\\n", " ")))
    return [words for line in plain.splitlines() if (words := line.split()) and not line.startswith("#")]


def _pyproject(text: str) -> Any:
    document = tomllib.loads(text)
    tools = {name: table for name, table in document.get("tool", {}).items() if name not in _PACKAGING}
    return tools, document.get("project", {}).get("entry-points", {}).get("pytest11")


def _setup_cfg(text: str) -> Any:
    parser = configparser.RawConfigParser(strict=False)
    parser.read_string(text)
    judging = (name for name in parser.sections() if not name.startswith(("metadata", "options", "bumpversion")))
    return {name: dict(parser[name]) for name in judging}


def _package_json(text: str) -> Any:
    return {key: value for key, value in json.loads(text or "{}").items() if key not in _DESCRIPTION}


def _cargo_toml(text: str) -> Any:
    document = tomllib.loads(text)
    targets = [document.get("lib", {}), document.get("package", {}), *document.get("bin", [])]
    switches = [
        (key, each[key]) for each in targets for key in ("test", "doctest", "harness", "autotests") if key in each
    ]
    return switches, [document.get(key) for key in ("test", "profile", "lints")]


_PARTS: dict[str, Callable[[str], object]] = {
    "pyproject.toml": _pyproject,
    "setup.cfg": _setup_cfg,
    "package.json": _package_json,
    "Cargo.toml": _cargo_toml,
}
