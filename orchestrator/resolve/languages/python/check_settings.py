"""Tells whether an edit to a Python manifest changes how the old checks judge."""

import re
from typing import Any

from resolve.languages.manifests import table_at

_CHECKING_TOOL = re.compile(
    r"((tool:)?pytest|coverage|tox|testenv|mypy|(based)?pyright|ty|pyrefly|ruff|flake8|pylint|pycodestyle|pydocstyle|black"
    r"|isort|bandit|codespell|importlinter|poe|taskipy|hatch\.envs|pdm\.scripts)\b"
)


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


CHECK_COMPARISONS = {"pyproject.toml": _pyproject_checks_differ, "setup.cfg": _setup_cfg_checks_differ}
