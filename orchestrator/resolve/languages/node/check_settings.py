"""Describes `package.json`, and which edits to it change how the old checks judge."""

import json
import re
from typing import Any

from resolve.languages.manifests import Manifest

_DESCRIPTIVE_KEYS = {
    *("name", "version", "description", "keywords", "author", "license", "homepage", "repository", "files"),
    *("main", "module", "exports", "imports", "bin", "types", "type", "engines", "dependencies", "devDependencies"),
}
_CHECKING_TOOLS = (
    "jest",
    "mocha",
    "ava",
    "tap",
    "nyc",
    "c8",
    "eslintConfig",
    "eslintIgnore",
    "prettier",
    "xo",
    "standard",
)
_CHECKING_SCRIPT = re.compile(r"test|lint|check|cov|types|format|spec|unit|\bci\b|jest|mocha|tsc")


def _pick_check_settings(package: dict[str, Any]) -> object:
    return {key: value for key, value in package.items() if key not in _DESCRIPTIVE_KEYS}


def _checks_differ(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Tells whether a checking tool's settings differ, or an old script that checks, or what runs around it."""
    before, after = old.get("scripts", {}), new.get("scripts", {})
    names = [when + name for name in before if _CHECKING_SCRIPT.search(name) for when in ("", "pre", "post")]
    has_other_scripts = any(before.get(name) != after.get(name) for name in names)
    return has_other_scripts or any(old.get(tool) != new.get(tool) for tool in _CHECKING_TOOLS)


PACKAGE_JSON = Manifest(r"package\.json", json.loads, _pick_check_settings, _checks_differ)
