"""Describes and parses manifests: the files that say what a project is and what it installs."""

from __future__ import annotations

import configparser
import json
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.parsers import expat

from resolve.core.encoding import decode

if TYPE_CHECKING:
    from resolve.core.files import Files

_PARSE_ERRORS = (ValueError, SyntaxError, RecursionError, MemoryError, configparser.Error, expat.ExpatError)
# The parsers of TOML and INI take quadratic time over some long lines, and over many bad ones.
_MAX_LINE_LENGTH = 5_000
_MAX_LINES = 20_000
_DEPENDENCY_KEY = re.compile(
    r"(?i).*dependenc.*|(.*[_.-])?requires?(-python)?|overrides|resolutions|sources?|index|patch|replace|workspaces"
    r"|engines|packageManager|catalogs?|(extra-)?index-url|find-links"
)
_TABLES_WITHOUT_DEPENDENCIES = {
    *("scripts", "coverage", "coverage:run", "urls", "jest", "ruff", "mypy", "pytest", "exports"),
}


@dataclass(frozen=True)
class Manifest:
    """One kind of manifest or lock file. `pattern` is a regular expression for its path, at any depth.

    `parse` raises for a text that no installer could read. A manifest that also sets up checks has
    `pick_check_settings`, which takes that part out of the parsed document. One that `is_program` may do anything,
    so its dependencies do not tell all that a change to it does. `checks_differ` compares two parsed documents more
    closely, since to add a test or a script does not change how the old checks judge.
    """

    pattern: str
    parse: Callable[[str], Any] = str
    pick_check_settings: Callable[[Any], object] | None = None
    checks_differ: Callable[[Any, Any], bool] | None = None
    is_program: bool = False

    @property
    def is_mixed(self) -> bool:
        """Whether it holds more than dependencies."""
        return self.pick_check_settings is not None

    def matches(self, path: str) -> bool:
        return bool(re.fullmatch(f"(.*/)?(?:{self.pattern})", path))

    def syntax_error(self, text: str) -> str | None:
        """Returns the parser's complaint in one line, or None if it has none."""
        try:
            self.parse(text)
        except _PARSE_ERRORS as error:
            return " ".join(str(error).split())[:200] or type(error).__name__
        return None

    def check_settings(self, text: str) -> object | None:
        """Returns the part that sets up checks, to compare. Of a text that is too large or broken, that is all."""
        if not self.pick_check_settings:
            return None
        lines = text.split("\n")
        if len(lines) > _MAX_LINES or max(map(len, lines)) > _MAX_LINE_LENGTH:
            return text
        try:
            return self.pick_check_settings(self.parse(text) if text else {})
        except (*_PARSE_ERRORS, AttributeError, TypeError):
            return text

    def changes_checks(self, old: str, new: str) -> bool:
        """Tells whether an edit changes how the old checks judge. Of a text that cannot be read, any edit may."""
        before, after = self.check_settings(old), self.check_settings(new)
        if before == after or not self.checks_differ or before is old or after is new:
            return before != after
        try:
            return self.checks_differ(*(self.parse(text) if text else {} for text in (old, new)))
        except (*_PARSE_ERRORS, AttributeError, TypeError):
            return True

    def dependencies(self, text: str) -> dict[tuple[str, ...], Any] | None:
        """Returns the entries of a mixed manifest that decide what is installed, or None if it cannot be parsed."""
        try:
            return dict(_dependency_entries(self.parse(text) if text.strip() else {}))
        except _PARSE_ERRORS:
            return None


def parse_ini(text: str) -> dict[str, dict[str, str]]:
    parser = configparser.RawConfigParser()
    parser.read_string(text)
    return {name: dict(section) for name, section in parser.items()}


def _check_xml(text: str) -> None:
    expat.ParserCreate().Parse(text, True)


# Those of languages that have no folder here. The last takes any other lock file, so these are tried last.
OTHER_MANIFESTS = (
    Manifest(r"composer\.(json|lock)", json.loads),
    Manifest(r"pom\.xml", _check_xml),
    Manifest(r"Gemfile|build\.gradle(\.kts)?|[^/]*\.lock"),
)


def read_toml(files: Files, path: str) -> dict[str, Any]:
    """Returns the document, or an empty one if it is missing or broken: an installer words the error best."""
    try:
        return tomllib.loads(files.text(path))
    except _PARSE_ERRORS:
        return {}


def read_host_text(path: Path) -> str:
    """Returns a file of the user's own settings, which is empty if it cannot be read."""
    try:
        decoded = decode(path.read_bytes()) if path.is_file() else None
    except OSError:
        return ""
    return decoded.text.replace("\r\n", "\n") if decoded else ""


def read_host_toml(path: Path) -> dict[str, Any]:
    """Works as `read_toml` does, for a file of the user's own settings."""
    try:
        return tomllib.loads(read_host_text(path))
    except _PARSE_ERRORS:
        return {}


def read_json(files: Files, path: str) -> dict[str, Any]:
    """Works as `read_toml` does. Comments and trailing commas are allowed, as in an editor's settings."""
    text = files.text(path)
    for noise in (r"//[^\n]*|/\*.*?(?:\*/|\Z)", r",(?=\s*[]}])"):
        text = re.sub(rf'(?s)("(?:[^"\\]|\\.)*+"?)|{noise}', lambda match: match[1] or "", text)
    try:
        return table_at(json.loads(text))
    except _PARSE_ERRORS:
        return {}


def table_at(value: Any, *keys: str) -> dict[str, Any]:
    """Returns the table that `keys` lead to, or an empty one if something else is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def strings_in(value: Any) -> list[str]:
    return [item for item in as_list(value) if isinstance(item, str)]


def files_named_in(text: str, files: Files) -> set[str]:
    """Returns the files that a command or a script mentions."""
    words = {word.removeprefix("./") for word in re.findall(r"[\w./+-]+", text)}
    if "make" in words:
        words.add("Makefile")
    return words & files.paths


def _dependency_entries(table: Any, parents: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table_at(table).items():
        if _DEPENDENCY_KEY.fullmatch(key):
            if value:
                yield (*parents, key), sorted(map(repr, value)) if isinstance(value, list) else value
        elif key not in _TABLES_WITHOUT_DEPENDENCIES:
            yield from _dependency_entries(value, (*parents, key))
