"""Describes `Cargo.toml`, and which edits to it change how the old checks judge."""

import tomllib
from typing import Any

from resolve.languages.manifests import Manifest, table_at

_TEST_SWITCHES = ("test", "doctest", "harness", "autotests")


def _pick_check_settings(document: dict[str, Any]) -> object:
    targets = [document.get("lib", {}), document.get("package", {}), *document.get("bin", [])]
    switches = [(key, target[key]) for target in targets for key in _TEST_SWITCHES if key in target]
    return switches, [document.get(key) for key in ("test", "profile", "lints")]


def _checks_differ(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Tells whether the settings differ in more than added test targets, and profiles that tests do not use."""

    def rest(document: dict[str, Any]) -> object:
        profiles = [table_at(document, "profile", name) for name in ("dev", "test")]
        return _pick_check_settings(document | {"test": None, "profile": profiles})

    return rest(old) != rest(new) or any(target not in new.get("test", []) for target in old.get("test", []))


CARGO_TOML = Manifest(r"Cargo\.toml", tomllib.loads, _pick_check_settings, _checks_differ)
