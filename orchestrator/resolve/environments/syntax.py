"""Whether a patch leaves a manifest that no installer could read. No check would show it: nothing is installed."""

import ast
import configparser
import json
import posixpath
import tomllib
import warnings
from collections.abc import Callable, Iterable, Iterator
from xml.parsers import expat

from resolve.core.files import Files
from resolve.languages.paths import is_manifest, is_test

_TEST_PROJECTS = ("test", "tests", "e2e")
_JSON = ("package.json", "package-lock.json", "npm-shrinkwrap.json", "composer.json", "composer.lock", "Pipfile.lock")
_TOML = ("pyproject.toml", "Cargo.toml", "Cargo.lock", "Pipfile", "config.toml", "uv.lock", "poetry.lock", "pdm.lock")
_PARSERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(_JSON, json.loads),
    **dict.fromkeys(_TOML, tomllib.loads),
    "setup.cfg": lambda text: configparser.RawConfigParser().read_string(text),
    "setup.py": ast.parse,
    "pom.xml": lambda text: expat.ParserCreate().Parse(text, True),
}


def broken_manifests(base: Files, head: Files, changed: Iterable[str]) -> Iterator[str]:
    """A sentence for each. A new one in a folder may be a template, and is let be."""
    for path in changed:
        if is_manifest(path) and not _is_fixture(path) and path in head.paths:
            was_sound = not fault_in(path, base.text(path)) if path in base.paths else "/" not in path
            if was_sound and (fault := fault_in(path, head.text(path))):
                yield f"{path} cannot be parsed: {fault}."


def _is_fixture(path: str) -> bool:
    """A manifest that tests read as data. One right in the tests' folder says what they need."""
    folder = posixpath.dirname(path)
    return folder not in _TEST_PROJECTS and is_test(posixpath.join(folder, "file"))


def fault_in(path: str, text: str) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            _PARSERS.get(posixpath.basename(path), str)(text)
    except (ValueError, SyntaxError, RecursionError, MemoryError, configparser.Error, expat.ExpatError) as error:
        return " ".join(str(error).split())[:200] or type(error).__name__
    return None
