"""Reads a project's settings for pytest, and tells which plug-ins they and a command's options need."""

from __future__ import annotations

import configparser
import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from resolve.languages.manifests import read_toml, strings_in, table_at
from resolve.languages.project import Location
from resolve.languages.python.checks.tasks import line_of, split_words

if TYPE_CHECKING:
    from resolve.core.files import Files

_PLACES = {
    **dict.fromkeys(("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"), "pytest"),
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}
# pytest refuses to start if it is given an option of a plug-in that is not installed.
_PLUGINS = {
    "pytest-cov": r"--cov\b|--no-cov",
    "pytest-xdist": r"-n(\d|auto|logical|$)|--numprocesses|--dist\b",
    "pytest-django": r"--ds\b|--(reuse|create)-db|--no-?migrations|django_settings_module$",
    "pytest-asyncio": r"--asyncio-mode|asyncio_mode$",
    "pytest-timeout": r"--timeout\b|timeout$",
    "pytest-rerunfailures": r"--reruns\b",
    "pytest-benchmark": r"--benchmark-",
}


@dataclass(frozen=True)
class PytestSettings:
    """The settings that apply in a folder. Without a `location`, there are none."""

    options: Mapping[str, Any] = field(default_factory=dict)
    location: Location | None = None

    def words(self, key: str) -> tuple[str, ...]:
        value = self.options.get(key)
        return split_words(value) if isinstance(value, str) else tuple(strings_in(value))

    def plugins(self, arguments: Sequence[str]) -> list[str]:
        words = [*arguments, *self.words("addopts"), *self.options]
        return [name for name, pattern in _PLUGINS.items() if any(re.match(pattern, word) for word in words)]


def read_pytest_settings(files: Files, folder: str) -> PytestSettings:
    """Returns the first settings that pytest would find, in the folder or above it."""
    for name, section in _PLACES.items():
        path = posixpath.join(folder, name)
        options = _section(files, path, section) if "pytest" in files.text(path) else None
        if options is not None:
            location = Location(path, line_of(files.text(path), rf"^\[{re.escape(section)}"))
            return PytestSettings({key.lower(): value for key, value in options.items()}, location)
    return read_pytest_settings(files, posixpath.dirname(folder)) if folder else PytestSettings()


def _section(files: Files, path: str, section: str) -> dict[str, Any] | None:
    if path.endswith(".toml"):
        table = table_at(read_toml(files, path), *section.split("."))
        return table_at(table, "ini_options") or table or None
    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string(files.text(path))
        return dict(parser[section])
    except (configparser.Error, KeyError):
        return None
