"""Tells whether an edit to `package.json` changes how the old checks judge."""

import re
from typing import Any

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


def _checks_differ(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Tells whether a checking tool's settings differ, or an old script that checks, or what runs around it."""
    before, after = old.get("scripts", {}), new.get("scripts", {})
    names = [when + name for name in before if _CHECKING_SCRIPT.search(name) for when in ("", "pre", "post")]
    has_other_scripts = any(before.get(name) != after.get(name) for name in names)
    return has_other_scripts or any(old.get(tool) != new.get(tool) for tool in _CHECKING_TOOLS)


CHECK_COMPARISONS = {"package.json": _checks_differ}
