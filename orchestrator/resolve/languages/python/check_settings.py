"""Describes Python's manifests that also set up checks, and which edits change how the old checks judge."""

import re
import tomllib
from typing import Any

from resolve.languages.manifests import Manifest, parse_ini, table_at

_PACKAGING_TOOLS = {"setuptools", "setuptools_scm", "poetry", "flit", "uv", "maturin", "bumpversion", "commitizen"}
_PACKAGING_SECTIONS = ("metadata", "options", "bumpversion")
_CHECKING_TOOL = re.compile(
    r"((tool:)?pytest|coverage|tox|testenv|mypy|(based)?pyright|ty|pyrefly|ruff|flake8|pylint|pycodestyle|pydocstyle|black"
    r"|isort|bandit|codespell|importlinter|poe|taskipy|hatch\.envs|pdm\.scripts)\b"
)


def _pick_from_pyproject(document: dict[str, Any]) -> object:
    tools = {name: table for name, table in document.get("tool", {}).items() if name not in _PACKAGING_TOOLS}
    return tools, document.get("project", {}).get("entry-points", {}).get("pytest11")


def _pick_from_setup_cfg(sections: dict[str, Any]) -> object:
    return {
        name: options
        for name, options in sections.items()
        if name != "DEFAULT" and not name.startswith(_PACKAGING_SECTIONS)
    }


def _pyproject_checks_differ(old: dict[str, Any], new: dict[str, Any]) -> bool:
    before, after = (
        (_of_checks(document.get("tool", {})), table_at(document, "project", "entry-points", "pytest11"))
        for document in (old, new)
    )
    return before != after


def _setup_cfg_checks_differ(old: dict[str, Any], new: dict[str, Any]) -> bool:
    return _of_checks(old) != _of_checks(new)


def _of_checks(table: dict[str, Any], parents: str = "") -> dict[str, Any]:
    """Returns the checking tools' settings by their dotted names, other than the markers that tests may use."""
    settings: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            settings |= _of_checks(value, f"{parents}{key}.")
        elif _CHECKING_TOOL.match(parents) and key != "markers" and "dependencies" not in key:
            settings[parents + key] = value
    return settings


PYPROJECT = Manifest(r"pyproject\.toml", tomllib.loads, _pick_from_pyproject, _pyproject_checks_differ)
SETUP_CFG = Manifest(r"setup\.cfg", parse_ini, _pick_from_setup_cfg, _setup_cfg_checks_differ)
